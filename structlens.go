// Package structlens reads the layouts of structs, classes and unions out of compiled
// binaries: DWARF in ELF, PE and Mach-O files, PDBs, and snapshots.
//
// [Open] and [Read] return a [Build], whose types are finished: what debug info leaves
// out, such as packing and the offsets of virtual bases, has been worked out. Package
// [github.com/structlens/structlens/model] describes the graph behind them, and
// [github.com/structlens/structlens/rules] lays out a declaration with no binary.
package structlens

import (
	"context"
	"errors"
	"io"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/load"
	"github.com/structlens/structlens/model"
)

// ErrNoDebugInfo is wrapped by the error for a binary without debug info.
var ErrNoDebugInfo = load.ErrNoDebugInfo

// Options say how to read. The zero value suits most inputs.
type Options struct {
	// DebugDirs are searched for separate debug files, .dwo files and PDBs.
	DebugDirs []string
	// Target, if not nil, replaces the ABI that each file names. See [model.FindTarget].
	Target *model.Target
	// Symbols also reads functions, variables and exports into the programs.
	Symbols bool
	// Statics also reads the objects in static memory; see [model.Static].
	Statics bool
	// Compile lets [Open] run $CC or $CXX, with CompilerFlags, on each C or C++ source or
	// header among its paths. Without it those are refused, and no program is run.
	Compile       bool
	CompilerFlags []string
}

func (o Options) forLoad() load.Options {
	return load.Options{DebugDirs: o.DebugDirs, Target: o.Target, Symbols: o.Symbols, Statics: o.Statics, Compile: o.Compile, CompilerFlags: o.CompilerFlags}
}

// Open reads binaries, archives, snapshots and folders of them. If only some of that
// can be read, it returns the rest together with an error.
func Open(ctx context.Context, options Options, paths ...string) (*Build, error) {
	if len(paths) == 0 {
		return nil, errors.New("structlens: no path to open")
	}
	result, err := load.Paths(ctx, paths, options.forLoad())
	if err != nil {
		return nil, err
	}
	return finish(ctx, result)
}

// Read is Open for the contents of one file. The name stands in errors, and debug info
// that is kept apart from the file is looked for as if that were its path.
func Read(ctx context.Context, options Options, name string, contents io.Reader) (*Build, error) {
	data, err := io.ReadAll(contents)
	if err != nil {
		return nil, &load.InputError{Path: name, Err: err}
	}
	result, err := load.Bytes(ctx, name, data, options.forLoad())
	if err != nil {
		return nil, err
	}
	return finish(ctx, result)
}

func finish(ctx context.Context, result *load.Result) (*Build, error) {
	b := &Build{Programs: result.Programs, byRecord: map[*model.Record]*Type{}}
	for _, stripped := range result.Stripped {
		b.Stripped = append(b.Stripped, stripped.Path)
	}
	for _, program := range result.Programs {
		for _, judged := range compare.NewAuditor(program).Types(&compare.Filter{}) {
			t := newType(judged)
			b.Types = append(b.Types, t)
			b.byRecord[t.Record] = t
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return b, errors.Join(result.Losses...)
}
