package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// Audit is the result of an audit.
type Audit struct {
	Inputs
	Types []*compare.Type // ranked
	Order compare.Order
	// Memory has an entry for each program whose objects are known.
	Memory []*compare.Memory
	// Filtered is set if Types is a selection. The text then lists types that
	// waste nothing too.
	Filtered bool
	// Top is how many types the text lists; zero for all.
	Top int
	// System includes system types in the text's ranking.
	System bool
	// Command returns the command line that is suggested next: "structlens show app Session".
	Command func(*compare.Type) string
}

// Text writes a summary that fits a screen.
func (a *Audit) Text(w io.Writer, style Style) error {
	p := newPage(w, style)
	p.inputs(a.Inputs)
	p.verdictCounts(a)
	p.findingSummary(a)
	p.sharedLines(a)
	listed := p.ranking(a)
	p.memory(a, listed)
	if len(listed) > 0 {
		p.line()
		next := a.Command(listed[0])
		if listed[0].Saving > 0 {
			next += " --reorder"
		}
		p.line(p.paint("Next: ", text.Bold), next)
	}
	return p.Flush()
}

// Total counts the types, and those that they were selected from.
func (a *Audit) Total() string {
	if !a.Filtered {
		return prose.Count(len(a.Types), "type")
	}
	all := 0
	for _, program := range a.Programs {
		all += len(program.Records)
	}
	return fmt.Sprintf("%d of %s selected", len(a.Types), prose.Count(all, "type"))
}

func (p *page) verdictCounts(a *Audit) {
	counts := make([]int, len(fit.Verdicts))
	for _, t := range a.Types {
		counts[t.Verdict]++
	}
	var parts []string
	for _, v := range fit.Verdicts {
		if counts[v] > 0 {
			parts = append(parts, strconv.Itoa(counts[v])+" "+p.verdict(v))
		}
	}
	total := a.Total()
	if parts == nil {
		p.line(total, ".")
		return
	}
	p.line(total, ": ", strings.Join(parts, ", "))
	if counts[fit.Incomplete] > 0 && slices.ContainsFunc(a.Types, lacksAClass) {
		p.paragraph("  ", "Incomplete types hold a class that is only declared. Add the library that defines it as another PATH, "+
			"or "+defineAllClasses+".")
	}
}

func lacksAClass(t *compare.Type) bool { return len(t.Caveats().Undefined) > 0 }

func (p *page) findingSummary(a *Audit) {
	const listed = 6
	if len(a.Types) == 0 {
		return
	}
	findings := compare.Findings(a.Types, compare.Warning)
	if len(findings) == 0 {
		p.line("No errors or warnings.")
		return
	}
	p.heading("Findings: " + severityCounts(findings))
	shown := findings
	if a.Top != 0 {
		shown = findings[:min(len(findings), listed)]
	}
	for _, f := range shown {
		p.finding(f)
	}
	if more := len(findings) - len(shown); more > 0 {
		p.line(fmt.Sprintf("  and %d more; --top 0 lists all", more))
	}
}

// sharedLines lists those notes if they are few, or if all are asked for.
func (p *page) sharedLines(a *Audit) {
	const listed = 2
	var notes []compare.Finding
	for _, t := range a.Types {
		if note, ok := t.Finding(compare.SharedCacheLine); ok {
			notes = append(notes, note)
		}
	}
	if a.Top != 0 && len(notes) > listed {
		p.line(fmt.Sprintf("In %d types, atomics or locks share a cache line; --top 0 lists them. [%s]", len(notes), compare.SharedCacheLine))
		return
	}
	slices.SortStableFunc(notes, compare.CompareFindings)
	for _, note := range notes {
		p.finding(note)
	}
}

func severityCounts(findings []compare.Finding) string {
	counts := map[compare.Severity]int{}
	for _, f := range findings {
		counts[f.Severity]++
	}
	var parts []string
	for _, s := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, prose.Count(counts[s], s.String()))
	}
	return strings.Join(parts, ", ")
}

