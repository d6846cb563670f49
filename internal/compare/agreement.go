package compare

import "slices"

// Agreement is how the predictions of one type compare with the first of them.
type Agreement struct {
	LayoutDiffers    bool
	Slots            *SlotDifferences // nil if the virtual slots agree
	InDoubt          bool
	ByteOrdersDiffer bool
	Lacking          bool // some target does not have the type; the caller sets it
}

// Agree compares the predictions of one type.
func Agree(columns []*Prediction) Agreement {
	types := make([]*Type, len(columns))
	for i, p := range columns {
		types[i] = p.Type
	}
	return Agreement{
		LayoutDiffers:    slices.ContainsFunc(types[1:], func(t *Type) bool { return !SameLayout(t, types[0]) }),
		Slots:            CompareSlots(types...),
		ByteOrdersDiffer: slices.ContainsFunc(types, func(t *Type) bool { return t.Target.BigEndian != types[0].Target.BigEndian }),
		InDoubt:          slices.ContainsFunc(columns, func(p *Prediction) bool { return len(p.Doubts) > 0 }),
	}
}

// Differs reports whether the type is not the same in every column.
func (a Agreement) Differs() bool { return a.LayoutDiffers || a.Slots != nil || a.Lacking }

// Summary sums up the predictions of many types. Each is in one of its three counts and two lists.
type Summary struct {
	Differing, DifferingInDoubt, Same int
	// These are the names of the types that are not known to be the same, or to differ.
	SameInDoubt, Unpredicted []string
	// ByteOrdersDiffer is set if equal offsets do not mean equal bytes.
	ByteOrdersDiffer bool
}

// Add counts a type.
func (s *Summary) Add(name string, a Agreement) {
	switch {
	case a.Differs() && a.InDoubt:
		s.DifferingInDoubt++
	case a.Differs():
		s.Differing++
	case a.InDoubt:
		s.SameInDoubt = append(s.SameInDoubt, name)
	default:
		s.Same++
	}
	s.ByteOrdersDiffer = s.ByteOrdersDiffer || a.ByteOrdersDiffer
}

// Total returns the number of types.
func (s *Summary) Total() int {
	return s.Differing + s.DifferingInDoubt + s.Same + len(s.SameInDoubt) + len(s.Unpredicted)
}
