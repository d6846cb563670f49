// Package load turns paths into [model] programs. It walks folders, opens
// archives and compressed files, finds debug info that is kept apart from its
// binary, and hands the sections to the readers.
package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/structlens/structlens/internal/load/compile"
	"github.com/structlens/structlens/internal/mapped"
	"github.com/structlens/structlens/internal/parallel"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// Options say where to look and what to assume.
type Options struct {
	// DebugDirs are searched for separate debug files before the system's folder.
	DebugDirs []string
	// Debuginfod allows running debuginfod-find for what is not found otherwise.
	Debuginfod bool
	// BTFBase is the kernel whose BTF that of a module continues. If it is empty, one is
	// looked for.
	BTFBase string
	// Compile allows running a compiler, with CompilerFlags, on each source among the
	// paths. One that is found in a folder is never compiled.
	Compile       bool
	CompilerFlags []string
	// MeasureAlignments compiles a source that is the only input twice, to learn the
	// alignment of each of its types.
	MeasureAlignments bool
	// Target replaces the ABI detected in each file. A source is compiled for it.
	Target *model.Target
	// Symbols asks for functions, variables and exports too.
	Symbols bool
	// OnlyExported lets a reader pass over the functions and variables that are not exported.
	OnlyExported bool
	// Statics asks for the objects in static memory.
	Statics bool
	// Provenance asks how much of each linked file's code has debug info, and which units of
	// a PDB have which of the types that share a name.
	Provenance bool
	// Only, if it is set, names units of an earlier result. The inputs and the DWARF units
	// that it leaves out are passed over, and nothing need be found in the rest. Exports are
	// read only if it spans several inputs.
	Only []*model.Unit
	// Progress, if not nil, is told the bytes of debug info read and known of
	// so far. It is called from several goroutines.
	Progress func(done, total int64)
	// Scanned, if not nil, is called when the readers have let go of their memory, and
	// the types that they found are still to be linked.
	Scanned func()
}

// Result is what could be read.
type Result struct {
	Programs []*model.Program // one for each ABI, by name
	// Losses are the inputs, or parts of them, that could not be read.
	Losses []error
	// NonBinaries counts the other files in folders and archives.
	NonBinaries int
	// Stripped lists the binaries in folders and archives that have no debug info.
	Stripped []Stripped
	// Opened lists the binaries, debug files and snapshots that were looked into.
	Opened []string
}

// Stripped is a binary without debug info. Its Format is set if that is why: "LLVM bitcode".
type Stripped struct{ model.File }

// InputError names the input that an error is about.
type InputError struct {
	Path string
	Err  error
}

// Error has one line, unless it passes on a compiler's message.
func (e *InputError) Error() string {
	if refusal, ok := errors.AsType[*compile.Error](e.Err); ok {
		return prose.Printable(e.Path) + ": " + refusal.Error()
	}
	return prose.Printable(e.Path + ": " + e.Err.Error())
}

func (e *InputError) Unwrap() error { return e.Err }

var (
	// ErrNoDebugInfo is wrapped by the error for a binary without debug info.
	ErrNoDebugInfo = errors.New("no debug info")
	// errLinked is ErrNoDebugInfo for an executable or a shared library.
	errLinked = fmt.Errorf("%w", ErrNoDebugInfo)
	// ErrNotBinary is wrapped by the error for a file of some other kind.
	ErrNotBinary = errors.New("not a binary")
)

// Paths reads files and folders. It fails if ctx ends first, or if nothing at all could
// be read; otherwise the result lists what was lost.
func Paths(ctx context.Context, paths []string, options Options) (*Result, error) {
	l := newLoader(ctx, options)
	inputs := l.listInputs(paths)
	l.alone = len(inputs) == 1
	parallel.For(len(inputs), 1, func(i int) { l.settle(inputs[i], l.readPath(inputs[i])) })
	return l.finish(strings.Join(paths, ", "))
}

// Bytes is Paths for one file that is in memory. Debug info that lies apart from it is
// looked for as if the file had that path.
func Bytes(ctx context.Context, path string, data []byte, options Options) (*Result, error) {
	l, in := newLoader(ctx, options), input{name: prose.Printable(path), path: path}
	l.alone, l.Compile = true, false // a compiler would read the file at that path
	l.settle(in, mapped.Guard(func() error { return l.readContents(in, data) }))
	return l.finish(path)
}

