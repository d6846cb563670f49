package compare

import (
	"cmp"
	"slices"

	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
)

// countAlignedPadding finds the holes that lie before an over-aligned part, or
// at the end of an over-aligned record, beyond what natural alignment would leave.
func (a *Auditor) countAlignedPadding(t *Type, best *fit.Reading) {
	if best.Shape.Align == best.Shape.NaturalAlign || len(t.Object.Holes) == 0 {
		return
	}
	// asked returns how much of the hole that ends at an offset is due to raised alignment.
	asked := func(end model.Bits, align, natural model.Bytes) model.Bits {
		i, found := slices.BinarySearchFunc(t.Object.Holes, end, func(hole model.Span, end model.Bits) int { return cmp.Compare(hole.End(), end) })
		if !found || align <= natural {
			return 0
		}
		return max(end-model.AlignUp(t.Object.Holes[i].Offset, natural.Bits()), 0)
	}
	before := map[model.Bits]model.Bits{} // what is asked for before each offset
	for i, place := range best.Placements() {
		if x, err := a.solver.Engine.Measure(&best.Trial, t.Decl.Members[i].Type); err == nil {
			before[place.Offset] = max(before[place.Offset], asked(place.Offset, place.Align, x.Natural))
		}
	}
	for field := range t.Flattener.EachField(t.Record, true) {
		if !field.Kind.IsBase() || field.Offset == model.Unknown {
			continue
		}
		if shape, err := a.solver.Engine.ShapeIn(&best.Trial, field.Type.Record); err == nil {
			before[field.Offset] = max(before[field.Offset], asked(field.Offset, shape.BaseAlign, shape.NaturalAlign))
		}
		if base := a.Type(field.Type.Record); len(base.Layout.VirtualBases) == 0 {
			t.AlignedPadding += base.AlignedPadding - base.alignedTail
		}
	}
	size := t.Layout.Size.Bits()
	t.alignedTail = asked(size, best.Shape.Align, best.Shape.NaturalAlign)
	before[size] = t.alignedTail
	for _, bits := range before {
		t.AlignedPadding += bits
	}
	t.AlignedPadding = min(t.AlignedPadding, t.Object.Padding())
}
