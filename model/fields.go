package model

import (
	"cmp"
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

// Fields lists the record's own members and pointers, its direct bases and,
// if it is a complete object, all its virtual bases, in order of offset.
func (r *Record) Fields(complete bool) []Field {
	return r.FieldsIn(nil, complete)
}

// FieldsIn is Fields, but uses the given room if that is enough.
func (r *Record) FieldsIn(room []Field, complete bool) []Field {
	layout := &r.Layout
	fields := slices.Grow(room[:0], len(layout.Members)+len(layout.Bases)+len(layout.Pointers))
	for _, p := range layout.Pointers {
		if !p.Borrowed || !complete {
			fields = append(fields, Field{Kind: p.Kind, Span: p.Span(), Name: p.Kind.String()})
		}
	}
	for i, base := range r.Decl.Bases {
		if !base.Virtual {
			fields = append(fields, baseField(FieldBase, base.Type, layout.Bases[i]))
		}
	}
	for i := range r.Decl.Members {
		if m := &r.Decl.Members[i]; !m.IsUnnamedBitField() {
			fields = append(fields, Field{Kind: FieldMember, Span: layout.Members[i].Span, Name: m.Name, Type: m.Type, Member: m})
		}
	}
	if complete {
		for _, base := range layout.VirtualBases {
			if base.Vtordisp {
				fields = append(fields, Field{Kind: FieldVtordisp, Span: base.vtordispSpan(), Name: "vtordisp"})
			}
			field := baseField(FieldVirtualBase, base.Type, base.Offset)
			field.Predicted = !base.FromTable && base.Offset != Unknown
			fields = append(fields, field)
		}
	}
	// As unsigned numbers, unknown offsets sort last.
	slices.SortStableFunc(fields, func(a, b Field) int { return cmp.Compare(uint64(a.Offset), uint64(b.Offset)) })
	return fields
}

func baseField(kind FieldKind, t *Type, offset Bytes) Field {
	field := Field{Kind: kind, Span: Span{offset.Bits(), Unknown}, Name: t.Name, Type: t}
	if t.Record != nil {
		field.Name, field.Size = t.Record.Name, t.Record.Layout.BaseSize.Bits()
	}
	return field
}
