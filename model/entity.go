package model

// EntityKind tells what an Entity is.
type EntityKind uint8

// The kinds of entity.
const (
	Typedef EntityKind = iota
	Enumeration
	Function
	Variable
)

func (k EntityKind) String() string { return [...]string{"typedef", "enum", "function", "variable"}[k] }

// Entity is something that a program declares beside its records: a typedef outside
// any class, an enum, a function, or a variable with static storage. One Entity stands
// for all copies that are [Identity.EqualEntities].
type Entity struct {
	Kind EntityKind
	// These describe a function or variable. Without Defined, its units only declare it.
	Defined, External bool
	Method            bool // it takes "this"
	ThreadLocal       bool
	// Symbol is what the linker calls it, if that is known.
	Symbol string

	Name string // qualified; empty for an anonymous enum
	// Type is the typedef or enum itself, or the type of the function or variable.
	Type *Type
	Site Site
	// Units are those that have it. Of a typedef only the first is sure to be listed.
	Units UnitSet
}

// Symbol is something that a binary exports.
type Symbol struct {
	Name    string
	Version string // of an ELF symbol, if it has one
	Input   string // the binary
	// Size is that of a variable, where the format records it.
	Size        Bytes
	Code        bool
	ThreadLocal bool
}
