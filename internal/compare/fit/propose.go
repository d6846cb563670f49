package fit

import (
	"slices"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// lookBack is how many members before a mismatch may overlap it.
const lookBack = 6

// propose tries the assumptions that could mend the first mismatch of a reading,
// the likeliest first.
func (s *searcher) propose() {
	miss := s.from.miss
	switch miss.place {
	case atPointer, atBase:
		s.varyBases()
	case atMember:
		s.moveMember(miss.member)
	case atVirtualBase, atSize, atAlignment:
		s.tryAtomics(0, len(s.decl().Members))
		if s.recordsAlignment() {
			s.changeEnd()
			s.changeAlignment()
			s.varyBases()
		} else {
			s.changeAlignment()
			s.varyBases()
			s.changeEnd()
		}
	}
	// Microsoft's pointers push all else along by the class's alignment, so any
	// part can be to blame for the first offset.
	atStart := miss.place == atPointer || miss.place == atBase || miss.place == atMember && miss.agreed == 0
	if atStart && s.Engine.Target().Microsoft() && len(s.from.Shape.Layout.Pointers) > 0 {
		s.changeAlignment()
		s.alignAnyMember()
	}
}

// decl returns the declaration being mended, which must stay as it is.
func (s *searcher) decl() *model.Declaration { return &s.from.Trial.Decl }

// recordsAlignment reports whether the compiler would normally have recorded an
// alignment attribute, which makes an unnamed bit-field the likelier cause of a gap.
func (s *searcher) recordsAlignment() bool {
	return s.decl().Producer.RecordsAlignment(s.Engine.Target())
}

// varyPart tries the alternatives of a base or member type, which may be nil.
func (s *searcher) varyPart(part *model.Record) {
	// Within one detour a second choice for a part only undoes the first.
	chosen := func(standIn *rules.Shape) bool { return standIn.Class == part }
	if part == nil || slices.ContainsFunc(s.from.Trial.StandIns[s.from.settled:], chosen) {
		return
	}
	current := s.shapeIn(s.from.Reading, part)
	alts := s.alternatives(part)
	for i, alt := range alts {
		same := func(earlier alternative) bool { return s.sameEffect(alt.shape, earlier.shape) }
		if alt.Weight <= s.limit && !s.sameEffect(alt.shape, current) && !slices.ContainsFunc(alts[:i], same) {
			s.try(func(r *Reading) { r.use(alt) })
		}
	}
}

// sameEffect reports whether two shapes of a part are sure to give one layout.
func (s *searcher) sameEffect(a, b *rules.Shape) bool {
	return a.Traits == b.Traits || s.Engine.Interchangeable(&s.from.Trial, a, b)
}

// bases returns the shapes of the virtual and the direct bases.
func (s *searcher) bases() []*rules.Shape {
	shapes := slices.Clone(s.from.Shape.VirtualBaseShapes())
	for _, base := range s.decl().Bases {
		if !base.Virtual {
			shapes = append(shapes, s.shapeIn(s.from.Reading, base.Type.Record))
		}
	}
	return shapes
}

func (s *searcher) varyBases() {
	bases := s.bases()
	// Under Microsoft's rules a virtual base moves nothing that comes before it.
	if s.Engine.Target().Microsoft() && s.from.miss.place < atVirtualBase {
		bases = slices.DeleteFunc(bases, func(base *rules.Shape) bool { return !holdsInPlace(s.decl(), base.Class) })
	}
	for _, base := range bases {
		s.varyPart(base.Class)
	}
	if s.limit != Assumed {
		return
	}
	for _, base := range bases {
		for _, alt := range s.guesses(base, Aligned, PartAlignedByAttribute, BaseDataEnds) {
			if !s.sameEffect(alt.shape, base) {
				s.try(func(r *Reading) { r.use(alt) })
			}
		}
	}
}

// holdsInPlace reports whether a class is a non-virtual base or a member's type.
func holdsInPlace(decl *model.Declaration, class *model.Record) bool {
	return slices.ContainsFunc(decl.Bases, func(b model.Base) bool { return !b.Virtual && b.Type.Record == class }) ||
		slices.ContainsFunc(decl.Members, func(m model.Member) bool { return m.Type.Stored() == class })
}

// moveMember tries what could bring member i to its observed offset.
func (s *searcher) moveMember(i int) {
	m, miss := &s.decl().Members[i], s.from.miss
	recorded := s.from.Trial.Class.Decl.Members[miss.agreed].Align
	if m.Align == 0 && recorded != 0 {
		s.try(func(r *Reading) { r.restoreAlignment(i, recorded) })
	}
	s.varyPart(m.Type.Stored())
	if miss.predicted < miss.observed {
		s.tryAtomics(i-1, i+1)
	}
	switch {
	case s.limit != Assumed:
	case miss.predicted >= miss.observed:
		s.overlap(i)
		s.packMember(i)
		if m.BitField {
			// Under Microsoft's convention, an unnamed one may have opened its unit.
			s.fillGap(i)
		} else if s.mayBeBitField(m) {
			s.try(func(r *Reading) { r.makeBitField(i) })
		}
	case s.recordsAlignment():
		s.fillGap(i)
		s.alignMember(i)
	default:
		s.alignMember(i)
		if !s.onlyAligns {
			s.fillGap(i)
		}
	}
	s.reuseRoomBefore(i)
}

// mayBeBitField allows for clang 14 and earlier, which write a bit-field as wide as
// its type as a plain member, at the byte in which it starts.
func (s *searcher) mayBeBitField(m *model.Member) bool {
	producer, t := s.decl().Producer, m.Type.Underlying()
	oldClang := producer != nil && producer.Compiler == model.Clang && producer.Major < 15
	return oldClang && t.Kind == model.KindScalar && !t.Scalar.IsFloat()
}

// reuseRoomBefore varies what decides where the data before member i ends.
func (s *searcher) reuseRoomBefore(i int) {
	for j := i - 1; j >= max(i-lookBack, 0); j-- {
		s.overlap(j)
		// An empty class takes one byte. A larger member hides all before it.
		if !s.decl().Members[j].NoUniqueAddress && s.from.Shape.Layout.Members[j].Size.Ceil() > 1 {
			return
		}
	}
	s.varyBases()
}

// overlap tries [[no_unique_address]] on a member, with each shape that its type may have.
func (s *searcher) overlap(i int) {
	m := &s.decl().Members[i]
	class := m.Type.Underlying().Record
	if s.limit != Assumed || class == nil || s.decl().Language != model.CPlusPlus || s.Engine.Target().Microsoft() {
		return
	}
	s.try(func(r *Reading) { r.overlapMember(i) })
	tryWith := func(alt alternative) {
		s.try(func(r *Reading) {
			r.overlapMember(i)
			r.use(alt)
		})
	}
	for _, alt := range s.alternatives(class) {
		if alt.shape.Empty || alt.shape.DataSize < alt.shape.Size || m.NoUniqueAddress {
			tryWith(alt)
		}
	}
	if s.from.miss.predicted > s.from.miss.observed {
		for _, alt := range s.guesses(s.shapeIn(s.from.Reading, class), Aligned, BaseDataEnds, MemberDataEnds) {
			tryWith(alt)
		}
	}
}

func (s *searcher) alignMember(i int) {
	miss := s.from.miss
	for align := model.Bytes(1); align <= maxAlignment && miss.observed%align.Bits() == 0; align *= 2 {
		if model.AlignUp(miss.predicted, align.Bits()) == miss.observed {
			s.try(func(r *Reading) { r.alignMember(i, align) })
		}
	}
	s.makeVector(i)
}

// makeVector allows for CodeView, which writes a vector as an array.
func (s *searcher) makeVector(i int) {
	if !s.Engine.Target().Microsoft() {
		return
	}
	if vector := asVector(s.decl().Members[i].Type); vector != nil {
		s.try(func(r *Reading) { r.makeVector(i, vector) })
	}
}

func (s *searcher) alignAnyMember() {
	if s.limit != Assumed {
		return
	}
	for i, m := range s.decl().Members {
		if isFiller(&m) {
			continue
		}
		for align := 2 * s.from.Shape.Align; align <= s.alignmentBound(s.from.Shape); align *= 2 {
			s.try(func(r *Reading) { r.alignMember(i, align) })
		}
		s.makeVector(i)
	}
}

func (s *searcher) packMember(i int) {
	extent, _ := s.Engine.Measure(&s.from.Trial, s.decl().Members[i].Type) // it has been laid out
	for align := model.Bytes(1); align < max(extent.Align, 2); align *= 2 {
		s.try(func(r *Reading) { r.packMember(i, align) })
	}
}

// changeEnd varies what follows the last member, and how far that one reaches.
func (s *searcher) changeEnd() {
	if s.limit == Assumed && s.from.miss.place != atAlignment {
		s.fillEnd()
	}
	count := len(s.decl().Members)
	for i := count - 1; i >= max(count-lookBack, 0); i-- {
		s.overlap(i)
	}
}

// changeAlignment varies the alignment of the whole, and so its size.
func (s *searcher) changeAlignment() {
	varied := map[*model.Record]bool{}
	for _, m := range s.decl().Members {
		if part := m.Type.Stored(); !varied[part] {
			varied[part] = true
			s.varyPart(part)
		}
	}
	shape := s.from.Shape
	for align := shape.Align / 2; align >= 1; align /= 2 {
		if s.from.Trial.Class.Layout.Size%align == 0 {
			s.try(func(r *Reading) { s.limitAlignment(r, align) })
		}
	}
	if s.limit != Assumed {
		return
	}
	for align := 2 * shape.Align; align <= s.alignmentBound(shape); align *= 2 {
		s.try(func(r *Reading) { r.alignRecord(align) })
	}
}

// limitAlignment lowers every base and member that is aligned beyond a limit.
func (s *searcher) limitAlignment(r *Reading, limit model.Bytes) {
	for _, base := range s.bases() {
		if base.BaseAlign <= limit {
			continue
		}
		guess := Claim{Aligned, base.Class.Name, limit}
		if alt, ok := s.lowered(base, limit, s.limit); ok {
			r.use(alt)
		} else if s.limit == Assumed {
			r.use(s.suppose(base, guess))
		} else {
			r.assume(guess) // too heavy for this search, which will turn the reading down
			return
		}
	}
	for i, m := range s.decl().Members {
		extent, err := s.Engine.Measure(&r.Trial, m.Type)
		align := s.from.Shape.Layout.Members[i].Align
		if m.BitField && !m.Packed && !isFiller(&m) {
			align = extent.Align
		}
		// An earlier member of the same type may have lowered that type already.
		if err != nil || align <= limit || max(extent.Align, m.Align) <= limit {
			continue
		}
		if part := m.Type.Stored(); part != nil && m.Align <= limit {
			if alt, ok := s.lowered(s.shapeIn(r, part), limit, s.limit); ok {
				r.use(alt)
				continue
			}
		}
		if m.BitField {
			r.packMember(i, 1)
		} else {
			r.packMember(i, limit)
		}
	}
}
