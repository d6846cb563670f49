package model

// RecordKind is the keyword that introduces a record.
type RecordKind uint8

// The kinds of record.
const (
	Struct RecordKind = iota
	Class
	Union
)

func (k RecordKind) String() string { return [...]string{"struct", "class", "union"}[k] }

// Language is the source language of a record or unit.
type Language uint8

// The languages. Only C and C++ have layout rules.
const (
	C Language = iota
	CPlusPlus
	OtherLanguage
)

func (l Language) String() string { return [...]string{"c", "c++", "other"}[l] }

// Access is the visibility of a member or base.
type Access uint8

// The access levels.
const (
	Public Access = iota
	Protected
	Private
)

func (a Access) String() string { return [...]string{"public", "protected", "private"}[a] }

// Special is a set of facts about the special members that a class declares
// itself. They decide whether it is POD for layout. "Defaulted" covers
// "= default" in the class and "= delete".
type Special uint16

// The facts.
const (
	ProvidedConstructor Special = 1 << iota
	DefaultedConstructor
	ExplicitConstructor
	ProvidedDestructor
	DefaultedDestructor
	ProvidedCopyAssignment
	DefaultedCopyAssignment
	ProvidedMoveAssignment
	DefaultedMoveAssignment
	MemberInitializer
	// ProvidedDefaultOrCopy marks a provided default, copy or move
	// constructor: those that make a class non-trivial.
	ProvidedDefaultOrCopy
	// ProvidedCopyOrMove marks a provided copy or move constructor. Like a provided
	// destructor, it has the class passed by address.
	ProvidedCopyOrMove
)

// Passing is how a class goes into and out of a function.
type Passing uint8

// The ways of passing.
const (
	UnknownPassing Passing = iota
	ByValue                // it is trivial for calls
	ByAddress
)

// Declaration is what the source says about a record: all that the layout
// rules of any ABI need, and no offsets.
type Declaration struct {
	Kind       RecordKind
	Language   Language
	Special    Special
	Passing    Passing // where it does not simply follow from Special and the parts
	Packed     bool    // __attribute__((packed))
	EmptyBases bool    // __declspec(empty_bases)
	Pack       Bytes   // #pragma pack in force; zero for none
	Align      Bytes   // alignas or the aligned attribute; zero for none

	Bases    []Base
	Members  []Member  // non-static data members
	Virtuals []Virtual // virtual functions that this class declares

	Producer *Producer // nil for the target's usual compiler
}

// Base is a direct base class.
type Base struct {
	Type    *Type // of KindRecord
	Virtual bool
	Access  Access
	// Slot is where a virtual base's offset is kept, in bytes from the place
	// in the table that the class's vptr or vbptr points to; zero if unknown.
	Slot Bytes
}

// Member is a non-static data member.
type Member struct {
	Name            string // empty for an anonymous struct, union or bit-field
	Type            *Type
	Width           Bits  // of a bit-field
	Align           Bytes // alignas or the aligned attribute; zero for none
	BitField        bool
	Packed          bool
	NoUniqueAddress bool
	Access          Access
}

// IsUnnamedBitField reports whether m only moves the members after it.
func (m *Member) IsUnnamedBitField() bool { return m.BitField && m.Name == "" }

// Label names m for a reader, also if it has no name.
func (m *Member) Label() string {
	switch {
	case m.Name != "":
		return m.Name
	case m.BitField:
		return "(unnamed bit-field)"
	case m.Type.Stored() != nil:
		return "(anonymous " + m.Type.Stored().Decl.Kind.String() + ")"
	default:
		return "(anonymous)"
	}
}
