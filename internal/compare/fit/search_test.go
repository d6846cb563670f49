package fit_test

import (
	"testing"

	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
)

// Each record is what debug info shows of the declaration above it.
func TestWhatDebugInfoLeavesOutIsAssumed(t *testing.T) {
	empty := typeOf(class("E", 1))
	floats := &model.Type{Kind: model.KindArray, Elem: floatType, Count: 4}
	for name, c := range map[string]struct {
		abi    string
		record *model.Record
		want   fit.Claim
		topic  fit.Topic
	}{
		// struct { char a; char : 8; char : 8; char b; }
		"reserved bytes": {
			linux, cStruct("S", 4, member(charType, "a", 0), member(charType, "b", 3)),
			fit.Claim{Kind: fit.BitFieldBefore, Subject: "b"}, fit.AboutHiddenMembers,
		},
		// struct { int a : 3, : 2, b : 3; }
		"reserved bits": {
			linux, cStruct("S", 4, bitField(intType, "a", 3, 0), bitField(intType, "b", 3, 5)),
			fit.Claim{Kind: fit.BitFieldBefore, Subject: "b"}, fit.AboutHiddenMembers,
		},
		// struct { int a; int : 32; int : 32; }
		"reserved words at the end": {
			linux, cStruct("S", 12, member(intType, "a", 0)),
			fit.Claim{Kind: fit.BitFieldAtEnd}, fit.AboutHiddenMembers,
		},
		// struct { [[no_unique_address]] E e; int n; }
		"an empty member without an address": {
			linux, class("S", 4, member(empty, "e", 0), member(intType, "n", 0)),
			fit.Claim{Kind: fit.MemberOverlaps, Subject: "e"}, fit.AboutHiddenMembers,
		},
		// struct { char c; int n __attribute__((packed)); double d; }
		"one packed member": {
			linux, cStruct("S", 16, member(charType, "c", 0), member(intType, "n", 1), member(doubleType, "d", 8)),
			fit.Claim{Kind: fit.MemberPacked, Subject: "n", Number: 1}, fit.AboutPacking,
		},
		// struct alignas(256) { int n; }
		"an aligned record in a PDB": {
			windows, cStruct("S", 256, member(intType, "n", 0)),
			fit.Claim{Kind: fit.RecordAligned, Number: 256}, fit.AboutAlignment,
		},
		// struct { char c; alignas(16) float v[4]; }
		"an aligned member in a PDB": {
			windows, cStruct("S", 32, member(charType, "c", 0), member(floats, "v", 16)),
			fit.Claim{Kind: fit.Aligned, Subject: "v", Number: 16}, fit.AboutAlignment,
		},
		// struct __attribute__((ms_struct)) { char a : 1; int b : 1; char c; }
		"Microsoft's bit-fields on Linux": {
			linux, cStruct("S", 12, bitField(charType, "a", 1, 0), bitField(intType, "b", 1, 32), member(charType, "c", 8)),
			fit.Claim{Kind: fit.MicrosoftBitFields}, fit.AboutABIRule,
		},
		// struct __declspec(empty_bases) : E, F { int n; }
		"two empty bases that take no room": {
			windows, class("S", 4, base(empty), base(typeOf(class("F", 1))), member(intType, "n", 0)),
			fit.Claim{Kind: fit.RecordEmptyBases}, fit.AboutABIRule,
		},
	} {
		t.Run(name, func(t *testing.T) {
			wantList(t, "claims", claimsOf(solve(t, c.abi, c.record, fit.Adjusted)), c.want)
			if got := c.want.Kind.Topic(); got != c.topic {
				t.Errorf("topic %d, want %d", got, c.topic)
			}
		})
	}
}

func TestEachGapGetsItsOwnAssumption(t *testing.T) {
	r := cStruct("S", 7, member(charType, "a", 0), member(charType, "b", 3), member(charType, "c", 6))
	f := solve(t, linux, r, fit.Adjusted)
	wantList(t, "claims", claimsOf(f), fit.Claim{Kind: fit.BitFieldBefore, Subject: "b"}, fit.Claim{Kind: fit.BitFieldBefore, Subject: "c"})
	if len(f.Layout.Members) != 3 || len(r.Decl.Members) != 3 {
		t.Errorf("assumed members leaked: %d in the layout, %d in the record", len(f.Layout.Members), len(r.Decl.Members))
	}
}

// struct B { int n = 0; char c; }; struct D : B { char d; };
func TestReusedTailPaddingShowsThatABaseIsNotPOD(t *testing.T) {
	b := class("B", 8, member(intType, "n", 0), member(charType, "c", 4))
	f := solve(t, linux, class("D", 8, base(typeOf(b)), member(charType, "d", 5)), fit.Natural)
	want := fit.Assumption{Claim: fit.Claim{Kind: fit.PartNotPOD, Subject: "B"}, Weight: fit.Free, Part: b}
	wantList(t, "assumptions", f.Best.Assumptions, want)
}

// Packing the whole explains the first two offsets, and leads nowhere after that.
// The offsets are GCC's for:
//
//	struct B { alignas(4) char a; protected: long long b, c : 1; unsigned : 0; };
//	struct S : B { B packed __attribute__((packed)); long long n : 59; B last; };
func TestAPromisingWrongStartDoesNotHideTheAnswer(t *testing.T) {
	long := &model.Type{Kind: model.KindScalar, Scalar: model.LongLong, Name: "long long", Size: 8}
	b := class("B", 24, member(charType, "a", 0), member(long, "b", 8), bitField(long, "c", 1, 128))
	b.Decl.Members[1].Access = model.Protected
	s := class("S", 80, base(typeOf(b)), member(typeOf(b), "packed", 20), bitField(long, "n", 59, 48*8), member(typeOf(b), "last", 56))
	b.Decl.Producer = &model.Producer{Compiler: model.GCC, Major: 12}
	s.Decl.Producer = b.Decl.Producer
	b.Layout.Align, s.Layout.Align = 8, 8
	s.Layout.Members[0].Align, s.Layout.Members[2].Align = 1, 8

	claims := claimsOf(solve(t, "arm-none", s, fit.Adjusted))
	if want := (fit.Claim{Kind: fit.MemberOrTypePacked, Subject: "packed", Number: 1}); len(claims) != 2 || claims[0] != want {
		t.Errorf("claims: %+v", claims)
	}
}

func TestMembersOutOfOrderAreUnexplained(t *testing.T) {
	f := solve(t, linux, cStruct("S", 8, member(intType, "a", 4), member(intType, "b", 0)), fit.Unexplained)
	if predicted, observed := f.Best.Placements()[0].Offset, f.Layout.Members[0].Offset; predicted != 0 || observed != 32 {
		t.Errorf("a is predicted at bit %d and observed at bit %d", predicted, observed)
	}
}

func TestALongGapIsNotPutDownToBitFields(t *testing.T) {
	solve(t, linux, cStruct("S", 1002, member(charType, "a", 0), member(charType, "b", 1001)), fit.Unexplained)
}
