package fit

import (
	"cmp"
	"slices"

	"github.com/structlens/structlens/model"
)

// place is a kind of thing that a prediction can get wrong.
type place uint8

const (
	atPointer place = iota
	atBase
	atMember
	atVirtualBase
	atSize
	atAlignment
)

// mismatch is the first difference between a prediction and the observed layout.
type mismatch struct {
	place place
	// agreed counts what agrees before it, of its kind: the search's progress.
	agreed              int
	member              int // its index in the reading's declaration
	predicted, observed model.Bits
}

func (m *mismatch) isBefore(other *mismatch) bool {
	return m.place < other.place || m.place == other.place && m.agreed < other.agreed
}

// mismatch returns nil if a reading reproduces the observed layout.
func (s *Solver) mismatch(r *Reading) *mismatch {
	observed, predicted := &r.Trial.Class.Layout, &r.Shape.Layout
	for _, kind := range []model.FieldKind{model.FieldVPtr, model.FieldVBPtr} {
		want, got := observed.OwnPointer(kind), predicted.OwnPointer(kind)
		// Clang's DWARF for Microsoft targets does not list the vbptr.
		if want != got && (kind == model.FieldVPtr || want != model.Unknown) {
			return &mismatch{place: atPointer, predicted: got.Bits(), observed: want.Bits()}
		}
	}
	if m := lowestMismatch(atBase, len(observed.Bases), func(i int) (_, _ model.Bytes) {
		return predicted.Bases[i], observed.Bases[i]
	}); m != nil {
		return m
	}

	seen := 0
	for i, got := range predicted.Members {
		if isFiller(&r.Trial.Decl.Members[i]) {
			continue
		}
		want := observed.Members[seen]
		if r.Trial.Decl.Members[i].BitField && !r.Trial.Class.Decl.Members[seen].BitField && got.Offset.Floor() == want.Offset.Floor() {
			got.Offset = want.Offset // see widenToBitField
		}
		if got.Offset != want.Offset || want.Align != 0 && got.Align != 0 && got.Align != want.Align {
			return &mismatch{place: atMember, agreed: seen, member: i, predicted: got.Offset, observed: want.Offset}
		}
		seen++
	}

	if m := lowestMismatch(atVirtualBase, len(observed.VirtualBases), func(i int) (_, _ model.Bytes) {
		want := observed.VirtualBases[i]
		if got := predicted.VirtualBase(want.Type); got != nil && want.FromTable {
			return got.Offset, want.Offset
		}
		return 0, 0
	}); m != nil {
		return m
	}
	switch {
	case predicted.Size != observed.Size:
		return &mismatch{place: atSize, predicted: predicted.Size.Bits(), observed: observed.Size.Bits()}
	case observed.Align != 0 && predicted.Align != observed.Align:
		return &mismatch{place: atAlignment, predicted: predicted.Align.Bits(), observed: observed.Align.Bits()}
	default:
		return nil
	}
}

// lowestMismatch compares bases, which are not placed in the order of their
// declaration: the one observed at the lowest offset comes first.
func lowestMismatch(at place, count int, offsets func(i int) (predicted, observed model.Bytes)) (m *mismatch) {
	for i := range count {
		if predicted, observed := offsets(i); predicted != observed && (m == nil || observed.Bits() < m.observed) {
			m = &mismatch{place: at, predicted: predicted.Bits(), observed: observed.Bits()}
		}
	}
	for i := 0; i < count && m != nil; i++ {
		if predicted, observed := offsets(i); predicted == observed && observed.Bits() <= m.observed {
			m.agreed++
		}
	}
	return m
}

// disagreement measures how far a reading is from the observed layout. One wrong
// step shifts all that follows, so a change in the error counts most.
func (r *Reading) disagreement() (n int) {
	type pair struct{ observed, predicted model.Bits }
	observed, predicted := &r.Trial.Class.Layout, &r.Shape.Layout
	pairs := make([]pair, 0, 32)
	pairs = append(pairs, pair{observed.Size.Bits(), predicted.Size.Bits()})
	for _, p := range observed.Pointers {
		pairs = append(pairs, pair{p.Offset.Bits(), predicted.OwnPointer(p.Kind).Bits()})
	}
	for i, offset := range observed.Bases {
		pairs = append(pairs, pair{offset.Bits(), predicted.Bases[i].Bits()})
	}
	for i, place := range r.Placements() {
		pairs = append(pairs, pair{observed.Members[i].Offset, place.Offset})
	}
	for _, base := range observed.VirtualBases {
		if got := predicted.VirtualBase(base.Type); got != nil && base.FromTable {
			pairs = append(pairs, pair{base.Offset.Bits(), got.Offset.Bits()})
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(a.observed, b.observed) })
	var shift model.Bits
	for _, p := range pairs {
		if p.predicted-p.observed != shift {
			n, shift = n+2, p.predicted-p.observed
		}
		if shift != 0 {
			n++
		}
	}
	return n
}

// scalarsFollowOn reports whether each plain member that holds no record lies where
// its alignment puts it after the one before. No choice among the readings of
// parts can mend one that does not.
func (r *Reading) scalarsFollowOn() bool {
	class := r.Trial.Class
	members, observed, predicted := class.Decl.Members, class.Layout.Members, r.Shape.Layout.Members
	for i := 1; i < len(members) && class.Decl.Kind != model.Union; i++ {
		if m := &members[i]; m.BitField || members[i-1].BitField || m.Align != 0 || m.Type.Stored() != nil {
			continue
		}
		if observed[i].Offset != model.AlignUp(observed[i-1].Offset+predicted[i-1].Size, predicted[i].Align.Bits()) {
			return false
		}
	}
	return true
}
