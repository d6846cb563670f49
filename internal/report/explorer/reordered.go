package explorer

import (
	"github.com/structlens/structlens/internal/compare/reorder"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/model"
)

// mostMembersForFewMoves keeps the search for few moves to the types in which it
// is quick. On a kernel's largest it takes longer than the whole audit.
const mostMembersForFewMoves = 24

// addReordered draws a smaller order of the members, if there is one.
func (b *builder) addReordered(e *entry, s subject) {
	if s.Saving == 0 {
		return
	}
	fewMoves := len(s.Decl.Members) <= mostMembersForFewMoves
	order := b.auditors[s.Record].ReorderWith(s.Type, reorder.Options{FewestMoves: fewMoves})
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
	saving := "would save " + prose.Bytes(s.Saving)
	if !fewMoves {
		saving += "; structlens show --reorder looks for an order that moves fewer members"
	}
	e.Facts = append(e.Facts, b.fact("reordering", saving))
	e.Drawings, e.Declaration = append(e.Drawings, d), report.Declaration(&report.Detail{Type: s.Type, Reordered: order})
}
