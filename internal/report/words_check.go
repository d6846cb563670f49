package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/check"
	"github.com/structlens/structlens/internal/prose"
)

const defineAllClasses = "build with -femit-class-debug-always (GCC) or -fstandalone-debug (clang)"

// CheckMessage words a finding of a check. It names the type itself.
func CheckMessage(f compare.Finding) string {
	switch p := f.Problem.(type) {
	case check.Conflict:
		return conflictText(f.Type, p)
	case check.Leak, check.PackedByFlag, check.Unasked, check.NotApplied:
		return packingMessage(f)
	case check.NoDebugInfo:
		return noDebugInfoText(p)
	case check.Gap:
		return GapText(p)
	case check.Violation:
		return violationText(f.Type, p)
	case check.Unmatched:
		return fmt.Sprintf("%q matches no type%s", f.Type, unmatchedHint(p))
	case check.NothingToIgnore:
		return fmt.Sprintf("there is no %s finding for %q to ignore; remove the entry", p.Ignored, p.Type)
	default:
		return f.Type + ": " + AuditMessage(f)
	}
}

func noDebugInfoText(p check.NoDebugInfo) string {
	switch {
	case p.Form != "":
		return "it holds " + p.Form + ", so nothing in it was checked; give the binary that is linked from it"
	case p.OnlyRuntime:
		return "only the toolchain's runtime in it has debug info, so none of its own code was checked; build it with -g"
	default:
		return "it has no debug info, so nothing in it was checked; build it with -g, or give --debug-dir"
	}
}

// firstOf joins the first few phrases of some lists.
func firstOf(most int, lists ...[]string) string {
	phrases := slices.Concat(lists...)
	return strings.Join(phrases[:min(len(phrases), most)], "; ")
}

func conflictText(name string, c check.Conflict) string {
	sides := name + " has " + twoLayoutsText(c)
	if c.Enum {
		sides = fmt.Sprintf("enum %s has two sets of values: one in %s, and one in %s", name, sideText(c.Sides[0]), sideText(c.Sides[1]))
	}
	return fmt.Sprintf("%s, where %s (cause: %s)%s", sides, firstOf(3, Reasons(c.Reasons), Details(c.Details), differingParts(c.CausedBy)), c.Cause, meetingText(c.Meeting))
}

func twoLayoutsText(c check.Conflict) string {
	first, second := c.Sides[0], c.Sides[1]
	return fmt.Sprintf("two layouts: %s in %s, and %s in %s", prose.Bytes(first.Size), sideText(first), prose.Bytes(second.Size), sideText(second))
}

func differingParts(names []string) []string {
	return each(names, func(name string) string { return "it holds " + name + ", which differs" })
}

func meetingText(m check.Meeting) string {
	switch m.Kind {
	case check.TwinBuilds:
		return "; these are separate builds of the same code, which must not share the type"
	case check.CopiedHeader:
		return "; these are separate programs, each with its own copy of the header"
	case check.CallsUnseen:
		return "; they meet if the other side uses " + m.Symbol + ", which its debug info does not record"
	case check.ThroughSymbol:
		return "; both sides use it through " + m.Symbol
	default:
		return ""
	}
}

func sideText(s check.Side) string {
	units := each(s.Units, func(u check.UnitName) string {
		if u.File != "" && u.Input != "" {
			return u.File + " of " + u.Input
		}
		return unitText(u.File, u.Input)
	})
	if s.MoreUnits > 0 {
		units = append(units, prose.Count(s.MoreUnits, "more unit"))
	}
	words := prose.Join(units, "and")
	if s.Place != "" {
		words += " (" + s.Place + ")"
	}
	return words
}

type gapPhrase struct{ noun, what, remedy string }

var gapPhrases = map[check.GapKind]gapPhrase{
	check.ObjectsWithoutDebugInfo: {"object", "without debug info", "build with -g"},
	check.UnreadObjects:           {"object", "that cannot be read before linking", "give the linked binary alone"},
	check.UndescribedCode:         {"piece", "of linked code without debug info", "build all that is linked with -g"},
	check.UnseenCalls:             {"name", "with two layouts that may meet in a call which is not recorded", "rename one, or move the type into a header"},
	check.UnitsWithoutTypes:       {"unit", "with no types", "build with -g, not -g1 or -gline-tables-only"},
	check.DeclaredOnly:            {"type", "not verified in every unit, because some only declare it or one of its parts", defineAllClasses + ", or give the sources"},
	check.PredictedOffsets: {"required offset", "in a virtual base whose place comes from the rules, as no table in the binary gives it",
		"give the binary that holds the class's vtable"},
	check.MergedUnits: {"unit", "whose types were merged by type units, LTO, dsymutil or BTF, which can hide a conflict",
		"check objects that are built without -fdebug-types-section and -flto"},
}

func gapWords(g check.Gap) (what, remedy string) {
	phrases := cmp.Or(gapPhrases[g.Kind], sourceGapPhrase(g))
	return prose.Count(g.Count, phrases.noun) + " " + phrases.what, phrases.remedy
}

// GapText words a gap in coverage, with examples and the remedy.
func GapText(g check.Gap) string {
	what, remedy := gapWords(g)
	return what + " (" + andMore(g.Examples, g.Count) + "); " + remedy
}
