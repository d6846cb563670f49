package rules

import (
	"cmp"

	"github.com/structlens/structlens/model"
)

// itaniumFacts are what a shape keeps for the Itanium layout of other classes.
type itaniumFacts struct {
	used, usedAsBase model.Bytes   // what dsize and nvsize would be if it were not POD
	virtualPrimary   *model.Record // the primary base, if it is virtual
	keepsTail        bool          // no other object may use its tail padding
	ownAlignment     bool          // the record itself has an alignment attribute
	requiredLate     bool          // only its virtual bases have an alignment attribute
	vectorMode       vectorMode
	podFacts
	emptyFacts
}

// itanium lays out a record by section 2.4 of the Itanium C++ ABI. With no
// bases or virtual functions, that comes down to the System V rules for C.
type itanium struct {
	builder
	end     model.Bits  // of the data so far; dsize is this, rounded up
	size    model.Bytes // so far; empty subobjects can take it beyond the data
	padded  model.Bytes // the end of a member whose tail may be reused
	reach   model.Bytes // the end of the last part, which GCC takes for dsize
	run     bitFieldRun
	empties emptySubobjects
	claims  []claim
}

func (b *itanium) dataSize() model.Bytes { return b.end.Ceil() }

// occupy notes that the data now ends at a bit.
func (b *itanium) occupy(end model.Bits) {
	if b.isUnion() {
		end = max(end, b.end)
	}
	b.end = end
	b.size = max(b.size, end.Ceil())
	b.checkSize(b.size)
}

// occupyPart notes a base, member or vptr that ends at a byte.
func (b *itanium) occupyPart(end model.Bytes) {
	b.occupy(end.Bits())
	b.reach = max(b.reach, end)
}

func (b *itanium) layOut() {
	s := b.shape
	if b.Decl.Align != 0 {
		s.Align, s.ownAlignment, s.Required = b.Decl.Align, true, b.Decl.Align
	}
	if b.Dialect.GCC && b.target.MinRecordAlign != 0 && !b.packsVPtr() {
		least := capped(b.target.MinRecordAlign, b.pack)
		b.raise(least, least)
	}
	b.beginPOD()
	b.measureEmptySubobjects()
	b.placeNonVirtualBases()
	for i := 0; i < len(b.Decl.Members) && b.err == nil; i++ {
		b.placeMemberNumber(i)
	}
	b.endBitFields()
	s.usedAsBase, s.BaseAlign = b.size, s.Align
	s.nearlyEmpty = b.isNearlyEmpty()
	hadAttribute := s.Required != 0
	b.placeVirtualBases()
	b.finalize()
	s.requiredLate = !hadAttribute && s.Required != 0
	// If a class is as large as a base as it is on its own, GCC uses one layout for
	// both, so the alignment of its virtual bases counts in the base too.
	if b.Dialect.GCC && s.usedAsBase == s.Size && !s.requiredLate {
		s.BaseAlign = s.Align
	}
}

func (b *itanium) placeMemberNumber(i int) {
	s, m := b.shape, &b.Decl.Members[i]
	x := new(Extent)
	b.measure(x, m.Type)
	b.notePODMember(m, x)
	if b.target.Arch == "i386" && b.err == nil {
		s.vectorMode = max(s.vectorMode, b.vectorModeOf(m.Type))
	}
	s.Required = max(s.Required, m.Align, x.Required)
	if m.BitField {
		s.Empty = s.Empty && m.Width == 0
		b.placeBitField(i, m, x)
		return
	}
	if x.shape != nil {
		s.Required = max(s.Required, x.shape.Required)
	}
	b.placeWholeMember(i, m, x)
}

