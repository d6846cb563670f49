package rules_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// The figures in these reasons are those of the layouts that the other tests
// took from compilers.
func TestEachStepNamesTheRuleThatApplied(t *testing.T) {
	empty := class("E")
	dynamic := virtualBase(class("V", virtual("f")))
	overAligned := member(model.Member{Type: tInt, Align: 8})
	for name, c := range map[string]struct {
		compiler
		of            *model.Type
		subject, want string
	}{
		"padding":            {gcc64, cStruct("S", members(tChar, tInt)), "b", "alignment 4, so 1 rounds up to 4"},
		"tail padding":       {gcc64, cStruct("S", members(tDouble, tChar)), "size", "9 rounds up to 16"},
		"pack over aligned":  {gcc64, cStruct("S", pack(2), members(tChar), overAligned), "b", "min(max(4, aligned 8), pack 2) = 2"},
		"aligned over pack":  {msvc64, cStruct("S", pack(2), members(tChar), overAligned), "b", "max(min(4, pack 2), aligned 8) = 8"},
		"aligned record":     {gcc64, cStruct("S", aligned(16), members(tChar, tInt)), "size", "alignment 16, as its attribute asks"},
		"union":              {gcc64, cStruct("U", union, members(tChar, tInt)), "b", "in a union it starts at 0"},
		"empty class":        {gcc64, empty, "size", "still needs an address"},
		"straddling":         {gcc64, cStruct("S", bits(tInt, 20), bits(tInt, 20)), "b", "from byte 2 bit 4 it would straddle a 32-bit unit, so it moves to byte 4"},
		"packed straddling":  {gcc64, cStruct("S", pack(16), bits(tInt, 20), bits(tInt, 20)), "b", "packing lets it straddle"},
		"new unit":           {msvc64, cStruct("S", bits(tChar, 3), bits(tInt, 5)), "b", "opens a new 32-bit unit, at byte 4"},
		"open unit":          {gcc("x86_64-mingw"), cStruct("S", bits(tInt, 3), bits(tLong, 5)), "b", "fits in the open 32-bit unit, at byte 0 bit 3"},
		"packed":             {gcc64, cStruct("S", packed, members(tChar, tInt)), "b", "alignment 1 (packed)"},
		"packed passes over": {gcc64, class("S", packed, members(tChar, class("Inner", constructor, members(tInt)))), "b", "passes over a member that is not POD"},
		"zero width":         {gcc64, cStruct("S", bits(tInt, 3), unnamedBits(tInt, 0)), "(unnamed bit-field)", "no earlier than byte 4"},
		"over-wide":          {gcc64, class("S", members(tChar), bits(tChar, 40)), "b", "the largest integer that fits, at byte 4"},
		"no unique address":  {gcc64, class("S", members(tInt), noUniqueAddress(empty)), "b", "takes no room, at 0"},
		"empty bases apart":  {msvc64, class("S", bases(empty, class("F"))), "base F", "so it moves to 1"},
		"carried primary":    {gcc64, class("S", bases(class("L", dynamic))), "virtual base V", "the primary base of a class in L"},
		"vptr":               {gcc64, class("S", virtual("f")), "vptr", "takes 0 to 8"},
		"reused tail":        {gcc64, derivedFromPadded(constructor), "base B", "it takes 5 bytes, to 5 (of its 8: it is not POD"},
		"kept tail":          {gcc64, derivedFromPadded(special(0)), "base B", "it is POD, so its tail padding is not reused"},
		"disputed POD":       {gccCPP20, class("B", special(model.DefaultedConstructor), members(tInt, tChar)), "tail", "not POD from C++20"},
		"empty clash":        {gcc64, class("S", bases(empty), members(empty)), "a", "with another empty object, so it moves on to 1"},
		"virtual primary":    {gcc64, class("S", dynamic), "virtual base V", "the primary base"},
		"injected vfptr":     {msvc32, class("S", virtual("f"), members(tInt, tDouble)), "vptr", "moves up by 8"},
		"vtordisp":           {msvc32, class("S", dynamic, constructor, virtual("f"), members(tInt)), "vtordisp", "4 bytes go before it, at 8"},
	} {
		t.Run(name, func(t *testing.T) {
			engine := c.engine(c.of.Record)
			trial := engine.TrialOf(c.of.Record)
			silent := try(t, engine, trial)
			trial.Explain = true
			explained := try(t, engine, trial)
			if len(silent.Steps) > 0 || describe(silent) != describe(explained) {
				t.Errorf("unasked, it gives %s with %q; asked, %s", describe(silent), silent.Steps, describe(explained))
			}
			matches := func(step rules.Step) bool { return step.Subject == c.subject && strings.Contains(step.Text, c.want) }
			if !slices.ContainsFunc(explained.Steps, matches) {
				t.Errorf("no step for %s says %q: %q", c.subject, c.want, explained.Steps)
			}
		})
	}
}
