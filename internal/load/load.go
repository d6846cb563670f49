// Package load turns paths into [model] programs. It walks folders, opens
// archives and compressed files, finds debug info that is kept apart from its
// binary, and hands the sections to the readers.
package load

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/structlens/structlens/internal/dwarfread"
	"github.com/structlens/structlens/internal/load/link"
	"github.com/structlens/structlens/internal/load/vtable"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// Options say where to look and what to assume.
type Options struct {
	// DebugDirs are searched for separate debug files before the system's folder.
	DebugDirs []string
	// Debuginfod allows running debuginfod-find for what is not found otherwise.
	Debuginfod bool
	// Target replaces the ABI detected in each file.
	Target *model.Target
	// Progress, if not nil, is told the bytes of debug info read and known of
	// so far. It is called from several goroutines.
	Progress func(done, total int64)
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

// Stripped is a binary without debug info.
type Stripped struct {
	model.File
	Linked bool // not an object
}

// InputError names the input that an error is about.
type InputError struct {
	Path string
	Err  error
}

func (e *InputError) Error() string { return prose.Printable(e.Path + ": " + e.Err.Error()) }
func (e *InputError) Unwrap() error { return e.Err }

var (
	// ErrNoDebugInfo is wrapped by the error for a binary without debug info.
	ErrNoDebugInfo = errors.New("no debug info")
	// errLinked is ErrNoDebugInfo for an executable or a shared library.
	errLinked  = fmt.Errorf("%w", ErrNoDebugInfo)
	errBitcode = fmt.Errorf("%w: it is LLVM bitcode; give the linked binary, or build without -flto", ErrNoDebugInfo)
	// ErrNotBinary is wrapped by the error for a file of some other kind.
	ErrNotBinary = errors.New("not a binary")
)

// Paths reads files and folders. It fails only if nothing at all could be
// read; otherwise the result lists what was lost.
func Paths(paths []string, options Options) (*Result, error) {
	l := &loader{Options: options, slots: make(chan struct{}, runtime.GOMAXPROCS(0)), programs: map[string]*builder{}}
	var tasks sync.WaitGroup
	inputs := l.listInputs(paths)
	l.alone = len(inputs) == 1
	for _, in := range inputs {
		l.slots <- struct{}{}
		tasks.Go(func() {
			defer func() { <-l.slots }()
			l.settle(in, l.readPath(in))
		})
	}
	tasks.Wait()

	for _, name := range slices.Sorted(maps.Keys(l.programs)) {
		program, err := l.programs[name].finish()
		if err != nil {
			l.losses = append(l.losses, &InputError{program.Files[0].Path, err})
		} else if len(program.Files) > 0 {
			l.result.Programs = append(l.result.Programs, program)
		}
	}
	slices.SortFunc(l.result.Stripped, func(a, b Stripped) int { return cmp.Compare(a.Path, b.Path) })
	slices.SortStableFunc(l.losses, func(a, b *InputError) int { return cmp.Compare(a.Path, b.Path) })
	for _, loss := range l.losses {
		l.result.Losses = append(l.result.Losses, loss)
	}
	if slices.ContainsFunc(l.result.Programs, func(p *model.Program) bool { return len(p.Records) > 0 }) {
		return &l.result, nil
	}
	return nil, l.whyNothing(strings.Join(paths, ", "))
}

type loader struct {
	Options
	slots       chan struct{} // one for each input being read
	alone       bool          // there is one file to read
	done, total atomic.Int64
	typeServers sync.Map // the GUIDs of those that have been read

	mutex    sync.Mutex
	programs map[string]*builder
	result   Result
	losses   []*InputError
}

func (l *loader) whyNothing(paths string) error {
	switch r := &l.result; {
	case len(r.Losses) > 0:
		return errors.Join(r.Losses...)
	case len(r.Programs) > 0:
		return &InputError{paths, errors.New("the debug info describes no struct, class or union; " +
			"build with -g (not -g1 or -gline-tables-only), and add -fno-eliminate-unused-debug-types to keep unused types")}
	case len(r.Stripped) > 0:
		return &InputError{paths, fmt.Errorf("%w in any of its %d binaries; build with -g and do not strip, or give --debug-dir", ErrNoDebugInfo, len(r.Stripped))}
	default:
		return &InputError{paths, errors.New("it holds no binaries; give the folder or file that the build writes")}
	}
}

// settle notes how reading an input ended. What is merely found in a folder or
// an archive need not be a binary with debug info.
func (l *loader) settle(in input, err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	switch {
	case err == nil:
	case in.found && errors.Is(err, ErrNotBinary):
		l.result.NonBinaries++
	// A build folder holds bitcode beside what was linked from it; an archive does not.
	case in.found && errors.Is(err, ErrNoDebugInfo) && (!in.inNamedArchive || !errors.Is(err, errBitcode)):
		l.result.Stripped = append(l.result.Stripped, Stripped{in.file(""), errors.Is(err, errLinked)})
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

// builder gathers the inputs of one ABI.
type builder struct {
	scanner *dwarfread.Scanner
	copies  link.Copies

	mutex   sync.Mutex
	program model.Program
	found   model.Harvest
	tables  []vtable.Table
}

func (l *loader) builderFor(detected *model.Target) *builder {
	target := cmp.Or(l.Target, detected)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	b := l.programs[target.Name]
	if b == nil {
		b = &builder{program: model.Program{Target: target}}
		b.scanner = dwarfread.NewScanner(func(bytes int64) { l.advance(bytes, 0) })
		l.programs[target.Name] = b
	}
	return b
}

// contribution is what one file adds to a program, beside what is in the scanner.
type contribution struct {
	files  []model.File
	units  []*model.Unit
	found  model.Harvest
	tables []vtable.Table
}

func (b *builder) add(c contribution) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	p := &b.program
	p.Files, p.Units, b.tables = append(p.Files, c.files...), append(p.Units, c.units...), append(b.tables, c.tables...)
	b.found.Add(c.found)
}

func (b *builder) finish() (*model.Program, error) {
	p := &b.program
	slices.SortStableFunc(p.Files, func(a, b model.File) int { return cmp.Compare(a.Path, b.Path) })
	slices.SortStableFunc(p.Units, model.CompareUnits)
	if len(p.Files) == 0 {
		return p, nil
	}
	b.found.Add(b.scanner.Finish())
	if err := link.Program(p, b.found); err != nil {
		return p, err
	}
	vtable.Apply(b.tables, p.Records, p.Target.Pointer)
	return p, nil
}
