package model

import (
	"encoding/binary"
)

// description writes down all that an [Identity] counts. It is the one list of such
// fields: hashing and comparing both read what it writes.
type description struct {
	text  []byte
	parts []subject // that the text refers to, in order
	// exact adds what compilers record in different ways for one source.
	exact bool
}

type mark struct{ text, parts int }

func (d *description) mark() mark { return mark{len(d.text), len(d.parts)} }

func (d *description) rewind(m mark) { d.text, d.parts = d.text[:m.text], d.parts[:m.parts] }

// describe returns lists that last until a rewind.
func (d *description) describe(s subject, exact bool) ([]byte, []subject) {
	start := d.mark()
	d.exact = exact
	switch {
	case s.record != nil:
		d.record(s.record)
	case s.of.Kind == KindFunction:
		d.function(s.of)
	case s.of.Kind == KindEnum:
		d.enum(s.of)
	default:
		d.use(s.of, true)
	}
	return d.text[start.text:], d.parts[start.parts:]
}

func (d *description) numbers(list ...int64) {
	for _, n := range list {
		d.text = binary.AppendVarint(d.text, n)
	}
}

func (d *description) flags(list ...bool) {
	var bits int64
	for i, flag := range list {
		if flag {
			bits |= 1 << i
		}
	}
	d.numbers(bits)
}

func (d *description) word(s string) {
	d.numbers(int64(len(s)))
	d.text = append(d.text, s...)
}

func (d *description) part(s subject) {
	d.flags(true)
	d.parts = append(d.parts, s)
}

// typeName allows for C, which has no scopes, and for each compiler's own way of
// spelling the arguments of a template.
func (d *description) typeName(name string) {
	if !d.exact {
		name = BareName(name)
	}
	d.word(name)
}

func (d *description) record(r *Record) {
	decl, layout := &r.Decl, &r.Layout
	if !r.Anonymous {
		d.typeName(r.Name)
	}
	d.flags(r.Anonymous, decl.Kind == Union, decl.Language == OtherLanguage, decl.Packed, decl.EmptyBases)
	d.numbers(int64(layout.Size), int64(decl.Pack), int64(extendedAlignment(r)))
	d.numbers(int64(len(decl.Bases)), int64(len(decl.Members)), int64(len(decl.Virtuals)), int64(len(layout.Pointers)))
	if d.exact {
		d.numbers(int64(decl.Align), int64(layout.Align), int64(decl.Passing))
		// Special members come and go with -std, and count only by how the class is passed.
		d.flags(layout.Packed, decl.Special&(ProvidedDestructor|ProvidedCopyOrMove) != 0)
	}
	for _, p := range layout.Pointers {
		d.numbers(int64(p.Kind), int64(p.Offset), int64(p.Size))
	}
	for i, base := range decl.Bases {
		d.numbers(int64(layout.Bases[i]), int64(base.Access))
		d.flags(base.Virtual)
		d.use(base.Type, true)
	}
	for i := range decl.Members {
		d.member(&decl.Members[i], layout.Members[i])
	}
	for _, v := range decl.Virtuals {
		d.virtual(v)
	}
}

// extendedAlignment returns the highest alignment that is recorded in r, if an ordinary
// member could not have it. GCC repeats it on each holder, and clang does not.
func extendedAlignment(r *Record) (align Bytes) {
	const ordinary = 8
	align = r.Decl.Align
	for i := range r.Decl.Members {
		align = max(align, r.Decl.Members[i].Align)
	}
	for part := range r.Decl.Parts() {
		if align <= part.Decl.Align {
			return 0 // the part's own description has it
		}
	}
	if align <= ordinary {
		return 0
	}
	return align
}

func (d *description) member(m *Member, place Placement) {
	d.word(m.Name)
	d.numbers(int64(place.Offset), int64(m.Access))
	d.flags(m.Packed, m.NoUniqueAddress)
	// Clang 14 writes a bit-field as wide as its type as a plain member.
	if m.BitField && m.Width != m.Type.RecordedSize().Bits() {
		d.numbers(int64(m.Width))
	} else {
		d.numbers(Unknown)
	}
	if d.exact {
		d.numbers(int64(m.Align), int64(place.Align))
	}
	d.use(m.Type, true)
}

func (d *description) virtual(v Virtual) {
	d.typeName(v.Name)
	d.numbers(int64(v.Slot))
	d.flags(v.Type != nil, d.exact && v.Pure) // GCC does not record that one is pure
	if v.Type != nil {
		d.use(v.Type, false)
	}
}

// use describes a type where it is used: by value, or behind a pointer.
func (d *description) use(t *Type, byValue bool) {
	for ; t != nil; t = t.Elem {
		if byValue && t.Align != 0 && d.exact {
			d.numbers(Unknown, int64(t.Align))
		}
		if t.Kind == KindQualified || t.Kind == KindTypedef && t.Elem != nil {
			continue
		}
		d.numbers(int64(t.Kind))
		switch t.Kind {
		case KindFunction:
			d.part(subject{of: t})
			return
		case KindEnum:
			d.enumUse(t, byValue)
			return
		case KindRecord:
			d.recordUse(t, byValue)
			return
		case KindScalar:
			d.numbers(int64(t.Sign), int64(t.Format), int64(t.Order))
			d.flags(t.Scalar == Bool, t.Scalar == BitInt, t.Scalar.IsFloat())
		case KindOpaque, KindTypedef:
			d.typeName(t.Name)
		case KindMemberPointer:
			d.use(t.Class, false)
		default:
		}
		// Compilers differ in whether they give the size of an array or a vector.
		if t.Kind == KindArray || t.Kind == KindVector {
			d.numbers(t.Count)
		} else {
			d.numbers(int64(t.Size))
		}
		byValue = byValue && !t.Refers()
	}
}

func (d *description) recordUse(t *Type, byValue bool) {
	r := t.Record
	if r != nil && (byValue || r.Anonymous) {
		d.part(subject{record: r})
		return
	}
	d.flags(false)
	if r != nil {
		d.typeName(r.Name)
	} else {
		d.typeName(t.Name)
	}
}

func (d *description) enumUse(t *Type, byValue bool) {
	if byValue || t.Name == "" {
		d.part(subject{of: t})
		return
	}
	d.flags(false)
	d.typeName(t.Name)
}

func (d *description) function(t *Type) {
	d.flags(t.Variadic, t.Const)
	d.numbers(int64(t.Convention), int64(len(t.Params)))
	for child := range t.Children() {
		d.use(child, false)
	}
}

// enum leaves out the underlying type, of which size and sign say all.
func (d *description) enum(t *Type) {
	d.typeName(t.Name)
	d.numbers(int64(t.RecordedSize()), int64(t.Order), int64(t.Sign))
	d.flags(t.Enum != nil, t.Enum != nil && t.Enum.Unlisted)
	if t.Enum == nil {
		return
	}
	d.numbers(int64(t.Enum.Least))
	for _, e := range t.Enum.Enumerators {
		d.word(e.Name)
		d.numbers(e.Value)
	}
}
