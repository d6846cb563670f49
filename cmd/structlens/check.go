package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/check"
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
		Args: needsPath,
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

func (c *checkCommand) run(cmd *cobra.Command, paths []string) (err error) {
	if err := c.refuseClashingFlags(cmd); err != nil {
		return err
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
	err = c.writeResult(cmd, &out, in.auditors)
	if result.Failed() {
		err = errors.Join(err, errFound)
	}
	return in.finish(err)
}

func (c *checkCommand) refuseClashingFlags(cmd *cobra.Command) error {
	switch flags := cmd.Flags(); {
	case flags.Changed("policy") && c.policy == "": // an unset variable in a script
		return usageError(cmd, errors.New("--policy names no file"))
	case c.draft && (flags.Changed("policy") || flags.Changed("format")):
		return usageError(cmd, errors.New("--init writes TOML where -o says, and takes neither --policy nor --format"))
	case !c.draft && c.filter.IsSet():
		return usageError(cmd, errors.New("the filters pick the types that --init pins; a check covers every type"))
	}
	return nil
}

func (c *checkCommand) writeResult(cmd *cobra.Command, out *report.Check, auditors []*compare.Auditor) error {
	return c.output.write(cmd, func(w io.Writer, style report.Style) error {
		switch c.output.format {
		case formatJSON:
			return out.JSON(w)
		case formatSARIF:
			return out.SARIF(w)
		case formatJUnit:
			return out.JUnit(w)
		case formatHTML:
			return explorer.Check(w, out, auditors, c.output.view)
		default:
			return out.Text(w, style)
		}
	})
}

func (c *checkCommand) writeDraft(cmd *cobra.Command, draft *check.Draft) error {
	if len(draft.Types) == 0 {
		return errors.New("there is nothing to pin: no type is packed, or picked by a filter such as --name, and free of faults")
	}
	return c.output.write(cmd, func(w io.Writer, _ report.Style) error { return draft.Write(w) })
}
