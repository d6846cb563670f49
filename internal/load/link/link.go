// Package link turns what the readers found in many units into one graph of types,
// as a linker does for symbols. It resolves each type that a unit only declares,
// merges the copies that are equal, and points every reference at those that are kept.
package link

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/internal/parallel"
	"github.com/structlens/structlens/model"
)

// candidate is a record as a reader built it.
type candidate struct {
	*model.Record
	merged *model.Record // the copy that is kept for it
	extent
	visiting, resolved bool
	held               bool // by another record
	circular           bool // it holds a record that declares a part with its name
}

// first returns the first unit that defines the record.
func (c *candidate) first() *model.Unit { return cmp.Or(c.Units.First(), nowhere) }

// nowhere sorts after every real unit.
var nowhere = &model.Unit{Input: "\xff"}

type linker struct {
	sorted    []*candidate            // by name
	byName    map[string][]*candidate // the stretches of sorted
	byRecord  model.PerRecord[*candidate]
	identity  model.Identity // of the records that are resolved
	nesting   int
	inherited int   // fields, over all records
	err       error // a limit has been passed
}

// Program fills in the records and entities of a program, and the records that it
// leaves undefined. It changes what it is given, and is the last to do so. Only the
// order of records from one unit matters to the result.
func Program(p *model.Program, found model.Harvest) error {
	nameByTypedefs(&found)
	nameByOutlines(found.Records)
	resolveEnums(found)
	var l *linker
	var distinct []*model.Record
	parallel.Do(func() { l, distinct = linkRecords(found.Records) }, func() {
		slices.SortFunc(found.Entities, compareNames)
		slices.SortFunc(found.Declared, func(a, b model.Declared) int { return strings.Compare(a.Name, b.Name) })
	})
	if l.err != nil {
		return l.err
	}
	l.bind(distinct, found)
	parallel.Do(func() { distinct = dropOrphans(distinct, l.sorted) }, func() {
		p.Statics = distinctStatics(found.Statics, p)
		l.attachAliases(found.Entities)
	})
	nameByHolders(distinct)
	for _, r := range distinct {
		tagVariants(r)
	}
	byName := func(a, b *model.Record) int { return strings.Compare(a.Name, b.Name) }
	if !slices.IsSortedFunc(distinct, byName) {
		slices.SortStableFunc(distinct, byName)
	}
	p.Records, p.Entities = distinct, mergeEntities(found.Entities)
	model.NumberRecords(p.Records)
	attachDeclarations(p, found.Declared)
	return nil
}

// linkRecords resolves records, and returns those that are distinct.
func linkRecords(records []*model.Record) (l *linker, distinct []*model.Record) {
	l = newLinker(records)
	for _, c := range l.sorted {
		l.resolveAll(c)
	}
	if l.err != nil {
		return l, nil
	}
	return l, l.merge()
}

func newLinker(records []*model.Record) *linker {
	model.NumberRecords(records) // the reader's order, which holds within a unit, settles ties
	l := &linker{sorted: make([]*candidate, len(records)), byRecord: model.NewPerRecord[*candidate](records)}
	store := make([]candidate, len(records))
	for i, r := range records {
		c := &store[i]
		c.Record, l.sorted[i] = r, c
		l.byRecord.Set(r, c)
		unbindInterfaceForC(r)
		r.Decl.Producer = cmp.Or(c.first().Producer, r.Decl.Producer)
	}
	slices.SortFunc(l.sorted, l.compare)
	l.byName = make(map[string][]*candidate, len(records))
	for namesakes := range l.namesakes() {
		l.byName[namesakes[0].Name] = namesakes
	}
	return l
}

func (l *linker) compare(a, b *candidate) int {
	if c := strings.Compare(a.Name, b.Name); c != 0 {
		return c
	}
	if c := cmp.Or(model.CompareUnits(a.first(), b.first()), strings.Compare(a.Site().File, b.Site().File),
		cmp.Compare(a.Site().Line, b.Site().Line), cmp.Compare(a.Layout.Size, b.Layout.Size)); c != 0 {
		return c
	}
	// Which worker reads a unit's copy first is chance, so the order of reading comes last.
	if a.resolved && b.resolved && l.identity.Hash(a.Record) != l.identity.Hash(b.Record) {
		return cmp.Compare(l.identity.Hash(a.Record), l.identity.Hash(b.Record))
	}
	return cmp.Compare(a.Number, b.Number)
}

// namesakes yields the candidates of each name in turn.
func (l *linker) namesakes() iter.Seq[[]*candidate] {
	return lists.Runs(l.sorted, func(a, b *candidate) bool { return a.Name == b.Name })
}

// attachDeclarations notes which units only declare a record. The list must be sorted by name.
func attachDeclarations(p *model.Program, declared []model.Declared) {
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
