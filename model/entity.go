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
	Access            Access // in its class
	Align             Bytes  // of a variable, if it is recorded
	// Symbol is what the linker calls it, if that is known.
	Symbol string

	Name string // qualified; empty for an anonymous enum
	// Type is the typedef or enum itself, or the type of the function or variable.
	Type *Type
	Site Site
	// Units are those that have it. Of a typedef or a declaration only the first is sure to be listed.
	Units UnitSet
}

// Library is a binary that exports something.
type Library struct {
	Path string
	// SOName is the name under which programs ask for it, where it records one.
	SOName string
	Linked bool // it is no object
	// Relocated is set if its relocations were read, which give Unused and PureWords.
	Relocated bool
}

// Symbol is something that a binary exports.
type Symbol struct {
	Name    string
	Version string // of an ELF symbol, if it has one
	Library *Library
	// Aliases are other names at its address. Debug info may know it by one of those.
	Aliases []string
	// Size is that of a variable, where the format records it.
	Size    Bytes
	Ordinal int // in a PE file
	// PureWords counts the words of an Itanium vtable that stand for a pure function.
	PureWords   []int
	Code        bool
	ThreadLocal bool
	// Superseded is set for a version that new programs no longer get.
	Superseded bool
	// Weak is set if a program's own definition would serve as well, as for inline code.
	Weak bool
	// Unused is set for a weak symbol to which its own ELF file has no relocation.
	Unused bool
	// Renamed is set if the name stands for something else within the binary, as a
	// definition file on Windows can arrange.
	Renamed bool
}
