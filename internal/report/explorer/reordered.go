package explorer

import (
	"sync"

	"github.com/structlens/structlens/internal/compare/reorder"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/model"
)

// advice is a smaller order of a type's members, or nil, and its text.
type advice func() (*reorder.Result, string)

func (b *builder) adviceFor(s subject) advice {
	auditor := b.auditors[s.Record]
	return sync.OnceValues(func() (*reorder.Result, string) {
		order := auditor.Reorder(s.Type, false)
		if order == nil {
			return nil, ""
		}
		return order, report.Declaration(&report.Detail{Type: s.Type, Reordered: order})
	})
}

// addReordered adds a view of a smaller order of the members, if there is one.
func (b *builder) addReordered(e *entry, s subject) {
	if s.Saving > 0 {
		e.Facts = append(e.Facts, b.fact("reordering", "would save "+prose.Bytes(s.Saving)))
	}
	if s.Withheld != nil {
		e.Facts = b.appendFacts(e.Facts, []report.Fact{report.WithheldFact(s.Withheld)})
	}
	if s.advice == nil {
		return
	}
	order, declaration := s.advice()
	if order == nil {
		return
	}
	reordered := &model.Record{Name: s.Name, Decl: order.Decl, Layout: order.Shape.Layout}
	memberMarks := map[*model.Member]mark{}
	for i, hasMoved := range order.Moved {
		if hasMoved {
			memberMarks[&reordered.Decl.Members[i]] = markMoved
		}
	}
	o := b.outline(s.Type, reordered)
	marks := make([]mark, len(o.rows))
	for i := range o.rows {
		marks[i] = memberMarks[o.rows[i].Member]
	}
	e.Views = append(e.Views, view{
		Key: "reordered", Title: b.texts.add("Reordered"), Drawings: []drawing{b.draw("Reordered", o, marks)}, Declaration: declaration,
	})
}
