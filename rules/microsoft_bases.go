package rules

import (
	"slices"

	"github.com/structlens/structlens/model"
)

// pointerPlan says which hidden pointers a class needs of its own.
type pointerPlan struct {
	vfptr, vbptr bool
	vbptrSite    model.Bytes // the end of the base that is declared last
}

// placeNonVirtualBases places first the bases that have a vfptr, then the rest.
func (b *microsoft) placeNonVirtualBases() (plan pointerPlan) {
	s := b.shape
	var previous *Shape
	for _, withVFPtr := range []bool{true, false} {
		for i, base := range s.bases {
			if b.Decl.Bases[i].Virtual || base.extendableVFPtr != withVFPtr {
				continue
			}
			s.Layout.Bases[i] = b.placeNonVirtualBase(previous, base)
			previous = base
		}
	}
	for i, base := range s.bases {
		if !b.Decl.Bases[i].Virtual {
			plan.vbptrSite = s.Layout.Bases[i] + base.BaseSize
		}
	}
	plan.vbptr = len(s.virtualBases) > 0 && !s.hasVBPtr
	isNew := func(v model.Virtual) bool { return !s.inherits(&v, map[*Shape]bool{}) }
	plan.vfptr = !s.extendableVFPtr && slices.ContainsFunc(b.Decl.Virtuals, isNew)
	s.extendableVFPtr = s.extendableVFPtr || plan.vfptr
	s.hasVBPtr = s.hasVBPtr || plan.vbptr
	return plan
}

// placeNonVirtualBase places a base after the previous one, which is nil for the first.
func (b *microsoft) placeNonVirtualBase(previous, base *Shape) (offset model.Bytes) {
	s, start := b.shape, b.size
	if previous == nil {
		s.leadsWithEmpty = base.leadsWithEmpty
	}
	if b.wouldTouch(previous, base) {
		b.size++
	}
	c := b.baseAlignment(base)
	staysAtZero := b.Decl.EmptyBases && base.Empty && base.BaseSize == 0
	if !staysAtZero {
		offset = model.AlignUp(b.size, c.align)
		b.size = offset + base.BaseSize
	}
	b.checkSize(b.size)
	s.extendableVFPtr = s.extendableVFPtr || base.extendableVFPtr
	s.hasVBPtr = s.hasVBPtr || base.hasVBPtr
	if b.Explain {
		primary := base.extendableVFPtr && previous == nil
		b.explainBase(base, false, primary, c, start, offset)
	}
	return offset
}

// wouldTouch reports whether two bases in a row might put empty objects at one address.
func (b *microsoft) wouldTouch(previous, base *Shape) bool {
	return previous != nil && previous.endsWithEmpty && base.leadsWithEmpty && !b.Decl.EmptyBases
}

func (b *microsoft) baseAlignment(base *Shape) alignChoice {
	s := b.shape
	c := alignChoice{ofType: base.Align, requested: base.Required}
	b.raise(capped(c.ofType, b.pack), base.NaturalAlign)
	s.Required = max(s.Required, base.Required)
	s.endsWithEmpty = base.endsWithEmpty
	c.align = max(capped(c.ofType, b.pack), c.requested)
	return c
}

// injectPointers makes room for the vbptr after the bases, and for the vfptr
// before everything. What moves does so by a multiple of the class's alignment.
func (b *microsoft) injectPointers(plan pointerPlan) {
	s, size := b.shape, b.target.Pointer
	align := capped(size, b.pack)
	inject := func(kind model.FieldKind, site model.Bytes) {
		offset := model.AlignUp(site, align)
		by := model.AlignUp(offset+size-site, max(s.Align, s.Required))
		b.size += by
		for i := range s.Layout.Members {
			s.Layout.Members[i].Offset += by.Bits()
		}
		for i, base := range s.Layout.Bases {
			if base >= site {
				s.Layout.Bases[i] += by
			}
		}
		for i := range s.Layout.Pointers {
			s.Layout.Pointers[i].Offset += by
		}
		s.Layout.Pointers = slices.Insert(s.Layout.Pointers, 0, model.Pointer{Kind: kind, Offset: offset, Size: size})
		if b.Explain {
			b.explainInjection(kind, site, offset, by)
		}
	}
	if plan.vbptr {
		inject(model.FieldVBPtr, plan.vbptrSite)
	}
	if plan.vfptr {
		inject(model.FieldVPtr, 0)
	}
	if plan.vbptr || plan.vfptr {
		b.raise(align, align)
		if b.Explain {
			b.explainLatePointers()
		}
	}
}

func (b *microsoft) placeVirtualBases() {
	s := b.shape
	for _, base := range s.virtualBases {
		s.Required = max(s.Required, base.Required)
	}
	gapAlign := max(capped(model.VtordispSize, b.pack), s.Required)
	var previous *Shape
	for i, base := range s.virtualBases {
		place, start := &s.Layout.VirtualBases[i], b.size
		place.Vtordisp = place.Vtordisp || b.needsVtordisp(base)
		// The gap that keeps two empty objects apart is as large as a vtordisp.
		if place.Vtordisp || b.wouldTouch(previous, base) {
			b.size = model.AlignUp(b.size, gapAlign) + model.VtordispSize
			b.raise(gapAlign, model.VtordispSize)
		}
		c := b.baseAlignment(base)
		place.Offset = model.AlignUp(b.size, c.align)
		b.size = place.Offset + base.BaseSize
		previous = base
		b.checkSize(b.size)
		if b.Explain {
			if place.Vtordisp {
				b.explainVtordisp(base, place.Offset)
				start = place.Offset
			}
			b.explainBase(base, true, false, c, start, place.Offset)
		}
	}
}

const constructorOrDestructor = model.ProvidedConstructor | model.DefaultedConstructor | model.ProvidedDestructor | model.DefaultedDestructor

// needsVtordisp reports whether a constructor or destructor of the class could
// call an override of a function that the virtual base brings in.
func (b *microsoft) needsVtordisp(base *Shape) bool {
	if b.Dialect.Vtordisp != VtordispIfNeeded {
		return b.Dialect.Vtordisp == VtordispAlways && base.extendableVFPtr
	}
	if b.Decl.Special&constructorOrDestructor == 0 {
		return false
	}
	return slices.ContainsFunc(b.Decl.Virtuals, func(v model.Virtual) bool {
		return !v.Pure && !v.IsDestructor() && base.introduces(&v, map[*Shape]bool{})
	})
}

func (s *Shape) declares(function *model.Virtual) bool {
	for i := range s.Class.Decl.Virtuals {
		if function.HasSignatureOf(&s.Class.Decl.Virtuals[i]) {
			return true
		}
	}
	return false
}

// inherits reports whether any base has a virtual function with that signature.
func (s *Shape) inherits(function *model.Virtual, seen map[*Shape]bool) bool {
	for _, base := range s.bases {
		if !base.polymorphic || seen[base] {
			continue
		}
		seen[base] = true
		if base.declares(function) || base.inherits(function, seen) {
			return true
		}
	}
	return false
}

// introduces reports whether the class, or a non-virtual base of it, is the
// first to declare a virtual function.
func (s *Shape) introduces(function *model.Virtual, seen map[*Shape]bool) bool {
	if !s.polymorphic || seen[s] {
		return false
	}
	seen[s] = true
	for i, base := range s.bases {
		if !s.Class.Decl.Bases[i].Virtual && base.introduces(function, seen) {
			return true
		}
	}
	return s.declares(function) && !s.inherits(function, map[*Shape]bool{})
}
