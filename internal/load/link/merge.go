package link

import (
	"slices"

	"github.com/structlens/structlens/model"
)

// merge keeps the first of the candidates with each identity, and points all
// types at those.
func (l *linker) merge() (distinct []*candidate) {
	distinct = make([]*candidate, 0, len(l.sorted))
	for rest := l.sorted; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].name == rest[0].name {
			count++
		}
		distinct, rest = l.mergeNamesakes(distinct, rest[:count]), rest[count:]
	}
	if len(distinct) < len(l.sorted) {
		l.redirect(distinct)
	}
	return distinct
}

func (l *linker) mergeNamesakes(distinct []*candidate, namesakes []*candidate) []*candidate {
	if c := namesakes[0]; len(namesakes) == 1 {
		c.merged = c.Record
		return append(distinct, c)
	}
	for _, c := range namesakes {
		l.identify(c)
	}
	slices.SortFunc(namesakes, compareCandidates) // identities settle the last ties
	byIdentity := map[uint64]*candidate{}
	for _, c := range namesakes {
		kept := byIdentity[c.identity]
		if kept == nil {
			kept, byIdentity[c.identity], distinct = c, c, append(distinct, c)
		} else {
			absorb(kept.Record, c.Record)
			kept.aliased = kept.aliased || c.aliased
		}
		c.merged = kept.Record
	}
	return distinct
}

// redirect points the types in some records at the copies that were kept.
func (l *linker) redirect(records []*candidate) {
	for _, r := range records {
		for t := range r.Decl.PartTypes() {
			if elem, _ := t.Element(); elem.Record != nil {
				elem.Record = l.byRecord.Get(elem.Record).merged
			}
		}
		for i := range r.Layout.VirtualBases {
			if t := r.Layout.VirtualBases[i].Type; t.Record != nil {
				t.Record = l.byRecord.Get(t.Record).merged
			}
		}
	}
}

func absorb(kept, copied *model.Record) {
	kept.Units.Join(copied.Units)
	kept.SometimesDeclared = kept.SometimesDeclared || copied.SometimesDeclared
	kept.Aliases = append(kept.Aliases, copied.Aliases...)
	for _, site := range copied.Sites {
		same := func(s model.Site) bool {
			return s.Line == site.Line && (s.File == site.File || s.Path() == site.Path())
		}
		if !slices.ContainsFunc(kept.Sites, same) {
			kept.Sites = append(kept.Sites, site)
		}
	}
}

func (l *linker) attachAliases(aliases []model.Alias) {
	for _, alias := range aliases {
		named := []*candidate{l.byRecord.Get(alias.Type.Record)}
		if alias.Type.Record == nil {
			named = l.named(alias.Type.Name)
		}
		for _, c := range named {
			if alias.Name != c.Name {
				c.merged.Aliases = append(c.merged.Aliases, alias.Name)
				l.byRecord.Get(c.merged).aliased = true
			}
		}
	}
	for _, c := range l.sorted {
		if c.aliased {
			slices.Sort(c.Aliases)
			c.Aliases = slices.Compact(c.Aliases)
		}
	}
}
