package pdbread

import (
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

	places []place // that origins refer to

	// These are by type index.
	origins []origin
	built   [viewCount][]*model.Type

	definitions definitions
	keys        map[*model.Record]string // of those with virtual bases
	alignments  map[*model.Record]model.Bytes
	paths       map[*model.Record][]vbptrPath
	slots       map[*model.Record][]virtualBase
	spare       []member // room to reuse
	depth       int
	err         error // the first
	failures    int
}

func newReader(options Options) *reader {
	r := &reader{
		Options: options, producers: map[string]*model.Producer{}, vbtables: map[string][]vbtable{},
		paths: map[*model.Record][]vbptrPath{}, slots: map[*model.Record][]virtualBase{},
		alignments: map[*model.Record]model.Bytes{}, keys: map[*model.Record]string{},
	}
	for name, contents := range options.VBTables {
		r.addVBTable(name, contents)
	}
	return r
}

func (r *reader) fail(at typeIndex, problem string) {
	if r.failures++; r.err == nil {
		r.err = fmt.Errorf("type %#x: %s", uint32(at), problem)
	}
}

func (r *reader) finish() (*Result, error) {
	count := len(r.types.starts)
	r.origins = make([]origin, count)
	for v := range r.built {
		r.built[v] = make([]*model.Type, count)
	}
	r.chooseUsualUnit()
	r.readOrigins()
	defined := r.pairDefinitions()
	r.Records = make([]*model.Record, 0, len(defined))
	for _, i := range defined {
		r.typeOf(i, byValue)
	}
	seen := map[typeIndex][]string{}
	for _, alias := range r.typedefs {
		if t := r.typeOf(alias.target, byValue).Underlying(); t.Kind == model.KindRecord {
			if name := plainName(alias.name); name != t.Name && !isAnonymous(name) && !slices.Contains(seen[alias.target], name) {
				r.Aliases, seen[alias.target] = append(r.Aliases, model.Alias{Name: name, Type: t}), append(seen[alias.target], name)
			}
		}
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
