package compare

import (
	"slices"

	"github.com/structlens/structlens/internal/compare/reorder"
	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// shrink lays a record out again, with the parts that have changed and, if it is picked, with
// the advice for it. It notes the new shape, and returns how much smaller that is.
func (a *Auditor) shrink(r *model.Record, isPicked bool, changed *model.PerRecord[*rules.Shape]) model.Bytes {
	var parts []*rules.Shape
	for part := range r.Decl.Parts() {
		if shape := changed.Get(part); shape != nil && (parts == nil || parts[len(parts)-1] != shape) {
			parts = append(parts, shape)
		}
	}
	isReordered := isPicked && a.Type(r).Saving > 0
	if parts == nil && !isReordered {
		return 0
	}
	shape := a.layOutAgain(r, parts, isReordered)
	if shape == nil {
		return 0
	}
	changed.Set(r, shape)
	return max(r.Layout.Size-shape.Size, 0)
}

// layOutAgain returns nil if a record would stay as it is, or if the rules cannot tell.
func (a *Auditor) layOutAgain(r *model.Record, parts []*rules.Shape, isReordered bool) *rules.Shape {
	f := a.solver.Solve(r)
	if !f.Verdict.IsExplained() {
		return nil
	}
	trial := f.Best.Trial
	trial.StandIns = slices.Concat(trial.StandIns, parts)
	if isReordered {
		// Any of the smallest orders will do, unless parts change their size within it.
		t := a.Type(r)
		trial.Decl = a.reorder(t, reorder.Options{Head: a.restraintOf(t).head, FewestMoves: parts != nil}).Decl
	}
	shape, err := a.solver.Engine.Try(&trial)
	if err != nil || shape.Traits == f.Best.Shape.Traits {
		return nil
	}
	return shape
}
