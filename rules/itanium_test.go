package rules_test

import (
	"testing"

	"github.com/structlens/structlens/model"
)

func TestAnyNumberOfVirtualFunctionsCostOneVPtrAtTheStart(t *testing.T) {
	expect(t, class("S", members(tInt), virtual("f"), virtual("g")), "16/8 a@8", all64...)
}

func TestThePrimaryBaseComesFirstAndSharesItsVPtr(t *testing.T) {
	plain, dynamic := class("Plain", members(tInt)), class("Dynamic", virtual("f"))
	expect(t, class("S", bases(plain, dynamic), virtual("g"), members(tInt)), "16/8 Plain@8 Dynamic@0 a@12", all64...)
}

func TestOnlyItaniumReusesTheTailPaddingOfABaseThatIsNotPOD(t *testing.T) {
	s := class("S", bases(class("B", constructor, members(tInt, tChar))), members(tChar))
	expect(t, s, "8/4 B@0 a@5", linux...)
	expect(t, s, "12/4 B@0 a@8", msvc64)
}

func TestTheTailPaddingOfAPODBaseIsNotReused(t *testing.T) {
	expect(t, class("S", bases(class("B", members(tInt, tChar))), members(tChar)), "12/4 B@0 a@8", all64...)
}

func TestAPrivateMemberOrOneThatIsNotPODMakesAClassNotPOD(t *testing.T) {
	private := member(model.Member{Type: tInt, Access: model.Private})
	holder := members(class("Inner", constructor, members(tInt)))
	for _, first := range []clause{private, holder} {
		expect(t, class("S", bases(class("B", first, members(tChar))), members(tChar)), "8/4 B@0 a@5", linux...)
	}
}

func TestTheTailPaddingOfAMemberIsReusedOnlyWithNoUniqueAddress(t *testing.T) {
	part := class("Part", constructor, members(tInt, tChar))
	expect(t, class("S", members(part, tChar)), "12/4 a@0 b@8", linux...)
	expect(t, class("S", noUniqueAddress(part), members(tChar)), "8/4 a@0 b@5", linux...)
}

func TestAnEmptyBaseTakesNoRoom(t *testing.T) {
	expect(t, class("S", bases(class("E")), members(tInt)), "4/4 E@0 a@0", all64...)
}

func TestAnEmptyMemberTakesNoRoomOnlyWithNoUniqueAddress(t *testing.T) {
	empty := class("E")
	expect(t, class("S", members(tInt, empty)), "8/4 a@0 b@4", linux...)
	expect(t, class("S", members(tInt), noUniqueAddress(empty)), "4/4 a@0 b@0", linux...)
}

func TestEmptySubobjectsOfOneTypeNeverShareAnAddress(t *testing.T) {
	empty := class("E")
	expect(t, class("S", bases(empty), members(empty, tInt)), "8/4 E@0 a@1 b@4", linux...)
	expect(t, class("S", bases(class("L", bases(empty)), class("R", bases(empty)))), "2/1 L@0 R@1", linux...)
	expect(t, class("S", bases(empty), members(array(empty, 2))), "3/1 E@0 a@1", linux...)
}

func TestVirtualBasesComeLastAndOnlyOnce(t *testing.T) {
	v := class("V", members(tInt))
	left, right := class("L", virtualBase(v), members(tInt)), class("R", virtualBase(v), members(tInt))
	diamond := class("S", bases(left, right), members(tInt))
	expect(t, diamond, "40/8 L@0 R@16 a@28 *V@32", linux...)
	expect(t, diamond, "48/8 L@0 R@16 a@32 *V@40", msvc64)
}

func TestANearlyEmptyVirtualBaseCanBePrimary(t *testing.T) {
	expect(t, class("S", virtualBase(class("I", virtual("f"))), members(tInt)), "16/8 a@8 *I@0", linux...)
}

func TestAVirtualPrimaryBaseStaysWithTheFirstClassThatClaimsIt(t *testing.T) {
	i := class("I", virtual("f"))
	left, right := class("L", virtualBase(i), members(tInt)), class("R", virtualBase(i), members(tInt))
	expect(t, class("S", bases(class("First", virtual("g")), left, right)), "40/8 First@0 L@8 R@24 *I@8", linux...)
}

func TestAVirtualBaseThatIsNotPrimaryYetIsPreferredAsPrimary(t *testing.T) {
	holder := class("Holder", virtualBase(class("Taken", virtual("f"))), members(tInt))
	s := class("S", virtualBase(holder), virtualBase(class("Free", virtual("g"))))
	expect(t, s, "24/8 *Holder@8 *Taken@8 *Free@0", linux...)
}

func memberPointers(of *model.Type) clause {
	function := &model.Type{Kind: model.KindFunction, Elem: model.Void}
	return members(
		&model.Type{Kind: model.KindMemberPointer, Class: of, Elem: function},
		&model.Type{Kind: model.KindMemberPointer, Class: of, Elem: tInt},
		tChar,
	)
}

func TestAnItaniumMemberPointerIsTwoWordsForAFunctionAndOneForData(t *testing.T) {
	expect(t, class("S", memberPointers(class("C"))), "32/8 a@0 b@16 c@24", linux...)
}
