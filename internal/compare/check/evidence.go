package check

import (
	"cmp"
	"slices"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
)

// evidence is what a record's layout says about its packing.
type evidence struct {
	// packed is set if the layout needs packing, and itself if it needs a pack value of its own.
	packed, itself bool
	// known is set if values are all that would give the layout.
	known  bool
	values []model.Bytes
}

// fits takes zero for a value that a macro hides.
func (e evidence) fits(value int) bool {
	return value == 0 || slices.Contains(e.values, model.Bytes(value))
}

// shows reports whether the layout bears the marks of a pack value.
func (e evidence) shows(value int) bool { return e.packed && e.fits(value) }

// refutes reports whether a pack value would have given another layout.
func (e evidence) refutes(value int) bool { return e.known && !e.fits(value) }

func evidenceOf(a *compare.Auditor, r *model.Record) evidence {
	if r.Decl.Language == model.OtherLanguage {
		return evidence{}
	}
	t := a.Type(r)
	if !t.Verdict.IsExplained() {
		return measure(r, a.Program.Target)
	}
	return evidence{
		packed: a.Solver().Solve(r).Best.IsPacked(), itself: isPackedItself(t) && len(t.Pack) > 0,
		known: true, values: t.Pack,
	}
}

// isPackedItself reports whether a type is packed, and nothing else could explain it.
func isPackedItself(t *compare.Type) bool {
	if t.Verdict != fit.Packed {
		return false
	}
	caveats := t.Caveats()
	return len(caveats.Suspects) == 0 && !slices.Contains(caveats.Remarks, fit.Remark{Kind: fit.PackedOrNoVtordisp})
}

// measure finds what it can where no rules explain a layout. A scalar that is not
// aligned to its size, or to a pointer's, shows packing; a hole rules out small values.
func measure(r *model.Record, target *model.Target) evidence {
	most := target.Pointer
	if !target.NoRules {
		most = min(most, target.MaxScalarAlign, target.Align64)
	}
	e := evidence{known: target.NoRules, values: slices.Clone(fit.PackValues)}
	// require notes that what needs an alignment lies at an offset, after other data that ends somewhere.
	require := func(offset, end model.Bits, align model.Bytes) {
		e.packed = e.packed || offset%align.Bits() != 0
		e.values = slices.DeleteFunc(e.values, func(value model.Bytes) bool {
			leavesHole := end > 0 && offset > model.AlignUp(end, value.Bits())
			return offset%min(align, value).Bits() != 0 || leavesHole
		})
	}
	end, widest := model.Bits(0), model.Bytes(1)
	for i, m := range r.Decl.Members {
		place := r.Layout.Members[i]
		if size := scalarSize(m.Type, target); size.IsAlignment() && most > 0 && !m.BitField && m.Align == 0 && place.Offset != model.Unknown {
			require(place.Offset, end, min(size, most))
			widest = max(widest, min(size, most))
		}
		end = 0
		if place.Size != model.Unknown && !m.BitField {
			end = place.End()
		}
	}
	if r.Layout.Size > 0 {
		require(r.Layout.Size.Bits(), 0, widest)
	}
	return e
}

// scalarSize returns the size of a number or a pointer, or of those in an array. It is
// zero for anything else, and for a type with an alignment of its own.
func scalarSize(t *model.Type, target *model.Target) model.Bytes {
	switch {
	case t == nil || t.Align != 0:
		return 0
	case t.Kind == model.KindScalar, t.Kind == model.KindEnum:
		return t.Size
	case t.Kind == model.KindPointer:
		return cmp.Or(t.Size, target.Pointer)
	case t.Kind == model.KindTypedef, t.Kind == model.KindQualified, t.Kind == model.KindArray:
		return scalarSize(t.Elem, target)
	default:
		return 0
	}
}
