package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/structlens/structlens/internal/compare"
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
