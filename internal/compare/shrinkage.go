package compare

import (
	"slices"

	"github.com/structlens/structlens/internal/compare/reorder"
	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// shrinkage lays some records out again, with the advice for those that are picked, and
// returns how much smaller each gets. The list has each record after its parts.
func (a *Auditor) shrinkage(records []*model.Record, picked func(*model.Record) bool) map[*model.Record]model.Bytes {
	changed, less := map[*model.Record]*rules.Shape{}, map[*model.Record]model.Bytes{}
	for _, r := range records {
		var parts []*rules.Shape
		for part := range r.Decl.Parts() {
			if shape := changed[part]; shape != nil && (parts == nil || parts[len(parts)-1] != shape) {
				parts = append(parts, shape)
			}
		}
		isReordered := picked(r) && a.Type(r).Saving > 0
		if parts == nil && !isReordered {
			continue
		}
		if shape := a.layOutAgain(r, parts, isReordered); shape != nil {
			changed[r], less[r] = shape, max(r.Layout.Size-shape.Size, 0)
		}
	}
	return less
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
