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

// filler returns an assumed unnamed bit-field, whose type has the given size.
func filler(size model.Bytes, width model.Bits) model.Member {
	return model.Member{Type: fillerTypes[size], BitField: true, Width: width}
}

// isFiller reports whether m is assumed, and so has no observed place.
func isFiller(m *model.Member) bool {
	return m.IsUnnamedBitField() && slices.Contains(fillerTypes[:], m.Type)
}

// byteFillers returns fillers that start at a whole byte and take n of them.
func (s *searcher) byteFillers(n model.Bytes) []model.Member {
	fillers := slices.Repeat([]model.Member{filler(1, 8)}, int(n)+1)
	if s.from.Trial.Dialect.BitFieldsIgnoreType && s.Engine.Target().ZeroWidthAlign > 1 {
		fillers[min(n, 1)].Align = 1 // a zero width would go beyond the next byte
		return fillers[1:]
	}
	fillers[0] = filler(1, 0)
	return fillers
}

func (s *searcher) tryFillers(i int, fillers ...model.Member) {
	s.try(func(r *Reading) { r.fill(i, fillers...) })
}

// freeByte returns the first whole byte that is free before member i.
func (s *searcher) freeByte(i int) (model.Bytes, bool) {
	s.effort -= len(s.decl().Members)
	oneByte := s.byteFillers(1)
	probe := s.vary(s.from.Reading, func(r *Reading) { r.fill(i, oneByte...) })
	if probe == nil {
		return 0, false
	}
	return probe.Shape.Layout.Members[i+len(oneByte)-1].Offset.Floor(), true
}

// unitOf returns the size of a bit-field's type, and 1 for any other member.
func (s *searcher) unitOf(m *model.Member) model.Bytes {
	extent, _ := s.Engine.Measure(&s.from.Trial, m.Type) // it has been laid out
	if m.BitField && extent.Size < model.Bytes(len(fillerTypes)) && fillerTypes[extent.Size] != nil {
		return extent.Size
	}
	return 1
}

// fillGap tries unnamed bit-fields that bring member i to its observed offset.
func (s *searcher) fillGap(i int) {
	m, offset := &s.decl().Members[i], s.from.miss.observed
	unit := s.unitOf(m)
	if gap := offset - s.from.miss.predicted; m.BitField && gap >= 0 && gap <= unit.Bits() {
		s.tryFillers(i, filler(unit, gap))
	}
	// Whole bytes up to the start of the member's unit, and then bits. Under
	// Microsoft's convention that unit may start at any of the bytes before it.
	if free, ok := s.freeByte(i); ok && offset.Floor()-free <= maxFiller {
		earliest := max(free, offset.Floor()-unit+1)
		for start := offset.Floor(); start >= earliest; start-- {
			fillers := s.byteFillers(start - free)
			if bits := offset - start.Bits(); bits > 0 {
				fillers = append(fillers, filler(unit, bits))
			}
			s.tryFillers(i, fillers...)
		}
	}
	// One of a wider type moves the member by that type's alignment.
	for _, size := range []model.Bytes{4, 8, 2} {
		s.tryFillers(i, filler(size, 0))
		s.tryFillers(i, filler(size, 1))
	}
}

// fillEnd tries unnamed bit-fields after the last member.
func (s *searcher) fillEnd() {
	class, shape := s.from.Trial.Class, s.from.Shape
	end, size := len(s.decl().Members), class.Layout.Size
	if s.decl().Kind == model.Union {
		for _, unit := range []model.Bytes{8, 16, 1, 2, 4} {
			// Not every target has a type of 16 bytes, so it is tried only where needed.
			if size <= 16 && (unit != 16 || size > 8) {
				s.tryFillers(end, filler(unit, size.Bits()))
			}
		}
		return
	}
	free, ok := s.freeByte(end)
	switch {
	case !ok || free > size:
	case len(shape.Layout.VirtualBases) > 0:
		// What follows moves by the filler's length, give or take its alignment.
		gap := (s.from.miss.observed - s.from.miss.predicted).Floor()
		most := min(size-free, maxFiller, gap+shape.Align)
		for n := max(gap-shape.Align, 0); n <= most; n++ {
			s.tryFillers(end, s.byteFillers(n)...)
		}
	case size-free <= maxFiller:
		s.tryFillers(end, s.byteFillers(size-free)...)
	}
	// Under GCC a class that only a zero width makes larger is still nearly empty.
	if len(class.Decl.Members) == 0 && shape.Dynamic() {
		s.tryFillers(end, filler(8, 0))
	}
}
