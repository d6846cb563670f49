package rules

import (
	"slices"

	"github.com/structlens/structlens/model"
)

// claim is a virtual base that is the primary base of another base, and so
// shares its address instead of getting a place of its own.
type claim struct {
	base   int // among the virtual bases
	anchor anchor
	offset model.Bytes // from the anchor
}

// anchor is a base that is placed as a whole.
type anchor struct {
	index   int // among the direct or the virtual bases
	virtual bool
}

func (b *itanium) shapeAt(a anchor) *Shape {
	if a.virtual {
		return b.shape.virtualBases[a.index]
	}
	return b.shape.bases[a.index]
}

// findClaims gives each indirect primary base to the first class, in
// inheritance graph order, that has it as its primary base. It starts with the
// class being laid out, and calls itself for each base, which then lies "at" bytes
// from the anchor "within".
func (b *itanium) findClaims(class *Shape, decl *model.Declaration, within anchor, at model.Bytes, seen map[*model.Record]bool) {
	s := b.shape
	for i, base := range class.bases {
		a, offset := within, at+class.Layout.Bases[i]
		if decl.Bases[i].Virtual {
			a, offset = anchor{s.virtualBaseIndex(base.Class), true}, 0
			base = b.shapeAt(a)
		} else if class == s {
			a, offset = anchor{i, false}, 0
		}
		// The first copy of a repeated base has claimed all that a second one could.
		if len(base.virtualBases) == 0 || seen[base.Class] {
			continue
		}
		seen[base.Class] = true
		if primary := s.virtualBaseIndex(base.virtualPrimary); primary >= 0 && !b.isClaimed(primary) {
			b.claims = append(b.claims, claim{primary, a, offset})
		}
		b.findClaims(base, &base.Class.Decl, a, offset, seen)
	}
}

func (b *itanium) isClaimed(base int) bool {
	return slices.ContainsFunc(b.claims, func(c claim) bool { return c.base == base })
}

// choosePrimaryBase returns the base that shares the class's vptr: the first
// dynamic non-virtual one, or else a nearly empty virtual one, preferably one
// that is not primary already.
func (b *itanium) choosePrimaryBase() (anchor, bool) {
	s := b.shape
	for i, base := range s.bases {
		if base.dynamic && !b.Decl.Bases[i].Virtual {
			return anchor{i, false}, true
		}
	}
	first := -1
	for i, base := range s.virtualBases {
		if base.nearlyEmpty && !b.isClaimed(i) {
			return anchor{i, true}, true
		}
		if base.nearlyEmpty && first < 0 {
			first = i
		}
	}
	// All are primary already, so the class takes the first from its claimant.
	b.claims = slices.DeleteFunc(b.claims, func(c claim) bool { return c.base == first })
	return anchor{first, true}, first >= 0
}

// isNearlyEmpty reports whether the non-virtual part holds only a vptr.
func (b *itanium) isNearlyEmpty() bool {
	s := b.shape
	if !s.dynamic {
		return false
	}
	if !b.Dialect.GCC {
		return b.size == b.target.Pointer
	}
	// GCC looks at the parts and not at the size, so a class can be nearly empty
	// although an over-aligned empty base makes it larger than a pointer.
	for i, base := range s.bases {
		if b.Decl.Bases[i].Virtual {
			continue
		}
		addsNothing := base.nearlyEmpty || base.Empty && !base.displacesEmpty
		if !addsNothing || s.Layout.Bases[i] != 0 {
			return false
		}
	}
	for i := range b.Decl.Members {
		m := &b.Decl.Members[i]
		if m.BitField && m.Width == 0 {
			continue
		}
		class := m.Type.Underlying()
		takesNoRoom := m.NoUniqueAddress && class.Record != nil && b.shapeOf(class).Empty
		if !takesNoRoom {
			return false
		}
	}
	return true
}

func (b *itanium) placeNonVirtualBases() {
	s := b.shape
	if len(s.virtualBases) > 0 {
		b.findClaims(s, &b.Decl, anchor{}, 0, map[*model.Record]bool{})
	}
	primary, hasPrimary := b.choosePrimaryBase()
	if hasPrimary {
		b.placeBase(primary, true)
	}
	if s.dynamic && (!hasPrimary || primary.virtual) {
		s.Layout.Pointers = append(s.Layout.Pointers, model.Pointer{Kind: model.FieldVPtr, Size: b.target.Pointer, Borrowed: hasPrimary})
	}
	if hasPrimary && primary.virtual {
		s.virtualPrimary = b.shapeAt(primary).Class
	} else if s.dynamic && !hasPrimary {
		b.placeVPtr()
	}
	for i, base := range b.Decl.Bases {
		a := anchor{i, false}
		placed := hasPrimary && a == primary
		if !base.Virtual && !placed {
			b.placeBase(a, false)
		}
	}
}

