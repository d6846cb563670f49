package model

// Kind tells what a Type is made of.
type Kind uint8

// The kinds of type.
const (
	KindVoid Kind = iota
	KindScalar
	KindComplex // two of Elem
	KindEnum    // Elem is the underlying type, where known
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
	// KindOpaque is a type that the input does not describe. If Count is Unknown, it is
	// an array of Elem whose length waits for a definition.
	KindOpaque
)

// Scalar is the meaning of an arithmetic type, which decides its size on
// another target.
type Scalar uint8

// The arithmetic types. The fixed ones have the same size everywhere.
const (
	FixedInt Scalar = iota
	Bool
	Char
	Short
	Int
	Long
	LongLong
	WChar
	BitInt
	FixedFloat
	Float
	Double
	LongDouble
)

// IsFloat reports whether s is a floating-point type.
func (s Scalar) IsFloat() bool { return s >= FixedFloat }

// Flexible is the Count of an array declared without a bound.
const Flexible = -1

// Type is the type of a member or base. Types are shared, so they do not
// change once loading ends.
//
// What lies behind a pointer is kept only to spell its name: a record or a
// typedef there has a Name and nothing else. Types therefore form no cycles.
type Type struct {
	Kind     Kind
	Scalar   Scalar
	Variadic bool   // of a function
	Const    bool   // of a member function
	Name     string // qualified; empty for an anonymous record or enum
	Keyword  string // "struct", "union" or "enum", where the language spells it
	Size     Bytes  // as recorded; zero leaves it to the target
	Align    Bytes  // from an attribute; on a typedef it may also lower
	Count    int64  // of elements; for an enum with no fixed type, the bytes that its values need
	Elem     *Type
	Class    *Type
	Params   []*Type
	Record   *Record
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
		switch t = t.Underlying(); t.Kind {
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

// IsDefined reports whether the input describes the storage of t.
func (t *Type) IsDefined() bool {
	switch elem, _ := t.Element(); elem.Kind {
	case KindRecord:
		return elem.Record != nil
	case KindVoid, KindOpaque, KindFunction, KindTypedef:
		return false
	default:
		return true
	}
}

// RecordedSize returns the size of t as the input gives it, or Unknown.
func (t *Type) RecordedSize() Bytes {
	switch t = t.Underlying(); {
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
	if t = t.Underlying(); t.Kind != KindPointer {
		return false
	}
	for t = t.Elem; t.Kind == KindQualified; t = t.Elem {
		if t.Name == "const" {
			return true
		}
	}
	return false
}
