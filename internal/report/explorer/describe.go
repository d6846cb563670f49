package explorer

import (
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/model"
)

// maxPageRows bounds the rows of all drawings together. Each class repeats the
// rows of its bases, so they can far outgrow the input, and a browser's memory.
const maxPageRows = 2 << 20

// describe gives an entry its facts and drawings.
func (b *builder) describe(e *entry, s subject) {
	dimensions := report.Dimensions(s.Type)
	if b.nameABI {
		dimensions += " on " + s.Target.Name
	}
	e.Facts = append(e.Facts, b.fact("size", dimensions))
	e.Facts = b.appendFacts(e.Facts, report.Origins(s.Type))
	e.Facts = append(e.Facts, b.fact("verdict", s.Verdict.String()+report.PackSummary(s.Type)))
	e.Facts = b.appendFacts(e.Facts, report.Caveats(s.Type))
	if b.rowsLeft <= 0 {
		e.Facts = append(e.Facts, b.fact("not drawn", "the page is full; use structlens show, or select fewer types"))
		return
	}
	own := b.outline(s.Type, s.Record)
	e.Facts = b.appendFacts(e.Facts, b.view.Totals(s.Type, own.rows))
	switch {
	case s.older != nil:
		e.Drawings = b.contrast("Old", b.outline(s.older, s.older.Record), "New", own)
	case s.rival != nil:
		e.Drawings = b.contrast(usedBy(s.Record), own, usedBy(s.rival.Record), b.outline(s.rival, s.rival.Record))
	case s.Predicted != nil:
		predicted := &model.Record{Name: s.Name, Decl: s.Decl, Layout: *s.Predicted}
		e.Drawings = b.contrast("Observed", own, "Predicted", b.outline(s.Type, predicted))
	default:
		e.Drawings = []drawing{b.draw("Observed", own, nil)}
		b.addReordered(e, s)
	}
}

func usedBy(r *model.Record) string {
	if unit := r.Units.First(); unit != nil {
		return "In " + unit.Name
	}
	return "Observed"
}

// contrast draws two layouts, and marks in each the fields that the other does
// not have in the same place.
func (b *builder) contrast(leftTitle string, left outline, rightTitle string, right outline) []drawing {
	drawings := []drawing{b.draw(leftTitle, left, absentFrom(right)), b.draw(rightTitle, right, absentFrom(left))}
	drawings[0].Mark, drawings[1].Mark = b.texts.add("differs"), b.texts.add("differs")
	return drawings
}

func absentFrom(other outline) func(*model.Row) bool {
	type place struct {
		name string
		span model.Span
	}
	places := make(map[place]bool, len(other.rows))
	for i := range other.rows {
		if r := &other.rows[i]; r.Row == model.RowField {
			places[place{r.Name, r.Span}] = true
		}
	}
	return func(r *model.Row) bool { return r.Row == model.RowField && !places[place{r.Name, r.Span}] }
}
