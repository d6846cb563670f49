package emit

import (
	"github.com/structlens/structlens/internal/compare/restate"
	"github.com/structlens/structlens/model"
)

// item is a record, enum or typedef that the header declares.
type item struct {
	// node stands for the item in the types of others. The namer fills in its name.
	node model.Type
	// original is the qualified name in the program, or a description.
	original string
	// name is the one that it is declared with, and namespace the one that it lies in.
	name, namespace string
	// tagless is set if only a typedef names it, in C.
	tagless bool

	// parent is the class that it is nested in.
	parent *item
	needs  []need
	// steps declare the types that are nested in it.
	steps []step
	// isDeclaredAhead is set if something mentions it before its definition.
	isDeclaredAhead bool
	// These serve the orderer.
	edges    []edge
	progress progress

	// Of a record, and nil if the program only declares it:
	record *model.Record
	kind   model.RecordKind
	// class is nil unless the header defines the record.
	class *class
	// isPointedInto is set if there is a pointer to a member of it.
	isPointedInto bool

	// Of an enum:
	enum *enum

	// Of a typedef:
	target *model.Type
	inline definition
	align  model.Bytes
}

func (it *item) isRecord() bool { return it.node.Kind == model.KindRecord }

func (it *item) keyword() string {
	switch it.node.Kind {
	case model.KindRecord:
		return it.kind.String()
	case model.KindEnum:
		return "enum"
	default:
		return ""
	}
}

// bases returns none unless the header defines the item as a record.
func (it *item) bases() []model.Base {
	if it.class == nil {
		return nil
	}
	return it.class.decl.Bases
}

// class is the definition of a record.
type class struct {
	body
	restate.Definition
	// virtuals are the declarations of its virtual functions.
	virtuals []string
	// results holds the result type of each of those, by its signature.
	results map[string]*model.Type
	// isComplete is set once the virtual functions of all classes up to this one are spelled.
	isComplete bool
}

// need is a use of one item by another.
type need struct {
	on     *item
	degree degree
}

// degree is how much of an item its user has to know.
type degree uint8

const (
	// mentioned is met by a forward declaration, where there can be one.
	mentioned degree = iota
	// preferred asks for the definition, if some order allows that.
	preferred
	defined
	// inherited asks for the definition even before the types that are nested in the user.
	inherited
)

// step is one declaration in the header, or in a class.
type step struct {
	*item
	isForward bool
}
