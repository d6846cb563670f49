package main

import (
	"github.com/spf13/cobra"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/model"
)

type showCommand struct {
	detailFlags
	offset        model.Bytes
	reorder       bool
	acrossAligned bool
	unsafe        bool
	censuses      map[*compare.Auditor]*compare.Census
}

func newShow() *cobra.Command {
	c := showCommand{offset: model.Unknown, censuses: map[*compare.Auditor]*compare.Census{}}
	c.input.options.Statics = true
	c.prepare = func(a *compare.Auditor, records []*model.Record) {
		a.CacheLine = c.output.view.CacheLine
		a.Prepare(records)
		c.censuses[a] = a.TakeCensus(nil)
	}
	cmd := &cobra.Command{
		Use:   "show PATH [TYPE...]",
		Short: "Draw the complete object: every vptr, base, member and hole",
		Long: `Draw types as they lie in memory. TYPE is a qualified name, an unqualified one,
a typedef name, a glob, or the name of a global or static variable. With no TYPE,
all are shown.`,
		Example: `  structlens show build/app net::Header --explain
  structlens show build/app 'net::*' --hex
  structlens show build/app Session --reorder
  structlens show vmlinux task_struct --offset 0x9c8`,
		Args: needsPath,
		RunE: func(cmd *cobra.Command, arguments []string) error { return c.each(cmd, arguments, c.show) },
	}
	addFlag(cmd, "offset", "name the field at this offset", bytesFlag(&c.offset, 0, ""))
	cmd.Flags().BoolVar(&c.reorder, "reorder", false, "print the declaration in a smallest member order that is safe")
	cmd.Flags().BoolVar(&c.acrossAligned, "across-aligned", false, "like --reorder, and let members pass an explicitly aligned one")
	cmd.Flags().BoolVar(&c.unsafe, "unsafe", false, "like --reorder, and move first members, and those of packed and system types")
	c.add(cmd, "abi")
	return cmd
}

func (c *showCommand) show(out detailWriter, what chosen) {
	a := what.auditor
	d := &report.Detail{Type: a.Type(what.record), Offset: c.offset, AskedReorder: c.reorder || c.acrossAligned || c.unsafe}
	d.Variables = what.variables
	if census := c.censuses[a]; census != nil {
		census.Weigh(d.Type)
	}
	if c.offset != model.Unknown {
		d.Element, d.Offset = compare.ElementAt(what.variables, c.offset)
		d.Occupants = d.Flattener.OccupantsAt(d.Record, d.Offset)
	} else if c.output.format == formatText {
		d.Rows = d.Outline(int(c.expand))
	}
	if c.vtable {
		d.VTables = new(d.Type.VTables())
	}
	if c.explain {
		d.Steps = a.Explain(d.Type)
	}
	if c.unsafe {
		d.Reordered = a.ReorderUnsafely(d.Type, c.acrossAligned)
	} else if d.AskedReorder {
		d.Reordered = a.Reorder(d.Type, c.acrossAligned)
	}
	out.Add(d)
}
