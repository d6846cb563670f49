package compare_test

import (
	"slices"
	"testing"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
)

// The layouts in these tests are worked out by hand from the System V ABI, in which
// a scalar is aligned to its size and a struct to its most aligned member.

// loose is struct { char a; long b; char c; }. With b first it takes 16 bytes.
func loose() *model.Record {
	return record("loose", 24, at{0, char, "a"}, at{8, long, "b"}, at{16, char, "c"})
}

// wire is struct { char tag; int len; } under pack(1).
func wire() *model.Record { return record("wire", 5, at{0, char, "tag"}, at{1, integer, "len"}) }

func problems(t *compare.Type) (list []compare.Problem) {
	for _, f := range t.Findings(compare.Note) {
		list = append(list, f.Problem)
	}
	return list
}

func names(types []*compare.Type) (list []string) {
	for _, t := range types {
		list = append(list, t.Name)
	}
	return list
}

func TestPaddingThatAnotherOrderSavesIsANote(t *testing.T) {
	r := loose()
	got := auditor("x86_64-linux", r).Type(r)
	expect(t, got.Verdict, fit.Natural)
	expect(t, got.Avoidable(), model.Bytes(14).Bits())
	expect(t, problems(got), []compare.Problem{compare.Reorderable{Saving: 8, Size: 24}})
	expect(t, got.Findings(compare.Warning), nil)
}

func TestSkippingSavingsKeepsTheVerdict(t *testing.T) {
	r := loose()
	a := auditor("x86_64-linux", r)
	a.SkipSavings = true
	expect(t, a.Type(r).Verdict, fit.Natural)
	expect(t, a.Type(r).Saving, 0)
}

func TestAMisalignedAtomicIsReportedWhereItIsPackedAndNotInItsHolders(t *testing.T) {
	atomic := record("atomic_t", 4, at{0, integer, "counter"})
	packed := record("packed", 8, at{0, char, "a"}, at{1, typeOf(atomic), "count"}, at{5, char, "b"}, at{6, char, "c"}, at{7, char, "d"})
	holder := record("holder", 9, at{0, char, "tag"}, at{1, typeOf(packed), "inner"})
	a := auditor("x86_64-linux", atomic, packed, holder)
	part := compare.MisalignedPart{Part: compare.Part{Name: "count"}, Offset: 1, Needs: 4}
	expect(t, problems(a.Type(packed)), []compare.Problem{compare.Misaligned{Kind: compare.MisalignedAtomic, Parts: []compare.MisalignedPart{part}}})
	expect(t, problems(a.Type(holder)), nil)
}

func TestAnOddSizeMisalignsAnAtomicInAnArray(t *testing.T) {
	atomic := record("atomic_t", 4, at{0, integer, "counter"})
	packed := record("packed", 5, at{0, typeOf(atomic), "count"}, at{4, char, "a"})
	got := auditor("x86_64-linux", atomic, packed).Type(packed)
	expect(t, problems(got), []compare.Problem{compare.Misaligned{Kind: compare.MisalignedAtomic, Size: 5, Needs: 4}})
}

func TestMembersOutOfOrderAreUnexplainedWithTheFirstDifference(t *testing.T) {
	r := record("swapped", 8, at{4, integer, "a"}, at{0, integer, "b"})
	got := auditor("x86_64-linux", r).Type(r)
	first := compare.Difference{Quantity: compare.Offset, Of: compare.Part{Name: "a"}, Observed: 32, Predicted: 0}
	expect(t, problems(got), []compare.Problem{compare.OtherLayout{Difference: first}})
}

func TestAnIncompleteTypeTellsHowManyDefinitionsItsPartHas(t *testing.T) {
	declared := &model.Type{Kind: model.KindRecord, Name: "part", Size: model.Unknown}
	r := record("holder", 8, at{0, declared, "p"})
	a := auditor("x86_64-linux", r, record("part", 4, at{0, integer, "x"}), record("part", 8, at{0, long, "x"}))
	expect(t, a.Type(r).Verdict, fit.Incomplete)
	expect(t, a.Type(r).Caveats().Undefined, []compare.Undefined{{Name: "part", Definitions: 2}})
	if got := a.NewPredictor(model.FindTarget("i386-linux"), compare.OwnPacking).Predict(r); got.Obstacle == nil {
		t.Error("an incomplete type was predicted")
	}
}

func TestOneFindingOnTwoABIsIsListedOnceWithBothRecords(t *testing.T) {
	x86, arm := loose(), loose()
	types := []*compare.Type{auditor("x86_64-linux", x86).Type(x86), auditor("aarch64-linux", arm).Type(arm)}
	findings := compare.Findings(types, compare.Note)
	if len(findings) != 1 || !slices.Equal(findings[0].Records, []*model.Record{x86, arm}) {
		t.Errorf("got %+v", findings)
	}
}

func TestFiltersCombineAndRankingsBreakTiesByName(t *testing.T) {
	inner := wire()
	middle := record("middle", 5, at{0, typeOf(inner), "w"})
	a := auditor("x86_64-linux", loose(), inner, middle, record("outer", 5, at{0, typeOf(middle), "m"}))
	wires := []*compare.Pattern{compare.ParsePattern("struct wire")}
	expect(t, names(a.Types(&compare.Filter{Contains: wires})), []string{"middle", "outer"})
	expect(t, names(a.Types(&compare.Filter{Contains: wires, Names: []*compare.Pattern{compare.ParsePattern("o*")}})), []string{"outer"})
	expect(t, names(a.Types(&compare.Filter{Verdicts: []fit.Verdict{fit.Packed}})), []string{"wire"})
	expect(t, names(a.Types(&compare.Filter{MinPadding: 14})), []string{"loose"})

	types := a.Types(&compare.Filter{})
	slices.Reverse(types)
	compare.Sort(types, compare.BySize)
	expect(t, names(types), []string{"loose", "middle", "outer", "wire"})
}

func TestAPredictionFollowsTheTargetAndThePacking(t *testing.T) {
	r := loose()
	a := auditor("x86_64-linux", r)
	for _, c := range []struct {
		target  string
		packing compare.Packing
		size    model.Bytes
	}{{"i386-linux", compare.OwnPacking, 12}, {"x86_64-linux", 2, 12}, {"x86_64-linux", 1, 10}, {"aarch64-linux", compare.OwnPacking, 24}} {
		got := a.NewPredictor(model.FindTarget(c.target), c.packing).Predict(r)
		expect(t, got.Layout.Size, c.size)
		expect(t, compare.SameLayout(got.Type, a.Type(r)), c.size == 24)
	}
}

func TestASystemTypeIsInDoubtOnAnotherSystem(t *testing.T) {
	r := loose()
	r.Sites = []model.Site{{File: "/usr/include/time.h", Line: 1}}
	got := auditor("x86_64-linux", r).NewPredictor(model.FindTarget("x86_64-msvc"), compare.OwnPacking).Predict(r)
	expect(t, got.Doubts, []compare.Doubt{{Kind: compare.SystemType, Type: "loose", Target: "x86_64-msvc"}})
}
