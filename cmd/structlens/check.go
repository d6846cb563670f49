package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/check"
	"github.com/structlens/structlens/internal/load"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/internal/report/explorer"
	"github.com/structlens/structlens/model"
)

const defaultPolicy = "structlens.toml"

type checkCommand struct {
	input   inputFlags
	output  outputFlags
	sources sourceFlags
	filter  compare.Filter
	failOn  compare.Severity
	policy  string
	strict  bool
	draft   bool
}

func newCheck() *cobra.Command {
	var c checkCommand
	cmd := &cobra.Command{
		Use:   "check PATH...",
		Short: "Gate a build: layout conflicts, leaked #pragma pack, and a policy",
		Long: `Find types that are laid out in two ways, and packing that has leaked out of a
header; where the sources are at hand, name the line. With a policy, which is
` + defaultPolicy + ` if the current folder has one, also hold types to it.

The exit status is 1 if any finding is an error, or with --fail-on warning a warning.`,
		Example: `  structlens check build/
  structlens check app libfoo.so --source-root ~/src/app --strict
  structlens check build/ --init -o structlens.toml
  structlens check build/ --format sarif -o structlens.sarif
  structlens check build/ --format html -o check.html`,
		Args: needs(1, "a PATH: a binary with debug info, a source or header, or a folder"),
		RunE: c.run,
	}
	cmd.Flags().StringVar(&c.policy, "policy", "", "read the policy from this `file`")
	cmd.Flags().BoolVar(&c.strict, "strict", false, "fail on any gap in coverage")
	cmd.Flags().BoolVar(&c.draft, "init", false, "print a policy that pins the packed types, or those that the filters pick")
	addChoice(cmd, &c.failOn, "fail-on", "the mildest finding that gives status 1", compare.Error, compare.Warning)
	addFilterFlags(cmd, &c.filter)
	c.sources.add(cmd)
	c.input.add(cmd, "abi")
	c.output.add(cmd, formatText, formatJSON, formatSARIF, formatJUnit, formatHTML)
	return cmd
}

// readPolicy returns nil if none is named and the current folder has none. It notes the
// path of the one that it reads.
func readPolicy(named *string) (*check.Policy, error) {
	path := cmp.Or(*named, defaultPolicy)
	text, err := readSmallFile(path)
	switch {
	case *named == "" && errors.Is(err, fs.ErrNotExist):
		return nil, nil //nolint:nilnil // no policy is no error
	case err != nil:
		return nil, fmt.Errorf("reading the policy: %w", err)
	}
	*named = path
	return check.ParsePolicy(prose.Printable(path), string(text))
}

// readSmallFile reads a file that the user wrote.
func readSmallFile(path string) ([]byte, error) {
	const limit = 256 << 20
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, limit+1))
	if len(text) > limit {
		return nil, fmt.Errorf("%s: it is larger than the limit of %d MiB", path, limit>>20)
	}
	return text, err
}

func (c *checkCommand) run(cmd *cobra.Command, paths []string) (err error) {
	switch flags := cmd.Flags(); {
	case flags.Changed("policy") && c.policy == "": // an unset variable in a script
		return usageError(cmd, errors.New("--policy names no file"))
	case c.draft && (flags.Changed("policy") || flags.Changed("format")):
		return usageError(cmd, errors.New("--init writes TOML where -o says, and takes neither --policy nor --format"))
	case !c.draft && c.filter.IsSet():
		return usageError(cmd, errors.New("the filters pick the types that --init pins; a check covers every type"))
	}
	options := check.Options{Strict: c.strict, FailOn: c.failOn, Filter: c.filter}
	if !c.draft {
		if options.Policy, err = readPolicy(&c.policy); err != nil {
			return err
		}
		c.output.spare(c.policy)
	} else if info, err := os.Stat(c.output.path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		return fmt.Errorf("%s exists; remove it first, or write the draft elsewhere", c.output.path)
	}
	if options.Sources, err = c.sources.resolve(cmd.Context(), paths, &c.output); err != nil {
		return err
	}
	c.input.options.Provenance = true
	in, err := c.input.load(cmd, paths...)
	if err != nil {
		return err
	}
	c.output.spare(in.Opened...)
	options.Symbols = func(units []*model.Unit) []*model.Program { return c.input.loadSymbols(cmd, in, paths, units) }
	for _, stripped := range in.Stripped {
		if stripped.Linked {
			options.StrippedBinaries = append(options.StrippedBinaries, stripped.File)
		} else {
			options.StrippedObjects = append(options.StrippedObjects, stripped.File)
		}
	}
	c.output.skipUnshownSavings(in.auditors)
	if c.draft {
		return in.finish(c.writeDraft(cmd, check.NewDraft(in.auditors, options)))
	}
	result := check.Run(in.auditors, options)
	out := report.Check{
		Inputs: in.inputs(), Result: result, PolicyPath: prose.Printable(c.policy), Version: release,
		WorkingDir: options.Sources.WorkingDir, Repository: repository(cmp.Or(options.Sources.Root, options.Sources.WorkingDir)),
		Partial: len(in.Losses) > 0,
	}
	err = c.output.write(cmd, func(w io.Writer, style report.Style) error {
		switch c.output.format {
		case formatJSON:
			return out.JSON(w)
		case formatSARIF:
			return out.SARIF(w)
		case formatJUnit:
			return out.JUnit(w)
		case formatHTML:
			return explorer.Check(w, &out, in.auditors, c.output.view)
		default:
			return out.Text(w, style)
		}
	})
	if result.Failed() {
		err = errors.Join(err, errFound)
	}
	return in.finish(err)
}

// loadSymbols reads some units of an input again, with their functions and variables.
func (f *inputFlags) loadSymbols(cmd *cobra.Command, in *loaded, paths []string, units []*model.Unit) []*model.Program {
	options := f.options
	options.Symbols, options.Only = true, units
	result, err := load.Paths(cmd.Context(), paths, options)
	if err != nil {
		in.Losses = append(in.Losses, err)
		return nil
	}
	// What the first reading has lost, this one has lost again.
	if len(in.Losses) == 0 {
		in.Losses = result.Losses
	}
	return result.Programs
}

func (c *checkCommand) writeDraft(cmd *cobra.Command, draft *check.Draft) error {
	if len(draft.Types) == 0 {
		return errors.New("there is nothing to pin: no type is packed, or picked by a filter such as --name, and free of faults")
	}
	return c.output.write(cmd, func(w io.Writer, _ report.Style) error { return draft.Write(w) })
}
