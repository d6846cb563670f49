package rules_test

import "testing"

func TestBitFieldsShareAUnitWhileTheyFit(t *testing.T) {
	expect(t, cStruct("S", bits(tInt, 8), bits(tInt, 2), bits(tInt, 22)), "4/4 a@0.0 b@1.0 c@1.2", all64...)
}

func TestABitFieldDoesNotStraddleAUnit(t *testing.T) {
	expect(t, cStruct("S", bits(tInt, 20), bits(tInt, 20), bits(tInt, 20)), "12/4 a@0.0 b@4.0 c@8.0", all64...)
}

func TestAnyPackValueLetsBitFieldsStraddleOnlyUnderSystemV(t *testing.T) {
	s := cStruct("S", pack(16), bits(tInt, 20), bits(tInt, 20), bits(tInt, 20))
	expect(t, s, "8/4 a@0.0 b@2.4 c@5.0", linux...)
	expect(t, s, "12/4 a@0.0 b@4.0 c@8.0", windows...)
}

func TestBitFieldsOfDifferentSizesShareAUnitOnlyUnderSystemV(t *testing.T) {
	s := cStruct("S", bits(tChar, 3), bits(tInt, 5))
	expect(t, s, "4/4 a@0.0 b@0.3", linux...)
	expect(t, s, "8/4 a@0.0 b@4.0", windows...)
}

func TestMicrosoftsConventionGoesBySizeAndNotByType(t *testing.T) {
	expect(t, cStruct("S", bits(tInt, 3), bits(tLong, 5)), "4/4 a@0.0 b@0.3", windows...)
}

func TestAPlainMemberMayUseTheRestOfAUnitOnlyUnderSystemV(t *testing.T) {
	s := cStruct("S", bits(tInt, 3), members(tChar))
	expect(t, s, "4/4 a@0.0 b@1", linux...)
	expect(t, s, "8/4 a@0.0 b@4", windows...)
}

func TestAnUnnamedBitFieldMovesTheNext(t *testing.T) {
	expect(t, cStruct("S", bits(tInt, 4), unnamedBits(tInt, 12), bits(tInt, 4)), "4/4 a@0.0 c@2.0", all64...)
}

func TestAZeroWidthBitFieldEndsTheUnit(t *testing.T) {
	expect(t, cStruct("S", bits(tInt, 3), unnamedBits(tInt, 0), bits(tInt, 3)), "8/4 a@0.0 c@4.0", all64...)
}

func TestAZeroWidthBitFieldIgnoresPackingUnderSystemV(t *testing.T) {
	expect(t, cStruct("S", pack(1), members(tChar), unnamedBits(tInt, 0), members(tChar)), "5/1 a@0 c@4", linux...)
}

func TestMicrosoftIgnoresAZeroWidthBitFieldAfterAPlainMember(t *testing.T) {
	expect(t, cStruct("S", members(tChar), unnamedBits(tInt, 0), members(tChar)), "2/1 a@0 c@1", windows...)
}

func TestUnnamedBitFieldsAlignTheRecordOnARMButNotOnX86(t *testing.T) {
	s := cStruct("S", members(tChar), unnamedBits(tInt, 3))
	expect(t, s, "2/1 a@0", linux...)
	expect(t, s, "4/4 a@0", gcc("aarch64-linux"), clang("arm-linux"))
}

func TestBitFieldsDoNotAlignAUnionUnderMicrosoft(t *testing.T) {
	u := cStruct("U", union, bits(tInt, 3), members(tChar))
	expect(t, u, "4/4 a@0.0 b@0", linux...)
	expect(t, u, "4/1 a@0.0 b@0", msvc64)
}

func TestBitFieldsIgnoreUnitsUnderGCCForAVR(t *testing.T) {
	expect(t, cStruct("S", bits(tChar, 5), bits(tChar, 5), bits(tChar, 5)), "2/1 a@0.0 b@0.5 c@1.2", compiler{"avr-none", "GNU C11 5.4.0"})
}

func TestAnOverWideBitFieldAlignsLikeTheLargestIntegerThatFits(t *testing.T) {
	expect(t, class("S", members(tChar), bits(tChar, 40), members(tChar)), "12/4 a@0 b@4.0 c@9", linux...)
}

func TestGCCAndClangDisagreeOnWhatFollowsATrailingBitFieldOnMinGW(t *testing.T) {
	d := class("D", virtualBase(class("V", members(tChar))), bits(tInt, 3))
	expect(t, d, "24/8 a@8.0 *V@16", gcc("x86_64-mingw"))
	expect(t, d, "16/8 a@8.0 *V@12", clang("x86_64-mingw"))
}

func TestAnOverWideBitFieldSizesAUnion(t *testing.T) {
	expect(t, class("U", union, bits(tChar, 40)), "8/4 a@0.0", linux...)
}
