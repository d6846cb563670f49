package main

import (
	"maps"
	"slices"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/parallel"
	"github.com/structlens/structlens/model"
)

// column is one way to lay out the types of a program.
type column struct {
	auditor *compare.Auditor
	target  *model.Target
	packing compare.Packing
}

// row is one type in each column.
type row struct {
	chosen
	cells []*cell
	// hasBaseline is set if the first cell was not asked for: a survey holds a lone
	// column against the binary's own ABI.
	hasBaseline bool
	lacking     []*model.Target // for which a source does not define the type
}

type cell struct {
	record     *model.Record
	predictor  *compare.Predictor
	prediction *compare.Prediction
}

func (r row) asked() []*cell {
	if r.hasBaseline {
		return r.cells[1:]
	}
	return r.cells
}

// blocked returns a prediction that has an obstacle, by preference one that was asked for, or nil.
func (r row) blocked() *compare.Prediction {
	for _, cell := range slices.Concat(r.asked(), r.cells[:1]) {
		if cell.prediction.Obstacle != nil {
			return cell.prediction
		}
	}
	return nil
}

func (r row) agreement() compare.Agreement {
	predictions := make([]*compare.Prediction, len(r.cells))
	for i, cell := range r.cells {
		predictions[i] = cell.prediction
	}
	agreement := compare.Agree(predictions)
	agreement.Lacking = r.lacking != nil
	return agreement
}

// grid gathers the cells of each column.
type grid map[column][]*cell

func (g grid) add(from chosen, target *model.Target, packing compare.Packing) *cell {
	key, added := column{from.auditor, target, packing}, &cell{record: from.record}
	g[key] = append(g[key], added)
	return added
}

// fill predicts each column on a core of its own.
func (g grid) fill() {
	columns := slices.Collect(maps.Keys(g))
	parallel.For(len(columns), 1, func(i int) {
		predictor := columns[i].auditor.NewPredictor(columns[i].target, columns[i].packing)
		for _, cell := range g[columns[i]] {
			cell.predictor, cell.prediction = predictor, predictor.Predict(cell.record)
		}
	})
}

// predictRows lays out records whose fits are prepared.
func (c *predictCommand) predictRows(records []chosen) (rows []row) {
	g := grid{}
	for _, what := range records {
		if !c.source.hasPredicted(what) {
			rows = append(rows, c.planRow(g, what))
		}
	}
	g.fill()
	return rows
}

func (c *predictCommand) planRow(g grid, what chosen) row {
	r, own := row{chosen: what}, what.auditor.Program.Target
	targets := c.targets
	if len(targets) == 0 {
		targets = []*model.Target{own}
	}
	for _, target := range targets {
		from := c.source.counterpart(what, target)
		if from.record == nil {
			r.lacking = append(r.lacking, target)
			continue
		}
		if from.record != what.record {
			from.auditor.Type(from.record) // columns may share it, so it is solved before they start
		}
		for _, packing := range c.packings {
			r.cells = append(r.cells, g.add(from, target, packing))
		}
	}
	if c.summary != nil && len(r.cells) == 1 && r.lacking == nil {
		r.cells = slices.Insert(r.cells, 0, g.add(what, own, compare.OwnPacking))
		r.hasBaseline = true
	}
	return r
}
