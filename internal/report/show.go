package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/reorder"
	"github.com/structlens/structlens/internal/compare/slots"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// Detail is one type with whatever was asked about it.
type Detail struct {
	*compare.Type
	Prediction *compare.Prediction // if the layout is one
	Variables  []*model.Static     // by which the type was asked for
	Differs    bool                // from the other predictions of the type, or else from the binary
	Rows       []model.Row         // for text
	Steps      []compare.Step
	VTables    *slots.Tables // if they were asked for
	// MovedSlots are those in which a prediction differs from the binary.
	MovedSlots *compare.SlotDifferences
	// Reordered is nil if no order is smaller, or if AskedReorder is not set.
	Reordered    *reorder.Result
	AskedReorder bool
	// Occupants are at Offset, which is Unknown if none was asked for.
	Offset    model.Bytes
	Occupants []model.Occupant
	// Element is that of an array variable in which Offset lies, if it is not the first.
	Element int64
}

// View is how the rows of a type are drawn.
type View struct {
	Hex       bool
	CacheLine model.Bytes
}

// Show writes types in full, one after another.
type Show struct {
	page *page
	View
	// NameABI adds the ABI to each heading.
	NameABI bool
	begun   bool
}

// NewShow returns a writer of types as text. Call Close at the end.
func NewShow(w io.Writer, style Style, view View) *Show {
	return &Show{page: newPage(w, style), View: view}
}

// Close reports any error in writing.
func (s *Show) Close() error { return s.page.Flush() }

// separate puts an empty line before each type but the first.
func (s *Show) separate() {
	if s.begun {
		s.page.line()
	}
	s.begun = true
}

// Add writes one type.
func (s *Show) Add(d *Detail) {
	p := s.page
	s.separate()
	s.title(d)
	if d.Offset != model.Unknown {
		s.occupants(d)
		return
	}
	s.remarks(d)
	p.line()
	keys := s.rows(d)
	s.byteMap(d, keys)
	p.line()
	s.totals(d)
	if d.Predicted != nil {
		s.sideBySide(d.Type)
	}
	if d.VTables != nil {
		s.vtables(d.VTables)
	}
	if d.MovedSlots != nil {
		s.movedSlots(d.MovedSlots)
	}
	p.steps(d.Steps)
	if d.AskedReorder {
		s.reordered(d)
	}
}

func (s *Show) title(d *Detail) {
	const mostVariables = 3
	p := s.page
	facts := Dimensions(d.Type)
	if d.Prediction != nil {
		facts += " on " + columnTitle(d.Prediction)
	} else if s.NameABI {
		facts += " on " + d.Target.Name
	}
	p.line(p.paint(d.Decl.Kind.String()+" "+d.Name, text.Bold), ": ", facts)
	p.facts(each(d.Variables[:min(len(d.Variables), mostVariables)], variableFact))
	if more := len(d.Variables) - mostVariables; more > 0 {
		p.facts([]Fact{{"", "and " + digits(int64(more)) + " more"}})
	}
	p.facts(Origins(d.Type))
}

func (p *page) facts(facts []Fact) {
	for _, fact := range facts {
		p.paragraph("  "+fact.Label+spaces(12-len(fact.Label)), fact.Text)
	}
}

func (s *Show) remarks(d *Detail) {
	p := s.page
	p.line("  verdict     ", p.verdict(d.Verdict), PackSummary(d.Type))
	p.facts(Caveats(d.Type))
	if d.Prediction != nil {
		for _, doubt := range Doubts(d.Prediction.Doubts) {
			p.paragraph("  "+p.paint("uncertain", text.FgYellow)+"   ", doubt)
		}
	}
	for _, f := range d.Findings(compare.Note) {
		if f.Rule != compare.ReorderablePadding { // which is among the totals
			p.paragraph("  "+p.severity(f.Severity)+spaces(12-len(f.Severity.String())), AuditMessage(f))
		}
	}
}

func (s *Show) totals(d *Detail) {
	s.page.facts(s.Totals(d.Type, d.Rows))
	s.page.facts(UsageFacts(d.Type))
	if d.AskedReorder {
		return
	}
	if d.Saving > 0 {
		s.page.line("  reordering  would save ", prose.Bytes(d.Saving), " (--reorder)")
	}
	if d.Withheld != nil {
		s.page.facts([]Fact{WithheldFact(d.Withheld)})
	}
}

func (s *Show) sideBySide(t *compare.Type) {
	p := s.page
	var rows [][]string
	for _, pair := range t.SideBySide() {
		mark := ""
		if pair.Observed != pair.Predicted {
			mark = p.paint("differs", text.FgRed)
		}
		rows = append(rows, []string{s.offset(pair.Observed), s.offset(pair.Predicted), differenceLabel(pair), mark})
	}
	p.line()
	p.table([]string{"observed", "predicted", "", ""}, rows, 0, 1)
}

func (p *page) steps(steps []compare.Step) {
	if len(steps) > 0 {
		p.line()
	}
	for _, step := range steps {
		p.paragraph("  ", step.Subject+": "+step.Text)
	}
}

func (s *Show) occupants(d *Detail) {
	p, at := s.page, d.Offset.Bits()
	lead := "  at " + s.offset(at) + ": "
	if d.Element > 0 {
		lead = "  at " + s.offset(at) + " of element " + digits(d.Element) + ": "
	}
	within := func(span model.Span) bool { return span.Offset < at+8 && at < span.End() }
	for _, o := range d.Occupants {
		what := o.Path
		if o.Type != nil {
			what += " (" + o.Type.String() + ")"
		}
		if o.Member != nil && o.Member.BitField {
			p.line(lead, what, ", ", prose.Count(o.Size, "bit"), " from ", s.offset(o.Offset))
		} else {
			p.line(lead, what, fmt.Sprintf(", byte %d of %d", (at-o.Offset).Floor(), o.Size.Floor()))
		}
	}
	switch {
	case len(d.Occupants) > 0:
	case d.Offset >= d.Layout.Size:
		p.line(lead, "beyond the end")
	case slices.ContainsFunc(d.Object.Holes, within):
		p.line(lead, "padding")
	case slices.ContainsFunc(d.Object.Unknown, within) || d.Object.NestedPartial:
		p.line(lead, "unknown: a type that is only declared may lie there")
	default:
		p.line(lead, "padding inside a member")
	}
}
