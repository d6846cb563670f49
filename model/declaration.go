package model

import "slices"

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

// Virtual is a virtual function.
type Virtual struct {
	Name string
	Type *Type // of KindFunction, without "this"; nil if unknown
	Slot int   // index in the vtable, or Unknown
	Pure bool
}

// IsDestructor reports whether v is the class's destructor.
func (v *Virtual) IsDestructor() bool { return v.Name != "" && v.Name[0] == '~' }

// Label names v for a reader: by its signature, or a destructor by its class.
func (v *Virtual) Label() string {
	if v.IsDestructor() {
		return v.Name + "()"
	}
	return v.Signature()
}

// Signature is equal for a function and those that it overrides.
func (v *Virtual) Signature() string {
	if v.IsDestructor() {
		return "~"
	}
	return v.Name + v.parameters()
}

// HasSignatureOf reports whether one of two functions would override the other.
func (v *Virtual) HasSignatureOf(other *Virtual) bool {
	if v.Name != other.Name {
		return v.IsDestructor() && other.IsDestructor()
	}
	if v.Type == nil || other.Type == nil || v.IsDestructor() {
		return v.parameters() == other.parameters()
	}
	a, b := v.Type, other.Type
	return a.Const == b.Const && a.Variadic == b.Variadic && slices.EqualFunc(a.Params, b.Params, sameParameter)
}

// sameParameter looks through typedefs, and through qualifiers on the parameter itself.
func sameParameter(a, b *Type) bool {
	for {
		a, b = a.Underlying(), b.Underlying()
		switch {
		case a.Kind != b.Kind || a.Count != b.Count:
			return false
		case a.Kind == KindFunction || a.Kind == KindMemberPointer:
			return a.String() == b.String()
		case a.Elem == nil || b.Elem == nil || a.Kind == KindEnum:
			return a.Name == b.Name
		}
		a, b = a.Elem, b.Elem
		if a.IsQualified("const") != b.IsQualified("const") || a.IsQualified("volatile") != b.IsQualified("volatile") {
			return false
		}
	}
}

func (v *Virtual) parameters() string {
	if v.Type == nil || v.IsDestructor() {
		return "()"
	}
	return v.Type.parameterList()
}
