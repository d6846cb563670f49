package pdbread

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/structlens/structlens/internal/mapped"
	"github.com/structlens/structlens/internal/parallel"
	"github.com/structlens/structlens/model"
)

// Options describe the binary that the types belong to.
type Options struct {
	Path    string // the input that units are credited to
	Pointer model.Bytes
	// Image gives the contents of a linked binary, and VBTables those of an
	// object's tables by symbol. Both may be nil.
	Image    Image
	VBTables map[string][]byte
	// Symbols asks for functions and variables too.
	Symbols bool
	// Statics asks for the objects in static memory.
	Statics bool
	// Provenance asks for Code, and for the units of the types that share a name.
	Provenance bool
	// Cores is how many the reader may keep busy. Each builds some types again.
	Cores int
}

// Image is a linked binary's data.
type Image interface {
	// At returns the bytes from an offset in a section, counted from 1, to its end.
	At(section int, offset uint32) []byte
	// Name returns that of a section.
	Name(section int) string
}

// Result is what was read. A record with several definitions is referred to as
// only declared, for package load to choose among them.
type Result struct {
	Units []*model.Unit
	model.Harvest
	Code model.Code
	// Itanium is set if the types were laid out for MinGW, which can write PDBs too.
	Itanium bool
	// HasTypes is false for a build with line tables only.
	HasTypes bool
	// Linked is set for a linker's PDB. HasSymbols is false for a compiler's, which holds only types.
	Linked, HasSymbols bool
}

// reader holds what is known of a file's types before any is built.
type reader struct {
	Options
	Result
	ctx        context.Context
	types, ids typeTable
	fileNames  []byte

	units            []*model.Unit
	usual            *model.Unit // for the types that name none
	producers        map[string]*model.Producer
	hasRust, hasData bool
	saysHasTypes     map[*model.Unit]bool // where its command line tells
	symbols, statics []symbol
	publics          map[address][][]byte // the mangled names
	addresses        map[address]bool     // of the variables among symbols
	vbtables         map[string][]vbtable // by class

	modules       []*module
	globals       stream
	contributions []contribution              // by address
	undescribed   map[*model.Unit]bool        // built without debug info
	builds        map[typeIndex]*model.Unit   // by their build records
	users         map[typeIndex][]*model.Unit // of the definitions that share a name
	unplaced      map[typeIndex]bool          // those of them whose recorded unit proves nothing

	places      []place
	origins     []origin
	defined     []typeIndex // the structs, classes, unions and enums
	definitions definitions
	damage
}

// damage counts the records that could not be read.
type damage struct {
	err      error // the first
	failures int
}

func (d *damage) fail(at typeIndex, problem string) {
	d.failures++
	if d.err == nil {
		d.err = fmt.Errorf("type %#x: %s", uint32(at), problem)
	}
}

func newReader(ctx context.Context, options Options) *reader {
	r := &reader{
		Options: options, ctx: ctx, producers: map[string]*model.Producer{}, vbtables: map[string][]vbtable{},
		publics: map[address][][]byte{}, addresses: map[address]bool{}, saysHasTypes: map[*model.Unit]bool{},
		undescribed: map[*model.Unit]bool{}, builds: map[typeIndex]*model.Unit{},
	}
	for name, contents := range options.VBTables {
		r.addVBTable(name, contents)
	}
	return r
}

// each runs jobs side by side.
func (r *reader) each(jobs ...func()) error {
	errs := make([]error, len(jobs))
	parallel.For(len(jobs), 1, func(i int) {
		errs[i] = mapped.Guard(func() error {
			jobs[i]()
			return r.ctx.Err()
		})
	})
	return cmp.Or(errs...)
}

// finish builds the types, once they are indexed.
func (r *reader) finish(readSymbols func()) (*Result, error) {
	readUnits := func() {
		readSymbols()
		r.chooseUsualUnit()
		r.readOrigins()
	}
	if err := r.each(r.pairDefinitions, readUnits); err != nil {
		return nil, err
	}
	r.findUsers()
	builders := r.share()
	var jobs []func()
	for _, b := range builders {
		jobs = append(jobs, b.buildAll)
	}
	if err := r.each(jobs...); err != nil {
		return nil, err
	}
	for _, b := range builders {
		r.Add(b.found)
		r.err = cmp.Or(r.err, b.err)
	}
	r.noteWhoHasTypes()
	r.Units = slices.DeleteFunc(r.units, func(u *model.Unit) bool { return (u.Producer.Text == "" || r.undescribed[u]) && u != r.usual })
	if r.err != nil {
		return &r.Result, fmt.Errorf("some of its types are damaged and left out (%w); copy or build it again", r.err)
	}
	return &r.Result, nil
}
