package link

import (
	"cmp"
	"slices"

	"github.com/structlens/structlens/model"
)

// binder points each record type at the copy that was kept, and gives those behind
// pointers, which readers know only by name, their definition.
type binder struct {
	*linker
	unit *model.Unit // of the holder
	// choices counts the names met so far whose meaning depends on the unit.
	choices int
	// functions share their parts, so each is visited once; or once for each unit, if
	// its meaning depends on that.
	functions map[boundFunction]*model.Type
	meanings  map[string]*meanings // of the names met so far
}

type boundFunction struct {
	*model.Type
	unit *model.Unit
}

func (l *linker) bind(records []*model.Record, found model.Harvest) {
	b := binder{linker: l, functions: map[boundFunction]*model.Type{}, meanings: map[string]*meanings{}}
	for _, r := range records {
		b.unit = r.Units.First()
		for slot := range r.TypeSlots() {
			*slot = b.bind(*slot, true)
		}
	}
	for _, e := range found.Entities {
		b.unit = e.Units.First()
		e.Type = b.bind(e.Type, false)
	}
	for _, s := range found.Statics {
		b.unit = s.Unit
		s.Type = b.bind(s.Type, false)
	}
}

// bind changes t, which many may share, where that is right for them all. Otherwise it
// returns a copy.
func (b *binder) bind(t *model.Type, byValue bool) *model.Type {
	switch {
	case t == nil:
		return nil
	case t.Record != nil:
		t.Record = b.byRecord.Get(t.Record).merged
		return t
	case t.Kind == model.KindRecord && !byValue:
		return b.bindName(t)
	case t.Kind == model.KindFunction:
		return b.bindFunction(t)
	}
	elem, class := b.bind(t.Elem, byValue && !t.Refers()), b.bind(t.Class, false)
	if elem == t.Elem && class == t.Class {
		return t
	}
	copied := *t
	copied.Elem, copied.Class = elem, class
	return &copied
}

func (b *binder) bindFunction(t *model.Type) *model.Type {
	if b.functions[boundFunction{t, nil}] != nil {
		return t
	}
	key, before := boundFunction{t, cmp.Or(b.unit, nowhere)}, b.choices
	if bound := b.functions[key]; bound != nil {
		b.choices++
		return bound
	}
	bound := *t
	bound.Elem, bound.Params = b.bind(t.Elem, false), slices.Clone(t.Params)
	for i, parameter := range t.Params {
		bound.Params[i] = b.bind(parameter, false)
	}
	if b.choices == before {
		b.functions[boundFunction{t, nil}] = t
		return t
	}
	b.functions[key] = new(bound)
	return b.functions[key]
}

// bindName takes the only definition of a name. Of several it takes the unit's own,
// or else the only one in the same binary.
func (b *binder) bindName(t *model.Type) *model.Type {
	m := b.meanings[t.Name]
	if m == nil {
		m = meaningsOf(b.byName[t.Name])
		b.meanings[t.Name] = m
	}
	if m.byUnit == nil {
		t.Record = m.everywhere
		return t
	}
	b.choices++
	if b.unit == nil {
		return t
	}
	definition := cmp.Or(m.byUnit[b.unit], m.byInput[b.unit.Input])
	if definition == nil {
		return t
	}
	bound := *t
	bound.Record = definition
	return &bound
}

// meanings tells which definition a name stands for.
type meanings struct {
	// everywhere is the only definition, or nil. It counts if there are no maps.
	everywhere *model.Record
	// These hold nil for a unit or an input that has several.
	byUnit  map[*model.Unit]*model.Record
	byInput map[string]*model.Record
}

func meaningsOf(namesakes []*candidate) *meanings {
	var definitions []*model.Record
	for _, c := range namesakes {
		if c.merged == c.Record && !c.Anonymous {
			definitions = append(definitions, c.Record)
		}
	}
	if len(definitions) == 0 {
		return &meanings{}
	}
	if len(definitions) == 1 && !definitions[0].Local {
		return &meanings{everywhere: definitions[0]}
	}
	m := &meanings{byUnit: map[*model.Unit]*model.Record{}, byInput: map[string]*model.Record{}}
	for _, r := range definitions {
		for _, u := range r.Units.Sorted() {
			claim(m.byUnit, u, r)
			if !r.Local {
				claim(m.byInput, u.Input, r)
			}
		}
	}
	return m
}

// claim gives a place to a record, or to none if another has claimed it too.
func claim[Place comparable](owners map[Place]*model.Record, place Place, r *model.Record) {
	if owner, isClaimed := owners[place]; isClaimed && owner != r {
		r = nil
	}
	owners[place] = r
}

func isDefinedIn(r *model.Record, input string) bool {
	return r.Units.Any(func(u *model.Unit) bool { return u.Input == input })
}
