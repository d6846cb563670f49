package rules_test

import (
	"testing"

	"github.com/structlens/structlens/model"
)

func TestAMemberStartsAtAMultipleOfItsAlignment(t *testing.T) {
	expect(t, cStruct("S", members(tChar, tInt, tChar, tDouble)), "24/8 a@0 b@4 c@8 d@16", all64...)
}

func TestTheSizeIsRoundedUpToTheLargestAlignment(t *testing.T) {
	expect(t, cStruct("S", members(tDouble, tChar)), "16/8 a@0 b@8", all64...)
}

func TestAnArrayAlignsLikeItsElement(t *testing.T) {
	expect(t, cStruct("S", members(tChar, array(tShort, 4), tChar)), "12/2 a@0 b@2 c@10", all64...)
}

func TestAFlexibleArrayTakesNoRoomButAligns(t *testing.T) {
	expect(t, cStruct("S", members(tChar, array(tInt, model.Flexible))), "4/4 a@0 b@4", all64...)
}

func TestAUnionIsItsWidestMemberRoundedUp(t *testing.T) {
	expect(t, cStruct("U", union, members(array(tChar, 9), tInt, tDouble)), "16/8 a@0 b@0 c@0", all64...)
}

func TestTheSizeOfAnEmptyRecordDependsOnLanguageAndABI(t *testing.T) {
	expect(t, class("S"), "1/1", all64...)
	expect(t, cStruct("S"), "0/1", linux...)
	expect(t, cStruct("S"), "4/1", msvc64)
}

func TestEightByteScalarsAlignToFourOnlyOnI386Linux(t *testing.T) {
	s := cStruct("S", members(tChar, tDouble, tInt, tLongLong))
	expect(t, s, "24/4 a@0 b@4 c@12 d@16", gcc("i386-linux"), clang("i386-linux"))
	expect(t, s, "32/8 a@0 b@8 c@16 d@24", gcc("i386-mingw"), msvc32, gcc("arm-none"))
}

func TestLongPointersAndLongDoubleFollowTheTarget(t *testing.T) {
	s := cStruct("S", members(tLong, tPointer, tChar, tLongDouble))
	expect(t, s, "48/16 a@0 b@8 c@16 d@32", linux...)
	expect(t, s, "40/8 a@0 b@8 c@16 d@24", clang("s390x-linux"))
	expect(t, s, "32/8 a@0 b@8 c@16 d@24", msvc64, clang("aarch64-apple"))
	expect(t, s, "24/4 a@0 b@4 c@8 d@12", gcc("i386-linux"))
	expect(t, s, "11/1 a@0 b@4 c@6 d@7", compiler{"avr-none", "GNU C11 5.4.0"})
}

func TestAComplexNumberAlignsLikeItsParts(t *testing.T) {
	complexFloat := &model.Type{Kind: model.KindComplex, Name: "_Complex float", Elem: tFloat}
	expect(t, cStruct("S", members(tChar, complexFloat)), "12/4 a@0 b@4", linux...)
}

func TestAVectorAlignsToItsSizeUpToTheTargetsLimit(t *testing.T) {
	s := cStruct("S", members(tChar, typedef("v4", &model.Type{Kind: model.KindVector, Elem: tFloat, Count: 4}, 0)))
	expect(t, s, "32/16 a@0 b@16", linux...)
	expect(t, s, "24/8 a@0 b@8", clang("arm-linux"))
}

func TestAnAtomicAlignsToItsSize(t *testing.T) {
	expect(t, cStruct("S", members(tChar, atomic(tLongLong))), "16/8 a@0 b@8", gcc("i386-linux"), clang("i386-linux"))
}

func TestOnlyClangPadsAnAtomicToAPowerOfTwo(t *testing.T) {
	s := cStruct("S", members(atomic(cStruct("Three", members(array(tChar, 3)))), tChar))
	expect(t, s, "8/4 a@0 b@4", clang64)
	expect(t, s, "4/1 a@0 b@3", gcc64)
}

func TestGCCAlignsWhatFitsALongLongLikeOneOnI386(t *testing.T) {
	vector := typedef("v2", &model.Type{Kind: model.KindVector, Elem: tInt, Count: 2}, 0)
	for _, eightBytes := range []*model.Type{vector, cStruct("Counter", members(atomic(tLongLong)))} {
		s := cStruct("S", members(tChar, eightBytes))
		expect(t, s, "12/4 a@0 b@4", gcc("i386-linux"))
		expect(t, s, "16/8 a@0 b@8", clang("i386-linux"))
	}
}

func TestALongBitIntAlignsToEightOnX86(t *testing.T) {
	long := recorded(builtin("_BitInt(128)", model.BitInt), 16)
	expect(t, cStruct("S", members(tChar, long)), "24/8 a@0 b@8", clang64)
}
