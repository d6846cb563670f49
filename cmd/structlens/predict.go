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
	targets   []*model.Target
	packings  []compare.Packing
	source    *compiledSource // nil unless PATH is one
	filter    compare.Filter
	all       bool
	summary   *compare.Summary // nil unless this is a survey of many types
	predicted int
	failure   error // of the first type that cannot be predicted
}

var packings = []compare.Packing{1, 2, 4, 8, 16, compare.NoPacking}

func newPredict() *cobra.Command {
	var c predictCommand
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
		Args: needsPath,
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
	err = c.write(cmd, in, records, func(out detailWriter) { c.writeRows(out, c.predictRows(records)) })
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

// writeRows writes each type's predictions, or for a survey in text, those that differ.
func (c *predictCommand) writeRows(out detailWriter, rows []row) {
	isBrief := c.summary != nil && c.output.format == formatText
	var comparisons []report.Comparison // held back, to be drawn on all cores
	flush := func() {
		out.AddComparisons(comparisons)
		comparisons = nil
	}
	for _, r := range rows {
		if r.lacking != nil {
			flush()
			out.AddUnpredicted(&compare.Prediction{Source: r.record, ABI: r.lacking[0], Obstacle: &compare.Obstacle{Undefined: r.lacking}})
		}
		if len(r.cells) == 0 {
			c.fail(r, "is defined for none of these ABIs")
			continue
		}
		if blocked := r.blocked(); blocked != nil {
			c.fail(r, "cannot be predicted: "+report.ObstacleText(blocked.Obstacle))
			if !isBrief {
				flush()
				out.AddUnpredicted(blocked)
			}
			continue
		}
		c.predicted++
		agreement := r.agreement()
		if c.summary != nil {
			c.summary.Add(r.record.Name, agreement)
		}
		switch {
		case isBrief && !agreement.Differs():
		case isBrief && len(r.cells) > 1, len(r.asked()) > 1:
			comparisons = append(comparisons, report.Comparison{Columns: c.details(r, r.cells, agreement), Agreement: agreement})
		default:
			flush()
			out.Add(c.details(r, r.asked(), agreement)[0])
		}
	}
	flush()
	if c.summary != nil {
		out.AddSummary(c.summary)
	}
}

func (c *predictCommand) fail(r row, why string) {
	c.failure = cmp.Or(c.failure, errors.New(r.record.Name+" "+why))
	if c.summary != nil {
		c.summary.Unpredicted = append(c.summary.Unpredicted, r.record.Name)
	}
}

func (c *predictCommand) details(r row, cells []*cell, agreement compare.Agreement) (details []*report.Detail) {
	for _, cell := range cells {
		p := cell.prediction
		d := &report.Detail{Type: p.Type, Prediction: p, Offset: model.Unknown, Differs: c.summary != nil && agreement.Differs()}
		d.MovedSlots = p.CompareSlots(r.auditor)
		if c.vtable {
			d.VTables = new(p.VTables())
		}
		if c.explain {
			d.Steps = cell.predictor.Explain(p)
		}
		if len(cells) == 1 && c.output.format == formatText {
			d.Rows = p.Outline(int(c.expand))
		}
		details = append(details, d)
	}
	return details
}
