package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/check"
	"github.com/structlens/structlens/internal/compare/source"
	"github.com/structlens/structlens/internal/prose"
)

const defineAllClasses = "build with -femit-class-debug-always (GCC) or -fstandalone-debug (clang)"

// CheckMessage words a finding of a check. It names the type itself.
func CheckMessage(f compare.Finding) string {
	switch p := f.Problem.(type) {
	case check.Conflict:
		causes := firstOf(3, Reasons(p.Reasons), Details(p.Details))
		return fmt.Sprintf("%s has two layouts: %s, and %s, where %s (cause: %s)", f.Type, sideText(p.Sides[0]), sideText(p.Sides[1]), causes, p.Cause)
	case check.Leak:
		return f.Type + " (" + p.Place + ") " + leakText(p)
	case check.Unasked:
		why := "no directive for it was found: a macro, a compiler flag or a header that is not at hand could explain it"
		if p.Flag != "" {
			why = "it is built with " + p.Flag
		}
		return fmt.Sprintf("%s (%s) is packed though its own file does not ask for it; %s", f.Type, p.Place, why)
	case check.NotApplied:
		why := "; an included header or an ignored directive must have changed the value"
		if p.IgnoredByGCC {
			why = ", which GCC ignores; write pack(pop) and then pack(n)"
		}
		return fmt.Sprintf("%s (%s) is not packed to %d, though %s%s", f.Type, p.Place, p.Directive.Value, directiveText(p.Directive), why)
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

var sourceDoubts = map[source.Doubt]string{source.OnCondition: "a condition", source.OnMacro: "a macro"}

func leakText(p check.Leak) string {
	words := "is packed"
	if p.Directive.Value != 0 {
		words += " to " + digits(p.Directive.Value)
	}
	if p.DeclaringUnit != "" {
		words += " in " + p.DeclaringUnit + ", whose debug info only declares it,"
	}
	words += " because " + directiveText(p.Directive)
	switch {
	case !p.Unrestored:
		words += " around the #include; if that is meant, put the directive in the type's own header"
	case p.Directive.Action == source.Push:
		words += " and never pops"
	default:
		words += " and never restores it"
	}
	if p.Doubt != source.Sure {
		words += ", as far as can be told: it depends on " + sourceDoubts[p.Doubt]
	}
	if p.MoreSystemTypes > 0 {
		words += "; it also reaches " + prose.Count(p.MoreSystemTypes, "more type") + " of system headers"
	}
	return words
}

// directiveText says where a directive is and what it does: "net.h:3 pushes pack(1)".
func directiveText(d check.Directive) string {
	value := "a pack value"
	if d.Value != 0 {
		value = packText(d.Value)
	}
	switch {
	case d.Header != "":
		return d.Place + " includes " + d.Header
	case d.Action == source.Push:
		return d.Place + " pushes " + value
	case d.Action == source.Pop:
		return fmt.Sprintf("%s has pack(pop, %d)", d.Place, d.Value)
	default:
		return d.Place + " sets " + value
	}
}

var gapPhrases = map[check.GapKind]struct{ noun, what, remedy string }{
	check.ObjectsWithoutDebugInfo: {"object", "without debug info", "build with -g"},
	check.UnitsWithoutTypes:       {"unit", "with no types", "build with -g, not -g1 or -gline-tables-only"},
	check.DeclaredOnly:            {"type", "not verified in every unit, because some only declare it or one of its parts", defineAllClasses + ", or give the sources"},
	check.MergedUnits: {"unit", "whose types were merged by type units, LTO or dsymutil, which can hide a conflict",
		"check objects that are built without -fdebug-types-section and -flto"},
	check.NoSources:    {"packed type", "whose source was not at hand, so that a leak cannot be ruled out", "give --source-root or --prefix-map"},
	check.StaleSources: {"source file", "changed since the build, and not used", "build again"},
}

func gapWords(g check.Gap) (what, remedy string) {
	phrases := gapPhrases[g.Kind]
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
