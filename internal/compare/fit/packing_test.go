package fit_test

import (
	"testing"

	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// The offsets in these tests follow from one rule: a member starts at a multiple of
// the lesser of its alignment and the pack value.

func twoInts() *model.Record {
	return cStruct("Pair", 8, member(intType, "a", 0), member(intType, "b", 4))
}

func TestANaturalLayoutListsThePackValuesThatLeaveItAlone(t *testing.T) {
	f := solve(t, linux, cStruct("S", 8, member(charType, "c", 0), member(intType, "n", 4)), fit.Natural)
	wantList(t, "pack", f.Pack, 4, 8, 16)
	wantList(t, "alignments", f.Alignments(), 4)
	wantList(t, "claims", claimsOf(f))
}

func TestALayoutWithoutPaddingFitsEveryPackValue(t *testing.T) {
	solver, pair := solverFor(linux), twoInts()
	f := solver.Solve(pair)
	wantList(t, "pack", f.Pack, 1, 2, 4, 8, 16)
	wantList(t, "alignments", f.Alignments(), 1, 2, 4)

	var alignments []model.Bytes
	for _, reading := range solver.Readings(pair) {
		alignments = append(alignments, reading.Shape.Align)
	}
	wantList(t, "alignments of the readings, the best first", alignments, 4, 1, 2)
}

func TestAnOffsetTellsThePackValue(t *testing.T) {
	for _, pack := range []model.Bytes{1, 2, 4} {
		f := solve(t, linux, cStruct("S", pack+8, member(charType, "c", 0), member(doubleType, "d", pack)), fit.Packed)
		wantList(t, "pack", f.Pack, pack)
	}
}

func TestOfSeveralPackValuesTheLeastIsTaken(t *testing.T) {
	f := solve(t, linux, cStruct("S", 6, member(shortType, "s", 0), member(intType, "n", 2)), fit.Packed)
	wantList(t, "pack", f.Pack, 1, 2)
	if f.Best.Trial.Decl.Pack != 1 || f.Proven {
		t.Errorf("took pack(%d), proven %v", f.Best.Trial.Decl.Pack, f.Proven)
	}
}

func TestARecordedLowAlignmentProvesPacking(t *testing.T) {
	pair := twoInts()
	pair.Layout.Align = 2
	f := solve(t, linux, pair, fit.Packed)
	wantList(t, "pack", f.Pack, 2)
	if !f.Proven {
		t.Error("not proven")
	}
}

func TestAPackedFlagCountsEvenIfNothingMoved(t *testing.T) {
	pair := twoInts()
	pair.Layout.Packed = true
	f := solve(t, windows, pair, fit.Packed)
	wantList(t, "pack", f.Pack, 1, 2, 4, 8, 16)
	if f.Best.Shape.Align != 4 {
		t.Errorf("the best reading is aligned to %d", f.Best.Shape.Align)
	}
}

func TestAPartThatMayBePackedUnseenIsASuspect(t *testing.T) {
	pair := twoInts()
	f := solve(t, linux, cStruct("S", 9, member(charType, "c", 0), member(typeOf(pair), "p", 1)), fit.Packed)
	wantList(t, "suspects", f.Suspects, pair)
}

func TestAPartWithAHoleIsNoSuspect(t *testing.T) {
	loose := cStruct("Loose", 8, member(charType, "c", 0), member(intType, "n", 4))
	f := solve(t, linux, cStruct("S", 9, member(charType, "c", 0), member(typeOf(loose), "l", 1)), fit.Packed)
	wantList(t, "suspects", f.Suspects)
}

func TestAPackedPartDoesNotMakeItsHolderPacked(t *testing.T) {
	wire := cStruct("Wire", 5, member(charType, "c", 0), member(intType, "n", 1))
	solve(t, linux, cStruct("S", 6, member(charType, "c", 0), member(typeOf(wire), "w", 1)), fit.Natural)
}

func TestReproducesTellsWhetherAChangeShows(t *testing.T) {
	solver := solverFor(linux)
	loose := cStruct("Loose", 8, member(charType, "c", 0), member(intType, "n", 4))
	packed := func(trial *rules.Trial) { trial.Decl.Packed = true }
	if !solver.Reproduces(twoInts(), packed) {
		t.Error("packing shows in two ints")
	}
	if solver.Reproduces(loose, packed) {
		t.Error("packing does not show in a struct with a hole")
	}
}
