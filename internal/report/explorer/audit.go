package explorer

import (
	"io"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/internal/report"
)

// Audit writes the page of an audit. The auditors are those that judged its types.
func Audit(w io.Writer, audit *report.Audit, auditors []*compare.Auditor, view report.View) error {
	b := newBuilder("audit", view, auditors)
	b.Headline, b.System = audit.Total()+".", audit.System
	b.addInputs(audit.Inputs)
	b.addRanking(audit.Types)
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
	if passed := in.PassedOver(); passed != "" {
		b.Facts = append(b.Facts, b.fact("passed over", passed))
	}
	b.addLosses(in.Losses)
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
	for _, verdict := range fit.Verdicts {
		b.Tags = append(b.Tags, verdict.String())
	}
	for _, t := range types {
		b.add(subject{Type: t}, t.Verdict.String(), t.Layout.Size.Bits(), t.Waste(), t.Saving.Bits())
	}
}
