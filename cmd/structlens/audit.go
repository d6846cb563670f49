package main

import (
	"io"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/counts"
	"github.com/structlens/structlens/internal/load"
	"github.com/structlens/structlens/internal/mapped"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/internal/report/explorer"
	"github.com/structlens/structlens/model"
)

type auditCommand struct {
	input  inputFlags
	output outputFlags
	filter compare.Filter
	order  compare.Order
	top    uint16
	system bool
	counts string
}

func newAudit() *cobra.Command {
	var c auditCommand
	cmd := &cobra.Command{
		Use:   "audit PATH...",
		Short: "Summarise binaries: verdicts, findings, and the types that waste most",
		Long: `Read every struct, class and union in some binaries or folders, hold each against
the rules of its ABI, and rank them by what reordering would save.

The text fits a screen. The other formats hold every type that passes the filters;
html is one page, for use offline, with a byte map of each.`,
		Example: `  structlens audit build/app
  structlens audit vmlinux --declared-in include/net --min-padding 8
  structlens audit firmware.elf --sort total
  structlens audit build/app --counts heap.csv --sort total
  structlens audit build/ --verdict packed --top 0
  structlens audit app.dll --format json -o layouts.json
  structlens audit build/app --format html -o layouts.html`,
		Args: needsPath,
		RunE: c.run,
	}
	addFilterFlags(cmd, &c.filter)
	addChoice(cmd, &c.order, "sort", "rank by", compare.Orders...)
	cmd.Flags().Uint16Var(&c.top, "top", 12, "list this `many` types in the text; 0 for all")
	cmd.Flags().BoolVar(&c.system, "system", false, "rank types from system headers and the standard library too")
	cmd.Flags().StringVar(&c.counts, "counts", "", "add the objects in this CSV `file`, with the columns type,count, to the static ones")
	c.input.options.Statics = true
	c.input.add(cmd, "abi")
	c.output.add(cmd, formatText, formatJSON, formatCSV, formatHTML)
	return cmd
}

func (c *auditCommand) run(cmd *cobra.Command, paths []string) error {
	rows, err := c.readCounts()
	if err != nil {
		return c.inCounts(err)
	}
	in, err := c.input.load(cmd, paths...)
	if err != nil {
		return err
	}
	counted, err := counts.Resolve(rows, in.auditors)
	if err != nil {
		return in.finish(c.inCounts(err))
	}
	c.output.spare(in.Opened...)
	audit := report.Audit{
		Inputs: in.inputs(), Order: c.order, Filtered: c.filter.IsSet(), Top: int(c.top),
		// Whoever names a type or a file wants to see it.
		System:  c.system || len(c.filter.Names)+len(c.filter.DeclaredIn) > 0,
		Command: func(t *compare.Type) string { return c.suggest(cmd, paths, t) },
	}
	for _, auditor := range in.auditors {
		auditor.CacheLine = c.output.view.CacheLine
		types := auditor.Types(&c.filter)
		audit.Types = append(audit.Types, types...)
		if census := auditor.TakeCensus(counted[auditor]); census != nil {
			for _, t := range types {
				census.Weigh(t)
			}
			audit.Memory = append(audit.Memory, census.Memory(types))
		}
	}
	compare.Sort(audit.Types, c.order)
	return in.finish(c.output.write(cmd, func(w io.Writer, style report.Style) error {
		switch c.output.format {
		case formatJSON:
			return audit.JSON(w)
		case formatCSV:
			return audit.CSV(w)
		case formatHTML:
			return explorer.Audit(w, &audit, in.auditors, c.output.view)
		default:
			return audit.Text(w, style)
		}
	}))
}

// readCounts comes before the binaries, so that a bad file fails at once.
func (c *auditCommand) readCounts() ([]counts.Row, error) {
	if c.counts == "" {
		return nil, nil
	}
	c.output.spare(c.counts)
	data, err := readSmallFile(c.counts)
	if err != nil {
		return nil, mapped.WithoutPath(err)
	}
	return counts.Parse(data)
}

func (c *auditCommand) inCounts(err error) error { return &load.InputError{Path: c.counts, Err: err} }

// suggest returns the command line that shows one type, with the path that holds it.
func (c *auditCommand) suggest(cmd *cobra.Command, paths []string, t *compare.Type) string {
	words := []string{cmd.Root().Name(), "show", pathOf(t.Units.First(), paths), t.VariantName}
	for _, dir := range c.input.options.DebugDirs {
		words = append(words, "--debug-dir", dir)
	}
	if target := c.input.options.Target; target != nil {
		words = append(words, "--abi", target.Name)
	}
	if flags := c.input.options.CompilerFlags; flags != nil {
		words = append(words, "--cflags="+shellquote.Join(flags...))
	}
	if base := c.input.options.BTFBase; base != "" {
		words = append(words, "--btf-base", base)
	}
	if c.input.options.Debuginfod {
		words = append(words, "--debuginfod")
	}
	for i, word := range words {
		words[i] = report.ShellQuote(prose.Printable(word))
	}
	return strings.Join(words, " ")
}

// pathOf returns the one of some paths that a unit was read from: its file, an archive or
// a snapshot around it, or a folder above it. Failing that, it returns the first.
func pathOf(unit *model.Unit, paths []string) string {
	if unit == nil {
		return paths[0]
	}
	input := absolute(unit.Input)
	for _, path := range paths {
		rest, isPrefix := strings.CutPrefix(input, absolute(prose.Printable(path)))
		if isPrefix && (rest == "" || rest[0] == '/' || rest[0] == '(') {
			return path
		}
	}
	return paths[0]
}
