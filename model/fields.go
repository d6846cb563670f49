package model

import (
	"cmp"
	"iter"
	"slices"
)

// FieldKind tells what occupies a part of an object.
type FieldKind uint8

// The kinds of field.
const (
	FieldMember FieldKind = iota
	FieldBase
	FieldVirtualBase
	FieldVPtr
	FieldVBPtr
	FieldVtordisp
)

func (k FieldKind) String() string {
	return [...]string{"member", "base", "virtual_base", "vptr", "vbptr", "vtordisp"}[k]
}

// IsBase reports whether k is a base class of either kind.
func (k FieldKind) IsBase() bool { return k == FieldBase || k == FieldVirtualBase }

// Field is one direct part of a record. Its offset and size may be Unknown.
type Field struct {
	Kind FieldKind
	Span
	Name   string  // a base's is its class name
	Type   *Type   // nil for the hidden kinds
	Member *Member // for FieldMember
	// Predicted marks a virtual base whose offset comes from the engine.
	Predicted bool
}

// Layouts gives the layout in which to see each record. Debug info leaves out some
// sizes and offsets, and whoever works them out supplies them in this way, as a
// record itself does not change.
type Layouts func(*Record) *Layout

// Recorded sees each record in its own Layout.
var Recorded Layouts = func(r *Record) *Layout { return &r.Layout }

// Fields lists a record's own members and pointers, its direct bases and,
// if it is a complete object, all its virtual bases, in order of offset.
func (layoutOf Layouts) Fields(r *Record, complete bool) []Field {
	layout := layoutOf(r)
	fields := slices.AppendSeq(make([]Field, 0, len(layout.Members)+len(layout.Bases)+len(layout.Pointers)), layoutOf.EachField(r, complete))
	slices.SortStableFunc(fields, CompareOffsets)
	return fields
}

// CompareOffsets orders fields by offset, and those with none last.
func CompareOffsets(a, b Field) int { return cmp.Compare(uint64(a.Offset), uint64(b.Offset)) }

// EachField yields the same fields in order of kind, and makes no list.
func (layoutOf Layouts) EachField(r *Record, complete bool) iter.Seq[Field] {
	return func(yield func(Field) bool) {
		layout := layoutOf(r)
		for _, p := range layout.Pointers {
			if (!p.Borrowed || !complete) && !yield(Field{Kind: p.Kind, Span: p.Span(), Name: p.Kind.String()}) {
				return
			}
		}
		for i, base := range r.Decl.Bases {
			if !base.Virtual && !yield(layoutOf.baseField(FieldBase, base.Type, layout.Bases[i])) {
				return
			}
		}
		for i := range r.Decl.Members {
			m := &r.Decl.Members[i]
			if !m.IsUnnamedBitField() && !yield(Field{Kind: FieldMember, Span: layout.Members[i].Span, Name: m.Name, Type: m.Type, Member: m}) {
				return
			}
		}
		for i := 0; complete && i < len(layout.VirtualBases); i++ {
			base := layout.VirtualBases[i]
			field := layoutOf.baseField(FieldVirtualBase, base.Type, base.Offset)
			field.Predicted = !base.FromTable && base.Offset != Unknown
			if base.Vtordisp && !yield(Field{Kind: FieldVtordisp, Span: base.vtordispSpan(), Name: "vtordisp"}) {
				return
			}
			if !yield(field) {
				return
			}
		}
	}
}

func (layoutOf Layouts) baseField(kind FieldKind, t *Type, offset Bytes) Field {
	field := Field{Kind: kind, Span: Span{offset.Bits(), Unknown}, Name: t.Name, Type: t}
	if t.Record != nil {
		field.Name, field.Size = t.Record.Name, layoutOf(t.Record).BaseSize.Bits()
	}
	return field
}
