package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/internal/report/explorer"
)

type diffCommand struct {
	input    inputFlags
	output   outputFlags
	filter   compare.Filter
	triggers []diff.Trigger
	all      bool
}

func newDiff() *cobra.Command {
	var c diffCommand
	cmd := &cobra.Command{
		Use:   "diff OLD NEW [TYPE...]",
		Short: "Tell which layouts changed between two builds, and why",
		Long: `Compare two binaries, folders or snapshots. Root causes come first; the types
that changed only because they hold one are listed under it. Each TYPE is
compared alone, and drawn side by side.

The exit status is 1 if a layout changed, or if a snapshot's type is gone or
cannot be compared; and 2 if nothing could be compared.`,
		Example: `  structlens diff old/app new/app
  structlens diff app-gcc app-clang Session
  structlens diff layouts.snapshot build/app --format markdown --fail-on growth
  structlens diff old/app new/app --format html -o changes.html`,
		Args: needs(2, "OLD and NEW: two binaries, folders or snapshots"),
		RunE: c.run,
	}
	addFilterFlags(cmd, &c.filter)
	triggers := listFlag(&c.triggers, func(text string) (diff.Trigger, error) { return choose(text, diff.Triggers) })
	addFlag(cmd, "fail-on", "what gives status 1: "+strings.Join(names(diff.Triggers), ", ")+" (default any)", triggers, names(diff.Triggers)...)
	cmd.Flags().BoolVar(&c.all, "all", false, "list added, removed and incomparable types too, and cut nothing short")
	c.input.add(cmd, "abi")
	c.output.add(cmd, formatText, formatJSON, formatMarkdown, formatHTML)
	return cmd
}

func (c *diffCommand) run(cmd *cobra.Command, arguments []string) error {
	paths, types := arguments[:2], arguments[2:]
	older, newer, err := c.input.loadBoth(cmd, paths)
	if err != nil {
		return err
	}
	c.output.spare(slices.Concat(older.Opened, newer.Opened)...)
	c.output.skipUnshownSavings(slices.Concat(older.auditors, newer.auditors))
	for _, text := range types {
		if _, miss := older.choose(paths[0], []string{text}); miss != nil {
			if _, miss := newer.choose(paths[1], []string{text}); miss != nil {
				return miss
			}
		}
		c.filter.Names = append(c.filter.Names, compare.ParsePattern(text))
	}
	result, err := diff.Builds(older.auditors, newer.auditors, &c.filter)
	if err != nil {
		return fmt.Errorf("%s and %s: %w", older.paths[0], newer.paths[0], err)
	}
	out := report.Diff{Result: result, OldPath: older.paths[0], NewPath: newer.paths[0], All: c.all || len(types) > 0}
	out.Losses = slices.Concat(older.Losses, newer.Losses)
	if len(types) > 0 {
		for _, pair := range result.Pairs {
			out.SideBySide = append(out.SideBySide, pair())
		}
	}
	err = c.output.write(cmd, func(w io.Writer, style report.Style) error {
		switch c.output.format {
		case formatJSON:
			return out.JSON(w)
		case formatMarkdown:
			return out.Markdown(w)
		case formatHTML:
			return explorer.Diff(w, &out, older.auditors, newer.auditors, c.output.view)
		default:
			return out.Text(w, style)
		}
	})
	return older.finish(newer.finish(errors.Join(err, c.outcome(&out))))
}

func (c *diffCommand) outcome(out *report.Diff) error {
	if len(c.triggers) == 0 {
		c.triggers = diff.Triggers[:1]
	}
	switch {
	case out.Compared == 0 && c.filter.IsSet():
		return fmt.Errorf("nothing was compared: no type that passes the filters is in both %s and %s", out.OldPath, out.NewPath)
	case out.Compared == 0:
		return fmt.Errorf("nothing was compared: %s and %s define no type in common", out.OldPath, out.NewPath)
	case out.Fails(c.triggers) && !slices.Contains(c.triggers, diff.OnNothing):
		return errFound
	default:
		return nil
	}
}

// skipUnshownSavings is for check and diff, which show what reordering would save
// only on the HTML page.
func (f *outputFlags) skipUnshownSavings(auditors []*compare.Auditor) {
	for _, auditor := range auditors {
		auditor.SkipSavings = f.format != formatHTML
	}
}
