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
// inheritance graph order, that has it as its primary base. It looks at the bases
// of a class that lies at an offset from an anchor, or that is being laid out.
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
		if len(base.virtualBases) == 0 || seen[base.Class] { // a second copy finds all taken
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
	b.claims = slices.DeleteFunc(b.claims, func(c claim) bool { return c.base == first })
	return anchor{first, true}, first >= 0
}

// isNearlyEmpty reports whether the non-virtual part holds only a vptr.
func (b *itanium) isNearlyEmpty() bool {
	s := b.shape
	if !b.Dialect.GCC || !s.dynamic {
		return s.dynamic && b.size == b.target.Pointer
	}
	// GCC goes by the parts, so an empty base that alignment makes large is no obstacle.
	for i, base := range s.bases {
		if !b.Decl.Bases[i].Virtual && (s.Layout.Bases[i] != 0 || !base.nearlyEmpty && (!base.Empty || base.displacesEmpty)) {
			return false
		}
	}
	for i := range b.Decl.Members {
		m := &b.Decl.Members[i]
		if m.BitField && m.Width == 0 {
			continue
		}
		if class := m.Type.Underlying(); !m.NoUniqueAddress || class.Record == nil || !b.shapeOf(class).Empty {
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
		if a := (anchor{i, false}); !base.Virtual && (!hasPrimary || a != primary) {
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
// the attribute from the class itself once it has passed over a member.
func (b *itanium) packsVPtr() bool {
	if !b.Decl.Packed || !b.Dialect.GCC {
		return b.Decl.Packed
	}
	for i := range b.Decl.Members {
		m := b.Decl.Members[i]
		var x Extent
		b.measure(&x, m.Type)
		if m.Packed = false; !b.isPacked(&m, &x) {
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
	parts := make([]subobject, 0, 2)
	b.eachCarried(a, 0, func(carried anchor, offset model.Bytes) {
		parts = append(parts, subobject{shape: b.shapeAt(carried), offset: offset, count: 1})
	})
	// The packed attribute does not reach bases; the pragma does.
	c := alignChoice{ofType: base.BaseAlign}
	c.align = capped(c.ofType, b.pack)
	var start, offset model.Bytes
	if base.Empty {
		if b.Dialect.GCC {
			c.align = c.ofType
		}
		if start, offset = b.dataSize(), b.offsetForEmpty(parts[0], c.align, c.align); offset == 0 {
			c.align = c.ofType
		}
		if b.Dialect.GCC && base.Required == 0 {
			c.align = 1 // only an attribute counts, not a zero-width bit-field
		}
		b.size = max(b.size, offset+base.Size)
		if b.reach = max(b.reach, offset); !a.virtual {
			b.reach = max(b.reach, offset+base.Size)
		}
	} else {
		b.closeRun()
		start, offset = b.dataSize(), b.offsetForData(parts, c.align, base.BaseAlign)
		b.occupyPart(offset + base.BaseSize)
	}
	b.raise(c.align, base.NaturalAlign)
	if !base.requiredLate {
		s.Required = max(s.Required, base.Required)
	}
	recorded := parts
	if b.Dialect.LostPrimaries {
		recorded = append(parts[:1:1], base.primariesWithEmpties...)
	}
	for _, part := range recorded {
		b.recordEmpties(part, offset, base.Empty)
	}
	b.eachCarried(a, offset, func(carried anchor, at model.Bytes) {
		if carried.virtual {
			s.Layout.VirtualBases[carried.index].Offset = at
			if shape := b.shapeAt(carried); shape.holdsEmpty && (primary || !a.virtual) {
				s.primariesWithEmpties = append(s.primariesWithEmpties, subobject{shape: shape, offset: at, count: 1})
			}
		} else {
			s.Layout.Bases[carried.index] = at
			b.keepSubobject(parts[0], at)
		}
	})
	if b.Explain {
		b.explainBase(base, a.virtual, primary, c, start, offset)
		b.explainCarried(parts, offset)
	}
}
