package fit

import (
	"slices"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// question is something that debug info leaves open, with the answers other
// than "it is as recorded".
type question []func(*edit)

// questions lists what is open about a C++ class, in the order in which the answers
// must be applied: fillers come last, and from the back, as they move members.
func (w *workspace) questions(plain *edit) (all []question) {
	decl, target := &plain.Trial.Decl, w.Engine.Target()
	bound := alignmentBound(plain.Trial.Class.Layout.Size, plain.Shape, target)
	eachAlignment := func(from, to model.Bytes, answer func(*edit, model.Bytes)) (q question) {
		for align := from; align <= to; align *= 2 {
			q = append(q, func(e *edit) { answer(e, align) })
		}
		return q
	}
	all = append(all, eachAlignment(2, bound, (*edit).alignRecord))
	for i := range decl.Members {
		m := &decl.Members[i]
		x, _ := w.Engine.Measure(&plain.Trial, m.Type) // the plain reading was laid out
		if m.Type.Underlying().Record != nil && !target.Microsoft() {
			all = append(all, question{func(e *edit) { e.overlapMember(i) }})
		}
		if vector := asVector(m.Type, target); vector != nil {
			all = append(all, question{func(e *edit) { e.makeVector(i, vector) }})
		}
		if recorded := plain.Trial.Class.Decl.Members[i].Align; recorded != m.Align {
			all = append(all, question{func(e *edit) { e.restoreAlignment(i, recorded) }})
		}
		all = append(all, slices.Concat(
			eachAlignment(1, max(x.Align/2, 1), func(e *edit, align model.Bytes) { e.packMember(i, align) }),
			eachAlignment(2, bound, func(e *edit, align model.Bytes) { e.alignMember(i, align) })))
	}
	asked := map[*model.Record]bool{}
	for _, part := range w.appendParts(nil, plain) {
		if !asked[part.Class] {
			asked[part.Class] = true
			all = append(all, w.questionsAbout(part)...)
		}
	}
	for i := len(decl.Members); i >= 0; i-- {
		all = append(all, w.fillersBefore(plain, i))
	}
	return slices.DeleteFunc(all, func(q question) bool { return len(q) == 0 })
}

func (w *workspace) questionsAbout(part *rules.Shape) []question {
	var which question
	for _, alt := range w.alternatives(part.Class).all[1:] {
		which = append(which, func(e *edit) { e.use(alt) })
	}
	all := []question{which}
	for kind := range guessMemberEnd + 1 {
		var q question
		for g := range w.guessesAbout(part.Class, kind) {
			q = append(q, func(e *edit) {
				current, _ := w.Engine.ShapeIn(&e.Trial, part.Class) // it is solved
				e.use(w.applyGuess(g, current))
			})
		}
		all = append(all, q)
	}
	return all
}

// fillersBefore offers some bytes of unnamed bit-fields before member i, and for
// a bit-field also the bits before it in its unit.
func (w *workspace) fillersBefore(plain *edit, i int) (q question) {
	const most = 16
	var lead []model.Member
	if members := plain.Trial.Decl.Members; i < len(members) && members[i].BitField {
		unit, offset := w.unitOf(plain, i), plain.Trial.Class.Layout.Members[i].Offset
		for bits := offset % 8; bits < unit.Bits(); bits += 8 {
			lead = append(lead, filler(unit, bits))
		}
	}
	for n := range model.Bytes(most + 1) {
		q = append(q, func(e *edit) { e.fill(i, byteFillers(n)...) })
		for _, bits := range lead {
			q = append(q, func(e *edit) { e.fill(i, append(byteFillers(n), bits)...) })
		}
	}
	for _, size := range []model.Bytes{2, 4, 8} {
		q = append(q, func(e *edit) { e.fill(i, filler(size, 0)) }, func(e *edit) { e.fill(i, filler(size, 1)) },
			func(e *edit) { e.fill(i, filler(size, size.Bits()), filler(1, 8)) })
	}
	return q
}
