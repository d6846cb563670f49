package pdbread

import (
	"cmp"
	"fmt"
	"slices"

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
	// Parallel, if not nil, runs jobs on up to Cores cores, and waits for them.
	Parallel func(jobs []func()) error
	Cores    int
}

// Image is a linked binary's data.
type Image interface {
	// At returns the bytes from an offset in a section, counted from 1, to its end.
	At(section int, offset uint32) []byte
}

// Result is what was read. A record with several definitions is referred to as
// only declared, for package load to choose among them.
type Result struct {
	Units []*model.Unit
	model.Harvest
	// Itanium is set if the types were laid out for MinGW, which can write PDBs too.
	Itanium bool
}

// reader holds what is known of a file's types before any is built.
type reader struct {
	Options
	Result
	types, ids typeTable
	fileNames  []byte

	units     []*model.Unit
	usual     *model.Unit // for the types that name none
	producers map[string]*model.Producer
	hasRust   bool
	typedefs  []typedef
	vbtables  map[string][]vbtable // by class

	places      []place
	origins     []origin
	defined     []typeIndex // the structs, classes and unions
	definitions definitions
	damage
}

// damage counts the records that could not be read.
type damage struct {
	err      error // the first
	failures int
}

func (d *damage) fail(at typeIndex, problem string) {
	if d.failures++; d.err == nil {
		d.err = fmt.Errorf("type %#x: %s", uint32(at), problem)
	}
}

func newReader(options Options) *reader {
	r := &reader{Options: options, producers: map[string]*model.Producer{}, vbtables: map[string][]vbtable{}}
	for name, contents := range options.VBTables {
		r.addVBTable(name, contents)
	}
	return r
}

// each runs jobs, side by side if the caller allows.
func (r *reader) each(jobs ...func()) error {
	if r.Parallel != nil {
		return r.Parallel(jobs)
	}
	for _, job := range jobs {
		job()
	}
	return nil
}

// finish builds the types, once they are indexed.
func (r *reader) finish(readSymbols func()) (*Result, error) {
	if err := r.each(r.pairDefinitions, func() { readSymbols(); r.readOrigins() }); err != nil {
		return nil, err
	}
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
	r.Units = slices.DeleteFunc(r.units, func(u *model.Unit) bool { return u.Producer.Text == "" && u != r.usual })
	if r.err != nil {
		return &r.Result, fmt.Errorf("some of its types are damaged and left out (%w); copy or build it again", r.err)
	}
	return &r.Result, nil
}

// chooseUsualUnit stands in for the unit of a type, which only Microsoft's
// linker records. With several units it has no name.
func (r *reader) chooseUsualUnit() {
	var compiled []*model.Unit
	for _, u := range r.units {
		if u.Producer.Text != "" {
			compiled = append(compiled, u)
		}
	}
	if len(compiled) == 1 {
		r.usual = compiled[0]
		return
	}
	r.usual = &model.Unit{Input: r.Path, Position: -1, Language: model.CPlusPlus, Producer: &model.Producer{}}
	for _, language := range []model.Language{model.OtherLanguage, model.C, model.CPlusPlus} {
		if i := slices.IndexFunc(compiled, func(u *model.Unit) bool { return u.Language == language }); i >= 0 {
			r.usual.Language, r.usual.Producer, r.usual.Dir = language, compiled[i].Producer, compiled[i].Dir
		}
	}
}
