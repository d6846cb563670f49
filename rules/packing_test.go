package rules_test

import (
	"testing"

	"github.com/structlens/structlens/model"
)

func TestAPackValueCapsEveryAlignment(t *testing.T) {
	mixed := members(tDouble, tChar, tInt, tShort)
	expect(t, cStruct("S", pack(1), mixed), "15/1 a@0 b@8 c@9 d@13", all64...)
	expect(t, cStruct("S", pack(2), mixed), "16/2 a@0 b@8 c@10 d@14", all64...)
	expect(t, cStruct("S", pack(4), mixed), "20/4 a@0 b@8 c@12 d@16", all64...)
}

func TestAPackValueAboveEveryAlignmentChangesNothing(t *testing.T) {
	expect(t, cStruct("S", pack(16), members(tChar, tInt)), "8/4 a@0 b@4", all64...)
}

func TestPackingDoesNotReachInsideAMember(t *testing.T) {
	inner := cStruct("Inner", members(tChar, tInt))
	expect(t, cStruct("S", pack(1), members(tChar, inner)), "9/1 a@0 b@1", all64...)
}

func TestThePackedAttributeAppliesToARecordOrToOneMember(t *testing.T) {
	expect(t, cStruct("S", packed, members(tChar, tInt, tShort)), "7/1 a@0 b@1 c@5", all64...)
	packedInt := member(model.Member{Type: tInt, Packed: true})
	expect(t, cStruct("S", members(tChar), packedInt, members(tShort)), "8/2 a@0 b@1 c@6", all64...)
}

func TestAnAlignmentAttributeRaisesARecordOrOneMember(t *testing.T) {
	expect(t, cStruct("S", aligned(16), members(tChar, tInt)), "16/16 a@0 b@4", all64...)
	expect(t, cStruct("S", members(tChar), member(model.Member{Type: tInt, Align: 16})), "32/16 a@0 b@16", all64...)
}

func TestAPackValueCapsAnAlignmentAttributeExceptUnderMicrosoft(t *testing.T) {
	s := cStruct("S", pack(2), members(tChar), member(model.Member{Type: tInt, Align: 8}))
	expect(t, s, "6/2 a@0 b@2", linux...)
	expect(t, s, "16/8 a@0 b@8", msvc64, msvc32)
}

func TestAnAlignmentAttributeWinsOverThePackedAttribute(t *testing.T) {
	expect(t, cStruct("S", packed, members(tChar), member(model.Member{Type: tInt, Align: 2})), "6/2 a@0 b@2", linux...)
}

func TestATypedefCanLowerAnAlignmentExceptUnderMicrosoft(t *testing.T) {
	s := cStruct("S", members(tChar, typedef("loose", tInt, 1)))
	expect(t, s, "5/1 a@0 b@1", linux...)
	expect(t, s, "8/4 a@0 b@4", msvc64)
}

func TestThePragmaReachesBasesButThePackedAttributeDoesNot(t *testing.T) {
	both := bases(class("A", members(tChar)), class("B", members(tInt)))
	expect(t, class("S", pack(1), both), "5/1 A@0 B@1", linux...)
	expect(t, class("S", packed, both), "8/4 A@0 B@4", linux...)
}

func TestPackingLowersTheAlignmentOfTheVPtr(t *testing.T) {
	expect(t, class("S", pack(4), virtual("f"), members(tInt)), "12/4 a@8", all64...)
	expect(t, class("S", packed, virtual("f"), members(tChar)), "9/1 a@8", linux...)
}

func TestThePackedAttributePassesOverAReferenceUnderGCC(t *testing.T) {
	s := class("S", packed, constructor, members(tChar, &model.Type{Kind: model.KindReference, Elem: tChar}))
	expect(t, s, "16/8 a@0 b@8", gcc64)
	expect(t, s, "9/1 a@0 b@1", clang64)
}
