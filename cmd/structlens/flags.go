package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// parsedFlag is a flag that a function parses, so that a bad value fails before
// anything is read.
type parsedFlag struct {
	kind, text string
	parse      func(string) error
	choices    []string // what the shell should complete
}

func (f *parsedFlag) String() string { return f.text }
func (f *parsedFlag) Type() string   { return f.kind }
func (f *parsedFlag) Set(text string) error {
	f.text = text
	return f.parse(text)
}

// addFlag adds a flag with the values that the shell should complete.
func addFlag(cmd *cobra.Command, name, usage string, flag *parsedFlag, choices ...string) {
	flag.choices = choices
	cmd.Flags().Var(flag, name, usage)
}

// addCompletions lets the shell complete the values of each command's flags.
func addCompletions(root *cobra.Command) {
	for _, cmd := range root.Commands() {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if parsed, ok := flag.Value.(*parsedFlag); ok {
				_ = cmd.RegisterFlagCompletionFunc(flag.Name, parsed.complete) // it fails only for a flag that is not there
			}
		})
	}
}

// complete offers each choice after the last comma of a list.
func (f *parsedFlag) complete(_ *cobra.Command, _ []string, typed string) (words []string, _ cobra.ShellCompDirective) {
	before := typed[:strings.LastIndexByte(typed, ',')+1]
	for _, choice := range f.choices {
		words = append(words, before+choice)
	}
	return words, cobra.ShellCompDirectiveNoFileComp
}

func names[T any](values []T) []string {
	list := make([]string, len(values))
	for i, value := range values {
		list[i] = fmt.Sprint(value)
	}
	return list
}

func choose[T any](text string, choices []T) (chosen T, err error) {
	i := slices.Index(names(choices), text)
	if i < 0 {
		return chosen, fmt.Errorf("choose %s", prose.Join(names(choices), "or"))
	}
	return choices[i], nil
}

// addChoice adds a flag that takes one of some values, by default the first.
func addChoice[T any](cmd *cobra.Command, into *T, name, usage string, choices ...T) {
	*into = choices[0]
	addFlag(cmd, name, usage+": "+strings.Join(names(choices), ", "), &parsedFlag{kind: "word", text: fmt.Sprint(*into), parse: func(text string) (err error) {
		*into, err = choose(text, choices)
		return err
	}}, names(choices)...)
}

// listFlag takes values separated by commas, and may be repeated.
func listFlag[T comparable](into *[]T, parse func(string) (T, error)) *parsedFlag {
	return &parsedFlag{kind: "list", parse: func(text string) error {
		for word := range strings.SplitSeq(text, ",") {
			value, err := parse(strings.TrimSpace(word))
			if err != nil {
				return err
			}
			*into = lists.AppendOnce(*into, value)
		}
		return nil
	}}
}

func bytesFlag(into *model.Bytes, least model.Bytes, shown string) *parsedFlag {
	return &parsedFlag{kind: "bytes", text: shown, parse: func(text string) error {
		base := 10 // a leading zero does not mean octal
		if strings.HasPrefix(strings.ToLower(text), "0x") {
			base = 0
		}
		n, err := strconv.ParseInt(text, base, 64)
		*into = model.Bytes(n)
		if err != nil || *into < least || *into > model.MaxSize {
			return fmt.Errorf("give a number of bytes from %d, in decimal or as 0x40", least)
		}
		return nil
	}}
}

func pathsFlag(into *[]compare.PathPattern) *parsedFlag {
	return &parsedFlag{kind: "path", parse: func(text string) error {
		pattern, err := compare.ParsePathPattern(text)
		*into = append(*into, pattern)
		return err
	}}
}

func addFilterFlags(cmd *cobra.Command, filter *compare.Filter) {
	patterns := func(into *[]*compare.Pattern) *parsedFlag {
		return &parsedFlag{kind: "type", parse: func(text string) error {
			*into = append(*into, compare.ParsePattern(text))
			return nil
		}}
	}
	addFlag(cmd, "name", "only types with this name or glob (repeatable)", patterns(&filter.Names))
	addFlag(cmd, "contains", "only types that hold this one by value, as a base or member at any depth", patterns(&filter.Contains))
	addFlag(cmd, "declared-in", "only types declared in this file, folder or glob (repeatable)", pathsFlag(&filter.DeclaredIn))
	addFlag(cmd, "exclude", "leave out types with this name or glob (repeatable)", patterns(&filter.Excluded))
	addFlag(cmd, "exclude-declared-in", "leave out types declared in this file, folder or glob (repeatable)", pathsFlag(&filter.ExcludedIn))
	verdicts := listFlag(&filter.Verdicts, func(text string) (fit.Verdict, error) { return choose(text, fit.Verdicts) })
	addFlag(cmd, "verdict", "only types with these verdicts: "+strings.Join(names(fit.Verdicts), ", "), verdicts, names(fit.Verdicts)...)
	addFlag(cmd, "min-padding", "only types with at least this much padding", bytesFlag(&filter.MinPadding, 0, ""))
	cmd.Flags().BoolVar(&filter.HasVPtr, "has-vptr", false, "only types with a vptr")
}
