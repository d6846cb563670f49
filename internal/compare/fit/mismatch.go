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
	nowhere
)

// mismatch is the first difference between a prediction and the observed layout.
type mismatch struct {
	place place
	// agreed counts what agrees before it, of its kind: the search's progress.
	agreed              int
	member              int // its index in the reading's declaration
	predicted, observed model.Bits
}

func (m *mismatch) isNone() bool { return m.place == nowhere }

func (m *mismatch) isBefore(other *mismatch) bool {
	return m.place < other.place || m.place == other.place && m.agreed < other.agreed
}

func (r *Reading) firstMismatch() mismatch {
	observed, predicted := &r.Trial.Class.Layout, &r.Shape.Layout
	for _, kind := range []model.FieldKind{model.FieldVPtr, model.FieldVBPtr} {
		want, got := observed.OwnPointer(kind), predicted.OwnPointer(kind)
		// Clang's DWARF for Microsoft targets does not list the vbptr.
		if want != got && (kind == model.FieldVPtr || want != model.Unknown) {
			return mismatch{place: atPointer, predicted: got.Bits(), observed: want.Bits()}
		}
	}
	if m := lowestMismatch(atBase, len(observed.Bases), func(i int) (_, _ model.Bytes) {
		return predicted.Bases[i], observed.Bases[i]
	}); !m.isNone() {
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
			return mismatch{place: atMember, agreed: seen, member: i, predicted: got.Offset, observed: want.Offset}
		}
		seen++
	}

	if m := lowestMismatch(atVirtualBase, len(observed.VirtualBases), func(i int) (_, _ model.Bytes) {
		want := observed.VirtualBases[i]
		if got := predicted.VirtualBase(want.Type); got != nil && want.FromTable {
			return got.Offset, want.Offset
		}
		return 0, 0
	}); !m.isNone() {
		return m
	}
	switch {
	case predicted.Size != observed.Size:
		return mismatch{place: atSize, predicted: predicted.Size.Bits(), observed: observed.Size.Bits()}
	case observed.Align != 0 && predicted.Align != observed.Align:
		return mismatch{place: atAlignment, predicted: predicted.Align.Bits(), observed: observed.Align.Bits()}
	default:
		return mismatch{place: nowhere}
	}
}

// lowestMismatch compares bases, which are not placed in the order of their
// declaration: the one observed at the lowest offset comes first.
func lowestMismatch(at place, count int, offsets func(i int) (predicted, observed model.Bytes)) mismatch {
	m := mismatch{place: nowhere}
	for i := range count {
		if predicted, observed := offsets(i); predicted != observed && (m.isNone() || observed.Bits() < m.observed) {
			m = mismatch{place: at, predicted: predicted.Bits(), observed: observed.Bits()}
		}
	}
	for i := 0; i < count && !m.isNone(); i++ {
		if predicted, observed := offsets(i); predicted == observed && observed.Bits() <= m.observed {
			m.agreed++
		}
	}
	return m
}

// offsets yields the size and each offset that is known: as observed, and as predicted.
func (r *Reading) offsets(yield func(observed, predicted model.Bits) bool) {
	observed, predicted := &r.Trial.Class.Layout, &r.Shape.Layout
	more := yield(observed.Size.Bits(), predicted.Size.Bits())
	for _, p := range observed.Pointers {
		more = more && yield(p.Offset.Bits(), predicted.OwnPointer(p.Kind).Bits())
	}
	for i, offset := range observed.Bases {
		more = more && yield(offset.Bits(), predicted.Bases[i].Bits())
	}
	for i, place := range r.Placements() {
		more = more && yield(observed.Members[i].Offset, place.Offset)
	}
	for _, base := range observed.VirtualBases {
		if got := predicted.VirtualBase(base.Type); got != nil && base.FromTable {
			more = more && yield(base.Offset.Bits(), got.Offset.Bits())
		}
	}
}

// disagreement measures how far a reading is from the observed layout. One wrong
// step shifts all that follows, so a change in the error counts most.
func (r *Reading) disagreement() (n int) {
	type pair struct{ observed, predicted model.Bits }
	pairs := make([]pair, 0, 32)
	for observed, predicted := range r.offsets {
		pairs = append(pairs, pair{observed, predicted})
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
