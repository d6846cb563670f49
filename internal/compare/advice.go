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

// Withheld is a larger saving that is not advised, and why.
type Withheld struct {
	Saving model.Bytes
	Restraint
}

// advise finds what reordering would save, with and without what must stay in place.
func (a *Auditor) advise(t *Type, best *fit.Reading) {
	if !mayShrink(t, best) {
		return
	}
	saving := func(options reorder.Options) model.Bytes {
		return reorder.Saving(a.solver.Engine, &best.Trial, best.Shape, options)
	}
	most := saving(reorder.Options{FreeLast: true})
	if most == 0 {
		return
	}
	restraint := a.restraintOf(t)
	if restraint.Kind == NoHead && restraint.Last == nil {
		t.Saving = most
	} else if !restraint.Kind.isTotal() {
		t.Saving = saving(reorder.Options{Head: restraint.head})
	}
	if most > t.Saving {
		t.Withheld = &Withheld{Saving: most, Restraint: restraint}
	}
}

// Reorder returns a smallest order of the members that is safe and moves few, or nil
// if none is smaller.
func (a *Auditor) Reorder(t *Type, acrossAligned bool) *reorder.Result {
	restraint := a.restraintOf(t)
	if restraint.Kind.isTotal() {
		return nil
	}
	return a.reorder(t, reorder.Options{Head: restraint.head, AcrossAligned: acrossAligned, FewestMoves: true})
}

// ReorderUnsafely is Reorder without the type's Restraint.
func (a *Auditor) ReorderUnsafely(t *Type, acrossAligned bool) *reorder.Result {
	return a.reorder(t, reorder.Options{FreeLast: true, AcrossAligned: acrossAligned, FewestMoves: true})
}

func (a *Auditor) reorder(t *Type, options reorder.Options) *reorder.Result {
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
