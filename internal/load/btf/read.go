package btf

import (
	"fmt"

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
	// types holds those that are built, by ID. Of a base's types, borrowed holds those
	// that are only pointed to, and so need no members.
	types, borrowed []*model.Type
	// typedefs holds, for each anonymous record or enum, the first typedef that names it.
	typedefs []typeID
	// used marks the anonymous records that have been built for some holder.
	used []bool
	// bodies are the records, by their Number, and where their members are to be found.
	bodies []body
	filled int // of the bodies
	spare  []model.Type
	depth  int
	// membersLeft bounds the copies of anonymous records, which could double at each level.
	membersLeft int
	found       model.Harvest
	err         error
}

// Read returns the table's own types, and those of its base that they hold by value.
func (t *Table) Read(options Options) (model.Harvest, error) {
	r := &reader{
		Table: t, Options: options, membersLeft: copiedMembers + len(t.words),
		types: make([]*model.Type, t.end()), typedefs: make([]typeID, t.end()), used: make([]bool, t.end()),
	}
	r.units.Add(options.Unit)
	if t.base != nil {
		r.borrowed = make([]*model.Type, t.first())
	}
	r.findTypedefs()
	for id := t.first(); id < t.end() && r.err == nil; id++ {
		r.list(id)
	}
	r.fillRecords()
	// What is left of the anonymous records is the type of a variable, or of nothing.
	for id := t.first(); id < t.end() && r.err == nil; id++ {
		if t.head(id).isRecord() && !r.used[id] {
			r.typeOf(id, byValue)
			r.fillRecords()
		}
	}
	if r.err != nil {
		return model.Harvest{}, r.err
	}
	return r.found, nil
}

func (r *reader) fail(id typeID, format string, arguments ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("its BTF is damaged (type %d: %s); copy or build it again", id, fmt.Sprintf(format, arguments...))
	}
}

func (r *reader) text(id typeID, offset uint32) string {
	name, ok := r.name(offset)
	if !ok {
		r.fail(id, "no name starts at %d", offset)
	}
	return name
}

func (r *reader) findTypedefs() {
	for id := r.end() - 1; id > 0; id-- {
		if r.head(id).kind == kindTypedef && r.isAnonymous(r.entry(id).target()) {
			r.typedefs[r.entry(id).target()] = id
		}
	}
}

func (r *reader) isAnonymous(id typeID) bool {
	h := r.head(id)
	return (h.isRecord() || h.isEnum()) && !h.named
}

// list builds a type if it is one that a program lists.
func (r *reader) list(id typeID) {
	switch h := r.head(id); {
	case h.isRecord() && h.named, h.isEnum(), h.kind == kindForward:
		r.typeOf(id, byValue)
	case h.kind == kindTypedef:
		r.addEntity(model.Typedef, r.typeOf(id, byValue))
	case r.Symbols && (h.kind == kindFunction || h.kind == kindVariable):
		r.addSymbol(id, r.entry(id))
	}
}

func (r *reader) addEntity(kind model.EntityKind, t *model.Type) *model.Entity {
	entity := &model.Entity{Kind: kind, Name: t.Name, Type: t, Units: r.units}
	r.found.Entities = append(r.found.Entities, entity)
	return entity
}

func (r *reader) addSymbol(id typeID, e entry) {
	const static, extern = 0, 2
	kind, linkage := model.Function, uint32(e.count())
	if e.kind() == kindVariable {
		kind, linkage = model.Variable, e.item(0)[0]
	}
	t := r.typeOf(e.target(), byValue)
	if kind == model.Function && t.Kind != model.KindFunction {
		r.fail(id, "a function has no prototype")
	}
	entity := r.addEntity(kind, t)
	entity.Name, entity.Defined, entity.External = r.text(id, e.name()), linkage != extern, linkage != static
	if entity.External {
		entity.Symbol = entity.Name
	}
}
