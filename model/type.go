package model

import "iter"

// Kind tells what a Type is made of.
type Kind uint8

// The kinds of type.
const (
	KindVoid Kind = iota
	KindScalar
	KindComplex // two of Elem
	KindEnum    // Elem is the underlying type, where known; Enum is nil if it is only declared
	KindPointer
	KindReference
	KindRValueReference
	KindMemberPointer // to an Elem in Class
	KindArray         // Count of Elem
	KindVector        // Count of Elem
	KindTypedef
	KindQualified // Name is const, volatile or restrict
	KindAtomic
	KindFunction // Elem is the result
	KindRecord   // Record is nil if the type is only declared
	// KindOpaque is a type that the input does not describe. With an Elem it is an
	// array of Size bytes, whose length is not known because Elem is only declared.
	KindOpaque
)

// Flexible is the Count of an array declared without a bound.
const Flexible = -1

// Type is a node in the graph of a program's types. Types are shared, and do not
// change once loading ends. Every cycle in the graph passes through a Record.
type Type struct {
	Kind Kind
	// These describe a scalar. An enum has a Sign and an Order too.
	Scalar Scalar
	Sign   Sign
	Format FloatFormat
	Order  ByteOrder
	// These describe a function.
	Variadic   bool
	Const      bool // it is a const member function
	Convention Convention

	Name    string // qualified; empty for an anonymous record or enum
	Keyword string // "struct", "union" or "enum", where the language spells it
	Size    Bytes  // as recorded; zero leaves it to the target
	Align   Bytes  // from an attribute; on a typedef it may also lower
	Count   int64  // the elements of an array or vector, or Flexible
	Elem    *Type
	Class   *Type   // of a member pointer
	Params  []*Type // of a function, without "this"
	Record  *Record
	Enum    *Enum
}

// Convention is how a function is called, such as "stdcall" or "ms_abi". It is zero for
// the target's usual way, and wherever the compiler does not record it.
type Convention uint8

// The calling conventions.
const (
	UsualCall Convention = iota
	StdCall
	FastCall
	ThisCall
	VectorCall
	RegCall
	MicrosoftCall
	SystemVCall
	OtherCall
)

func (c Convention) String() string {
	return [...]string{"", "stdcall", "fastcall", "thiscall", "vectorcall", "regcall", "ms_abi", "sysv_abi", "other-call"}[c]
}

// Children yields the types that t refers to directly. Those of a record are its
// bases, its members and its virtual functions.
func (t *Type) Children() iter.Seq[*Type] {
	if t.Record != nil {
		return t.Record.Types()
	}
	return func(yield func(*Type) bool) {
		for _, child := range append([]*Type{t.Elem, t.Class}, t.Params...) {
			if child != nil && !yield(child) {
				return
			}
		}
	}
}

// ChildrenUpToRecords is Children for a walk that ends at each record.
func (t *Type) ChildrenUpToRecords() iter.Seq[*Type] {
	if t.Record != nil {
		return func(func(*Type) bool) {}
	}
	return t.Children()
}

// Refers reports whether t only refers to its children, and holds none by value.
func (t *Type) Refers() bool {
	return t.Kind == KindPointer || t.Kind == KindReference || t.Kind == KindRValueReference || t.Kind == KindMemberPointer || t.Kind == KindFunction
}

// Void is the type of nothing.
var Void = &Type{Kind: KindVoid, Name: "void"}

// Underlying returns t without its typedefs and qualifiers.
func (t *Type) Underlying() *Type {
	for (t.Kind == KindTypedef || t.Kind == KindQualified) && t.Elem != nil {
		t = t.Elem
	}
	return t
}

// Element looks through typedefs, qualifiers, _Atomic and arrays, and returns
// the type that is stored and how many of it there are.
func (t *Type) Element() (elem *Type, count int64) {
	count = 1
	for {
		t = t.Underlying()
		switch t.Kind {
		case KindArray:
			count = max(int64(Bytes(count).Times(max(t.Count, 0))), 0)
		case KindAtomic:
		default:
			return t, count
		}
		t = t.Elem
	}
}

// Stored returns the record that a member of type t holds by value, directly
// or in an array, or nil.
func (t *Type) Stored() *Record {
	elem, _ := t.Element()
	return elem.Record
}

// Declared returns the record type that a member of type t holds by value if that
// is only declared, and else nil.
func (t *Type) Declared() *Type {
	if elem, _ := t.Element(); elem.Kind == KindRecord && elem.Record == nil {
		return elem
	}
	return nil
}

// IsFlexible reports whether t is an array with no bound or a bound of zero.
func (t *Type) IsFlexible() bool {
	u := t.Underlying()
	return u.Kind == KindArray && u.Count <= 0
}

// IsAtomic reports whether t, or its element, is declared _Atomic.
func (t *Type) IsAtomic() bool {
	for t = t.Underlying(); t.Kind == KindArray; {
		t = t.Elem.Underlying()
	}
	return t.Kind == KindAtomic
}

// IsQualified reports whether t, or its element, has a qualifier such as "const".
func (t *Type) IsQualified(qualifier string) bool {
	for ; t != nil && (t.Kind == KindTypedef || t.Kind == KindQualified || t.Kind == KindArray); t = t.Elem {
		if t.Kind == KindQualified && t.Name == qualifier {
			return true
		}
	}
	return false
}

// IsDefined reports whether the input describes the storage of t.
func (t *Type) IsDefined() bool {
	switch elem, _ := t.Element(); elem.Kind {
	case KindRecord:
		return elem.Record != nil
	case KindEnum:
		return elem.Enum != nil || elem.RecordedSize() != Unknown
	case KindVoid, KindOpaque, KindFunction, KindTypedef:
		return false
	default:
		return true
	}
}

// RecordedSize returns the size of t as the input gives it, or Unknown.
func (t *Type) RecordedSize() Bytes {
	t = t.Underlying()
	switch {
	case t.Record != nil:
		return t.Record.Layout.Size
	case t.Size > 0:
		return t.Size
	case t.Kind == KindArray || t.Kind == KindVector:
		if t.Count <= 0 {
			return 0
		}
		return t.Elem.RecordedSize().Times(t.Count)
	case t.Kind == KindAtomic, t.Kind == KindEnum && t.Elem != nil:
		return t.Elem.RecordedSize()
	default:
		return Unknown
	}
}

// PointsToConst reports whether t is a pointer to a const type, as "this" is in
// a const member function.
func (t *Type) PointsToConst() bool {
	t = t.Underlying()
	if t.Kind != KindPointer {
		return false
	}
	for t = t.Elem; t.Kind == KindQualified; t = t.Elem {
		if t.Name == "const" {
			return true
		}
	}
	return false
}
