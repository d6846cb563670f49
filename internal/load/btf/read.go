package btf

import (
	"fmt"

	"github.com/cilium/ebpf/btf"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// Options say how to read a table.
type Options struct {
	Target *model.Target
	// Unit stands for all the units that the types came from.
	Unit *model.Unit
	// Symbols asks for functions and variables too.
	Symbols bool
}

// NewUnit returns the unit for the BTF of an input.
func NewUnit(input string) *model.Unit {
	return &model.Unit{Input: input, Language: model.C, Producer: model.ParseProducer(model.BTFProducer), HasTypes: true, Merged: true}
}

// copiedMembers is how many members may be added by copying anonymous records.
const copiedMembers = 1 << 16

type reader struct {
	*Table
	Options
	units model.UnitSet
	// types holds those that are built. Of a base's types, borrowed holds those that are
	// only pointed to, and so need no members.
	types, borrowed map[btf.Type]*model.Type
	// typedefs holds, for each anonymous record or enum, the first typedef that names it.
	typedefs map[btf.Type]*btf.Typedef
	// used marks the records that have been built.
	used map[btf.Type]bool
	// added marks the types that a split table adds to its base.
	added map[btf.Type]bool
	// bodies are the records, by their Number, and where their members are to be found.
	bodies []body
	filled int // of the bodies
	depth  int
	// membersLeft bounds the copies of anonymous records, which could double at each level.
	membersLeft int
	found       model.Harvest
	err         error
}

// Read returns the table's own types, and those of its base that they hold by value.
func (t *Table) Read(options Options) (model.Harvest, error) {
	r := &reader{
		Table: t, Options: options, membersLeft: copiedMembers + 8*int(t.end),
		types: make(map[btf.Type]*model.Type, len(t.own)/2), borrowed: map[btf.Type]*model.Type{},
		typedefs: map[btf.Type]*btf.Typedef{}, used: map[btf.Type]bool{}, added: map[btf.Type]bool{},
	}
	r.units.Add(options.Unit)
	if t.base != nil {
		r.survey(t.base.own)
		for _, own := range t.own {
			r.added[own] = true
		}
	}
	r.survey(t.own)
	for _, own := range t.own {
		r.list(own)
	}
	r.fillRecords()
	// What is left of the anonymous records is the type of a variable, or of nothing.
	for _, own := range t.own {
		if isAnonymousRecord(own) && !r.used[own] {
			r.typeOf(own, byValue)
			r.fillRecords()
		}
	}
	if r.err != nil {
		return model.Harvest{}, r.err
	}
	return r.found, nil
}

func (r *reader) fail(format string, arguments ...any) {
	if r.err == nil {
		r.err = damaged(fmt.Errorf(format, arguments...))
	}
}

// survey finds the typedefs of anonymous types, and counts the members that are no copies.
func (r *reader) survey(types []btf.Type) {
	for _, t := range types {
		r.membersLeft += len(membersOf(t))
		if typedef, ok := t.(*btf.Typedef); ok && isAnonymous(typedef.Type) && r.typedefs[typedef.Type] == nil {
			r.typedefs[typedef.Type] = typedef
		}
	}
}

func (r *reader) isInBase(t btf.Type) bool { return r.base != nil && !r.added[t] }

// list builds a type if it is one that a program lists.
func (r *reader) list(t btf.Type) {
	switch t := t.(type) {
	case *btf.Struct, *btf.Union, *btf.Enum, *btf.Fwd:
		if !isAnonymousRecord(t) {
			r.typeOf(t, byValue)
		}
	case *btf.Typedef:
		r.addEntity(model.Typedef, r.typeOf(t, byValue))
	case *btf.Func:
		r.addSymbol(model.Function, t.Name, t.Type, t.Linkage != btf.ExternFunc, t.Linkage != btf.StaticFunc)
	case *btf.Var:
		r.addSymbol(model.Variable, t.Name, t.Type, t.Linkage != btf.ExternVar, t.Linkage != btf.StaticVar)
	}
}

func (r *reader) addEntity(kind model.EntityKind, t *model.Type) *model.Entity {
	entity := &model.Entity{Kind: kind, Name: t.Name, Type: t, Units: r.units}
	r.found.Entities = append(r.found.Entities, entity)
	return entity
}

func (r *reader) addSymbol(kind model.EntityKind, name string, of btf.Type, defined, external bool) {
	if !r.Symbols {
		return
	}
	entity := r.addEntity(kind, r.typeOf(of, byValue))
	entity.Name, entity.Defined, entity.External = prose.Printable(name), defined, external
	if external {
		entity.Symbol = entity.Name
	}
	if kind == model.Function && entity.Type.Kind != model.KindFunction {
		r.fail("the function %s has no prototype", entity.Name)
	}
}
