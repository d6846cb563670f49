package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// chosen is a record that the command line names.
type chosen struct {
	auditor   *compare.Auditor
	record    *model.Record
	variables []*model.Static // if it names those
}

// choose returns the records that some TYPE arguments name, or all if there are none.
func (in *loaded) choose(path string, types []string) (records []chosen, misses error) {
	if len(types) == 0 {
		records, misses = in.choose(path, []string{"*"})
		return ownFirst(records), misses
	}
	places := map[*model.Record]int{}
	for _, text := range types {
		pattern := compare.ParsePattern(text)
		matches := in.typesNamed(pattern)
		if matches == nil {
			matches = in.variablesNamed(pattern)
		}
		if matches == nil {
			misses = errors.Join(misses, in.miss(path, pattern))
		}
		for _, match := range matches {
			if at, seen := places[match.record]; seen {
				records[at].variables = append(records[at].variables, match.variables...)
			} else {
				places[match.record] = len(records)
				records = append(records, match)
			}
		}
	}
	return records, misses
}

func (in *loaded) typesNamed(pattern *compare.Pattern) (matches []chosen) {
	for _, auditor := range in.auditors {
		for _, r := range auditor.Find(pattern) {
			matches = append(matches, chosen{auditor: auditor, record: r})
		}
	}
	return matches
}

func (in *loaded) variablesNamed(pattern *compare.Pattern) (matches []chosen) {
	for _, auditor := range in.auditors {
		for _, s := range auditor.FindStatics(pattern) {
			matches = append(matches, chosen{auditor, s.Type.FinalRecord().Record, []*model.Static{s}})
		}
	}
	return matches
}

// miss is the error for a TYPE that matches nothing.
func (in *loaded) miss(path string, pattern *compare.Pattern) error {
	var near []string
	for _, program := range in.Programs {
		near = append(near, pattern.Near(program.Records)...)
	}
	advice := "compilers leave out unused types unless given -fno-eliminate-unused-debug-types"
	if len(in.Programs[0].Sources) > 0 {
		advice = "a template needs an instance, and what #ifdef leaves out may need a -D in --cflags"
	}
	if _, err := os.Stat(pattern.Text); err == nil {
		advice = "the command takes one PATH, which may be a folder"
	} else if near != nil {
		advice = "did you mean " + strings.Join(lists.Distinct(near), ", ") + "?"
	}
	return fmt.Errorf("%s: no type matches %q; %s", prose.Printable(path), pattern.Text, advice)
}

// chooseOne returns the type that a TYPE names. Of several it takes the one with just that
// name, as no guess is safe.
func (in *loaded) chooseOne(path, text string) (*compare.Type, error) {
	records, err := in.choose(path, []string{text})
	if err != nil {
		return nil, err
	}
	var types, exact []*compare.Type
	var names []string
	for _, c := range records {
		t := c.auditor.Type(c.record)
		types = append(types, t)
		if t.Name == text {
			exact = append(exact, t)
		}
		names = append(names, fmt.Sprintf("%s (%s, %s)", t.VariantName, prose.Bytes(t.Layout.Size), t.Target.Name))
	}
	switch {
	case len(types) == 1:
		return types[0], nil
	case len(exact) == 1:
		return exact[0], nil
	}
	const listed = 5
	if len(names) > listed {
		names = append(slices.Clip(names[:listed]), "others")
	}
	return nil, fmt.Errorf("%s: %q matches %s; name one", prose.Printable(path), text, prose.Join(names, "and"))
}
