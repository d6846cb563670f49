package fit

import (
	"slices"

	"github.com/structlens/structlens/model"
)

// maxFiller is the longest gap that is put down to unnamed bit-fields. Headers
// reserve a few words in that way, so a longer one needs a better reason.
const maxFiller model.Bytes = 128

// fillerTypes are the types of assumed unnamed bit-fields, by size.
var fillerTypes = [...]*model.Type{
	1:  {Kind: model.KindScalar, Scalar: model.Char, Name: "char"},
	2:  {Kind: model.KindScalar, Scalar: model.Short, Name: "short"},
	4:  {Kind: model.KindScalar, Scalar: model.FixedInt, Name: "int", Size: 4},
	8:  {Kind: model.KindScalar, Scalar: model.LongLong, Name: "long long"},
	16: {Kind: model.KindScalar, Scalar: model.FixedInt, Name: "__int128", Size: 16},
}

func filler(size model.Bytes, width model.Bits) model.Member {
	return model.Member{Type: fillerTypes[size], BitField: true, Width: width}
}

// isFiller reports whether m is assumed, and so has no observed place.
func isFiller(m *model.Member) bool {
	return m.IsUnnamedBitField() && slices.Contains(fillerTypes[:], m.Type)
}

var longestFillers = append([]model.Member{filler(1, 0)}, slices.Repeat([]model.Member{filler(1, 8)}, int(maxFiller))...)

// byteFillers returns fillers that start at a whole byte and take n of them.
func byteFillers(n model.Bytes) []model.Member { return longestFillers[: n+1 : n+1] }

// freeByte returns the first whole byte that is free before member i.
func (r *repairs) freeByte(i int) (model.Bytes, bool) {
	defer r.rewind(r.mark())
	probe := r.edit(&r.from.Reading)
	probe.insert(i, byteFillers(1)...)
	if r.effort -= len(probe.Trial.Decl.Members); !r.run(probe) {
		return 0, false
	}
	return probe.Shape.Layout.Members[i+1].Offset.Floor(), true
}

// unitOf returns the size of a bit-field's type, and 1 for any other member.
func (s *Solver) unitOf(r *edit, i int) model.Bytes {
	m := &r.Trial.Decl.Members[i]
	if x, err := s.Engine.Measure(&r.Trial, m.Type); err == nil && m.BitField && x.Size < model.Bytes(len(fillerTypes)) && fillerTypes[x.Size] != nil {
		return x.Size
	}
	return 1
}

// fillGap tries unnamed bit-fields that bring member i to an offset.
func (r *repairs) fillGap(i int, offset model.Bits) {
	m, unit := &r.decl().Members[i], r.unitOf(r.from, i)
	try := func(fillers ...model.Member) { r.try(func(e *edit) { e.fill(i, fillers...) }) }
	if gap := offset - r.from.miss.predicted; m.BitField && gap <= unit.Bits() {
		try(filler(unit, gap))
	}
	// Under Microsoft's convention the member's unit may start at any of the
	// bytes before it.
	free, ok := r.freeByte(i)
	for start := offset.Floor(); ok && start >= free && start > offset.Floor()-unit && start-free <= maxFiller; start-- {
		r.try(func(e *edit) {
			fillers := byteFillers(start - free)
			e.fill(i, fillers...)
			if bits := offset - start.Bits(); bits > 0 {
				e.insert(i+len(fillers), filler(unit, bits))
			}
		})
	}
	for _, size := range []model.Bytes{4, 8, 2} {
		try(filler(size, 0))
		try(filler(size, 1))
	}
}

// separateBitField tries unnamed bit-fields for a bit-field that comes earlier
// than predicted: under Microsoft's convention, one may have opened its unit.
func (r *repairs) separateBitField(i int) {
	if r.decl().Members[i].BitField {
		r.fillGap(i, r.from.miss.observed)
	}
}

// fillEnd tries unnamed bit-fields after the last member.
func (r *repairs) fillEnd() {
	end, size := len(r.decl().Members), r.from.Trial.Class.Layout.Size
	try := func(fillers ...model.Member) { r.try(func(e *edit) { e.fill(end, fillers...) }) }
	if r.decl().Kind == model.Union {
		for _, unit := range []model.Bytes{8, 16, 1, 2, 4} {
			if size <= 16 && (unit != 16 || size > 8) {
				try(filler(unit, size.Bits()))
			}
		}
		return
	}
	free, ok := r.freeByte(end)
	switch {
	case !ok || free > size:
	case len(r.from.Shape.Layout.VirtualBases) > 0:
		// What follows moves by the filler's length, give or take its alignment.
		gap, slack := (r.from.miss.observed - r.from.miss.predicted).Floor(), r.from.Shape.Align
		for n := max(gap-slack, 0); n <= min(size-free, maxFiller, gap+slack); n++ {
			try(byteFillers(n)...)
		}
	case size-free <= maxFiller:
		try(byteFillers(size - free)...)
	}
	// Under GCC a class that only a zero width makes larger is still nearly empty.
	if len(r.from.Trial.Class.Decl.Members) == 0 && r.from.Shape.Dynamic() {
		try(filler(8, 0))
	}
}
