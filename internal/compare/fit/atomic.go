package fit

import (
	"strings"

	"github.com/structlens/structlens/model"
)

// tryAtomics tries _Atomic on each member in a range, where the debug info could not
// have said so. That may raise a member's alignment, and under clang its size.
func (s *searcher) tryAtomics(from, to int) {
	if producer := s.decl().Producer; producer == nil || !producer.HidesAtomic {
		return
	}
	for i := max(from, 0); i < to; i++ {
		m := &s.decl().Members[i]
		if m.BitField || m.Type.IsAtomic() {
			continue
		}
		atomic := asAtomic(m.Type)
		plain, _ := s.Engine.Measure(&s.from.Trial, m.Type) // it has been laid out
		changed, err := s.Engine.Measure(&s.from.Trial, atomic)
		if err == nil && plain.Size > 0 && (changed.Align > plain.Align || changed.Size > plain.Size) {
			s.try(func(r *Reading) { r.makeAtomic(i, atomic) })
		}
	}
}

// asAtomic returns a type that is _Atomic, or an array of such.
func asAtomic(t *model.Type) *model.Type {
	if t.Underlying().Kind != model.KindArray {
		return &model.Type{Kind: model.KindAtomic, Elem: t}
	}
	array := *t.Underlying()
	array.Elem = asAtomic(array.Elem)
	return &array
}

func (r *Reading) makeAtomic(i int, atomic *model.Type) {
	m := &r.members()[i]
	if isStandardAtomic(m.Type) {
		r.Assumptions = append(r.Assumptions, Assumption{Weight: Free})
	} else {
		r.assume(Claim{Kind: MemberIsAtomic, Subject: m.Label()})
	}
	m.Type = atomic
}

// isStandardAtomic reports whether a type is named like those of <stdatomic.h>.
func isStandardAtomic(t *model.Type) bool {
	for ; t != nil && !t.Refers(); t = t.Elem {
		if t.Kind == model.KindTypedef && strings.HasPrefix(t.Name, "atomic_") {
			return t.Stored() == nil
		}
	}
	return false
}
