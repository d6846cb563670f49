package explorer

import (
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/model"
)

// addReordered draws a smaller order of the members, if there is one.
func (b *builder) addReordered(e *entry, s subject) {
	if s.Saving == 0 {
		return
	}
	order := b.auditors[s.Record].Reorder(s.Type, false)
	if order == nil {
		return
	}
	reordered := &model.Record{Name: s.Name, Decl: order.Decl, Layout: order.Shape.Layout}
	moved := map[*model.Member]bool{}
	for i, hasMoved := range order.Moved {
		if hasMoved {
			moved[&reordered.Decl.Members[i]] = true
		}
	}
	d := b.draw("Reordered", b.outline(s.Type, reordered), func(r *model.Row) bool { return moved[r.Member] })
	d.Mark = b.texts.add("moved")
	e.Facts = append(e.Facts, b.fact("reordering", "would save "+prose.Bytes(s.Saving)))
	e.Drawings, e.Declaration = append(e.Drawings, d), report.Declaration(&report.Detail{Type: s.Type, Reordered: order})
}
