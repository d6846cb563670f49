package fit

import (
	"slices"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

const (
	// maxAlignment is the largest unrecorded alignment that is assumed.
	maxAlignment = 1 << 16
	// lookBack is how many members before a mismatch may overlap it.
	lookBack = 6
)

// repairs offers a search the assumptions that could mend one mismatch.
type repairs struct {
	*searcher
	from *edit
}

// try makes a change to the reading, and adds the result to the search.
func (r *repairs) try(change func(*edit)) {
	if r.effort <= 0 {
		return
	}
	before, e := r.mark(), r.edit(&r.from.Reading)
	change(e)
	if added := e.Assumptions[len(r.from.Assumptions):]; len(added) > 0 && heaviest(added) <= r.limit {
		if r.effort -= effortPerRun + len(e.Trial.Decl.Members); r.run(e) && r.add(e, r.from) {
			return
		}
	}
	r.rewind(before)
}

func heaviest(assumptions []Assumption) (weight Weight) {
	for i := range assumptions {
		weight = max(weight, assumptions[i].Weight)
	}
	return weight
}

func (r *repairs) decl() *model.Declaration { return &r.from.Trial.Decl }

func (r *repairs) offer() {
	miss := &r.from.miss
	// Microsoft's pointers push all else along by the class's alignment, so
	// any part can be to blame for the first offset.
	pushed := r.Engine.Target().Microsoft() && len(r.from.Shape.Layout.Pointers) > 0 && (miss.place < atMember || miss.agreed == 0)
	switch miss.place {
	case atPointer, atBase:
		r.varyBases()
	case atMember:
		r.moveMember(miss.member)
	case atVirtualBase, atSize, atAlignment:
		if r.recordsAlignment() {
			r.changeEnd()
			r.changeAlignment()
			r.varyBases()
		} else {
			r.changeAlignment()
			r.varyBases()
			r.changeEnd()
		}
	}
	if pushed && miss.place <= atMember {
		r.changeAlignment()
		r.alignAnyMember()
	}
}

func (r *repairs) varyPart(part *model.Record) {
	// Within one detour a second choice for a part only undoes the first.
	chosen := func(standIn *rules.Shape) bool { return standIn.Class == part }
	if part == nil || slices.ContainsFunc(r.from.Trial.StandIns[r.from.settled:], chosen) {
		return
	}
	current, _ := r.Engine.ShapeIn(&r.from.Trial, part) // it is solved
	alts := r.alternatives(part).upTo(r.limit)
	for i, alt := range alts {
		same := func(other alternative) bool { return r.Engine.Interchangeable(&r.from.Trial, alt.shape, other.shape) }
		if alt.shape.Traits != current.Traits && !same(alternative{shape: current}) && !slices.ContainsFunc(alts[:i], same) {
			r.try(func(e *edit) { e.use(alt) })
		}
	}
}

// appendBases appends the shapes of a reading's virtual and direct bases.
func (s *Solver) appendBases(shapes []*rules.Shape, r *edit) []*rules.Shape {
	shapes = append(shapes, r.Shape.VirtualBaseShapes()...)
	for _, base := range r.Trial.Decl.Bases {
		if shape, err := s.Engine.ShapeIn(&r.Trial, base.Type.Record); err == nil && !base.Virtual {
			shapes = append(shapes, shape)
		}
	}
	return shapes
}

func (r *repairs) varyBases() {
	shapes := r.appendBases(make([]*rules.Shape, 0, 16), r.from)
	// Under Microsoft's rules a virtual base moves nothing that comes before it.
	if r.Engine.Target().Microsoft() && r.from.miss.place < atVirtualBase {
		shapes = slices.DeleteFunc(shapes, func(base *rules.Shape) bool { return !holdsInPlace(r.decl(), base.Class) })
	}
	for _, base := range shapes {
		r.varyPart(base.Class)
	}
	if r.limit < Assumed {
		return
	}
	for _, base := range shapes {
		r.guess(base, func(*edit) {}, guessAlignment, guessAttribute, guessEnd)
	}
}

// holdsInPlace reports whether a class is a non-virtual base or a member's type.
func holdsInPlace(decl *model.Declaration, class *model.Record) bool {
	return slices.ContainsFunc(decl.Bases, func(b model.Base) bool { return !b.Virtual && b.Type.Record == class }) ||
		slices.ContainsFunc(decl.Members, func(m model.Member) bool { return m.Type.Stored() == class })
}

// guess tries, each after another change, what could be true of a base or an
// overlapping member without showing in its own layout.
func (r *repairs) guess(part *rules.Shape, change func(*edit), kinds ...guessKind) {
	for _, kind := range kinds {
		for g := range r.guessesAbout(part.Class, kind) {
			if kind == guessEnd && r.detours == 0 && !r.mayClose(g.value-part.BaseSize) {
				continue
			}
			r.try(func(e *edit) {
				if alt := r.applyGuess(g, part); alt.shape.Traits != part.Traits && !r.Engine.Interchangeable(&e.Trial, alt.shape, part) {
					change(e)
					e.use(alt)
				}
			})
		}
	}
}

// mayClose reports whether moving the end of a base could mend the mismatch. Under
// Microsoft's rules what follows moves along, give or take alignment and the vbptr.
func (r *repairs) mayClose(shift model.Bytes) bool {
	gap := (r.from.miss.observed - r.from.miss.predicted).Floor()
	return !r.Engine.Target().Microsoft() || max(shift-gap, gap-shift) <= 2*r.from.Shape.Align
}

func (r *repairs) moveMember(i int) {
	m, miss := &r.decl().Members[i], &r.from.miss
	recorded := r.from.Trial.Class.Decl.Members[miss.agreed].Align
	if m.Align != recorded && m.Align == 0 {
		r.try(func(e *edit) { e.restoreAlignment(i, recorded) })
	}
	r.varyPart(m.Type.Stored())
	switch {
	case r.limit < Assumed:
	case miss.predicted < miss.observed && r.recordsAlignment() && !mayBeAtomic(m, miss.observed):
		r.fillGap(i, miss.observed)
		r.alignMember(i)
	case miss.predicted < miss.observed:
		r.alignMember(i)
		r.fillGap(i, miss.observed)
	default:
		r.overlap(i)
		r.packMember(i)
		r.separateBitField(i)
		r.widenToBitField(i)
	}
	r.reuseRoomBefore(i)
}

// recordsAlignment reports whether the compiler would normally have recorded an
// alignment attribute, which makes an unnamed bit-field the likelier cause of a gap.
func (r *repairs) recordsAlignment() bool {
	return r.decl().Producer.RecordsAlignment(r.Engine.Target())
}

// mayBeAtomic reports whether a member is a small struct at a multiple of its
// size. Before version 5, DWARF cannot say that a type is _Atomic.
func mayBeAtomic(m *model.Member, offset model.Bits) bool {
	const largest = 16
	part := m.Type.Underlying().Record
	return part != nil && part.Decl.Language == model.C && part.Layout.Size.IsAlignment() && part.Layout.Size <= largest && offset%part.Layout.Size.Bits() == 0
}

// reuseRoomBefore varies what decides where the data before a member ends.
func (r *repairs) reuseRoomBefore(i int) {
	members := r.decl().Members
	for j := i - 1; j >= max(i-lookBack, 0); j-- {
		if r.overlap(j); !members[j].NoUniqueAddress && r.from.Shape.Layout.Members[j].Size > 8 {
			return
		}
	}
	r.varyBases()
}

// overlap tries [[no_unique_address]] on a member.
func (r *repairs) overlap(i int) {
	m := &r.decl().Members[i]
	class := m.Type.Underlying().Record
	if r.limit < Assumed || class == nil || r.decl().Language != model.CPlusPlus || r.Engine.Target().Microsoft() {
		return
	}
	mark := func(e *edit) { e.overlapMember(i) }
	r.try(mark)
	for _, alt := range r.alternatives(class).all {
		if alt.shape.Empty || alt.shape.DataSize < alt.shape.Size || m.NoUniqueAddress {
			r.try(func(e *edit) { mark(e); e.use(alt) })
		}
	}
	if shape, err := r.Engine.ShapeIn(&r.from.Trial, class); err == nil && r.from.miss.predicted > r.from.miss.observed {
		r.guess(shape, mark, guessAlignment, guessEnd, guessMemberEnd)
	}
}

// widenToBitField allows for clang 14 and earlier, which write a bit-field as
// wide as its type as a plain member, at the byte in which it starts.
func (r *repairs) widenToBitField(i int) {
	m, p := &r.decl().Members[i], r.decl().Producer
	t := m.Type.Underlying()
	if p != nil && p.Compiler == model.Clang && p.Major < 15 && !m.BitField && t.Kind == model.KindScalar && !t.Scalar.IsFloat() {
		r.try(func(e *edit) {
			e.members()[i].BitField, e.members()[i].Width = true, t.Size.Bits()
			e.assume(Assumed, Claim{Kind: FullWidthBitField, Subject: m.Label()})
		})
	}
}

func (r *repairs) alignMember(i int) {
	miss := &r.from.miss
	for align := model.Bytes(1); align <= maxAlignment && miss.observed%align.Bits() == 0; align *= 2 {
		if model.AlignUp(miss.predicted, align.Bits()) == miss.observed {
			r.try(func(e *edit) { e.alignMember(i, align) })
		}
	}
	r.makeVector(i)
}

func (r *repairs) makeVector(i int) {
	if vector := asVector(r.decl().Members[i].Type, r.Engine.Target()); vector != nil {
		r.try(func(e *edit) { e.makeVector(i, vector) })
	}
}

func (r *repairs) alignAnyMember() {
	bound := alignmentBound(r.from.Trial.Class.Layout.Size, r.from.Shape, r.Engine.Target())
	for i := 0; i < len(r.decl().Members) && r.limit == Assumed; i++ {
		for align := 2 * r.from.Shape.Align; align <= bound && !isFiller(&r.decl().Members[i]); align *= 2 {
			r.try(func(e *edit) { e.alignMember(i, align) })
		}
		r.makeVector(i)
	}
}

func (r *repairs) packMember(i int) {
	x, err := r.Engine.Measure(&r.from.Trial, r.decl().Members[i].Type)
	for align := model.Bytes(1); err == nil && align < max(x.Align, 2); align *= 2 {
		r.try(func(e *edit) { e.packMember(i, align) })
	}
}

// changeEnd varies what follows the last member, and how far that one reaches.
func (r *repairs) changeEnd() {
	members := r.decl().Members
	if r.limit == Assumed && r.from.miss.place != atAlignment {
		r.fillEnd()
	}
	for i := len(members) - 1; i >= max(len(members)-lookBack, 0); i-- {
		r.overlap(i)
	}
}

// changeAlignment varies the alignment of the whole, and so its size.
func (r *repairs) changeAlignment() {
	observed, shape := &r.from.Trial.Class.Layout, r.from.Shape
	varied := map[*model.Record]bool{}
	for i := range r.decl().Members {
		if part := r.decl().Members[i].Type.Stored(); !varied[part] {
			varied[part] = true
			r.varyPart(part)
		}
	}
	for align := shape.Align / 2; align >= 1; align /= 2 {
		if observed.Size%align == 0 {
			r.try(func(e *edit) { r.limitAlignment(e, align) })
		}
	}
	for align := 2 * shape.Align; r.limit == Assumed && align <= alignmentBound(observed.Size, shape, r.Engine.Target()); align *= 2 {
		r.try(func(e *edit) { e.alignRecord(align) })
	}
}

// limitAlignment lowers every part that is aligned beyond a limit.
func (r *repairs) limitAlignment(e *edit, limit model.Bytes) {
	for _, base := range r.appendBases(make([]*rules.Shape, 0, 16), r.from) {
		if base.BaseAlign <= limit {
			continue
		}
		alt, ok := r.lowered(base, limit, r.limit)
		if !ok {
			alt = r.applyGuess(guess{guessAlignment, limit}, base)
		}
		e.use(alt)
	}
	for i := range r.decl().Members {
		m := &r.decl().Members[i]
		x, err := r.Engine.Measure(&e.Trial, m.Type)
		align := r.from.Shape.Layout.Members[i].Align
		if m.BitField && !m.Packed && !isFiller(m) {
			align = x.Align
		}
		if err != nil || align <= limit || x.Align <= limit && m.Align <= limit {
			continue
		}
		if part := m.Type.Stored(); part != nil && m.Align <= limit {
			current, _ := r.Engine.ShapeIn(&e.Trial, part) // it was just measured
			if alt, ok := r.lowered(current, limit, r.limit); ok {
				e.use(alt)
				continue
			}
		}
		if m.BitField {
			e.packMember(i, 1)
		} else {
			e.packMember(i, limit)
		}
	}
}
