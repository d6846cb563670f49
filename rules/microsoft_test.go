package rules_test

import (
	"testing"

	"github.com/structlens/structlens/model"
)

func TestMicrosoftGivesAVBPtrBesideTheVFPtr(t *testing.T) {
	s := class("S", virtualBase(class("V", members(tInt))), virtual("f"), members(tInt))
	expect(t, s, "32/8 a@16 *V@24", msvc64)
	expect(t, s, "16/4 a@8 *V@12", msvc32)
}

func TestMicrosoftPutsTheVBPtrAfterTheNonVirtualBases(t *testing.T) {
	s := class("S", bases(class("B", members(tInt))), virtualBase(class("V", members(tInt))), members(tInt))
	expect(t, s, "16/4 B@0 a@8 *V@12", msvc32)
}

func TestMicrosoftSharesTheVBPtrOfABase(t *testing.T) {
	b := class("B", virtualBase(class("V", members(tInt))))
	expect(t, class("S", bases(b), virtualBase(class("W", members(tInt))), members(tInt)), "16/4 B@0 a@4 *V@8 *W@12", msvc32)
}

func TestMicrosoftMovesMembersByAMultipleOfTheAlignmentForAVFPtr(t *testing.T) {
	expect(t, class("S", virtual("f"), members(tInt, tDouble)), "24/8 a@8 b@16", msvc32)
}

func TestMicrosoftAddsAVFPtrOnlyForANewFunction(t *testing.T) {
	v := virtualBase(class("V", virtual("f")))
	expect(t, class("S", v, virtual("f"), members(tInt)), "12/4 a@4 *V@8", msvc32)
	expect(t, class("S", v, virtual("g"), members(tInt)), "16/4 a@8 *V@12", msvc32)
}

func TestMicrosoftAddsAVtordispForAnOverrideInAClassWithAConstructor(t *testing.T) {
	v := virtualBase(class("V", virtual("f")))
	expect(t, class("S", v, constructor, virtual("f"), members(tInt)), "16/4 a@4 *V@12", msvc32)
	expect(t, class("S", v, constructor, members(tInt)), "12/4 a@4 *V@8", msvc32)
}

func TestMicrosoftKeepsAVtordispInDerivedClasses(t *testing.T) {
	b := class("B", virtualBase(class("V", virtual("f"))), constructor, virtual("f"))
	expect(t, class("S", bases(b), members(tInt)), "16/4 B@0 a@4 *V@12", msvc32)
}

func TestMicrosoftPadsEmptyBasesApartExceptWithEmptyBases(t *testing.T) {
	both := bases(class("E"), class("F"))
	expect(t, class("S", both, members(tInt)), "8/4 E@0 F@1 a@4", msvc64)
	expect(t, class("S", emptyBases, both, members(tInt)), "4/4 E@0 F@0 a@0", msvc64)
}

func TestMicrosoftsRequiredAlignmentPassesThroughMembersAndBeatsPack(t *testing.T) {
	inner := class("Inner", member(model.Member{Type: tInt, Align: 16}))
	expect(t, class("S", pack(1), members(tChar, inner)), "32/16 a@0 b@16", msvc64)
}

func TestMicrosoftRoundsTheSizeAfterVirtualBasesOnlyOn64Bits(t *testing.T) {
	s := class("S", virtualBase(class("V", members(tChar))))
	expect(t, s, "16/8 *V@8", msvc64)
	expect(t, s, "5/4 *V@4", msvc32)
}

func TestAMicrosoftMemberPointerIsSizedByHowItsClassInherits(t *testing.T) {
	a, b := class("A", members(tInt)), class("B", members(tInt))
	expect(t, class("S", memberPointers(class("Single", bases(a)))), "16/8 a@0 b@8 c@12", msvc64)
	expect(t, class("S", memberPointers(class("Multiple", bases(a, b)))), "24/8 a@0 b@16 c@20", msvc64)
	expect(t, class("S", memberPointers(class("AddsVFPtr", bases(a), virtual("f")))), "24/8 a@0 b@16 c@20", msvc64)
	expect(t, class("S", memberPointers(class("Virtual", virtualBase(a)))), "32/8 a@0 b@16 c@24", msvc64)
}