// placeWholeMember places a member that is not a bit-field.
func (b *itanium) placeWholeMember(i int, m *model.Member, x *Extent) {
	overlaps := m.NoUniqueAddress && x.shape != nil && m.Type.Underlying().Kind == model.KindRecord
	takesNoRoom := overlaps && x.shape.Empty
	b.shape.Empty = b.shape.Empty && takesNoRoom

	choice := b.memberAlignment(m, x)
	if takesNoRoom && b.Dialect.GCC {
		// GCC places it like an empty base, so it does not end a run of bit-fields.
		// Packing cannot lower an alignment attribute here, and an attribute on the
		// member replaces the alignment of its type.
		choice.align = cmp.Or(m.Align, max(choice.align, x.Required, x.shape.Required))
	} else {
		b.closeRun()
		b.end = b.dataSize().Bits()
	}
	part := subobject{shape: x.shape, count: x.count, complete: true}
	start := b.dataSize()
	var offset model.Bytes
	switch {
	case b.isUnion():
		start = 0
	case takesNoRoom && b.Dialect.GCC:
		offset = b.offsetForEmpty(part, x.Align, cmp.Or(m.Align, x.Align))
	case takesNoRoom:
		offset = b.offsetForEmpty(part, choice.align, choice.align)
	default:
		offset = b.offsetForData([]subobject{part}, choice.align, x.Align)
	}
	overlappable := takesNoRoom || overlaps && !b.Dialect.GCC
	b.recordEmpties(part, offset, overlappable)
	b.keepSubobject(part, offset)

	switch {
	case takesNoRoom:
		b.size = max(b.size, offset+x.Size)
		b.reach = max(b.reach, offset+x.Size)
	case overlaps && b.Dialect.GCC:
		b.occupyPart(offset + x.shape.DataSize)
	case overlaps:
		b.occupyPart(offset + max(x.shape.BaseSize, x.shape.DataSize))
		b.padded = max(b.padded, offset+x.Size)
	default:
		b.occupyPart(offset + x.Size)
	}
	b.raise(choice.align, x.Natural)
	b.placeMember(i, offset.Bits(), x.Size.Bits(), choice.align)
	if b.Explain {
		b.explainMember(m, choice, start, offset, x, takesNoRoom)
	}
}

// memberAlignment applies, in this order, the packed attribute, an alignment
// attribute, and #pragma pack.
func (b *itanium) memberAlignment(m *model.Member, x *Extent) alignChoice {
	c := alignChoice{ofType: x.Align, requested: m.Align, packed: b.isPacked(m, x)}
	// Microsoft's bit-field convention also aligns every scalar to its size, except
	// that GCC lets an attribute on the type decide.
	attributeDecides := b.Dialect.GCC && x.Required != 0
	if b.Dialect.MicrosoftBitFields && x.scalarSize.IsAlignment() && !attributeDecides {
		c.ofType = max(c.ofType, x.scalarSize)
	}
	c.align = c.ofType
	if c.packed {
		c.align = 1
	}
	c.align = capped(max(c.align, c.requested), b.pack)
	return c
}

// isPacked reports whether the packed attribute reaches a member. On a record
// it passes over the members that are not POD, unless they are packed too.
func (b *itanium) isPacked(m *model.Member, x *Extent) bool {
	if m.Packed || !b.Decl.Packed {
		return m.Packed
	}
	if b.Dialect.GCC && isReference(m.Type) {
		return false
	}
	if x.shape == nil || b.Dialect.PackNonPOD || x.shape.POD || x.shape.Packed {
		return true
	}
	// Clang looks at a member's class, but not at the class of its elements.
	return !b.Dialect.GCC && m.Type.Underlying().Kind == model.KindArray
}

func isReference(t *model.Type) bool {
	kind := t.Underlying().Kind
	return kind == model.KindReference || kind == model.KindRValueReference
}

func (b *itanium) finalize() {
	s := b.shape
	switch {
	case !b.Dialect.GCC:
		s.used = b.dataSize()
	case b.Dialect.WholeEmptyTail:
		s.used = b.size
	default:
		s.used = b.reach
	}
	size := max(b.size, b.padded)
	if size == 0 && s.Empty {
		size = 1
	}
	s.Size = model.AlignUp(size, s.Align)
	b.finishPOD()
	s.settleTail()
	b.finishEmptySubobjects()
	if b.Explain {
		b.explainSize(size)
		b.explainTail()
	}
}
