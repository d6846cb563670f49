package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/compat"
	"github.com/structlens/structlens/internal/load/snapshot"
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/model"
)

type snapshotCommand struct {
	input   inputFlags
	output  outputFlags
	filter  compare.Filter
	exports bool
}

func newSnapshot() *cobra.Command {
	var c snapshotCommand
	cmd := &cobra.Command{
		Use:   "snapshot PATH... -o FILE",
		Short: "Save layouts as a text file to commit and compare against",
		Long: `Write the layouts of some binaries to a text file, which every command takes in
place of a binary. Filters choose the types; those that they hold come along.`,
		Example: `  structlens snapshot build/app -o layouts.snapshot
  structlens snapshot build/ --declared-in include -o api.snapshot
  structlens diff api.snapshot build/
  structlens snapshot v1/libnet.so --exports -o net.abi`,
		Args: needsPath,
		RunE: c.run,
	}
	addFilterFlags(cmd, &c.filter)
	cmd.Flags().BoolVar(&c.exports, "exports", false, "also save the exports and their types, as a baseline for compat")
	c.input.add(cmd, "abi")
	c.output.add(cmd)
	return cmd
}

func (c *snapshotCommand) run(cmd *cobra.Command, paths []string) error {
	if c.exports && c.filter.IsSet() {
		return usageError(cmd, errors.New("--exports takes no filters, as an export may reach any type"))
	}
	c.input.options.Symbols = c.exports
	in, err := c.input.load(cmd, paths...)
	if err != nil {
		return err
	}
	c.output.spare(in.Opened...)
	// A baseline with a part missing would pass for a whole one.
	if len(in.Losses) > 0 {
		return in.finish(errors.New("no snapshot was written"))
	}
	for _, path := range in.strippedBinaries() {
		cmd.PrintErrf("structlens: warning: %s has no debug info, and is left out\n", path)
	}
	var selections []snapshot.Selection
	for _, auditor := range in.auditors {
		s := snapshot.Selection{Program: compat.Baseline(auditor.Program), Records: auditor.Selected(&c.filter)}
		if records, declarations, found := ownTypes(auditor.Program); found && !c.filter.IsSet() && !c.exports {
			s.Records, s.Declarations = records, declarations
		}
		if len(s.Records) > 0 || !c.filter.IsSet() {
			selections = append(selections, s)
		}
	}
	if c.exports && !slices.ContainsFunc(in.Programs, func(p *model.Program) bool { return len(p.Exports) > 0 }) {
		return fmt.Errorf("%s exports nothing, so no snapshot was written; %s", in.paths[0], exportsAdvice)
	}
	if len(selections) == 0 {
		return errors.New("no type passes the filters, so no snapshot was written")
	}
	return c.output.write(cmd, func(w io.Writer, _ report.Style) error { return snapshot.Write(w, selections) })
}
