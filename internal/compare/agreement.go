package compare

import "slices"

// Agreement is how the predictions of one type compare with the first of them.
type Agreement struct {
	LayoutDiffers bool
	Slots         *SlotDifferences // nil if the virtual slots agree
	InDoubt       bool
}

// Agree compares the predictions of one type.
func Agree(columns []*Prediction) Agreement {
	types := make([]*Type, len(columns))
	for i, p := range columns {
		types[i] = p.Type
	}
	return Agreement{
		LayoutDiffers: slices.ContainsFunc(types[1:], func(t *Type) bool { return !SameLayout(t, types[0]) }),
		Slots:         CompareSlots(types...),
		InDoubt:       slices.ContainsFunc(columns, func(p *Prediction) bool { return len(p.Doubts) > 0 }),
	}
}

// Differs reports whether the layouts or the virtual slots do.
func (a Agreement) Differs() bool { return a.LayoutDiffers || a.Slots != nil }

// Summary sums up the predictions of many types. Each is in one of its three counts and two lists.
type Summary struct {
	Differing, DifferingInDoubt, Same int
	// These are the names of the types that are not known to be the same, or to differ.
	SameInDoubt, Unpredicted []string
	// ByteOrdersDiffer is set if equal offsets do not mean equal bytes.
	ByteOrdersDiffer bool
}

// Add counts a type by its predictions, and reports whether they differ. They do if
// some target lacks the type.
func (s *Summary) Add(columns []*Prediction, lacking bool) (differs bool) {
	a := Agree(columns)
	differs = a.Differs() || lacking
	switch {
	case differs && a.InDoubt:
		s.DifferingInDoubt++
	case differs:
		s.Differing++
	case a.InDoubt:
		s.SameInDoubt = append(s.SameInDoubt, columns[0].Name)
	default:
		s.Same++
	}
	for _, p := range columns {
		s.ByteOrdersDiffer = s.ByteOrdersDiffer || p.ABI.BigEndian != columns[0].ABI.BigEndian
	}
	return differs
}

// Total returns the number of types.
func (s *Summary) Total() int {
	return s.Differing + s.DifferingInDoubt + s.Same + len(s.SameInDoubt) + len(s.Unpredicted)
}
