package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/check"
	"github.com/structlens/structlens/internal/compare/source"
	"github.com/structlens/structlens/internal/prose"
)

// packingMessage words a finding that holds a type against its sources.
func packingMessage(f compare.Finding) string {
	switch p := f.Problem.(type) {
	case check.Leak:
		return leakText(p)
	case check.PackedByFlag:
		words := cmp.Or(p.Flag, "a compiler flag such as -fpack-struct or /Zp") + " packs " + victimsText(p.Victims)
		if slices.ContainsFunc(p.Victims, func(v check.Victim) bool { return v.System }) {
			return words + ", but the system's libraries are built without it; drop the flag, and pack your own types by #pragma pack"
		}
		return words + ", so code that is built without it sees another layout; if that is meant, say so in the source"
	case check.Unasked:
		return fmt.Sprintf("%s (%s) is packed though its own file does not ask for it, and no directive for it was found: "+
			"a macro, a compiler flag or a header that was not read could explain it", f.Type, p.Place)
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

var sourceDoubts = map[source.Doubt]string{
	source.OnCondition: "a condition", source.OnMacro: "a macro", source.OnUnread: "a header that was not read",
}

func leakText(p check.Leak) string {
	words := leakCauseText(p)
	switch {
	case len(p.Victims) == 0:
		words += ", so it will pack whatever comes after it"
	case p.Unrestored:
		words += ", which packs " + victimsText(p.Victims)
	default:
		words += " around the #include of " + victimsText(p.Victims) + "; if that is meant, put the directive in the type's own header"
	}
	if p.Doubt != source.Sure {
		words += "; this depends on " + sourceDoubts[p.Doubt] + ", and --preprocess can settle it"
	}
	return words
}

// leakCauseText says what is wrong at the line to mend.
func leakCauseText(p check.Leak) string {
	d := p.Directive
	if p.IdleEnd != "" {
		return fmt.Sprintf("%s does not undo the %s of %s", p.IdleEnd, packValueText(d), cmp.Or(d.Origin, d.Header))
	}
	words := directiveText(d)
	if p.Macro != "" {
		words += " in the macro " + p.Macro
	}
	switch {
	case !p.Unrestored:
		return words
	case p.SkipsUndoing:
		return words + " and what would undo it is not compiled"
	case d.Header != "":
		return words + " and never undoes it"
	case d.Action == source.Push:
		return words + " and never pops"
	default:
		return words + " and never restores it"
	}
}

// victimsText names the first victim, and counts the rest.
func victimsText(victims []check.Victim) string {
	words := victims[0].Type + " (" + victims[0].Place + ")"
	if len(victims) > 1 {
		words += " and " + prose.Count(len(victims)-1, "more type")
	}
	return words
}

// VictimText tells what a leak does to one type.
func VictimText(v check.Victim) string {
	switch {
	case v.Conflict != nil:
		return v.Type + " is packed, and has " + twoLayoutsText(*v.Conflict)
	case v.Merged:
		return fmt.Sprintf("%s is packed in %s, whose debug info has another unit's layout of it", v.Type, v.Unit)
	case v.Unit != "":
		return fmt.Sprintf("%s is packed in %s, whose debug info only declares it", v.Type, v.Unit)
	default:
		return v.Type + " is packed"
	}
}

// writeVictims lists the first victims of a finding under it, as compilers do their notes.
func (c *Check) writeVictims(p *page, f compare.Finding) {
	const listed = 10
	victims := check.VictimsOf(f.Problem)
	for _, v := range victims[:min(len(victims), listed)] {
		p.line("  ", c.location(v.Site), ": ", VictimText(v))
	}
	if len(victims) > listed {
		p.line("  and ", prose.Count(len(victims)-listed, "more type"), ", which --format json lists")
	}
}

func packValueText(d check.Directive) string {
	if d.Value == 0 {
		return "pack value"
	}
	return packText(d.Value)
}

// directiveText says where a directive is and what it does: "net.h:3 pushes pack(1)".
func directiveText(d check.Directive) string {
	value := packValueText(d)
	if d.Value == 0 {
		value = "a " + value
	}
	switch {
	case d.Origin != "":
		return d.Place + " includes " + d.Header + " for " + value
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
	check.StaleSources: {"source file", "at odds with the debug info, and not used", "build again, or give the sources of this build"},
	check.UnreadIncludes: {"include", "not read, so that a directive may have been missed",
		"give --compile-commands with --preprocess, or -I"},
	check.UnusedCommands:     {"unit", "whose compile command could not be used", ""},
	check.UnexplainedPacking: {"packed type", "for which no directive, attribute or flag was found", "give --compile-commands with --preprocess"},
}

// sourceGapPhrase returns none for a gap that is not about the sources.
func sourceGapPhrase(g check.Gap) gapPhrase {
	phrase := sourceGapPhrases[g.Kind]
	if g.Changed {
		phrase.what, phrase.remedy = "changed since the build, and not used", "build again"
	}
	if g.Reason != "" {
		phrase.remedy = "for " + g.Examples[0] + ", " + g.Reason
	}
	return phrase
}
