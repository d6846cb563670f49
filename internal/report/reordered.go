package report

import (
	"fmt"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/internal/report/emit"
	"github.com/structlens/structlens/model"
)

// Declaration writes a reordered type as source.
func Declaration(d *Detail) string { return emit.Reordered(d.Record, d.Target, d.Reordered) }

func (s *Show) reordered(d *Detail) {
	p := s.page
	p.line()
	var saving model.Bytes
	if d.Reordered != nil {
		saving = d.Layout.Size - d.Reordered.Shape.Size
	}
	if d.Withheld != nil && d.Withheld.Saving > saving {
		p.facts([]Fact{WithheldFact(d.Withheld)})
	}
	switch {
	case d.Reordered != nil:
		p.paragraph("  ", "Initialisers that name no members, such as {1, 2}, must be changed with the order.")
		p.line("  ", p.paint(fmt.Sprintf("This order saves %s, from %d to %d:", prose.Bytes(saving), d.Layout.Size, d.Reordered.Shape.Size), text.Bold))
		p.line()
		p.line(Declaration(d))
	case !d.Verdict.IsExplained():
		p.line("  The members cannot be reordered: the rules do not give this layout.")
	case d.Withheld != nil:
		p.line("  No safe order of the members is smaller.")
	case d.AlignedPadding > 0:
		p.line("  No order is smaller, unless members pass one that is explicitly aligned (--across-aligned).")
	default:
		p.line("  No order of the members is smaller.")
	}
}

// WithheldFact mentions a saving that is not advised.
func WithheldFact(w *compare.Withheld) Fact {
	return Fact{"not advised", "an order that saves " + prose.Bytes(w.Saving) + " (--unsafe): " + restraintText(w.Restraint)}
}

func restraintText(r compare.Restraint) string {
	const listed = 4
	head := listSome(r.Head, listed, func(m model.Member) string { return m.Label() })
	var reasons []string
	switch r.Kind {
	case compare.SystemHeader:
		return "the type belongs to the system or the standard library"
	case compare.UserAPI:
		return "the type is in a uapi header, which other programs are built with"
	case compare.PackedType:
		return "the type is packed, as a file or wire format is"
	case compare.RegisterMap:
		return "its members are volatile, as a device's registers are"
	case compare.Checksummed:
		return "it ends in a checksum, as a stored record or a packet does"
	case compare.FirstMember:
		reasons = append(reasons, "code may rely on "+head+" coming first")
	case compare.SharedHead:
		reasons = append(reasons, r.SharedWith.Name+" also starts with "+head)
	case compare.NoHead:
	}
	if r.Last != nil {
		reasons = append(reasons, r.Last.Label()+" may serve as a flexible array")
	}
	return prose.Join(reasons, "and")
}
