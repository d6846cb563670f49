package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/structlens/structlens/internal/compare/check"
	"github.com/structlens/structlens/internal/compare/compat"
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/load"
	"github.com/structlens/structlens/internal/parallel"
	"github.com/structlens/structlens/model"
)

// loadBoth reads OLD and NEW. A binary that has debug info on one side only is a loss:
// nothing in it can be compared.
func (f *inputFlags) loadBoth(cmd *cobra.Command, paths []string) (older, newer *loaded, err error) {
	var sides [2]*loaded
	var failures [2]error
	parallel.For(len(sides), 1, func(i int) { sides[i], failures[i] = f.load(cmd, paths[i]) })
	if err := errors.Join(failures[:]...); err != nil {
		return nil, nil, err
	}
	read := [2]map[string]bool{sides[0].stems(), sides[1].stems()}
	for i, side := range sides {
		for _, stripped := range side.Stripped {
			if stem := compat.Stem(stripped.Path); read[1-i][stem] && !read[i][stem] {
				cause := fmt.Errorf("%w, so it was not compared with its namesake in %s; build with -g and do not strip, or give --debug-dir", load.ErrNoDebugInfo, sides[1-i].paths[0])
				side.Losses = append(side.Losses, &load.InputError{Path: stripped.Path, Err: cause})
			}
		}
	}
	return sides[0], sides[1], nil
}

// stems names the binaries whose types were read, also through a snapshot.
func (in *loaded) stems() map[string]bool {
	inputs := map[string]bool{}
	for _, program := range in.Programs {
		for _, u := range program.Units {
			inputs[u.Input] = inputs[u.Input] || u.HasTypes
		}
	}
	stems := map[string]bool{}
	for input, hasTypes := range inputs {
		stems[compat.Stem(input)] = stems[compat.Stem(input)] || hasTypes
	}
	return stems
}

// strippedBinaries names the linked files in a folder that have no debug info.
func (in *loaded) strippedBinaries() (paths []string) {
	for _, stripped := range in.Stripped {
		if stripped.Linked && !check.IsCompilerProbe(stripped.Path) {
			paths = append(paths, stripped.Path)
		}
	}
	return paths
}

func (in *loaded) isSnapshot() bool {
	return slices.ContainsFunc(in.Programs, func(p *model.Program) bool { return p.Files[0].Snapshot })
}

// acceptFlags find the changes that the policy accepts.
type acceptFlags struct{ policy string }

func (f *acceptFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.policy, "policy", "", "read accepted changes from this `file` (default "+defaultPolicy+", if there is one)")
}

func (f *acceptFlags) read(cmd *cobra.Command, output *outputFlags) ([]diff.Acceptance, error) {
	if cmd.Flags().Changed("policy") && f.policy == "" { // an unset variable in a script
		return nil, usageError(cmd, errors.New("--policy names no file"))
	}
	policy, err := readPolicy(&f.policy)
	if policy == nil {
		return nil, err
	}
	output.spare(f.policy)
	return policy.Acceptances, nil
}
