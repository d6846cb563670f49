package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/model"
)

// detailFlags are what show and predict share.
type detailFlags struct {
	input   inputFlags
	output  outputFlags
	expand  uint8
	explain bool
	vtable  bool
	// prepare does on all cores what the command needs of each record.
	prepare func(*compare.Auditor, []*model.Record)
}

func (f *detailFlags) add(cmd *cobra.Command, abiFlag string) {
	cmd.Flags().BoolVar(&f.explain, "explain", false, "work through the layout step by step")
	cmd.Flags().BoolVar(&f.vtable, "vtable", false, "list each virtual slot with its function and the class that supplies it")
	cmd.Flags().Uint8Var(&f.expand, "expand", 0, "open nested members; --expand=2 stops at that `depth`")
	cmd.Flags().Lookup("expand").NoOptDefVal = "255"
	cmd.Flags().BoolVar(&f.output.view.Hex, "hex", false, "print offsets and sizes in hexadecimal")
	f.output.addCacheLine(cmd, "size of a cache line")
	f.input.add(cmd, abiFlag)
	f.output.add(cmd, formatText, formatJSON)
}

// detailWriter writes types one by one, in some format.
type detailWriter interface {
	Add(*report.Detail)
	AddComparisons([]report.Comparison)
	AddUnpredicted(*compare.Prediction)
	AddSummary(*compare.Summary)
	Close() error
}

// chosen is a record that the command line names.
type chosen struct {
	auditor   *compare.Auditor
	record    *model.Record
	variables []*model.Static // if it names those
}

// each loads PATH and calls write for the records that the TYPE arguments name.
func (f *detailFlags) each(cmd *cobra.Command, arguments []string, write func(detailWriter, chosen)) error {
	in, err := f.input.load(cmd, arguments[0])
	if err != nil {
		return err
	}
	records, misses := in.choose(arguments[0], arguments[1:])
	err = f.write(cmd, in, records, func(out detailWriter) {
		for _, c := range records {
			write(out, c)
		}
	})
	return in.finish(errors.Join(err, misses))
}

// write prepares some records, and has them written in the chosen format.
func (f *detailFlags) write(cmd *cobra.Command, in *loaded, records []chosen, write func(detailWriter)) error {
	if len(records) == 0 {
		return nil
	}
	f.output.spare(in.Opened...)
	byAuditor := map[*compare.Auditor][]*model.Record{}
	for _, c := range records {
		byAuditor[c.auditor] = append(byAuditor[c.auditor], c.record)
	}
	for auditor, own := range byAuditor {
		f.prepare(auditor, own)
	}
	return f.output.write(cmd, func(w io.Writer, style report.Style) error {
		var out detailWriter
		if f.output.format == formatJSON {
			document := report.NewJSON(w, in.Programs)
			document.NoteUncompiled(in.uncompiled)
			out = document
		} else {
			show := report.NewShow(w, style, f.output.view)
			show.NameABI = len(in.Programs) > 1
			show.Introduce(in.Programs, in.uncompiled)
			out = show
		}
		write(out)
		return out.Close()
	})
}

func (in *loaded) choose(path string, types []string) (records []chosen, misses error) {
	if len(types) == 0 {
		records, misses = in.choose(path, []string{"*"})
		return ownFirst(records), misses
	}
	places := map[*model.Record]int{}
	for _, text := range types {
		pattern := compare.ParsePattern(text)
		matches := in.typesNamed(pattern)
		if matches == nil {
			matches = in.variablesNamed(pattern)
		}
		if matches == nil {
			misses = errors.Join(misses, in.miss(path, pattern))
		}
		for _, match := range matches {
			if at, seen := places[match.record]; seen {
				records[at].variables = append(records[at].variables, match.variables...)
			} else {
				places[match.record], records = len(records), append(records, match)
			}
		}
	}
	return records, misses
}

func (in *loaded) typesNamed(pattern *compare.Pattern) (matches []chosen) {
	for _, auditor := range in.auditors {
		for _, r := range auditor.Find(pattern) {
			matches = append(matches, chosen{auditor: auditor, record: r})
		}
	}
	return matches
}

func (in *loaded) variablesNamed(pattern *compare.Pattern) (matches []chosen) {
	for _, auditor := range in.auditors {
		for _, s := range auditor.FindStatics(pattern) {
			matches = append(matches, chosen{auditor, s.Type.FinalRecord().Record, []*model.Static{s}})
		}
	}
	return matches
}

func (in *loaded) miss(path string, pattern *compare.Pattern) error {
	var near []string
	for _, program := range in.Programs {
		near = append(near, pattern.Near(program.Records)...)
	}
	advice := "compilers leave out unused types unless given -fno-eliminate-unused-debug-types"
	if len(in.Programs[0].Sources) > 0 {
		advice = "a template needs an instance, and what #ifdef leaves out may need a -D in --cflags"
	}
	if _, err := os.Stat(pattern.Text); err == nil {
		advice = "the command takes one PATH, which may be a folder"
	} else if near != nil {
		advice = "did you mean " + strings.Join(slices.Compact(near), ", ") + "?"
	}
	return fmt.Errorf("%s: no type matches %q; %s", prose.Printable(path), pattern.Text, advice)
}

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
		Args: needs(1, "a PATH: a binary with debug info, a source or header, or a folder"),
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
