package link

import (
	"encoding/binary"
	"path"

	"github.com/zeebo/xxh3"

	"github.com/structlens/structlens/model"
)

// identify hashes the name and layout of a resolved candidate. Only
// those with a namesake need one.
func (l *linker) identify(c *candidate) {
	if c.identity != 0 {
		return
	}
	h := xxh3.HashStringSeed(c.Name, l.layoutOf(c))
	if site := c.Site(); c.Anonymous {
		h = xxh3.HashStringSeed(path.Base(site.File), h+uint64(site.Line))
	}
	c.identity = h | 1
}

// layoutOf returns a hash of a resolved candidate's layout, at every depth.
func (l *linker) layoutOf(c *candidate) uint64 {
	if c.layout == 0 {
		for part := range c.Decl.Parts() {
			l.layoutOf(l.byRecord.Get(part))
		}
		c.layout = l.hashLayout(c.Record) | 1
	}
	return c.layout
}

// hashLayout leaves out the names of the types in a record, which C and C++,
// or two compilers, may spell differently.
func (l *linker) hashLayout(r *model.Record) uint64 {
	b := l.scratch[:0]
	number := func(n int64) { b = binary.AppendVarint(b, n) }
	text := func(s string) { b = append(append(b, s...), 0) }
	storage := func(t *model.Type) {
		switch elem, count := t.Element(); {
		case elem.Record != nil:
			number(int64(l.byRecord.Get(elem.Record).layout))
			number(count)
		case elem.Kind == model.KindRecord:
			text(elem.Name)
		default:
			number(int64(storageClass(elem)))
			number(int64(t.RecordedSize()))
		}
	}
	number(int64(r.Layout.Size))
	number(int64(r.Decl.Kind / model.Union)) // a struct may be declared as a class
	number(int64(r.Decl.Language / model.OtherLanguage))
	for _, p := range r.Layout.Pointers {
		number(int64(p.Offset)<<4 | int64(p.Kind))
	}
	for i, base := range r.Decl.Bases {
		number(int64(r.Layout.Bases[i]))
		storage(base.Type)
	}
	for i := range r.Decl.Members {
		m := &r.Decl.Members[i]
		text(m.Name)
		number(int64(r.Layout.Members[i].Offset))
		// Clang 14 writes a bit-field as wide as its type as a plain member.
		if m.BitField && m.Width != m.Type.RecordedSize().Bits() {
			number(int64(m.Width))
		}
		storage(m.Type)
	}
	l.scratch = b
	return xxh3.Hash(b)
}

// storageClass tells integers, floats and pointers apart, but not the
// spellings of one of them.
func storageClass(t *model.Type) int {
	switch {
	case t.Kind == model.KindScalar && t.Scalar.IsFloat():
		return -1
	case t.Kind == model.KindEnum:
		return int(model.KindScalar)
	default:
		return int(t.Kind)
	}
}
