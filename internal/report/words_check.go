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
		causes := firstOf(3, Reasons(p.Reasons), Details(p.Details))
		return fmt.Sprintf("%s has two layouts: %s, and %s, where %s (cause: %s)", f.Type, sideText(p.Sides[0]), sideText(p.Sides[1]), causes, p.Cause)
	case check.Leak, check.Unasked, check.NotApplied:
		return packingMessage(f)
	case check.NoDebugInfo:
		return "it has no debug info, so nothing in it was checked; build it with -g, or give --debug-dir"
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

// firstOf joins the first few phrases of some lists.
func firstOf(most int, lists ...[]string) string {
	phrases := slices.Concat(lists...)
	return strings.Join(phrases[:min(len(phrases), most)], "; ")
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
	words := prose.Bytes(s.Size) + " in " + prose.Join(units, "and")
	if s.Place != "" {
		words += " (" + s.Place + ")"
	}
	return words
}

type gapPhrase struct{ noun, what, remedy string }

var gapPhrases = map[check.GapKind]gapPhrase{
	check.ObjectsWithoutDebugInfo: {"object", "without debug info", "build with -g"},
	check.UnitsWithoutTypes:       {"unit", "with no types", "build with -g, not -g1 or -gline-tables-only"},
	check.DeclaredOnly:            {"type", "not verified in every unit, because some only declare it or one of its parts", defineAllClasses + ", or give the sources"},
	check.PredictedOffsets: {"required offset", "in a virtual base whose place comes from the rules, as no table in the binary gives it",
		"give the binary that holds the class's vtable"},
	check.MergedUnits: {"unit", "whose types were merged by type units, LTO, dsymutil or BTF, which can hide a conflict",
		"check objects that are built without -fdebug-types-section and -flto"},
}

func gapWords(g check.Gap) (what, remedy string) {
	phrases := cmp.Or(gapPhrases[g.Kind], sourceGapPhrases[g.Kind])
	if g.MissingHeader != "" {
		phrases.remedy = defineAllClasses + ", or give -I for the headers that were not found, such as " + g.MissingHeader
	}
	return prose.Count(g.Count, phrases.noun) + " " + phrases.what, phrases.remedy
}

// GapText words a gap in coverage, with examples and the remedy.
func GapText(g check.Gap) string {
	what, remedy := gapWords(g)
	return what + " (" + andMore(g.Examples, g.Count) + "); " + remedy
}
