package fit

import (
	"cmp"

	"github.com/structlens/structlens/model"
)

// place is a kind of thing that a prediction can get wrong, in the order of checking.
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
	// agreed counts the things of the same place that come before it, and match.
	agreed int
	// member is an index into the reading's members, which include fillers.
	member              int
	predicted, observed model.Bits
}

func (m mismatch) isNone() bool { return m.place == nowhere }

// compare is positive if m is met later than the other, and so shows more progress.
func (m mismatch) compare(other mismatch) int {
	return cmp.Or(cmp.Compare(m.place, other.place), cmp.Compare(m.agreed, other.agreed))
}

// matches reports whether a reading gives the observed layout.
func (r *Reading) matches() bool { return r.firstMismatch().isNone() }

func (r *Reading) firstMismatch() mismatch {
	observed, predicted := &r.Trial.Class.Layout, &r.Shape.Layout
	for _, kind := range []model.FieldKind{model.FieldVPtr, model.FieldVBPtr} {
		want, got := observed.OwnPointer(kind), predicted.OwnPointer(kind)
		// Clang's DWARF for Microsoft targets does not list the vbptr.
		if want != got && (kind == model.FieldVPtr || want != model.Unknown) {
			return mismatch{place: atPointer, predicted: got.Bits(), observed: want.Bits()}
		}
	}
	base := func(i int) (_, _ model.Bytes) { return predicted.Bases[i], observed.Bases[i] }
	if m := lowestMismatch(atBase, len(observed.Bases), base); !m.isNone() {
		return m
	}

	seen := 0
	for i, got := range predicted.Members {
		if isFiller(&r.Trial.Decl.Members[i]) {
			continue
		}
		want := observed.Members[seen]
		// Of a member that is only assumed to be a bit-field, just the byte is recorded.
		assumedBitField := r.Trial.Decl.Members[i].BitField && !r.Trial.Class.Decl.Members[seen].BitField
		if assumedBitField && got.Offset.Floor() == want.Offset.Floor() {
			got.Offset = want.Offset
		}
		otherAlignment := want.Align != 0 && got.Align != 0 && got.Align != want.Align
		if got.Offset != want.Offset || otherAlignment {
			return mismatch{place: atMember, agreed: seen, member: i, predicted: got.Offset, observed: want.Offset}
		}
		seen++
	}

	virtualBase := func(i int) (_, _ model.Bytes) {
		want := observed.VirtualBases[i]
		if got := predicted.VirtualBase(want.Type); got != nil && want.FromTable {
			return got.Offset, want.Offset
		}
		return 0, 0 // there is nothing to compare
	}
	if m := lowestMismatch(atVirtualBase, len(observed.VirtualBases), virtualBase); !m.isNone() {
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
