package main

import (
	"errors"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/load"
	"github.com/structlens/structlens/internal/load/compile"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/model"
)

// inputFlags say how to read binaries.
type inputFlags struct {
	options load.Options
}

// add registers the flags. The one that overrides the input's ABI has another
// name in predict, where --abi means the ABIs to predict for.
func (f *inputFlags) add(cmd *cobra.Command, abiFlag string) {
	cmd.Flags().StringArrayVar(&f.options.DebugDirs, "debug-dir", nil, "also look for debug files, .dwo files and PDBs in this `folder` (repeatable)")
	cmd.Flags().BoolVar(&f.options.Debuginfod, "debuginfod", false, "fetch missing debug files with debuginfod-find, from the servers in DEBUGINFOD_URLS")
	cmd.Flags().StringVar(&f.options.BTFBase, "btf-base", "", "the kernel's vmlinux or BTF, as the `file` that a module's BTF continues")
	f.options.Compile = true
	addFlag(cmd, "cflags", "compile a source with these flags, such as '-Iinclude -DNDEBUG' (repeatable)", &parsedFlag{kind: "flags", parse: func(text string) error {
		flags, err := shellquote.Split(text)
		f.options.CompilerFlags = append(f.options.CompilerFlags, flags...)
		return err
	}})
	addFlag(cmd, abiFlag, "take the input as built for this ABI, whatever it says", &parsedFlag{kind: "abi", parse: func(text string) (err error) {
		f.options.Target, err = model.ParseTarget(text)
		return err
	}}, model.TargetNames()...)
}

var errInterrupted = errors.New("interrupted")

// loaded is the input of a command.
type loaded struct {
	*load.Result
	paths    []string
	auditors []*compare.Auditor
	// uncompiled lists the ABIs that were asked for, and that a source was not compiled for.
	uncompiled []report.Uncompiled
}

func (f *inputFlags) load(cmd *cobra.Command, paths ...string) (*loaded, error) {
	options := f.options
	options.Scanned = collectAfterReading
	for _, dir := range options.DebugDirs {
		if err := requireFolder("--debug-dir", dir); err != nil {
			return nil, err
		}
	}
	if stderr := cmd.ErrOrStderr(); terminalWidth(stderr) > 0 {
		meter := &progress{out: stderr, next: time.Now().Add(progressDelay)}
		defer meter.clear()
		options.Progress = meter.update
	}
	ctx := cmd.Context()
	if slices.ContainsFunc(paths, compile.IsSource) {
		// An interrupt then ends the compiler, and leaves no temporary folder.
		var stop func()
		ctx, stop = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
		defer stop()
	}
	result, err := load.Paths(ctx, paths, options)
	if ctx.Err() != nil {
		return nil, errInterrupted
	} else if err != nil {
		return nil, err
	}
	in := &loaded{Result: result}
	for _, path := range paths {
		in.paths = append(in.paths, prose.Printable(path))
	}
	for _, program := range result.Programs {
		in.auditors = append(in.auditors, compare.NewAuditor(program))
	}
	return in, nil
}

// finish adds to a command's outcome what could not be read: a partial result
// is a failure.
func (in *loaded) finish(err error) error {
	if len(in.Losses) == 0 {
		return err
	}
	return errors.Join(append(in.Losses, err)...)
}

func (in *loaded) inputs() report.Inputs {
	return report.Inputs{Paths: in.paths, Programs: in.Programs, NonBinaries: in.NonBinaries, Stripped: len(in.Stripped), Losses: in.Losses}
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
