package rules

import (
	"slices"

	"github.com/structlens/structlens/model"
)

// podFacts track C++11's notion of POD, which decides tail padding on Apple's
// arm64. Everywhere else it is C++03's, in Traits.POD.
type podFacts struct {
	nonTrivial  bool
	nonStandard bool // not a standard-layout class
	hasData     bool // itself or in a base
	access      model.Access
}

const nonTrivialSpecials = model.ProvidedDefaultOrCopy | model.ProvidedDestructor |
	model.ProvidedCopyAssignment | model.ProvidedMoveAssignment | model.MemberInitializer

func (b *itanium) beginPOD() {
	s := b.shape
	s.POD = len(s.bases) == 0 && !s.dynamic && b.Decl.Special&b.Dialect.NonPOD == 0
	s.nonTrivial, s.nonStandard = s.dynamic || b.Decl.Special&nonTrivialSpecials != 0, s.dynamic
	for _, base := range s.bases {
		s.nonTrivial = s.nonTrivial || base.nonTrivial
		s.nonStandard = s.nonStandard || base.nonStandard || base.hasData && (s.hasData || b.declaresData())
		s.hasData = s.hasData || base.hasData
	}
}

func (b *itanium) declaresData() bool {
	for i := range b.Decl.Members {
		if !b.Decl.Members[i].IsUnnamedBitField() {
			return true
		}
	}
	return false
}

func (b *itanium) notePODMember(m *model.Member, x *Extent) {
	s := b.shape
	if m.IsUnnamedBitField() {
		// Only GCC minds the access of what has no name.
		s.POD = s.POD && (!b.Dialect.GCC || m.Access == model.Public)
		return
	}
	reference := isReference(m.Type)
	if m.Access != model.Public || reference || x.shape != nil && !x.shape.POD || m.NoUniqueAddress && b.Dialect.GCC {
		s.POD = false
	}
	if reference || x.shape != nil && x.shape.nonStandard || s.hasData && m.Access != s.access {
		s.nonStandard = true
	}
	isBase := func(base *Shape) bool { return x.shape != nil && base.Class == x.shape.Class }
	s.nonStandard = s.nonStandard || !s.hasData && slices.ContainsFunc(s.bases, isBase)
	s.nonTrivial = s.nonTrivial || x.shape != nil && x.shape.nonTrivial
	s.hasData, s.access = true, m.Access
}

func (b *itanium) finishPOD() {
	s := b.shape
	s.Packed = b.packsVPtr()
	if s.keepsTail = s.POD; b.target.TailPaddingPOD11 {
		s.keepsTail = !s.nonTrivial && !s.nonStandard
	}
}
