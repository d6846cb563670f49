package report

import (
	"fmt"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/check"
	"github.com/structlens/structlens/internal/compare/source"
	"github.com/structlens/structlens/internal/prose"
)

// packingMessage words a finding that holds a type against its sources.
func packingMessage(f compare.Finding) string {
	switch p := f.Problem.(type) {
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
	default:
		return ""
	}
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

var sourceGapPhrases = map[check.GapKind]gapPhrase{
	check.NoSources:    {"packed type", "whose source was not at hand, so that a leak cannot be ruled out", "give --source-root or --prefix-map"},
	check.StaleSources: {"source file", "changed since the build, and not used", "build again"},
}
