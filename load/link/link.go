// Package link turns what the readers found in many units into one set of
// types, as a linker does for symbols: it resolves each type that a unit only
// declares to its definition, and merges the copies that have the same name
// and layout.
package link

import (
	"cmp"
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/model/parallel"
)

// candidate is a record as a reader built it.
type candidate struct {
	*model.Record
	name               string      // a copy, which spares sorting a visit to the record
	first              *model.Unit // the first that defines it
	layout             uint64      // a hash; zero until computed
	identity           uint64      // set where it has a namesake
	visiting, resolved bool
	held               bool // by another record
	// circular is set if it holds a record that declares a part with its name.
	circular bool
	extent
	merged *model.Record
}

type linker struct {
	sorted    []*candidate // by name
	byRecord  model.PerRecord[*candidate]
	scratch   []byte
	nesting   int
	inherited int   // fields, over all records
	err       error // a limit has been passed
}

// Program fills in the records of a program, and those that it leaves undefined.
// It changes the records and types that it is given. Only the order of records
// from one unit matters to the result.
func Program(p *model.Program, found model.Harvest) error {
	records, aliases := found.Records, found.Aliases
	nameByTypedefs(records, aliases)
	l := &linker{sorted: make([]*candidate, len(records)), byRecord: model.NewPerRecord[*candidate](records)}
	store := make([]candidate, len(records))
	parallel.For(len(records), parallel.Neighbours, func(i int) {
		r := records[i]
		r.Number = uint32(i) // the reader's order, which holds within a unit, settles ties
		store[i] = candidate{Record: r, name: r.Name, first: cmp.Or(r.Units.First(), nowhere)}
		l.sorted[i] = &store[i]
		l.byRecord.Set(r, &store[i])
	})
	parallel.Sort(l.sorted, compareCandidates)
	for _, c := range l.sorted {
		if l.resolveAll(c); l.err != nil {
			return l.err
		}
	}
	distinct := dropOrphans(l.merge(), l.sorted)
	l.attachAliases(aliases)
	nameByHolders(distinct)
	for _, r := range distinct {
		tagVariants(r)
	}
	slices.SortStableFunc(distinct, func(a, b *model.Record) int { return strings.Compare(a.Name, b.Name) })
	p.Records = distinct
	model.NumberRecords(distinct)
	attachDeclarations(p, found.Declared)
	return nil
}

func attachDeclarations(p *model.Program, declared []model.Declared) {
	slices.SortFunc(declared, func(a, b model.Declared) int { return strings.Compare(a.Name, b.Name) })
	for _, d := range declared {
		defined := p.Named(d.Name)
		for _, r := range defined {
			r.DeclaredIn.Join(d.Units)
			r.SometimesDeclared = r.SometimesDeclared || d.Units.First() != nil
		}
		if last := len(p.Undefined) - 1; last >= 0 && p.Undefined[last].Name == d.Name {
			p.Undefined[last].Units.Join(d.Units)
		} else if len(defined) == 0 {
			p.Undefined = append(p.Undefined, d)
		}
	}
}

// nowhere sorts after every real unit.
var nowhere = &model.Unit{Input: "\xff"}

func compareCandidates(a, b *candidate) int {
	if c := strings.Compare(a.name, b.name); c != 0 {
		return c
	}
	if c := model.CompareUnits(a.first, b.first); c != 0 {
		return c
	}
	return cmp.Or(strings.Compare(a.Site().File, b.Site().File),
		cmp.Compare(a.Site().Line, b.Site().Line), cmp.Compare(a.Layout.Size, b.Layout.Size), cmp.Compare(a.identity, b.identity), cmp.Compare(a.Number, b.Number))
}

// resolveAll resolves the declarations in c and in all that it holds.
func (l *linker) resolveAll(c *candidate) {
	if c.resolved || l.err != nil {
		return
	}
	c.visiting = true
	if l.nesting++; l.nesting <= model.MaxNesting {
		for part := range c.Needs() {
			inner := l.byRecord.Get(part)
			if !inner.visiting {
				l.resolveAll(inner)
			}
			c.circular = c.circular || inner.visiting || inner.circular
		}
		l.resolveDeclarations(c)
	}
	l.checkLimits(c)
	l.nesting--
	c.visiting, c.resolved = false, true
}

// merge keeps the first of the candidates with each identity, and points all
// types at those.
func (l *linker) merge() (distinct []*model.Record) {
	distinct = make([]*model.Record, 0, len(l.sorted))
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

func (l *linker) mergeNamesakes(distinct []*model.Record, namesakes []*candidate) []*model.Record {
	if len(namesakes) > 1 {
		for _, c := range namesakes {
			l.identify(c)
		}
		slices.SortFunc(namesakes, compareCandidates) // identities settle the last ties
	}
	kept := map[uint64]*model.Record{}
	for _, c := range namesakes {
		if c.merged = kept[c.identity]; c.merged != nil {
			absorb(c.merged, c.Record)
			continue
		}
		c.merged, kept[c.identity] = c.Record, c.Record
		if c.first.Producer != nil {
			c.Decl.Producer = c.first.Producer
		}
		distinct = append(distinct, c.Record)
	}
	return distinct
}

// redirect points the types in some records at the copies that were kept.
func (l *linker) redirect(records []*model.Record) {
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
			}
		}
	}
	for _, c := range l.sorted {
		slices.Sort(c.Aliases)
		c.Aliases = slices.Compact(c.Aliases)
	}
}
