package check

import (
	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/model"
)

// maxRivals bounds the variants of one name that each is held against.
const maxRivals = 256

func rivalsOf(variants []*variant, i int) []*variant { return variants[:min(i, maxRivals)] }

// namesakesIn returns the definitions of each name that has several.
func namesakesIn(p *model.Program) (groups [][]*variant) {
	for named := range compare.Namesakes(p) {
		if len(named) > 1 {
			groups = appendGroup(groups, named, isLinkable, recordVariant)
		}
	}
	isLinkableEnum := func(e *model.Entity) bool {
		unit := e.Units.First()
		return unit != nil && unit.Language != model.OtherLanguage && e.Type.Enum != nil && !model.IsLocalName(e.Name) &&
			diff.HasStableName(&model.Record{Name: e.Name, Anonymous: e.Name == ""})
	}
	for named := range lists.Runs(p.All(model.Enumeration), func(a, b *model.Entity) bool { return a.Name == b.Name }) {
		if len(named) > 1 {
			groups = appendGroup(groups, named, isLinkableEnum, enumVariant)
		}
	}
	return groups
}

func appendGroup[T any](groups [][]*variant, named []T, isWanted func(T) bool, asVariant func(T) *variant) [][]*variant {
	var variants []*variant
	for _, definition := range named {
		if isWanted(definition) {
			variants = append(variants, asVariant(definition))
		}
	}
	if len(variants) < 2 {
		return groups
	}
	return append(groups, variants)
}

// variant is one of several definitions of a name: a record or an enum.
type variant struct {
	record *model.Record
	enum   *model.Type

	name     string
	sites    []model.Site
	units    []*model.Unit
	language model.Language
	parts    []string // the names of its members or enumerators
	homes    []string // see binaries.homesOf
}

func recordVariant(r *model.Record) *variant {
	v := &variant{record: r, name: r.Name, sites: r.Sites, units: r.Units.Sorted(), language: r.Decl.Language}
	for i := range r.Decl.Members {
		v.parts = append(v.parts, r.Decl.Members[i].Name)
	}
	return v
}

func enumVariant(e *model.Entity) *variant {
	v := &variant{enum: e.Type, name: e.Name, units: e.Units.Sorted(), language: e.Units.First().Language}
	if e.Site.File != "" {
		v.sites = []model.Site{e.Site}
	}
	for _, enumerator := range e.Type.Enum.Enumerators {
		v.parts = append(v.parts, enumerator.Name)
	}
	return v
}

func (v *variant) site() model.Site {
	if len(v.sites) == 0 {
		return model.Site{}
	}
	return v.sites[0]
}

func (v *variant) size() model.Bytes {
	if v.record == nil {
		return v.enum.RecordedSize()
	}
	return v.record.Layout.Size
}
