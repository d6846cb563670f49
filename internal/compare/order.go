package compare

import (
	"slices"

	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/internal/compare/reorder"
	"github.com/structlens/structlens/model"
)

// mayShrink reports whether a type has enough padding for its size, which is a
// multiple of its alignment, to fall.
func mayShrink(t *Type, best *fit.Reading) bool { return t.Object.Padding() >= best.Shape.Align.Bits() }

// Reorder returns a smallest order of the members that moves few, or nil if
// none is smaller.
func (a *Auditor) Reorder(t *Type, acrossAligned bool) *reorder.Result {
	return a.ReorderWith(t, reorder.Options{AcrossAligned: acrossAligned, FewestMoves: true})
}

// ReorderWith is Reorder with all options.
func (a *Auditor) ReorderWith(t *Type, options reorder.Options) *reorder.Result {
	best := a.solver.Solve(t.Record).Best
	if !t.Verdict.IsExplained() || !mayShrink(t, best) {
		return nil
	}
	result := reorder.Smallest(a.solver.Engine, &best.Trial, best.Shape, options)
	if result != nil {
		result.Unnamed = map[*model.Record]model.Declaration{}
		a.declareUnnamed(best, best.Trial.Decl.Pack, result.Unnamed)
	}
	return result
}

// declareUnnamed finds a declaration for each unnamed record in a reading, as those
// have to be written out where they are used. One that the holder's pack value
// leaves unchanged takes that value, and so needs no pragma of its own.
func (a *Auditor) declareUnnamed(holder *fit.Reading, pack model.Bytes, found map[*model.Record]model.Declaration) {
	for part := range holder.Trial.Decl.Parts() {
		f := a.solver.Solve(part)
		if _, known := found[part]; known || !part.Anonymous || !f.Verdict.IsExplained() {
			continue
		}
		reading := f.Best
		if shape, err := a.solver.Engine.ShapeIn(&holder.Trial, part); err == nil {
			readings := a.solver.Readings(part)
			if i := slices.IndexFunc(readings, func(r *fit.Reading) bool { return r.Shape.Align == shape.Align }); i >= 0 {
				reading = readings[i]
			}
		}
		decl := reading.Trial.Decl
		if !reading.IsPacked() && slices.Contains(f.Pack, pack) {
			decl.Pack = pack
		}
		found[part] = decl
		a.declareUnnamed(reading, decl.Pack, found)
	}
}
