package explorer

import (
	"io"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/model"
)

// Audit writes the page of an audit. The auditors are those that judged its types.
func Audit(w io.Writer, audit *report.Audit, auditors []*compare.Auditor, view report.View) error {
	b := newBuilder("audit", view, auditors)
	b.Headline, b.System = audit.Total()+".", audit.System
	b.addInputs(audit.Inputs)
	b.addMemory(audit)
	b.addRanking(audit.Types)
	if audit.ShowsTotals() {
		b.Columns = append(b.Columns, "in all")
		for i, t := range audit.Types {
			b.Types[i].Amounts = append(b.Types[i].Amounts, t.TotalSaving().Bits())
		}
	}
	b.bySeverity()
	for _, f := range compare.Findings(audit.Types, compare.Warning) { // what reordering saves is a column
		b.addProblem(f, report.AuditMessage(f), b.typesOf(f))
	}
	return b.write(w)
}

func (b *builder) addInputs(in report.Inputs) {
	b.Subject = strings.Join(in.Paths, ", ")
	for _, program := range in.Programs {
		described := in.Describe(program)
		b.Facts = append(b.Facts, b.fact("input", described.Label+": "+described.Text))
	}
	b.addCompilations(in.Programs)
	if passed := in.PassedOver(); passed != "" {
		b.Facts = append(b.Facts, b.fact("passed over", passed))
	}
	b.addLosses(in.Losses)
}

func (b *builder) addCompilations(programs []*model.Program) {
	for _, line := range report.Compilations(programs...) {
		b.Facts = append(b.Facts, b.fact("source", line))
	}
}

// addMemory tells how much of the programs' objects is padding, and where.
func (b *builder) addMemory(audit *report.Audit) {
	for _, m := range audit.Memory {
		for _, f := range audit.MemoryFacts(m) {
			b.Facts = append(b.Facts, b.fact(strings.ToLower(f.Label), f.Text))
		}
		title := "Sections with padding"
		if b.nameABI {
			title += " on " + m.Program.Target.Name
		}
		sections := b.newListing(title, 3, report.SectionColumns...)
		for _, row := range report.SectionRows(m.Sections, 0) {
			b.addRow(sections, row...)
		}
		if sections.Cells != nil {
			b.Listings = append(b.Listings, sections)
		}
	}
}

// addLosses keeps a page that is passed on from looking complete.
func (b *builder) addLosses(losses []error) {
	for _, loss := range losses {
		b.Facts = append(b.Facts, b.fact("unreadable", prose.Printable(loss.Error())))
	}
}

// addRanking lists types by verdict, with what they waste.
func (b *builder) addRanking(types []*compare.Type) {
	b.Columns = []string{"size", "padding", "saves"}
	b.UsualTag = fit.Natural.String()
	for _, verdict := range fit.Verdicts {
		b.Tags = append(b.Tags, verdict.String())
	}
	for _, t := range types {
		b.add(subject{Type: t}, t.Verdict.String(), t.Layout.Size.Bits(), t.Waste(), t.Saving.Bits())
	}
}
