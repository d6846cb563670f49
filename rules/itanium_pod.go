package rules

import (
	"slices"

	"github.com/structlens/structlens/model"
)

// podFacts track C++11's notion of POD, which decides tail padding on Apple's
// arm64. Everywhere else it is C++03's, in Traits.POD.
type podFacts struct {
	nonTrivial  bool
	nonStandard bool         // not a standard-layout class
	hasData     bool         // itself or in a base
	access      model.Access // of the last named member
}

const nonTrivialSpecials = model.ProvidedDefaultOrCopy | model.ProvidedDestructor |
	model.ProvidedCopyAssignment | model.ProvidedMoveAssignment | model.MemberInitializer

func (b *itanium) beginPOD() {
	s := b.shape
	s.POD = len(s.bases) == 0 && !s.dynamic && b.Decl.Special&b.Dialect.NonPOD == 0
	s.nonTrivial = s.dynamic || b.Decl.Special&nonTrivialSpecials != 0
	s.nonStandard = s.dynamic
	for _, base := range s.bases {
		s.nonTrivial = s.nonTrivial || base.nonTrivial
		dataInTwoClasses := base.hasData && (s.hasData || b.declaresData())
		s.nonStandard = s.nonStandard || base.nonStandard || dataInTwoClasses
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
		// Only under GCC does a private unnamed bit-field make a class not POD.
		if b.Dialect.GCC && m.Access != model.Public {
			s.POD = false
		}
		return
	}
	reference := isReference(m.Type)
	if reference || m.Access != model.Public || m.NoUniqueAddress && b.Dialect.GCC {
		s.POD = false
	}
	mixesAccess := s.hasData && m.Access != s.access
	s.nonStandard = s.nonStandard || reference || mixesAccess
	if part := x.shape; part != nil {
		// In a standard-layout class, the first member is not of the type of a base.
		repeatsBase := !s.hasData && slices.ContainsFunc(s.bases, func(base *Shape) bool { return base.Class == part.Class })
		s.POD = s.POD && part.POD
		s.nonStandard = s.nonStandard || part.nonStandard || repeatsBase
		s.nonTrivial = s.nonTrivial || part.nonTrivial
	}
	s.hasData, s.access = true, m.Access
}

func (b *itanium) finishPOD() {
	s := b.shape
	s.Packed = b.packsVPtr()
	s.keepsTail = s.POD
	if b.target.TailPaddingPOD11 {
		s.keepsTail = !s.nonTrivial && !s.nonStandard
	}
}
