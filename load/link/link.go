// Package link turns what the readers found in many units into one set of
// types, as a linker does for symbols: it resolves each type that a unit only
// declares to its definition, and merges the copies that have the same name
// and layout.
package link

import (
	"cmp"
	"encoding/binary"
	"path"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/structlens/structlens/model"
)

// candidate is a record as a reader built it.
type candidate struct {
	*model.Record
	first    *model.Unit // the first that defines it
	layout   uint64      // a hash of that, at every depth
	identity uint64      // of name and layout; zero until computed
	visiting bool
	held     bool // by another record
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
	model.NumberRecords(records) // the reader's order, which holds within a unit, settles ties
	store := make([]candidate, len(records))
	for i, r := range records {
		store[i] = candidate{Record: r, first: cmp.Or(r.Units.First(), nowhere)}
		l.sorted[i] = &store[i]
		l.byRecord.Set(r, &store[i])
	}
	slices.SortFunc(l.sorted, compareCandidates)
	for _, c := range l.sorted {
		if l.identify(c); l.err != nil {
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
	if c := strings.Compare(a.Name, b.Name); c != 0 {
		return c
	}
	if c := model.CompareUnits(a.first, b.first); c != 0 {
		return c
	}
	return cmp.Or(strings.Compare(a.Site().File, b.Site().File),
		cmp.Compare(a.Site().Line, b.Site().Line), cmp.Compare(a.Layout.Size, b.Layout.Size), cmp.Compare(a.identity, b.identity), cmp.Compare(a.Number, b.Number))
}

// identify resolves the declarations in c and hashes it, bottom-up.
func (l *linker) identify(c *candidate) {
	if c.identity != 0 || l.err != nil {
		return
	}
	c.visiting = true
	if l.nesting++; l.nesting <= model.MaxNesting {
		for part := range c.Needs() {
			l.identify(l.byRecord.Get(part))
		}
		l.resolveDeclarations(c)
	}
	l.checkLimits(c)
	l.nesting--
	c.visiting, c.layout = false, l.hashLayout(c.Record)
	c.identity = hashName(c.Record, c.layout) | 1
}

func hashName(r *model.Record, layout uint64) uint64 {
	h := xxh3.HashStringSeed(r.Name, layout)
	if site := r.Site(); r.Anonymous {
		h = xxh3.HashStringSeed(path.Base(site.File), h+uint64(site.Line))
	}
	return h
}

// hashLayout leaves out the names of the types in a record, which C and C++,
// or two compilers, may spell differently.
func (l *linker) hashLayout(r *model.Record) uint64 {
	b := l.scratch[:0]
	number := func(n int64) { b = binary.AppendVarint(b, n) }
	text := func(s string) { b = append(append(b, s...), 0) }
	storage := func(t *model.Type) {
		switch elem, count := t.Element(); {
		case elem.Record != nil:
			number(int64(l.byRecord.Get(elem.Record).layout))
			number(count)
		case elem.Kind == model.KindRecord:
			text(elem.Name)
		default:
			number(int64(storageClass(elem)))
			number(int64(t.RecordedSize()))
		}
	}
	number(int64(r.Layout.Size))
	number(int64(r.Decl.Kind / model.Union)) // a struct may be declared as a class
	number(int64(r.Decl.Language / model.OtherLanguage))
	for _, p := range r.Layout.Pointers {
		number(int64(p.Offset)<<4 | int64(p.Kind))
	}
	for i, base := range r.Decl.Bases {
		number(int64(r.Layout.Bases[i]))
		storage(base.Type)
	}
	for i := range r.Decl.Members {
		m := &r.Decl.Members[i]
		text(m.Name)
		number(int64(r.Layout.Members[i].Offset))
		// Clang 14 writes a bit-field as wide as its type as a plain member.
		if m.BitField && m.Width != m.Type.RecordedSize().Bits() {
			number(int64(m.Width))
		}
		storage(m.Type)
	}
	l.scratch = b
	return xxh3.Hash(b)
}

// storageClass tells integers, floats and pointers apart, but not the
// spellings of one of them.
func storageClass(t *model.Type) int {
	switch {
	case t.Kind == model.KindScalar && t.Scalar.IsFloat():
		return -1
	case t.Kind == model.KindEnum:
		return int(model.KindScalar)
	default:
		return int(t.Kind)
	}
}

// merge keeps the first of the candidates with each identity, and points all
// types at those.
func (l *linker) merge() (distinct []*model.Record) {
	slices.SortFunc(l.sorted, compareCandidates) // identities settle the last ties
	kept := make(map[uint64]*model.Record, len(l.sorted))
	for _, c := range l.sorted {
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
	for _, r := range distinct {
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
	return distinct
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
