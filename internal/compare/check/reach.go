package check

import (
	"iter"
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
)

// reach finds which of some named types a symbol hands over.
type reach struct {
	wanted map[string]map[unitKey][]*model.Entity
	known  map[*model.Type][]string
}

func (r *reach) of(e *model.Entity) []string {
	unknown := func(t *model.Type) iter.Seq[*model.Type] {
		if _, known := r.known[t]; known {
			return slices.Values([]*model.Type{})
		}
		return handedOver(t)
	}
	for t := range model.PostOrder(unknown, e.Type) {
		if _, known := r.known[t]; !known {
			r.known[t] = r.gather(t)
		}
	}
	if class := strings.TrimSuffix(model.Scope(e.Name), "::"); e.Method && r.wanted[class] != nil {
		return append([]string{class}, r.known[e.Type]...)
	}
	return r.known[e.Type]
}

func (r *reach) gather(t *model.Type) (names []string) {
	name := t.Name
	if t.Record != nil {
		name = t.Record.Name
	}
	if (t.Kind == model.KindRecord || t.Kind == model.KindEnum) && r.wanted[name] != nil {
		names = append(names, name)
	}
	for child := range handedOver(t) {
		names = append(names, r.known[child]...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// handedOver yields the types that go with t. A pointer in a header's struct does not count:
// it is the usual way for each user to attach a private type of its own.
func handedOver(t *model.Type) iter.Seq[*model.Type] {
	if t.Record == nil || !t.Record.Site().InHeader() {
		return t.Children()
	}
	return func(yield func(*model.Type) bool) {
		for part := range t.Record.Decl.PartTypes() {
			if elem, _ := part.Element(); !elem.Refers() && !yield(elem) {
				return
			}
		}
	}
}
