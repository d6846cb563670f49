package main

import (
	"cmp"
	"errors"
	"slices"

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
	filter     compare.Filter
	all        bool
	summary    *compare.Summary // nil unless this is a survey of many types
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
first column, and a ? what the binary cannot tell. Of many types, only those that
differ are drawn, and a summary follows.`,
		Example: `  structlens predict build/app net::Header --abi x86_64-linux,arm-none,i386-msvc
  structlens predict build/app --declared-in include/ --abi i386-linux
  structlens predict build/app net::Header --pack 1,2,none
  structlens predict build/app Widget --abi x86_64-pc-windows-msvc --explain`,
		Args: needs(1, "a PATH: a binary with debug info, a source or header, or a folder"),
		RunE: c.run,
	}
	addFlag(cmd, "abi", "targets, as short names or triples (default: the binary's own)", listFlag(&c.targets, model.ParseTarget), model.TargetNames()...)
	packs := listFlag(&c.packings, func(text string) (compare.Packing, error) { return choose(text, packings) })
	addFlag(cmd, "pack", "pack values: 1, 2, 4, 8, 16 or none (default: each type's own)", packs, names(packings)...)
	cmd.Flags().BoolVar(&c.all, "all", false, "of many types, also draw those that do not differ")
	addFilterFlags(cmd, &c.filter)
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
	named, misses := in.choose(arguments[0], arguments[1:])
	records := c.passing(in, named)
	if len(records) == 0 && len(named) > 0 {
		c.failure = errors.New("no type passes the filters")
	}
	if c.isSurvey(in, len(arguments) > 1, len(records)) {
		c.summary = new(compare.Summary)
	}
	err = c.write(cmd, in, records, func(out detailWriter) {
		for _, what := range records {
			c.predict(out, what)
		}
		if c.summary != nil {
			out.AddSummary(c.summary)
		}
	})
	if c.predicted == 0 {
		err = errors.Join(err, c.failure)
	}
	return in.finish(errors.Join(err, misses))
}

// passing returns the records that pass the filters.
func (c *predictCommand) passing(in *loaded, records []chosen) []chosen {
	if !c.filter.IsSet() {
		return records
	}
	passes := map[*model.Record]bool{}
	for _, auditor := range in.auditors {
		for _, r := range auditor.Selected(&c.filter) {
			passes[r] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(records), func(what chosen) bool { return !passes[what.record] })
}

// isSurvey reports whether the question is which of many types differ.
func (c *predictCommand) isSurvey(in *loaded, named bool, count int) bool {
	const few = 10
	isOwn := func(target *model.Target) bool {
		return !slices.ContainsFunc(in.Programs, func(p *model.Program) bool { return p.Target != target })
	}
	asBuilt := len(c.targets) == 0 || len(c.targets) == 1 && isOwn(c.targets[0])
	if c.all || asBuilt && slices.Equal(c.packings, []compare.Packing{compare.OwnPacking}) {
		return false
	}
	return count > few || count > 1 && !named
}

// start is a record, and what predicts it for one column.
type start struct {
	*compare.Predictor
	record *model.Record
}

func (c *predictCommand) startFrom(from chosen, target *model.Target, packing compare.Packing) start {
	key := column{from.auditor, target, packing}
	if c.predictors[key] == nil {
		c.predictors[key] = from.auditor.NewPredictor(target, packing)
	}
	return start{c.predictors[key], from.record}
}

// startsFor returns one start for each target and packing, and the targets for which a
// source does not define the type.
func (c *predictCommand) startsFor(what chosen) (starts []start, lacking []*model.Target) {
	targets := c.targets
	if len(targets) == 0 {
		targets = []*model.Target{what.auditor.Program.Target}
	}
	for _, target := range targets {
		from := c.source.counterpart(what, target)
		if from.record == nil {
			lacking = append(lacking, target)
			continue
		}
		for _, packing := range c.packings {
			starts = append(starts, c.startFrom(from, target, packing))
		}
	}
	return starts, lacking
}

func (c *predictCommand) predict(out detailWriter, what chosen) {
	if c.source.hasPredicted(what) {
		return
	}
	starts, lacking := c.startsFor(what)
	if lacking != nil {
		out.AddUnpredicted(&compare.Prediction{Source: what.record, ABI: lacking[0], Obstacle: &compare.Obstacle{Undefined: lacking}})
	}
	// A survey holds a lone column against the binary. Its JSON still has what was asked for.
	asked, isBrief := len(starts), c.summary != nil && c.output.format == formatText
	if c.summary != nil && asked == 1 && lacking == nil {
		starts = slices.Insert(starts, 0, c.startFrom(what, what.auditor.Program.Target, compare.OwnPacking))
	}
	if asked == 0 {
		c.fail(what, "is defined for none of these ABIs")
		return
	}
	predictions := make([]*compare.Prediction, len(starts))
	for i, s := range starts {
		predictions[i] = s.Predict(s.record)
	}
	for _, p := range slices.Concat(predictions[len(starts)-asked:], predictions[:1]) {
		if p.Obstacle != nil {
			c.fail(what, "cannot be predicted: "+report.ObstacleText(p.Obstacle))
			if !isBrief {
				out.AddUnpredicted(p)
			}
			return
		}
	}
	c.predicted++
	differs := c.summary != nil && c.summary.Add(predictions, lacking != nil)
	switch {
	case !isBrief:
		c.draw(out, what, starts[len(starts)-asked:], differs)
	case differs:
		c.draw(out, what, starts, differs)
	}
}

func (c *predictCommand) fail(what chosen, why string) {
	c.failure = cmp.Or(c.failure, errors.New(what.record.Name+" "+why))
	if c.summary != nil {
		c.summary.Unpredicted = append(c.summary.Unpredicted, what.record.Name)
	}
}

func (c *predictCommand) draw(out detailWriter, what chosen, starts []start, differs bool) {
	var columns []*report.Detail
	for _, s := range starts {
		p := s.Predict(s.record)
		d := &report.Detail{Type: p.Type, Prediction: p, Offset: model.Unknown, Differs: differs}
		d.MovedSlots = p.CompareSlots(what.auditor)
		if c.vtable {
			d.VTables = new(p.VTables())
		}
		if c.explain {
			d.Steps = s.Explain(p)
		}
		if len(starts) == 1 && c.output.format == formatText {
			d.Rows = p.Outline(int(c.expand))
		}
		columns = append(columns, d)
	}
	if len(columns) == 1 {
		out.Add(columns[0])
	} else {
		out.AddComparison(columns)
	}
}
