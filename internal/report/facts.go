package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// Fact is a labelled phrase, worded once for the text and the HTML page.
type Fact struct{ Label, Text string }

// Dimensions words the size and alignment of a type.
func Dimensions(t *compare.Type) string {
	size := prose.Bytes(t.Layout.Size)
	switch n := len(t.Alignments); {
	case n > 1 && t.Verdict == fit.Natural:
		return fmt.Sprintf("%s, alignment %d if not packed", size, t.Alignments[n-1])
	case n > 0:
		return size + ", alignment " + numbers(t.Alignments, "or")
	default:
		return size
	}
}

// Origins tells where a type comes from.
func Origins(t *compare.Type) (facts []Fact) {
	const listed = 3
	if len(t.Sites) > 0 {
		facts = append(facts, Fact{"declared at", listSome(t.Sites, listed, model.Site.String)})
	}
	if len(t.Aliases) > 0 {
		facts = append(facts, Fact{"also named", listSome(t.Aliases, listed, func(alias string) string { return alias })})
	}
	if t.Variants > 1 {
		units := t.Units.Sorted()
		users := listSome(units, listed, func(u *model.Unit) string { return unitText(u.Name, u.Input) })
		facts = append(facts, Fact{"variant", fmt.Sprintf("one of %d with this name, used by %s: %s", t.Variants, prose.Count(len(units), "unit"), users)})
	}
	return facts
}

// unitText names a unit, which in a PDB may have no name of its own.
func unitText(name, input string) string { return cmp.Or(name, "some unit of "+input) }

// PackSummary words the pack values that reproduce a layout, to follow its verdict.
func PackSummary(t *compare.Type) string {
	values := "pack " + numbers(t.Pack, "or")
	switch {
	case !t.Verdict.IsExplained():
		return ""
	case t.Verdict == fit.Packed && len(t.Pack) == 0:
		return ": by the packed attribute; no pack value gives this layout"
	case t.Verdict == fit.Packed && t.Proven:
		return ": " + values + " gives this layout, and the debug info records packing"
	case t.Verdict == fit.Packed:
		return ": " + values + " gives this layout"
	case len(t.Pack) == len(fit.PackValues):
		return "; the same under any pack value"
	case len(t.Pack) == 0:
		return "; any pack value would change it"
	default:
		return "; the same under " + values
	}
}

// Caveats lists what a verdict assumes, and the notes on it.
func Caveats(t *compare.Type) (facts []Fact) {
	caveats := t.Caveats()
	for _, assumption := range Assumptions(caveats) {
		facts = append(facts, Fact{"assuming", assumption})
	}
	for _, note := range Notes(caveats) {
		facts = append(facts, Fact{"note", note})
	}
	return facts
}

// Totals sums up the padding and the cache lines of a type with these rows.
func (v View) Totals(t *compare.Type, rows []model.Row) []Fact {
	facts := []Fact{{"padding", paddingSummary(t)}}
	if t.Object.Nested > t.Object.Padding() {
		atLeast := ""
		if t.Object.NestedPartial {
			atLeast = "at least "
		}
		facts = append(facts, Fact{"nested", atLeast + prose.Bits(t.Object.Nested) + " with the padding inside members"})
	}
	if reused := t.Flattener.ReusedTail(t.Record); reused > 0 {
		facts = append(facts, Fact{"reused", prose.Bits(reused) + " of tail padding in bases"})
	}
	if size := t.Layout.Size; size > v.CacheLine {
		lines := prose.Count((size+v.CacheLine-1)/v.CacheLine, "cache line")
		crossing := 0
		for i := range rows {
			if v.straddles(&rows[i]) && !rows[i].Nested {
				crossing++
			}
		}
		if crossing > 0 {
			lines += "; " + prose.Count(crossing, "member") + " would fit in one but cross into the next"
		}
		facts = append(facts, Fact{"spans", lines})
	}
	return facts
}

func paddingSummary(t *compare.Type) string {
	var parts []string
	holes, tail := len(t.Object.Holes), t.Object.Tail()
	if tail > 0 {
		holes--
	}
	if holes > 0 {
		parts = append(parts, prose.Bits(t.Object.Padding()-tail)+" in "+prose.Count(holes, "hole"))
	}
	if tail > 0 {
		parts = append(parts, prose.Bits(tail)+" at the end")
	}
	padding := "none"
	if parts != nil {
		padding = strings.Join(parts, ", ")
	}
	if t.AlignedPadding > 0 {
		padding += "; explicit alignment asks for " + prose.Bits(t.AlignedPadding) + " of it"
	}
	if unknown := model.Total(t.Object.Unknown); unknown > 0 {
		padding += "; " + prose.Bits(unknown) + " unknown"
	}
	return padding
}
