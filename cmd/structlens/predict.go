package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/model"
)

type predictCommand struct {
	detailFlags
	targets    []*model.Target
	packings   []compare.Packing
	predictors map[column]*compare.Predictor
	source     *compiledSource // nil unless PATH is one
	predicted  int
	failure    error // of the first type that cannot be predicted
}

// column is one way to lay out the types of a program.
type column struct {
	auditor *compare.Auditor
	target  *model.Target
	packing compare.Packing
}

var packings = []compare.Packing{1, 2, 4, 8, 16, compare.NoPacking}

func newPredict() *cobra.Command {
	c := predictCommand{predictors: map[column]*compare.Predictor{}}
	c.prepare = (*compare.Auditor).PrepareFits
	cmd := &cobra.Command{
		Use:   "predict PATH [TYPE...]",
		Short: "Lay the same declarations out for other ABIs or packings",
		Long: `Lay out the declarations in one binary for other targets and pack values.
Types follow their meaning: long, pointers and size_t take the target's size,
int64_t keeps its own. With no TYPE, all are predicted. A source or header is
compiled for each target, where a compiler reaches it, so that #ifdef is followed.

Several targets or packs print as one table. A * marks what differs from the
first column, and a ? what the binary cannot tell.`,
		Example: `  structlens predict build/app net::Header --abi x86_64-linux,arm-none,i386-msvc
  structlens predict build/app net::Header --pack 1,2,none
  structlens predict build/app Widget --abi x86_64-pc-windows-msvc --explain`,
		Args: needs(1, "a PATH: a binary with debug info, a source or header, or a folder"),
		RunE: c.run,
	}
	addFlag(cmd, "abi", "targets, as short names or triples (default: the binary's own)", listFlag(&c.targets, model.ParseTarget), model.TargetNames()...)
	packs := listFlag(&c.packings, func(text string) (compare.Packing, error) { return choose(text, packings) })
	addFlag(cmd, "pack", "pack values: 1, 2, 4, 8, 16 or none (default: each type's own)", packs, names(packings)...)
	c.add(cmd, "input-abi")
	return cmd
}

func (c *predictCommand) run(cmd *cobra.Command, arguments []string) error {
	if len(c.packings) == 0 {
		c.packings = []compare.Packing{compare.OwnPacking}
	}
	in, err := c.load(cmd, arguments[0])
	if err != nil {
		return err
	}
	err = c.eachIn(cmd, in, arguments, c.predict)
	if c.predicted == 0 {
		return errors.Join(err, c.failure)
	}
	return err
}

// start is a record, and what predicts it for one column.
type start struct {
	*compare.Predictor
	record *model.Record
}

// startsFor returns one start for each target and packing.
func (c *predictCommand) startsFor(out detailWriter, what chosen) (starts []start) {
	targets := c.targets
	if len(targets) == 0 {
		targets = []*model.Target{what.auditor.Program.Target}
	}
	var lacking []*model.Target
	for _, target := range targets {
		from := c.source.counterpart(what, target)
		if from.record == nil {
			lacking = append(lacking, target)
			continue
		}
		for _, packing := range c.packings {
			key := column{from.auditor, target, packing}
			if c.predictors[key] == nil {
				c.predictors[key] = from.auditor.NewPredictor(target, packing)
			}
			starts = append(starts, start{c.predictors[key], from.record})
		}
	}
	if lacking != nil {
		out.AddUnpredicted(&compare.Prediction{Source: what.record, ABI: lacking[0], Obstacle: &compare.Obstacle{Undefined: lacking}})
	}
	return starts
}

func (c *predictCommand) predict(out detailWriter, what chosen) {
	if c.source.hasPredicted(what) {
		return
	}
	predictors := c.startsFor(out, what)
	if len(predictors) == 0 {
		c.failure = cmp.Or(c.failure, fmt.Errorf("%s is defined for none of these ABIs", what.record.Name))
		return
	}
	var columns []*report.Detail
	for _, predictor := range predictors {
		p := predictor.Predict(predictor.record)
		if p.Obstacle != nil {
			out.AddUnpredicted(p)
			if c.failure == nil {
				c.failure = fmt.Errorf("%s cannot be predicted: %s", what.record.Name, report.ObstacleText(p.Obstacle))
			}
			return
		}
		d := &report.Detail{Type: p.Type, Prediction: p, Offset: model.Unknown}
		d.MovedSlots = p.CompareSlots(what.auditor)
		if c.vtable {
			d.VTables = new(p.VTables())
		}
		if c.explain {
			d.Steps = predictor.Explain(p)
		}
		if len(predictors) == 1 && c.output.format == formatText {
			d.Rows = p.Outline(int(c.expand))
		}
		columns = append(columns, d)
	}
	c.predicted++
	if len(columns) == 1 {
		out.Add(columns[0])
	} else {
		out.AddComparison(columns)
	}
}
