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
	"github.com/structlens/structlens/model"
)

type diffCommand struct {
	input       inputFlags
	output      outputFlags
	filter      compare.Filter
	triggers    []diff.Trigger
	accept      acceptFlags
	pairs       []diff.NamedPair
	all, system bool
}

func newDiff() *cobra.Command {
	var c diffCommand
	cmd := &cobra.Command{
		Use:   "diff OLD NEW [TYPE...]",
		Short: "Tell which layouts changed between two builds, and why",
		Long: `Compare two binaries, folders or snapshots. Root causes come first; the types
that changed only because they hold one are listed under it. Each TYPE is
compared alone, and drawn side by side.

The exit status is 1 if a byte changed its place or meaning, or if a snapshot's
type is gone or cannot be compared; and 2 if nothing could be compared, or a
binary has debug info on one side only.`,
		Example: `  structlens diff old/app new/app
  structlens diff app-gcc app-clang Session
  structlens diff native.o bindings.o --pair Slice=ffi::Slice
  structlens diff layouts.snapshot build/app --format markdown --fail-on growth
  structlens diff old/app new/app --format html -o changes.html`,
		Args: needs(2, "OLD and NEW: two binaries, folders or snapshots"),
		RunE: c.run,
	}
	addFilterFlags(cmd, &c.filter)
	triggers := listFlag(&c.triggers, func(text string) (diff.Trigger, error) { return choose(text, diff.Triggers) })
	addFlag(cmd, "fail-on", "what gives status 1: "+strings.Join(names(diff.Triggers), ", ")+" (default any)", triggers, names(diff.Triggers)...)
	cmd.Flags().BoolVar(&c.all, "all", false, "list added, removed, incomparable and only declared types too, and cut nothing short")
	cmd.Flags().BoolVar(&c.system, "system", false, "list the changes in system types too")
	addFlag(cmd, "pair", "compare two types of different names or languages (repeatable)", &parsedFlag{kind: "old=new", parse: c.addPair})
	c.accept.add(cmd)
	c.input.add(cmd, "abi")
	c.output.add(cmd, formatText, formatJSON, formatMarkdown, formatHTML)
	return cmd
}

func (c *diffCommand) addPair(text string) error {
	older, newer, _ := strings.Cut(text, "=")
	if strings.TrimSpace(older) == "" || strings.TrimSpace(newer) == "" {
		return errors.New("give a type of each build, as in Slice=ffi::Slice")
	}
	c.pairs = append(c.pairs, diff.NamedPair{Old: compare.ParsePattern(older), New: compare.ParsePattern(newer)})
	return nil
}

// compared is two builds, and how they differ.
type compared struct {
	older, newer *loaded
	*diff.Result
}

func (c *diffCommand) compare(cmd *cobra.Command, paths, types []string) (*compared, error) {
	older, newer, err := c.input.loadBoth(cmd, paths)
	if err != nil {
		return nil, err
	}
	c.output.spare(slices.Concat(older.Opened, newer.Opened)...)
	c.output.skipUnshownSavings(slices.Concat(older.auditors, newer.auditors))
	filter := c.filter
	for _, text := range types {
		if err := needType(text, older, newer); err != nil {
			return nil, err
		}
		filter.Names = append(slices.Clip(filter.Names), compare.ParsePattern(text))
	}
	result, err := diff.Builds(older.auditors, newer.auditors, &filter, c.pairs...)
	if err != nil {
		return nil, fmt.Errorf("%s and %s: %w", older.paths[0], newer.paths[0], err)
	}
	return &compared{older, newer, result}, nil
}

// needType fails unless a side has a record or an enum that a TYPE names.
func needType(text string, sides ...*loaded) (miss error) {
	for _, side := range sides {
		isEnum := func(p *model.Program) bool { return diff.NamesEnum(compare.ParsePattern(text), p) }
		if _, miss = side.choose(side.paths[0], []string{text}); miss == nil || slices.ContainsFunc(side.Programs, isEnum) {
			return nil
		}
	}
	return miss
}

func (c *diffCommand) run(cmd *cobra.Command, arguments []string) error {
	paths, types := arguments[:2], arguments[2:]
	acceptances, err := c.accept.read(cmd, &c.output)
	if err != nil {
		return err
	}
	builds, err := c.compare(cmd, paths, types)
	if err == nil && builds.NeedsSymbols { // seldom, and reading them takes as long as all else
		c.input.options.Symbols = true
		builds, err = c.compare(cmd, paths, types)
	}
	if err != nil {
		return err
	}
	older, newer, result := builds.older, builds.newer, builds.Result
	result.Accept(acceptances)
	out := report.Diff{Result: result, OldPath: older.paths[0], NewPath: newer.paths[0], All: c.all || len(types) > 0}
	out.System = c.system || out.All || len(c.filter.Names)+len(c.filter.DeclaredIn) > 0
	out.Stripped = older.strippedBinaries()
	out.Losses = slices.Concat(older.Losses, newer.Losses)
	if len(types) > 0 {
		for _, pair := range result.Pairs {
			out.SideBySide = append(out.SideBySide, pair())
		}
	}
	err = c.output.writeComparison(cmd, &out, func(w io.Writer) error {
		return explorer.Diff(w, &out, older.auditors, newer.auditors, c.output.view)
	})
	return older.finish(newer.finish(errors.Join(err, c.outcome(&out))))
}

func (c *diffCommand) outcome(out *report.Diff) error {
	if len(c.triggers) == 0 {
		c.triggers = diff.Triggers[:1]
	}
	switch compared := out.Compared + out.ComparedEnums; {
	case compared == 0 && c.filter.IsSet():
		return fmt.Errorf("nothing was compared: no type that passes the filters is in both %s and %s", out.OldPath, out.NewPath)
	case compared == 0 && slices.ContainsFunc(out.Changes, func(c *diff.Change) bool { return c.Kind == diff.Incomparable }):
		return fmt.Errorf("nothing was compared: %s and %s do not both describe any type in full; --all says what is missing", out.OldPath, out.NewPath)
	case compared == 0:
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
