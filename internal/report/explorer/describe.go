package explorer

import (
	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/model"
)

// maxPageRows bounds the rows of all drawings together. Each class repeats the
// rows of its bases, so they can far outgrow the input, and a browser's memory.
const maxPageRows = 2 << 20

func (b *builder) describeAll() {
	for i, s := range b.subjects {
		if s.Type != nil {
			b.describe(b.Types[i], s)
		}
	}
}

// describe gives an entry its facts and views.
func (b *builder) describe(e *entry, s subject) {
	if s.isEnum() {
		b.describeChangedEnum(e, s)
		return
	}
	dimensions := report.Dimensions(s.Type)
	if b.nameABI {
		dimensions += " on " + s.Target.Name
	}
	e.Facts = append(e.Facts, b.fact("size", dimensions))
	e.Facts = b.appendFacts(e.Facts, report.Origins(s.Type))
	e.Facts = append(e.Facts, b.fact("verdict", s.Verdict.String()+report.PackSummary(s.Type)))
	e.Facts = b.appendFacts(e.Facts, report.Caveats(s.Type))
	if note, found := s.Finding(compare.SharedCacheLine); found {
		e.Facts = append(e.Facts, b.fact(note.Severity.String(), report.AuditMessage(note)))
	}
	if b.rowsLeft <= 0 {
		e.Facts = append(e.Facts, b.fact("not drawn", "the page is full; use structlens show, or select fewer types"))
		return
	}
	own := b.outline(s.Type, s.Record)
	e.Facts = b.appendFacts(e.Facts, b.view.Totals(s.Type, own.rows))
	e.Facts = b.appendFacts(e.Facts, report.UsageFacts(s.Type))
	if s.older != nil {
		e.Views = []view{b.drawChange(s, own)}
		b.addChangedSlots(e, s)
		return
	}
	for _, c := range s.conflicts {
		e.Views = append(e.Views, b.drawConflict(c, s.Type))
	}
	e.Views = append(e.Views, b.drawObserved(s.Type, own))
	b.addReordered(e, s)
	b.addSlots(e, s.Type)
}

// drawChange draws the old layout beside the new.
func (b *builder) drawChange(s subject, newer outline) view {
	older := b.outline(s.older, s.older.Record)
	var oldMarks, newMarks []mark
	switch {
	case s.change == nil:
	case diff.IsMirror(diff.Pair{Old: s.older.Record, New: s.Record}):
		oldMarks, newMarks = markMirror(older.rows, newer.rows, s.change)
	default:
		oldMarks, newMarks = markDifferences(older.rows, newer.rows, s.change)
	}
	return view{Title: b.texts.add("Layout"), Drawings: []drawing{b.draw("Old", older, oldMarks), b.draw("New", newer, newMarks)}}
}

// drawObserved draws a type, beside its prediction if that is another layout.
func (b *builder) drawObserved(t *compare.Type, own outline) view {
	var observed view
	if t.Predicted == nil {
		observed.Drawings = []drawing{b.draw("Observed", own, nil)}
	} else {
		predicted := &model.Record{Name: t.Name, Decl: t.Decl, Layout: *t.Predicted}
		observed = b.contrast("Observed", own, "Predicted", b.outline(t, predicted), nil)
	}
	observed.Key, observed.Title = "observed", b.texts.add("Observed")
	return observed
}

// contrast draws two layouts, and marks how their fields differ. The change may be nil.
func (b *builder) contrast(leftTitle string, left outline, rightTitle string, right outline, change *diff.Change) view {
	leftMarks, rightMarks := markDifferences(left.rows, right.rows, change)
	return view{Drawings: []drawing{b.draw(leftTitle, left, leftMarks), b.draw(rightTitle, right, rightMarks)}}
}
