package rules_test

import (
	"slices"
	"testing"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// derivedFromPadded has one of two layouts, depending on whether its base is POD.
func derivedFromPadded(ofBase clause) *model.Type {
	return class("S", bases(class("B", ofBase, members(tInt, tChar))), members(tChar))
}

const tailKept, tailReused = "12/4 B@0 a@8", "8/4 B@0 a@5"

func TestADefaultedConstructorFreesTheTailUnderGCCFromCPP20(t *testing.T) {
	s := derivedFromPadded(special(model.DefaultedConstructor))
	expect(t, s, tailKept, gcc64, clang64)
	expect(t, s, tailReused, gccCPP20)
}

func TestAnyDefaultedMemberFreesTheTailUnderOldClangAndOnApple(t *testing.T) {
	s := derivedFromPadded(special(model.DefaultedDestructor))
	expect(t, s, tailKept, gcc64, gccCPP20, clang64)
	expect(t, s, tailReused, clang14, clang("x86_64-linux", "-fclang-abi-compat=15"), clang("x86_64-apple"))
}

func TestAnExplicitConstructorFreesTheTailUnderGCC(t *testing.T) {
	s := derivedFromPadded(special(model.DefaultedConstructor | model.ExplicitConstructor))
	expect(t, s, tailKept, clang64)
	expect(t, s, tailReused, gcc64)
}

func TestAMemberInitializerFreesTheTailExceptUnderGCC11(t *testing.T) {
	s := derivedFromPadded(special(model.MemberInitializer))
	expect(t, s, tailKept, gcc11)
	expect(t, s, tailReused, gcc64, clang64)
}

func TestAppleARM64KeepsTheTailOfWhatIsPODInCPP11(t *testing.T) {
	s := derivedFromPadded(bases(class("E")))
	expect(t, s, tailKept, clang("aarch64-apple"))
	expect(t, s, tailReused, clang("x86_64-apple"), clang64)
}

func TestPackedReachesAMemberThatIsNotPODOnlyUnderOldClangAndOnApple(t *testing.T) {
	s := class("S", packed, members(tChar, class("Inner", constructor, members(tInt))))
	expect(t, s, "8/4 a@0 b@4", gcc64, clang64)
	expect(t, s, "5/1 a@0 b@1", clang14, clang("x86_64-apple"))
}

func TestTheBitFieldConventionFollowsItsOption(t *testing.T) {
	s := cStruct("S", bits(tChar, 3), bits(tInt, 5))
	expect(t, s, "8/4 a@0.0 b@4.0", gcc("x86_64-linux", "-mms-bitfields"))
	expect(t, s, "4/4 a@0.0 b@0.3", gcc("x86_64-mingw", "-mno-ms-bitfields"))
}

func TestAlignDoubleAlignsEightByteScalarsOnI386(t *testing.T) {
	expect(t, cStruct("S", members(tChar, tDouble)), "16/8 a@0 b@8", gcc("i386-linux", "-malign-double"), clang("i386-linux", "-malign-double"))
}

func TestPackStructLimitsAZeroWidthBitFieldUnderGCC(t *testing.T) {
	s := cStruct("S", pack(2), members(tChar), unnamedBits(tInt, 0), members(tChar))
	expect(t, s, "3/1 a@0 c@2", gcc("x86_64-linux", "-fpack-struct=2"))
}

func TestAnUnknownCompilerIsTakenForACurrentClang(t *testing.T) {
	target := model.FindTarget("x86_64-linux")
	want := rules.DialectOf(model.ParseProducer("clang version 23.1.3"), target)
	for _, p := range []*model.Producer{nil, model.ParseProducer("tcc 0.9")} {
		if got := rules.DialectOf(p, target); got != want {
			t.Errorf("%v: got %+v; want %+v", p, got, want)
		}
	}
}

// Each list of sizes is what the compiler gives with the options that the
// variants stand for.
func TestVariantsAreTheOptionsThatCouldMatter(t *testing.T) {
	dynamic := virtualBase(class("V", virtual("f")))
	for name, c := range map[string]struct {
		compiler
		of   *model.Type
		want []model.Bytes
	}{
		"none":           {gcc64, cStruct("S", members(tChar, tDouble)), nil},
		"-mms-bitfields": {gcc64, cStruct("S", bits(tChar, 3), bits(tInt, 5)), []model.Bytes{8}},
		"-malign-double": {clang("i386-linux"), cStruct("S", members(tChar, tDouble)), []model.Bytes{16}},
		"/vd0 and /vd2":  {msvc32, class("S", dynamic, members(tInt)), []model.Bytes{12, 16}},
	} {
		engine := c.engine(c.of.Record)
		trial := engine.TrialOf(c.of.Record)
		var got []model.Bytes
		for _, variant := range trial.Dialect.Variants(&trial.Decl, engine.Target()) {
			trial.Dialect = variant
			got = append(got, try(t, engine, trial).Size)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: sizes %v; want %v", name, got, c.want)
		}
	}
}