func (b *itanium) placeVPtr() {
	align := b.integerAlignment(b.target.Pointer)
	c := alignChoice{ofType: align, align: align, packed: b.packsVPtr()}
	if c.packed {
		c.align = 1
	}
	c.align = capped(c.align, b.pack)
	b.raise(c.align, c.align)
	b.occupyPart(b.target.Pointer)
	if b.Explain {
		b.explainVPtr(c)
	}
}

// packsVPtr reports whether the packed attribute reaches the vptr. GCC drops
// the attribute from the class if there is a member that it does not apply to.
func (b *itanium) packsVPtr() bool {
	if !b.Decl.Packed || !b.Dialect.GCC {
		return b.Decl.Packed
	}
	for i := range b.Decl.Members {
		m := b.Decl.Members[i]
		var x Extent
		b.measure(&x, m.Type)
		m.Packed = false // only the class's attribute is in question
		if !b.isPacked(&m, &x) {
			return false
		}
	}
	return true
}

func (b *itanium) placeVirtualBases() {
	for i := range b.shape.virtualBases {
		if b.shape.Layout.VirtualBases[i].Offset == model.Unknown && !b.isClaimed(i) {
			b.placeBase(anchor{i, true}, false)
		}
	}
}

// eachCarried calls visit for a base and for the virtual bases that go with it.
func (b *itanium) eachCarried(a anchor, offset model.Bytes, visit func(anchor, model.Bytes)) {
	visit(a, offset)
	for _, c := range b.claims {
		if c.anchor == a {
			b.eachCarried(anchor{c.base, true}, offset+c.offset, visit)
		}
	}
}

func (b *itanium) placeBase(a anchor, primary bool) {
	s, base := b.shape, b.shapeAt(a)
	parts := make([]subobject, 0, 2) // the base, and then the virtual bases that it carries
	b.eachCarried(a, 0, func(carried anchor, offset model.Bytes) {
		parts = append(parts, subobject{shape: b.shapeAt(carried), offset: offset, count: 1})
	})
	// The packed attribute does not reach bases; the pragma does.
	c := alignChoice{ofType: base.BaseAlign, align: capped(base.BaseAlign, b.pack)}
	if !base.Empty {
		b.closeRun()
	}
	start := b.dataSize()
	var offset model.Bytes
	if base.Empty {
		offset, c.align = b.placeEmptyBase(parts[0], a.virtual, c.align)
	} else {
		offset = b.offsetForData(parts, c.align, base.BaseAlign)
		b.occupyPart(offset + base.BaseSize)
	}
	b.raise(c.align, base.NaturalAlign)
	if !base.requiredLate {
		s.Required = max(s.Required, base.Required)
	}
	b.recordEmptiesOfBase(parts, offset)
	b.eachCarried(a, offset, func(carried anchor, at model.Bytes) {
		if !carried.virtual {
			s.Layout.Bases[carried.index] = at
			b.keepSubobject(parts[0], at)
			return
		}
		s.Layout.VirtualBases[carried.index].Offset = at
		shape, inNonVirtualPart := b.shapeAt(carried), primary || !a.virtual
		if shape.holdsEmpty && inNonVirtualPart {
			s.primariesWithEmpties = append(s.primariesWithEmpties, subobject{shape: shape, offset: at, count: 1})
		}
	})
	if b.Explain {
		b.explainBase(base, a.virtual, primary, c, start, offset)
		b.explainCarried(parts, offset)
	}
}

// placeEmptyBase returns the offset of an empty base, and the alignment that it
// gives to the class. The pack value has been applied to packedAlign.
func (b *itanium) placeEmptyBase(part subobject, virtual bool, packedAlign model.Bytes) (offset, align model.Bytes) {
	base := part.shape
	align = packedAlign
	if b.Dialect.GCC {
		align = base.BaseAlign
	}
	offset = b.offsetForEmpty(part, align, align)
	switch {
	case b.Dialect.GCC && base.Required == 0:
		align = 1 // only an attribute counts, not a zero-width bit-field
	case offset == 0:
		align = base.BaseAlign // at zero, clang too ignores the pack value
	}
	b.size = max(b.size, offset+base.Size)
	if virtual {
		b.reach = max(b.reach, offset)
	} else {
		b.reach = max(b.reach, offset+base.Size)
	}
	return offset, align
}

// recordEmptiesOfBase notes the empty classes in a base, which is parts[0], and
// in the virtual bases that it carries.
func (b *itanium) recordEmptiesOfBase(parts []subobject, offset model.Bytes) {
	base, carried := parts[0].shape, parts[1:]
	if b.Dialect.LostPrimaries {
		carried = base.primariesWithEmpties
	}
	b.recordEmpties(parts[0], offset, base.Empty)
	for _, part := range carried {
		b.recordEmpties(part, offset, base.Empty)
	}
}
