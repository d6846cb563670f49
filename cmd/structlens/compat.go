package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/compat"
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/internal/report/explorer"
)

type compatCommand struct {
	input   inputFlags
	output  outputFlags
	accept  acceptFlags
	headers []compare.PathPattern
	all     bool
}

func newCompat() *cobra.Command {
	var c compatCommand
	cmd := &cobra.Command{
		Use:   "compat OLD NEW",
		Short: "Tell whether programs built against one release run with another",
		Long: `Compare two releases of a library, starting from what OLD exports and following
the types of those to any depth. OLD may be a snapshot taken with --exports.

The exit status is 1 if a program that was built against OLD may fail with NEW,
and 2 if that cannot be told.`,
		Example: `  structlens compat v1/libnet.so build/libnet.so --headers include
  structlens compat v1/net.dll build/net.dll --format markdown
  structlens snapshot v1/libnet.so --exports -o net.abi
  structlens compat net.abi build/libnet.so`,
		Args: cobra.MatchAll(needs(2, "OLD and NEW: two libraries, folders or snapshots"), cobra.MaximumNArgs(2)),
		RunE: c.run,
	}
	addFlag(cmd, "headers", "the public headers: a folder, file or glob (repeatable; default every header)", pathsFlag(&c.headers))
	cmd.Flags().BoolVar(&c.all, "all", false, "list additions, private changes and what was not seen too, and cut nothing short")
	c.accept.add(cmd)
	c.input.add(cmd, "abi")
	c.output.add(cmd, formatText, formatJSON, formatMarkdown, formatHTML)
	return cmd
}

const exportsAdvice = "give a shared library, a DLL with its PDB beside it, or an archive"

func (c *compatCommand) run(cmd *cobra.Command, paths []string) error {
	acceptances, err := c.accept.read(cmd, &c.output)
	if err != nil {
		return err
	}
	c.input.options.Symbols, c.input.options.OnlyExported = true, true
	older, newer, err := c.input.loadBoth(cmd, paths)
	if err != nil {
		return err
	}
	// What is missing from a side would seem to be gone, or to be new.
	if losses := slices.Concat(older.Losses, newer.Losses); len(losses) > 0 {
		return errors.Join(losses...)
	}
	c.output.spare(slices.Concat(older.Opened, newer.Opened)...)
	c.output.skipUnshownSavings(slices.Concat(older.auditors, newer.auditors))
	result, err := compat.Releases(older.auditors, newer.auditors, c.headers)
	if err != nil {
		return whyNotJudged(err, older, newer)
	}
	result.Accept(acceptances)
	out := report.Compat{Result: result, OldPath: older.paths[0], NewPath: newer.paths[0], Stripped: older.strippedBinaries(), All: c.all}
	err = c.output.writeComparison(cmd, &out, func(w io.Writer) error {
		return explorer.Compat(w, &out, older.auditors, newer.auditors, c.output.view)
	})
	switch {
	case err != nil:
		return err
	case len(result.With(compat.Breaks)) > 0:
		return errFound
	case result.Described == 0 && len(result.UnseenExports) > 0:
		return fmt.Errorf("no export has debug info in both %s and %s; build with -g", out.OldPath, out.NewPath)
	default:
		return nil
	}
}

func whyNotJudged(err error, older, newer *loaded) error {
	fault, isOneSided := errors.AsType[*compat.SideError](err)
	if !isOneSided {
		return fmt.Errorf("%s and %s: %w", older.paths[0], newer.paths[0], err)
	}
	side, advice := older, exportsAdvice
	if fault.IsNew {
		side = newer
	}
	if errors.Is(err, compat.ErrUndescribed) {
		advice = "build all of it with -g, not -g1 or -gline-tables-only"
	} else if side.isSnapshot() {
		advice = "take the snapshot with --exports"
	}
	return fmt.Errorf("%s: %w; %s", side.paths[0], err, advice)
}
