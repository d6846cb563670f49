package compare

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// Tally sums up some objects.
type Tally struct {
	Size model.Bytes
	// Padding is all in them, at any depth.
	Padding model.Bits
	// Saving is what they would shrink by if all the advice were taken.
	Saving model.Bytes
}

func (t *Tally) add(each Tally, n int64) {
	t.Size = addCapped(t.Size, each.Size, n)
	t.Padding = addCapped(t.Padding, each.Padding, n)
	t.Saving = addCapped(t.Saving, each.Saving, n)
}

// Memory is what the objects of some types take, with the objects that hold them.
type Memory struct {
	Program *model.Program
	// Static is the sum of the Sections, and Counted that of the objects that were given.
	Static, Counted Tally
	Variables       int
	// Sections have the most padding first.
	Sections []*Section
}

// Section is the variables in one section. Where that is not known, it has no name.
type Section struct {
	Name string
	Tally
	// Worst are the few variables with the most padding.
	Worst []Variable
}

// Variable is a static with its padding.
type Variable struct {
	*model.Static
	Padding model.Bits
}

func (s *Section) consider(v Variable) {
	const kept = 3
	at, _ := slices.BinarySearchFunc(s.Worst, v, func(a, b Variable) int {
		return cmp.Or(cmp.Compare(b.Padding, a.Padding), strings.Compare(a.Name, b.Name))
	})
	if v.Padding > 0 && at < kept {
		s.Worst = slices.Insert(s.Worst[:min(len(s.Worst), kept-1)], at, v)
	}
}

// Memory sums up the objects that are of some types or hold one, with what reordering
// all of those types would save.
func (c *Census) Memory(types []*Type) *Memory {
	a, records := c.auditor, c.auditor.Program.Records
	chosen := make([]bool, len(records))
	for _, t := range types {
		chosen[t.Number] = true
	}
	var concerned []*model.Record
	tallies := model.NewPerRecord[*Tally](records)
	for _, r := range c.records {
		if chosen[r.Number] || r.Decl.AnyPart(func(part *model.Record) bool { return tallies.Get(part) != nil }) {
			concerned = append(concerned, r)
			tallies.Set(r, new(Tally))
		}
	}
	changed := model.NewPerRecord[*rules.Shape](records)
	a.BottomUp(concerned, func(r *model.Record) {
		if t, tally := a.Type(r), tallies.Get(r); tally != nil {
			*tally = Tally{Size: r.Layout.Size, Padding: t.Object.Nested, Saving: a.shrink(r, chosen[r.Number], &changed)}
		}
	})
	m := &Memory{Program: a.Program}
	m.addStatics(a.Program.Statics, &tallies)
	for _, r := range concerned {
		m.Counted.add(*tallies.Get(r), c.counted[r.Number])
	}
	return m
}

func (m *Memory) addStatics(statics []*model.Static, tallies *model.PerRecord[*Tally]) {
	sections := map[string]*Section{}
	for _, s := range statics {
		elem, count := s.Type.Element()
		each := tallies.Get(elem.Record)
		if each == nil || count == 0 {
			continue
		}
		section := sections[s.Section]
		if section == nil {
			section = &Section{Name: s.Section}
			sections[s.Section] = section
		}
		m.Variables++
		m.Static.add(*each, count)
		section.add(*each, count)
		section.consider(Variable{s, addCapped(0, each.Padding, count)})
	}
	m.Sections = slices.SortedFunc(maps.Values(sections), func(a, b *Section) int {
		return cmp.Or(cmp.Compare(b.Padding, a.Padding), strings.Compare(a.Name, b.Name))
	})
}
