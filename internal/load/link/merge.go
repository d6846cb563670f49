package link

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/model"
)

// group holds the things that may be merged, if they also prove equal.
type group struct {
	hash uint64
	// What has no name of its own to link by is one thing only at one place.
	file string
	line int
}

func groupOf(hash uint64, site model.Site, byPlace bool) group {
	if byPlace {
		return group{hash, path.Base(site.File), site.Line}
	}
	return group{hash: hash}
}

// merge keeps the first of the candidates that have one name and are equal.
func (l *linker) merge() []*model.Record {
	l.identity = model.Identity{} // it may have met records before they were resolved
	distinct := make([]*model.Record, 0, len(l.sorted))
	for namesakes := range l.namesakes() {
		distinct = l.mergeNamesakes(distinct, namesakes)
	}
	return distinct
}

func (l *linker) mergeNamesakes(distinct []*model.Record, namesakes []*candidate) []*model.Record {
	if len(namesakes) == 1 {
		c := namesakes[0]
		c.merged = c.Record
		return append(distinct, c.Record)
	}
	slices.SortFunc(namesakes, l.compare) // now their hashes settle the last ties
	kept := map[group][]*model.Record{}
	for _, c := range namesakes {
		g := groupOf(l.identity.Hash(c.Record), c.Site(), c.Anonymous)
		if i := slices.IndexFunc(kept[g], func(r *model.Record) bool { return l.identity.Equal(r, c.Record) }); i >= 0 {
			c.merged = kept[g][i]
			absorb(c.merged, c.Record)
		} else {
			c.merged, kept[g], distinct = c.Record, append(kept[g], c.Record), append(distinct, c.Record)
		}
	}
	return distinct
}

func absorb(kept, copied *model.Record) {
	kept.Units.Join(copied.Units)
	kept.SometimesDeclared = kept.SometimesDeclared || copied.SometimesDeclared
	for _, site := range copied.Sites {
		same := func(s model.Site) bool {
			return s.Line == site.Line && (s.File == site.File || s.Path() == site.Path())
		}
		if !slices.ContainsFunc(kept.Sites, same) {
			kept.Sites = append(kept.Sites, site)
		}
	}
}

func compareNames(a, b *model.Entity) int {
	if a.Kind != b.Kind {
		return cmp.Compare(a.Kind, b.Kind)
	}
	return strings.Compare(a.Name, b.Name)
}

// mergeEntities keeps the first of those that are equal. They come in the order of compareNames.
func mergeEntities(entities []*model.Entity) (distinct []*model.Entity) {
	var identity model.Identity
	for namesakes := range lists.Runs(entities, func(a, b *model.Entity) bool { return a.Kind == b.Kind && a.Name == b.Name }) {
		if len(namesakes) == 1 {
			distinct = append(distinct, namesakes[0])
			continue
		}
		slices.SortFunc(namesakes, func(a, b *model.Entity) int { return compareNamesakes(a, b, &identity) })
		kept := map[group][]*model.Entity{}
		for _, e := range namesakes {
			isStatic := (e.Kind == model.Function || e.Kind == model.Variable) && !e.External
			g := groupOf(identity.HashEntity(e), e.Site, isStatic)
			if i := slices.IndexFunc(kept[g], func(other *model.Entity) bool { return identity.EqualEntities(other, e) }); i >= 0 {
				kept[g][i].Units.Join(e.Units)
			} else {
				kept[g] = append(kept[g], e)
				distinct = append(distinct, e)
			}
		}
	}
	return distinct
}

func compareNamesakes(a, b *model.Entity, identity *model.Identity) int {
	if c := model.CompareUnits(cmp.Or(a.Units.First(), nowhere), cmp.Or(b.Units.First(), nowhere)); c != 0 {
		return c
	}
	// The line comes last, as a snapshot has none and must give the same order.
	if c := cmp.Or(strings.Compare(a.Site.File, b.Site.File), strings.Compare(a.Symbol, b.Symbol),
		cmp.Compare(identity.HashEntity(a), identity.HashEntity(b)), cmp.Compare(a.Site.Line, b.Site.Line)); c != 0 {
		return c
	}
	return slices.Compare(namesIn(a.Type), namesIn(b.Type))
}

// namesIn lists how a type is spelled, down to its records. Nothing else tells apart the
// equal instances of an alias template, which GCC gives one name.
func namesIn(t *model.Type) (names []string) {
	for inner := range model.PostOrder((*model.Type).ChildrenUpToRecords, t) {
		names = append(names, inner.Name)
	}
	return names
}

// attachAliases gives each record the names of its typedefs.
func (l *linker) attachAliases(entities []*model.Entity) {
	for _, e := range entities {
		target := e.Type.Underlying()
		if e.Kind != model.Typedef || target.Kind != model.KindRecord {
			continue
		}
		named := []*candidate{l.byRecord.Get(target.Record)}
		if target.Record == nil {
			named = l.byName[target.Name]
		}
		for _, c := range named {
			if at, known := slices.BinarySearch(c.merged.Aliases, e.Name); !known && e.Name != c.Name {
				c.merged.Aliases = slices.Insert(c.merged.Aliases, at, e.Name)
			}
		}
	}
}