func (p *page) finding(f compare.Finding) {
	where := ""
	if f.Site.File != "" {
		where = " (" + fitPath(f.Site.String(), p.Width/3) + ")"
	}
	p.paragraph("  "+p.severity(f.Severity)+" ", fitName(f.Type, p.Width/2)+where+": "+AuditMessage(f)+" ["+string(f.Rule)+"]")
}

var rankingTitles = map[compare.Order]string{
	compare.BySaving: "Types that waste most", compare.ByTotal: "Types that waste most over all their instances",
	compare.ByPadding: "Types with the most padding",
	compare.ByNested:  "Types with the most nested padding", compare.BySize: "Largest types", compare.ByName: "Types by name",
}

// ranking writes the table of types, and returns those in it.
func (p *page) ranking(a *Audit) (listed []*compare.Type) {
	system, savers, saving := 0, 0, model.Bytes(0)
	ranksWaste := a.Order == compare.BySaving || a.Order == compare.ByTotal || a.Order == compare.ByPadding
	for _, t := range a.Types {
		switch {
		case t.System && !a.System:
			system++
		case t.Avoidable() > 0 || a.Filtered || !ranksWaste:
			listed = append(listed, t)
			if t.Saving > 0 {
				savers++
				saving += t.Saving
			}
		}
	}
	if len(listed) > 0 {
		title := rankingTitles[a.Order]
		if a.Top != 0 && len(listed) > a.Top {
			title = fmt.Sprintf("%s (%d of %d)", title, a.Top, len(listed))
			listed = listed[:a.Top]
		}
		p.heading(title)
		p.typeTable(listed, a)
	} else if len(a.Types) > system {
		p.line("No type has padding to spare.")
	}
	if savers > 0 {
		p.line(fmt.Sprintf("Reordering would save %s in %s.", prose.Bytes(saving), prose.Count(savers, "type")))
	}
	if system > 0 {
		p.line(fmt.Sprintf("Left out of the ranking: %s from system headers or the standard library (--system).", prose.Count(system, "type")))
	}
	return listed
}

func (p *page) typeTable(types []*compare.Type, a *Audit) {
	type column struct {
		title string
		shown bool
		value func(*compare.Type) string
	}
	aligned := slices.ContainsFunc(types, func(t *compare.Type) bool { return t.AlignedPadding > 0 })
	counted := a.ShowsTotals()
	columns := slices.DeleteFunc([]column{
		{"in all", counted, func(t *compare.Type) string { return orDash(t.TotalSaving().Bits()) }},
		{"instances", counted, func(t *compare.Type) string { return cmp.Or(instancesText(t), "?") }},
		{"saves", true, func(t *compare.Type) string { return orDash(t.Saving.Bits()) }},
		{"padding", true, func(t *compare.Type) string { return bytesAndBits(t.Waste()) }},
		{"+aligned", aligned, func(t *compare.Type) string { return orDash(t.AlignedPadding) }},
		{"nested", a.Order == compare.ByNested, func(t *compare.Type) string { return bytesAndBits(t.Object.Nested) }},
		{"size", true, func(t *compare.Type) string { return digits(t.Layout.Size) }},
	}, func(c column) bool { return !c.shown })

	var header []string
	var right []int
	for i, c := range columns {
		header = append(header, c.title)
		right = append(right, i)
	}
	header = append(header, "verdict", "type", "declared at")
	nameWidth, siteWidth := 0, 0
	if p.Width > 0 {
		room := max(p.Width-9*len(columns)-15, 40)
		for _, t := range types {
			nameWidth = max(nameWidth, len(t.VariantName))
		}
		nameWidth = min(nameWidth, room*3/5)
		siteWidth = room - nameWidth
	}
	if len(a.Programs) > 1 {
		header = append(header, "abi")
	}
	var rows [][]string
	for _, t := range types {
		var row []string
		for _, c := range columns {
			row = append(row, c.value(t))
		}
		row = append(row, p.verdict(t.Verdict), fitName(t.VariantName, nameWidth), fitPath(t.Site().String(), siteWidth), t.Target.Name)
		rows = append(rows, row[:len(header)])
	}
	p.table(header, rows, right...)
}