func newLoader(ctx context.Context, options Options) *loader {
	return &loader{Options: options, ctx: ctx, programs: map[string]*builder{}, wanted: selectUnits(options.Only)}
}

func (l *loader) finish(paths string) (*Result, error) {
	for _, name := range slices.Sorted(maps.Keys(l.programs)) {
		if l.ctx.Err() != nil {
			break
		}
		program, err := l.programs[name].finish(l.Scanned)
		if err != nil {
			l.losses = append(l.losses, &InputError{program.Files[0].Path, err})
		} else if len(program.Files) > 0 {
			if l.toMeasure != nil {
				l.measureAlignments(program, l.toMeasure)
			}
			l.result.Programs = append(l.result.Programs, program)
		}
	}
	if err := l.ctx.Err(); err != nil {
		return nil, err
	}
	slices.SortFunc(l.result.Stripped, func(a, b Stripped) int { return cmp.Compare(a.Path, b.Path) })
	slices.SortStableFunc(l.losses, func(a, b *InputError) int { return cmp.Compare(a.Path, b.Path) })
	for _, loss := range l.losses {
		l.result.Losses = append(l.result.Losses, loss)
	}
	if l.Only == nil && !slices.ContainsFunc(l.result.Programs, l.isWorthHaving) {
		return nil, l.whyNothing(paths)
	}
	return new(l.result), nil // a copy, which lets go of the loader
}

// isWorthHaving accepts a program without records only if none can have been lost.
func (l *loader) isWorthHaving(p *model.Program) bool {
	return len(p.Records) > 0 || len(l.losses) == 0 && slices.ContainsFunc(p.Units, func(u *model.Unit) bool { return u.HasTypes })
}

type loader struct {
	Options
	ctx         context.Context
	wanted      selection
	alone       bool // there is one file to read
	toMeasure   *compile.Object
	done, total atomic.Int64
	typeServers sync.Map // the GUIDs of those that have been read
	bases       sync.Map // of split BTF, by path

	mutex    sync.Mutex
	programs map[string]*builder
	result   Result
	losses   []*InputError
}

func (l *loader) whyNothing(paths string) error {
	switch r := &l.result; {
	case len(r.Losses) > 0:
		return errors.Join(r.Losses...)
	case len(r.Programs) > 0 && len(r.Programs[0].Sources) > 0:
		return &InputError{paths, errors.New("it defines no types; a template needs an instance, and what #ifdef leaves out may need a -D in --cflags")}
	case len(r.Programs) > 0:
		return &InputError{paths, errors.New("the debug info describes no types; " +
			"build with -g (not -g1 or -gline-tables-only), /Z7 or /Zi, and add -fno-eliminate-unused-debug-types to keep unused types")}
	case len(r.Stripped) > 0 && r.Stripped[0].Format != "":
		return &InputError{paths, fmt.Errorf("%w: %s is %s; give the linked binary", ErrNoDebugInfo, r.Stripped[0].Path, r.Stripped[0].Format)}
	case len(r.Stripped) > 0:
		return &InputError{paths, fmt.Errorf("%w in any of its %d binaries; build with -g and do not strip, or give --debug-dir", ErrNoDebugInfo, len(r.Stripped))}
	default:
		return &InputError{paths, errors.New("it holds no binaries; give the folder or file that the build writes, or name a source file")}
	}
}

// settle notes how reading an input ended. What is merely found in a folder or
// an archive need not be a binary with debug info.
func (l *loader) settle(in input, err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	unread, isUnread := errors.AsType[unreadObject](err)
	switch {
	case err == nil:
	case in.found && errors.Is(err, ErrNotBinary):
		l.result.NonBinaries++
	// A build folder holds bitcode beside what was linked from it; an archive does not.
	case in.found && errors.Is(err, ErrNoDebugInfo) && (!in.inNamedArchive || !isUnread):
		file := in.file(unread.form)
		file.Linked = errors.Is(err, errLinked)
		l.result.Stripped = append(l.result.Stripped, Stripped{file})
	default:
		l.losses = append(l.losses, &InputError{in.name, err})
	}
}

func (l *loader) noteOpened(path string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.result.Opened = append(l.result.Opened, path)
}

// isOnly reports whether an input is all that there is to read.
func (l *loader) isOnly(in input) bool { return l.alone && in.depth == 0 }

func (l *loader) advance(done, total int64) {
	if l.Progress != nil {
		l.Progress(l.done.Add(done), l.total.Add(total))
	}
}
