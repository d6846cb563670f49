package model

import "slices"

// Layout is where the parts of a record lie: observed in a binary, or
// predicted by the engine.
type Layout struct {
	Size  Bytes
	Align Bytes // zero if not known
	// Packed is set where the debug info says so outright, as MSVC's does.
	Packed bool
	// NoVirtualBases is set where the vtable proves that there are none, even
	// behind a base that is only declared.
	NoVirtualBases bool
	// BaseSize is the room that the record takes as a base class; zero until
	// the engine has supplied it.
	BaseSize Bytes

	Members  []Placement // one for each of Declaration.Members
	Bases    []Bytes     // one for each of Declaration.Bases; Unknown if virtual
	Pointers []Pointer   // the vptr and vbptr that this class adds

	// VirtualBases holds the direct and indirect virtual bases of the complete
	// object. A reader may list only those whose offset it found in a table.
	VirtualBases []VirtualBase
}

// Placement is where one member lies.
type Placement struct {
	Span        // its Size may be Unknown
	Align Bytes // the alignment that it got; zero if not known
}

// Pointer is a hidden pointer to a table.
type Pointer struct {
	Kind         FieldKind // FieldVPtr or FieldVBPtr
	Offset, Size Bytes
	// Borrowed marks the vptr of a class whose primary base is virtual. That
	// base may lie elsewhere in a derived object; the vptr stays.
	Borrowed bool
}

// Span returns the bits that p covers.
func (p Pointer) Span() Span { return Span{p.Offset.Bits(), p.Size.Bits()} }

// VirtualBase is the place of a virtual base in a complete object.
type VirtualBase struct {
	Type      *Type
	Offset    Bytes // may be Unknown
	FromTable bool  // read from the vtable or vbtable, not predicted
	Vtordisp  bool  // a vtordisp lies directly before it
}

// VtordispSize is the size of a vtordisp on every Microsoft target.
const VtordispSize Bytes = 4

// vtordispSpan returns the bits that the vtordisp before v covers.
func (v VirtualBase) vtordispSpan() Span {
	return Span{(v.Offset - VtordispSize).Bits(), VtordispSize.Bits()}
}

// OwnPointer returns the offset of the pointer of that kind which the class
// itself introduces, or Unknown.
func (l *Layout) OwnPointer(kind FieldKind) Bytes {
	for _, p := range l.Pointers {
		if p.Kind == kind && !p.Borrowed {
			return p.Offset
		}
	}
	return Unknown
}

// VirtualBase returns the place of the virtual base t, or nil.
func (l *Layout) VirtualBase(t *Type) *VirtualBase {
	for i := range l.VirtualBases {
		if SameClass(l.VirtualBases[i].Type, t) {
			return &l.VirtualBases[i]
		}
	}
	return nil
}

// SameClass reports whether two base types are one class.
func SameClass(a, b *Type) bool {
	return a.Record == b.Record && (a.Record != nil || a.Name == b.Name)
}

// SamePlaces reports whether two layouts of one declaration agree in size and
// in every offset.
func (l *Layout) SamePlaces(other *Layout) bool {
	return l.Size == other.Size && slices.Equal(l.Bases, other.Bases) && slices.Equal(l.Pointers, other.Pointers) &&
		slices.EqualFunc(l.Members, other.Members, func(a, b Placement) bool { return a.Offset == b.Offset }) &&
		l.SameVirtualBasePlaces(other)
}

// SameVirtualBasePlaces is SamePlaces for the virtual bases alone.
func (l *Layout) SameVirtualBasePlaces(other *Layout) bool {
	return slices.EqualFunc(l.VirtualBases, other.VirtualBases, func(a, b VirtualBase) bool { return a.Offset == b.Offset })
}
