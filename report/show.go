package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/structlens/structlens/compare"
	"github.com/structlens/structlens/compare/fit"
	"github.com/structlens/structlens/compare/reorder"
	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// Detail is one type with whatever was asked about it.
type Detail struct {
	*compare.Type
	Prediction *compare.Prediction // if the layout is one
	Rows       []model.Row         // for text
	Steps      []rules.Step
	// Reordered is nil if no order is smaller, or if AskedReorder is not set.
	Reordered    *reorder.Result
	AskedReorder bool
	// Occupants are at Offset, which is Unknown if none was asked for.
	Offset    model.Bytes
	Occupants []model.Occupant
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
	written int
}

// NewShow returns a writer of types as text. Call Close at the end.
func NewShow(w io.Writer, style Style, view View) *Show {
	return &Show{page: newPage(w, style), View: view}
}

// Close reports any error in writing.
func (s *Show) Close() error { return s.page.Flush() }

// Add writes one type.
func (s *Show) Add(d *Detail) {
	p := s.page
	if s.written++; s.written > 1 {
		p.line()
	}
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
	p.steps(d.Steps)
	if d.AskedReorder {
		s.reordered(d)
	}
}

func (s *Show) title(d *Detail) {
	p := s.page
	facts := d.Layout.Size.Amount()
	if n := len(d.Alignments); n > 1 && d.Verdict == fit.Natural {
		facts += fmt.Sprintf(", alignment %d if not packed", d.Alignments[n-1])
	} else if n > 0 {
		facts += ", alignment " + model.Join(model.Digits(d.Alignments), "or")
	}
	if d.Prediction != nil {
		facts += " on " + columnTitle(d.Prediction)
	} else if s.NameABI {
		facts += " on " + d.Target.Name
	}
	p.line(p.paint(d.Decl.Kind.String()+" "+d.Name, text.Bold), ": ", facts)
	const listed = 3
	if len(d.Sites) > 0 {
		p.paragraph("  declared at ", listSome(d.Sites, listed, model.Site.String))
	}
	if len(d.Aliases) > 0 {
		p.paragraph("  also named  ", listSome(d.Aliases, listed, func(alias string) string { return alias }))
	}
	if d.Variants > 1 {
		units := d.Units.Sorted()
		p.paragraph("  variant     ", fmt.Sprintf("one of %d with this name, used by %s: %s",
			d.Variants, model.Count(len(units), "unit"), listSome(units, listed, func(u *model.Unit) string { return u.Name })))
	}
}

func listSome[T any](items []T, most int, name func(T) string) string {
	var names []string
	for _, item := range items[:min(len(items), most)] {
		names = append(names, name(item))
	}
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(items)-most)
	}
	return strings.Join(names, ", ")
}

// packSummary words the pack values that reproduce a layout.
func packSummary(t *compare.Type) string {
	values := "pack " + model.Join(model.Digits(t.Pack), "or")
	switch {
	case t.Verdict > fit.Adjusted:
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

func (s *Show) remarks(d *Detail) {
	p := s.page
	p.line("  verdict     ", p.verdict(d.Verdict), packSummary(d.Type))
	for _, assumption := range d.Assumptions {
		p.paragraph("  assuming    ", assumption)
	}
	for _, note := range d.Notes {
		p.paragraph("  note        ", note)
	}
	if d.Prediction != nil {
		for _, doubt := range d.Prediction.Doubts {
			p.paragraph("  "+p.paint("uncertain", text.FgYellow)+"   ", doubt)
		}
	}
	for _, f := range d.Findings {
		if f.Severity != compare.Note {
			p.paragraph("  "+p.severity(f.Severity)+strings.Repeat(" ", 12-len(f.Severity.String())), f.Message)
		}
	}
}

func (s *Show) totals(d *Detail) {
	p, object := s.page, d.Object
	var parts []string
	holes, tail := len(object.Holes), object.Tail()
	if tail > 0 {
		holes--
	}
	if holes > 0 {
		parts = append(parts, (object.Padding()-tail).Amount()+" in "+model.Count(holes, "hole"))
	}
	if tail > 0 {
		parts = append(parts, tail.Amount()+" at the end")
	}
	padding := "none"
	if parts != nil {
		padding = strings.Join(parts, ", ")
	}
	if d.AlignedPadding > 0 {
		padding += "; explicit alignment asks for " + d.AlignedPadding.Amount() + " of it"
	}
	if unknown := model.Total(object.Unknown); unknown > 0 {
		padding += "; " + unknown.Amount() + " unknown"
	}
	p.paragraph("  padding     ", padding)
	if atLeast := ""; object.Nested > object.Padding() {
		if object.NestedPartial {
			atLeast = "at least "
		}
		p.line("  nested      ", atLeast, object.Nested.Amount(), " with the padding inside members")
	}
	if reused := d.ReusedTail(); reused > 0 {
		p.line("  reused      ", reused.Amount(), " of tail padding in bases")
	}
	if size := d.Layout.Size; size > s.CacheLine {
		lines := model.Count((size+s.CacheLine-1)/s.CacheLine, "cache line")
		crossing := slices.DeleteFunc(slices.Clone(d.Rows), func(row model.Row) bool { return !s.straddles(&row) || row.Nested })
		if len(crossing) > 0 {
			lines += "; " + model.Count(len(crossing), "member") + " would fit in one but cross into the next"
		}
		p.line("  spans       ", lines)
	}
	if d.Saving > 0 && !d.AskedReorder {
		p.line("  reordering  would save ", d.Saving.Amount(), " (--reorder)")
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
		subject := strings.TrimPrefix(strings.TrimPrefix(pair.Subject, "the offset of "), "the ")
		rows = append(rows, []string{s.offset(pair.Observed), s.offset(pair.Predicted), subject, mark})
	}
	p.line()
	p.table([]string{"observed", "predicted", "", ""}, rows, 0, 1)
}

func (p *page) steps(steps []rules.Step) {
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
	within := func(span model.Span) bool { return span.Offset < at+8 && at < span.End() }
	for _, o := range d.Occupants {
		what := o.Path
		if o.Type != nil {
			what += " (" + o.Type.String() + ")"
		}
		if o.Member != nil && o.Member.BitField {
			p.line(lead, what, ", ", model.Count(o.Size, "bit"), " from ", s.offset(o.Offset))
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
