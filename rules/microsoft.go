package rules

import "github.com/structlens/structlens/model"

// microsoftFacts are what a shape keeps for the Microsoft layout of others.
type microsoftFacts struct {
	extendableVFPtr bool // at offset zero, where a derived class can add to its table
	hasVBPtr        bool
}

// microsoft lays out a record as MSVC does. It places bases and members as if
// there were no hidden pointers, and then pushes them along to make room.
type microsoft struct {
	builder
	size model.Bytes
	run  bitFieldRun
}

// microsoftPack returns the pack value that is in force, or zero.
func (e *Engine) microsoftPack(decl *model.Declaration) model.Bytes {
	switch {
	case decl.Packed:
		return 1
	case e.Ignores(decl.Pack):
		return 0
	default:
		return decl.Pack
	}
}

func (b *microsoft) layOut() {
	s := b.shape
	b.pack = b.engine.microsoftPack(&b.Decl)
	// Only on 64-bit targets is the size always rounded up again after the virtual
	// bases. Any required alignment, even 1, makes finalize do that.
	if b.target.Pointer == 8 {
		s.Required = 1
	}
	plan := b.placeNonVirtualBases()
	for i := 0; i < len(b.Decl.Members) && b.err == nil; i++ {
		b.placeMemberNumber(i)
		b.checkSize(b.size)
	}
	b.injectPointers(plan)

	unrounded := b.size
	if b.Decl.Language == model.CPlusPlus {
		b.size = model.AlignUp(b.size, capped(s.Align, b.pack))
	} else {
		b.size = model.AlignUp(b.size, s.Align)
	}
	s.used, s.usedAsBase = b.size, b.size
	s.Required = max(s.Required, b.Decl.Align)
	s.ownAlignment = b.Decl.Align != 0
	if len(s.virtualBases) > 0 {
		b.placeVirtualBases()
		unrounded = b.size
	}
	b.finalize()
	if b.Explain {
		b.explainSize(unrounded)
	}
}

// memberAlignment lets packing lower a type's own alignment, but never one that
// an attribute requires.
func (b *microsoft) memberAlignment(m *model.Member, x *Extent) alignChoice {
	c := alignChoice{ofType: x.bare, requested: max(m.Align, x.Required), packed: m.Packed}
	if x.shape != nil {
		b.shape.endsWithEmpty = x.shape.endsWithEmpty
		c.requested = max(c.requested, x.shape.Required)
	}
	if !m.BitField {
		b.shape.Required = max(b.shape.Required, c.requested)
	}
	c.align = capped(c.ofType, b.pack)
	if c.packed {
		c.align = 1
	}
	c.align = max(c.align, c.requested)
	return c
}

func (b *microsoft) placeMemberNumber(i int) {
	m := &b.Decl.Members[i]
	x := new(Extent)
	b.measure(x, m.Type)
	b.shape.Empty = b.shape.Empty && m.BitField && m.Width == 0
	c := b.memberAlignment(m, x)
	if m.BitField {
		start := b.size.Bits() - b.run.remaining
		opens := b.run.opens(x.Size.Bits(), m.Width)
		width := min(m.Width, x.Size.Bits())
		offset := b.placeBitField(width, x, c.align)
		b.placeMember(i, offset, width, 0)
		if b.Explain {
			b.explainBitField(m, x, start, offset, true, opens, false)
		}
		return
	}
	b.run = bitFieldRun{}
	var start model.Bytes
	if !b.isUnion() {
		start = b.size
	}
	offset := model.AlignUp(start, c.align)
	b.size = max(b.size, offset+x.Size)
	if b.isUnion() && b.Dialect.FlexibleFillsUnion && m.Type.IsFlexible() {
		var elem Extent
		b.measure(&elem, m.Type.Underlying().Elem)
		b.size = max(b.size, elem.Size)
	}
	b.raise(c.align, x.Natural)
	b.placeMember(i, offset.Bits(), x.Size.Bits(), c.align)
	if b.Explain {
		b.explainMember(m, c, start, offset, x, false)
	}
}

func (b *microsoft) placeBitField(width model.Bits, x *Extent, align model.Bytes) model.Bits {
	unit := x.Size.Bits()
	switch {
	case width == 0 && b.run.unit == 0: // no effect unless it follows a bit-field
		if b.isUnion() {
			return 0
		}
		return b.size.Bits()
	case b.isUnion(): // bit-fields do not align a union
		b.size = max(b.size, x.Size)
		b.run = bitFieldRun{}
		if width != 0 {
			b.run.unit = unit
		}
		return 0
	case width == 0:
		b.size = model.AlignUp(b.size, align)
		b.run = bitFieldRun{}
		b.raise(align, x.Natural)
		return b.size.Bits()
	case b.run.opens(unit, width):
		b.size = model.AlignUp(b.size, align) + x.Size
		b.run = bitFieldRun{unit: unit, remaining: unit}
		b.raise(align, x.Natural)
	}
	offset := b.size.Bits() - b.run.remaining
	b.run.remaining -= width
	return offset
}

func (b *microsoft) finalize() {
	s := b.shape
	if s.Required != 0 {
		s.Align = max(s.Align, s.Required)
		b.size = model.AlignUp(b.size, max(capped(s.Align, b.pack), s.Required))
	}
	if b.size == 0 {
		if !b.Decl.EmptyBases || !s.Empty {
			s.leadsWithEmpty, s.endsWithEmpty = true, true
		}
		b.size = 1
		if b.Decl.Language == model.C {
			b.size = 4
		}
		if s.Required >= b.size {
			b.size = s.Align
		}
	}
	s.Size, s.BaseAlign = b.size, s.Align
	s.settleTail()
}

// microsoftMemberPointer sizes a member pointer by how its class inherits: each
// step from single through multiple and virtual to unknown can add an int.
func (b *builder) microsoftMemberPointer(t *model.Type, isFunction bool) (size, align model.Bytes) {
	const intSize = 4
	size, align = intSize, intSize
	adjustments := InheritanceModel(t.Class.Underlying().Record)
	if isFunction {
		size, align = b.target.Pointer, b.target.Pointer
	} else {
		adjustments = max(adjustments-1, 0)
	}
	size = model.AlignUp(size+adjustments*intSize, align)
	if t.Size != 0 {
		size = t.Size
	}
	if b.target.Pointer == intSize && size > intSize {
		align = 8
	}
	return size, align
}

// InheritanceModel returns how many ints a pointer to a member function of the
// class needs beside the function's address.
func InheritanceModel(class *model.Record) model.Bytes {
	const single, multiple, virtual, unknown = 0, 1, 2, 3
	if class == nil {
		return unknown
	}
	if len(class.Decl.VirtualBaseTypes()) > 0 {
		return virtual
	}
	// Follow the chain of single bases. If a class in it adds the first vfptr, its
	// base no longer starts at zero, which counts as multiple inheritance.
	derivedHasVirtuals := false
	for len(class.Decl.Bases) == 1 {
		derivedHasVirtuals = derivedHasVirtuals || len(class.Decl.Virtuals) > 0
		class = class.Decl.Bases[0].Type.Record
		if class == nil {
			return single
		}
	}
	addsVFPtr := derivedHasVirtuals && len(class.Decl.Virtuals) == 0
	if addsVFPtr || len(class.Decl.Bases) > 1 {
		return multiple
	}
	return single
}
