package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// ShowsTotals reports whether tables have columns for instances.
func (a *Audit) ShowsTotals() bool {
	return a.Order == compare.ByTotal || slices.ContainsFunc(a.Memory, func(m *compare.Memory) bool { return m.Counted.Size > 0 })
}

// MemoryFacts tells how much of the objects of one program is padding, and what
// reordering would give back.
func (a *Audit) MemoryFacts(m *compare.Memory) (facts []Fact) {
	where := ""
	if len(a.Programs) > 1 {
		where = " on " + m.Program.Target.Name
	}
	if m.Variables > 0 {
		facts = append(facts, Fact{"Static memory" + where, "in " + prose.Count(m.Variables, "variable") + ", " + tallyText(m.Static) + unlistedText(m.Program)})
	}
	if m.Counted.Size > 0 {
		facts = append(facts, Fact{"Counted objects" + where, tallyText(m.Counted)})
	}
	return facts
}

func tallyText(t compare.Tally) string {
	share := 100 * float64(t.Padding) / float64(max(t.Size.Bits(), 1))
	words := fmt.Sprintf("%d of %s are padding (%.0f%%)", t.Padding.Floor(), prose.Bytes(t.Size), share)
	if t.Saving == 0 {
		return words + "."
	}
	return words + "; reordering would give back " + digits(t.Saving) + "."
}

func unlistedText(program *model.Program) string {
	unlisted := slices.DeleteFunc(slices.Clone(program.Files), func(f model.File) bool { return f.HasStatics })
	if len(unlisted) == 0 {
		return ""
	}
	return " The variables of " + listSome(unlisted, 2, func(f model.File) string { return f.Path }) + " are not known."
}

// worstVariables names those with the most padding in a section.
func worstVariables(s *compare.Section, width int) string {
	return listSome(s.Worst, len(s.Worst), func(v compare.Variable) string {
		return fitName(v.Name, width) + " (" + digits(v.Padding.Floor()) + ")"
	})
}

func (p *page) memory(a *Audit, ranked []*compare.Type) {
	for _, m := range a.Memory {
		for i, fact := range a.MemoryFacts(m) {
			if i == 0 {
				p.line()
			}
			p.paragraph(p.paint(fact.Label+": ", text.Bold), fact.Text)
			if i == 0 {
				p.sections(m.Sections, a.Top == 0)
			}
		}
	}
	if a.Order == compare.ByTotal && len(a.Memory) == 0 {
		p.line("The input does not list its variables, so no instances are known; give the binary, or --counts.")
	}
	p.largestTotals(a.Types, ranked)
}

// largestTotals names the few types that would give back most, unless the first leads the ranking.
func (p *page) largestTotals(types, ranked []*compare.Type) {
	const listed = 3
	var savers []*compare.Type
	for _, t := range types {
		if t.TotalSaving() > 0 {
			savers = append(savers, t)
		}
	}
	compare.Sort(savers, compare.ByTotal)
	names := each(savers[:min(len(savers), listed)], func(t *compare.Type) string {
		return fitName(t.VariantName, p.Width/4) + " (" + digits(t.TotalSaving()) + ")"
	})
	if names != nil && slices.Index(ranked, savers[0]) != 0 {
		p.paragraph("", "Most would come from "+prose.Join(names, "and")+"; --sort total ranks by that.")
	}
}

// SectionColumns are the titles of the cells in SectionRows.
var SectionColumns = []string{"saves", "padding", "size", "section", "most padding in"}

// SectionRows lists the sections that have padding. It shortens names to a width, unless that is zero.
func SectionRows(sections []*compare.Section, width int) (rows [][]string) {
	for _, s := range sections {
		if s.Padding >= 8 {
			rows = append(rows, []string{orDash(s.Saving.Bits()), digits(s.Padding.Floor()), digits(s.Size), cmp.Or(s.Name, "-"), worstVariables(s, width)})
		}
	}
	return rows
}

func (p *page) sections(sections []*compare.Section, all bool) {
	const listed = 3
	rows := SectionRows(sections, max(p.Width-64, 0)/3)
	if !all {
		rows = rows[:min(len(rows), listed)]
	}
	if rows != nil {
		p.table(SectionColumns, rows, 0, 1, 2)
	}
}

// UsageFacts tells how many objects a type has, if it has any.
func UsageFacts(t *compare.Type) []Fact {
	var counts []string
	if t.Usage != nil && t.Usage.Static > 0 {
		counts = append(counts, digits(t.Usage.Static)+" in static memory")
	}
	if t.Usage != nil && t.Usage.Counted > 0 {
		counts = append(counts, digits(t.Usage.Counted)+" counted")
	}
	words := prose.Join(counts, "and")
	switch {
	case counts == nil:
		return nil
	case t.Usage.Saving > 0:
		words += "; reordering would save " + prose.Bytes(t.Usage.Saving) + " in all"
	case t.Saving > 0:
		words += "; what holds them would not shrink"
	}
	return []Fact{{"instances", words}}
}

func variableFact(s *model.Static) Fact {
	words := s.Type.Declare(s.Name)
	if size := s.Type.RecordedSize(); size != model.Unknown {
		words += ", " + prose.Bytes(size)
	}
	if s.Section != "" {
		words += " in " + s.Section
	}
	return Fact{"variable", words + ", from " + unitText(s.Unit.Name, s.Unit.Input)}
}

// instancesText is empty if they are not known.
func instancesText(t *compare.Type) string {
	if t.Usage == nil {
		return ""
	}
	return digits(t.Usage.Instances())
}
