// Package link turns what the readers found in many units into one set of
// types, as a linker does for symbols: it resolves each type that a unit only
// declares to its definition, and merges the copies that have the same name
// and layout.
package link

import (
	"cmp"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/parallel"
	"github.com/structlens/structlens/model"
)

// candidate is a record as a reader built it. It repeats what most passes ask for,
// as visiting every record is what they would spend their time on.
type candidate struct {
	*model.Record
	name     string
	first    *model.Unit // the first that defines it
	layout   uint64      // a hash; zero until computed
	identity uint64      // set where it has a namesake
	merged   *model.Record
	extent

	anonymous, foreign, aliased bool
	visiting, resolved          bool
	held                        bool // by another record
	holdsAnonymous              bool
	circular                    bool // it holds a record that declares a part with its name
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
	nameByTypedefs(&found)
	nameByOutlines(found.Records)
	l := newLinker(found.Records)
	// What declares nothing can be taken in any order, and the reader's is the fastest.
	for i, r := range found.Records {
		if l.isReady(r) {
			l.resolveAll(l.sorted[i])
		}
	}
	if l.err != nil {
		l = newLinker(found.Records) // the error must name the same record on every run
	}
	parallel.Sort(l.sorted, compareCandidates)
	for _, c := range l.sorted {
		l.resolveAll(c)
	}
	if l.err != nil {
		return l.err
	}
	distinct := dropOrphans(l.merge(), l.sorted)
	l.attachAliases(found.Aliases)
	nameByHolders(distinct)
	for _, c := range distinct {
		if c.foreign {
			tagVariants(c.Record)
		}
		if c.anonymous {
			c.name = c.Name
		}
	}
	if byName := func(a, b *candidate) int { return strings.Compare(a.name, b.name) }; !slices.IsSortedFunc(distinct, byName) {
		slices.SortStableFunc(distinct, byName)
	}
	p.Records = make([]*model.Record, len(distinct))
	parallel.For(len(distinct), parallel.Neighbours, func(i int) { p.Records[i], distinct[i].Number = distinct[i].Record, uint32(i) })
	attachDeclarations(p, found.Declared)
	linkMemberPointers(p)
	return nil
}

func newLinker(records []*model.Record) *linker {
	l := &linker{sorted: make([]*candidate, len(records)), byRecord: model.NewPerRecord[*candidate](records)}
	store := make([]candidate, len(records))
	parallel.For(len(records), parallel.Neighbours, func(i int) {
		r, c := records[i], &store[i]
		r.Number = uint32(i) // the reader's order, which holds within a unit, settles ties
		c.Record, c.name, c.first = r, r.Name, cmp.Or(r.Units.First(), nowhere)
		c.anonymous, c.foreign, c.aliased = r.Anonymous, r.Decl.Language == model.OtherLanguage, len(r.Aliases) > 0
		unbindInterfaceForC(r)
		if c.first.Producer != nil {
			r.Decl.Producer = c.first.Producer
		}
		l.sorted[i] = c
		l.byRecord.Set(r, c)
	})
	return l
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
