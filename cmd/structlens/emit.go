package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/internal/report/emit"
	"github.com/structlens/structlens/model"
)

// sourceKind is what emit writes.
type sourceKind string

const (
	asHeader  sourceKind = "header"
	asAsserts sourceKind = "asserts"
)

type emitCommand struct {
	input  inputFlags
	output outputFlags
	filter compare.Filter
	as     sourceKind
}

func newEmit() *cobra.Command {
	var c emitCommand
	cmd := &cobra.Command{
		Use:   "emit PATH [TYPE...]",
		Short: "Write types as a header that compiles, or as static assertions",
		Long: `Write C or C++ source. A header declares the types and all that they need, and
compiles alone to the same layouts. Assertions pin sizes, alignments and offsets,
and are included after your own header. With no TYPE, all types are written; of
a source or header, those outside system headers.`,
		Example: `  structlens emit /sys/kernel/btf/vmlinux -o vmlinux.h
  structlens emit app.pdb net::Session -o session.h
  structlens emit build/app --declared-in wire.h --as asserts -o wire_layout.h`,
		Args: needsPath,
		RunE: c.run,
	}
	addChoice(cmd, &c.as, "as", "what to write", asHeader, asAsserts)
	addFilterFlags(cmd, &c.filter)
	c.input.add(cmd, "abi")
	c.output.add(cmd)
	return cmd
}

func (c *emitCommand) run(cmd *cobra.Command, arguments []string) error {
	in, err := c.input.load(cmd, arguments[0])
	if err != nil {
		return err
	}
	c.output.spare(in.Opened...)
	// A file with a part missing would pass for a whole one.
	if len(in.Losses) > 0 {
		return in.finish(errors.New("nothing was written"))
	}
	chosen, err := c.choose(in, arguments[0], arguments[1:])
	if err != nil {
		return err
	}
	return c.output.write(cmd, func(w io.Writer, _ report.Style) error {
		if c.as == asAsserts {
			return writeAsserts(cmd, w, chosen)
		}
		padded, err := emit.Header(w, chosen)
		if len(padded) > 0 {
			cmd.PrintErrf("structlens: warning: explicit padding places the members of %s, such as %s\n", prose.Count(len(padded), "type"), padded[0].Name)
		}
		return err
	})
}

// writeAsserts fails if no type can be checked.
func writeAsserts(cmd *cobra.Command, w io.Writer, chosen emit.Selection) error {
	unchecked, err := emit.Asserts(w, chosen)
	switch {
	case err != nil || len(unchecked) == 0:
		return err
	case len(unchecked) == len(chosen.Records):
		return fmt.Errorf("%s cannot be checked: %s", unchecked[0].Name, unchecked[0].Reason)
	}
	cmd.PrintErrf("structlens: warning: no assertions for %s, such as %s: %s\n", prose.Count(len(unchecked), "type"), unchecked[0].Name, unchecked[0].Reason)
	return nil
}

// choose returns what the TYPE arguments and the filters leave, which must be of one ABI.
func (c *emitCommand) choose(in *loaded, path string, types []string) (emit.Selection, error) {
	var selections []emit.Selection
	var abis []string
	matched := map[string]bool{}
	for _, auditor := range in.auditors {
		if s := c.selection(auditor, types, matched); len(s.Records)+len(s.Entities) > 0 {
			s.Input = prose.Printable(path)
			selections = append(selections, s)
			abis = append(abis, auditor.Program.Target.Name)
		}
	}
	var misses error
	for _, text := range types {
		if !matched[text] {
			misses = errors.Join(misses, in.miss(path, compare.ParsePattern(text)))
		}
	}
	switch {
	case misses != nil:
		return emit.Selection{}, misses
	case len(selections) == 0:
		return emit.Selection{}, fmt.Errorf("%s: no type is left to write", prose.Printable(path))
	case len(selections) > 1:
		return emit.Selection{}, fmt.Errorf("%s has types for %s; give a binary of one ABI", prose.Printable(path), prose.Join(abis, "and"))
	default:
		return selections[0], nil
	}
}

// selection picks from one program, and notes which TYPE arguments match something.
func (c *emitCommand) selection(a *compare.Auditor, types []string, matched map[string]bool) emit.Selection {
	s := emit.Selection{Auditor: a}
	declarations := declarationsOf(a.Program)
	named := map[*model.Record]bool{}
	for _, text := range types {
		pattern := compare.ParsePattern(text)
		for _, r := range pattern.Select(a.Program.Records) {
			named[r], matched[text] = true, true
		}
		entities := pattern.SelectEntities(declarations)
		if c.as == asHeader && entities != nil {
			s.Entities = append(s.Entities, entities...)
			matched[text] = true
		}
	}
	s.Records = slices.DeleteFunc(a.Selected(&c.filter), func(r *model.Record) bool { return len(types) > 0 && !named[r] })
	if records, own, found := ownTypes(a.Program); found && len(types) == 0 && !c.filter.IsSet() {
		s.Records, declarations = records, own
	}
	// One with no name comes with the type that holds it.
	if len(types) == 0 || slices.ContainsFunc(s.Records, func(r *model.Record) bool { return !r.Anonymous }) {
		s.Records = slices.DeleteFunc(s.Records, func(r *model.Record) bool { return r.Anonymous })
	}
	switch {
	case len(types) > 0 || c.filter.IsSet():
	case c.as == asHeader:
		s.Entities = declarations
	default:
		s.Records = slices.DeleteFunc(s.Records, a.IsSystem)
	}
	return s
}
