package fit_test

import (
	"testing"

	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
)

func TestSizesGoIntoTheFitAndNotIntoTheRecord(t *testing.T) {
	solver, r := solverFor(linux), twoInts()
	solver.Solve(r)
	if got := solver.Layout(r).Members[1].Size; got != 32 {
		t.Errorf("the completed member has %d bits", got)
	}
	if got := r.Layout.Members[1].Size; got != model.Unknown {
		t.Errorf("the record's member now has %d bits", got)
	}
}

func TestWhatIsOnlyDeclaredIsNamed(t *testing.T) {
	declared := &model.Type{Kind: model.KindRecord, Name: "Hidden"}
	derived := class("D", 16, base(declared), member(intType, "n", 8))
	for r, want := range map[*model.Record]fit.Remark{
		derived:                                 {Kind: fit.BaseOnlyDeclared, Subject: "Hidden"},
		class("DD", 16, base(typeOf(derived))):  {Kind: fit.BaseIncomplete, Subject: "D"},
		class("H", 8, member(declared, "h", 0)): {Kind: fit.MemberTypeOnlyDeclared, Subject: "h", Detail: "Hidden"},
	} {
		wantList(t, r.Name, solve(t, linux, r, fit.Incomplete).Remarks, want)
	}
}

func TestAnIncompleteMemberStillHasItsSize(t *testing.T) {
	derived := class("D", 16, base(&model.Type{Kind: model.KindRecord, Name: "Hidden"}))
	solve(t, linux, class("S", 20, member(typeOf(derived), "d", 0), member(intType, "n", 16)), fit.Natural)
}

func TestAnotherLanguageIsNotJudged(t *testing.T) {
	r := cStruct("S", 8, member(intType, "a", 4), member(intType, "b", 0))
	r.Decl.Language = model.OtherLanguage
	if f := solve(t, linux, r, fit.Foreign); f.Best != nil || f.Layout.Members[0].Size != 32 {
		t.Errorf("best reading %v, member of %d bits", f.Best, f.Layout.Members[0].Size)
	}
}

// The vbptr takes 8 bytes, n follows, and the two are rounded up to 16.
func TestTheRulesPlaceAVirtualBaseThatNoTableGives(t *testing.T) {
	v := class("V", 4, member(intType, "v", 0))
	f := solve(t, windows, class("S", 24, virtualBase(typeOf(v)), member(intType, "n", 8)), fit.Natural)
	if got := f.Layout.VirtualBases[0]; got.Offset != 16 || got.FromTable {
		t.Errorf("got %+v", got)
	}
}

// After the vbptr and c, pack(1) puts V at 9 and pack(2) puts it at 10. W is aligned
// to 4 by an attribute, so it lies at 12 under both, and the size is the same.
func TestAVirtualBaseThatDependsOnThePackValueIsUnknown(t *testing.T) {
	v := class("V", 1, member(charType, "v", 0))
	w := class("W", 4, member(charType, "w", 0))
	w.Decl.Align, w.Layout.Align = 4, 4
	r := class("S", 16, virtualBase(typeOf(v)), virtualBase(typeOf(w)), member(charType, "c", 8))
	f := solve(t, windows, r, fit.Packed)
	wantList(t, "remarks", f.Remarks, fit.Remark{Kind: fit.VirtualBaseDependsOnPack, Subject: "V"})
	if bases := f.Layout.VirtualBases; bases[0].Offset != model.Unknown || bases[1].Offset != 12 {
		t.Errorf("V at %d, W at %d", bases[0].Offset, bases[1].Offset)
	}
}
