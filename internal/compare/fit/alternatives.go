package fit

import (
	"cmp"
	"slices"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// maxAlternatives bounds the shapes kept for one record.
const maxAlternatives = 48

// alternative is a shape that a record could have with the same observed layout,
// and what it takes to believe in it. Only those that hold the record can tell its
// alternatives apart.
type alternative struct {
	Assumption
	shape   *rules.Shape
	reading *Reading // that gives the shape; nil if the shape was changed directly
}

// alternatives returns those of a solved record, the lightest first. The very first
// is the shape that the engine knows. They are worked out when a record that holds r
// first fails to match.
func (s *Solver) alternatives(r *model.Record) []alternative {
	if s.settled {
		return nil
	}
	f := s.fits.Get(r)
	if f.alternatives.Load() == nil {
		c := collector{Solver: s, record: r, best: f.Best}
		if f.Verdict.IsExplained() {
			c.addAll()
		} else {
			c.addAnyAlignment()
		}
		all := c.found
		slices.SortStableFunc(all, func(a, b alternative) int { return cmp.Compare(a.Weight, b.Weight) })
		f.alternatives.CompareAndSwap(nil, &all) // another goroutine may have been faster
	}
	return *f.alternatives.Load()
}

// lowered returns the alternative to a shape that is aligned to at most limit. It
// prefers one that is otherwise alike, then the most aligned, then the lightest.
func (s *Solver) lowered(current *rules.Shape, limit model.Bytes, heaviest Weight) (best alternative, ok bool) {
	isAlike := func(alt alternative) bool {
		return alt.shape.BaseSize == current.BaseSize && alt.shape.POD == current.POD
	}
	for _, alt := range s.alternatives(current.Class) {
		switch {
		case alt.Weight > heaviest || alt.shape.Align > limit:
		case !ok,
			isAlike(alt) && !isAlike(best),
			isAlike(alt) == isAlike(best) && alt.shape.BaseAlign > best.shape.BaseAlign:
			best, ok = alt, true
		}
	}
	return best, ok
}

// collector gathers the alternatives of one record.
type collector struct {
	*Solver
	record *model.Record
	best   *Reading
	found  []alternative
}

// add keeps an alternative, unless one with the same traits is as light.
func (c *collector) add(alt alternative) (kept bool) {
	alt.Part = c.record
	i := slices.IndexFunc(c.found, func(known alternative) bool { return known.shape.Traits == alt.shape.Traits })
	switch {
	case i < 0 && len(c.found) < maxAlternatives:
		c.found = append(c.found, alt)
	case i >= 0 && alt.Weight < c.found[i].Weight:
		c.found[i] = alt
	default:
		return false
	}
	return true
}

// addIfMatching changes the reading of an alternative, and adds the result if it still
// gives the observed layout. The heaviest assumption on the way stands for them all.
func (c *collector) addIfMatching(from alternative, change func(*Reading)) {
	r := c.varyIfMatching(from.reading, change)
	if r == nil {
		return
	}
	why := from.Assumption
	for _, a := range r.Assumptions[len(from.reading.Assumptions):] {
		if a.Weight > why.Weight || a.Weight == why.Weight && why.Kind == Unremarkable {
			why = a
		}
	}
	if !c.add(alternative{why, r.Shape, r}) {
		r.discard()
	}
}

// addAnyAlignment serves a record that has no reading.
func (c *collector) addAnyAlignment() {
	shape, _ := c.Engine.LayOut(c.record) // it is solved
	c.add(alternative{shape: shape})
	if c.record.Layout.Align != 0 {
		return
	}
	for align := model.Bytes(1); align <= maxAlignment && shape.Size%align == 0; align *= 2 {
		c.add(alternative{shape: c.suppose(shape, Claim{Kind: Aligned, Number: align}).shape})
	}
}

// addAll starts from the record's readings. Each later step varies what was found before it.
func (c *collector) addAll() {
	microsoft := c.Engine.Target().Microsoft()
	cPlusPlus := c.record.Decl.Language == model.CPlusPlus
	c.addReadings()
	if len(c.best.Shape.Layout.VirtualBases) > 0 {
		c.addLowerAttributes()
	}
	if cPlusPlus && c.best.Shape.Empty {
		c.addIfMatching(c.found[0], func(r *Reading) {
			r.Trial.Decl.Members = append(r.members(), filler(1, 8))
			r.assume(Claim{Kind: BitFieldInPart, Subject: c.record.Name})
		})
	}
	if cPlusPlus && !microsoft {
		c.addOverlaps()
	}
	for i := 0; i < len(c.found); i++ { // the list grows meanwhile
		if microsoft {
			c.addEmptyBases(c.found[i])
		}
		c.varyParts(c.found[i])
	}
	for _, from := range slices.Clone(c.found) {
		switch {
		case microsoft && c.record.Layout.Align == 0:
			c.addAsVector(from)
		case !microsoft && cPlusPlus && len(c.record.Decl.Bases) == 0 && !c.best.Shape.Dynamic():
			c.addOtherPOD(from)
		}
	}
}

// addReadings adds the record's readings, and the likely ones with the packed attribute.
func (c *collector) addReadings() {
	packedUnseen := func(align model.Bytes) Assumption {
		if c.best.IsPacked() {
			return Assumption{Weight: Free} // the layout does show packing
		}
		return Assumption{Claim: Claim{PartPackedUnseen, c.record.Name, align}, Weight: PartPacked}
	}
	for _, r := range c.Readings(c.record) {
		alt := alternative{shape: r.Shape, reading: r}
		if r.IsPacked() {
			alt.Assumption = packedUnseen(r.Shape.Align)
		}
		c.add(alt)
	}
	for _, from := range slices.Clone(c.found) {
		if from.Weight == Free {
			c.addIfMatching(from, func(r *Reading) {
				r.setPackedAttribute()
				r.Assumptions = append(r.Assumptions, packedUnseen(1))
			})
		}
	}
}

// addLowerAttributes allows for a virtual base to hide the record's own, lower,
// alignment attribute, which still counts when the record is a base.
func (c *collector) addLowerAttributes() {
	for align := c.record.Decl.Align / 2; align > 1; align /= 2 {
		c.addIfMatching(c.found[0], func(r *Reading) { r.Trial.Decl.Align = align })
	}
}

// addOverlaps marks the last members as [[no_unique_address]], which may change
// where the data of the class ends, or make it empty.
func (c *collector) addOverlaps() {
	// A union of empty members is itself empty only if all of them overlap.
	if c.record.Decl.Kind == model.Union && len(c.record.Decl.Members) > 1 {
		c.addIfMatching(c.found[0], func(r *Reading) {
			for i := range r.members() {
				r.members()[i].NoUniqueAddress = true
			}
			r.assume(Claim{Kind: AllMembersOverlap, Subject: c.record.Name})
		})
	}
	for back := 1; back <= min(lookBack, len(c.best.Trial.Decl.Members)); back++ {
		for _, from := range slices.Clone(c.found) {
			members := from.reading.Trial.Decl.Members
			i := len(members) - back
			if i < 0 || members[i].Type.Underlying().Record == nil {
				continue
			}
			c.addIfMatching(from, func(r *Reading) {
				r.members()[i].NoUniqueAddress = true
				r.assume(Claim{Kind: MemberOverlaps, Subject: c.record.Name + "::" + members[i].Label()})
			})
		}
	}
}

// addEmptyBases adds __declspec(empty_bases), which may show only in a derived class.
func (c *collector) addEmptyBases(from alternative) {
	if from.hasEmptyBases() || !from.shape.HeedsEmptyBases() {
		return
	}
	c.addIfMatching(from, func(r *Reading) {
		r.Trial.Decl.EmptyBases = true
		r.assume(Claim{Kind: PartEmptyBases, Subject: c.record.Name})
	})
	// On an empty class it shows only if its bases have it too.
	c.addIfMatching(from, func(r *Reading) {
		r.Trial.Decl.EmptyBases = true
		for _, base := range c.record.Decl.Bases {
			alts := c.alternatives(base.Type.Record)
			if i := slices.IndexFunc(alts, alternative.hasEmptyBases); i >= 0 {
				r.Trial.StandIns = append(r.Trial.StandIns, alts[i].shape)
			}
		}
		r.assume(Claim{Kind: PartAndBasesEmptyBases, Subject: c.record.Name})
	})
}

func (a alternative) hasEmptyBases() bool { return a.reading != nil && a.reading.Trial.Decl.EmptyBases }

// varyParts tries the alternatives of the record's own parts.
func (c *collector) varyParts(from alternative) {
	var parts []*model.Record
	for part := range c.record.Decl.Parts() {
		if len(parts) < maxAlternatives && !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	for _, part := range parts {
		current := c.shapeIn(from.reading, part)
		for _, alt := range c.alternatives(part)[1:] {
			// A part that is packed unseen adds nothing where this record is so already.
			redundant := alt.Weight == PartPacked && from.Weight != Free
			if !redundant && !c.Engine.Interchangeable(&from.reading.Trial, alt.shape, current) {
				c.addIfMatching(from, func(r *Reading) { r.use(alt) })
			}
		}
	}
	if len(parts) < 2 {
		return
	}
	// The record's alignment falls only if that of all its parts does.
	for limit := from.shape.Align / 2; limit >= 1; limit /= 2 {
		c.addIfMatching(from, func(r *Reading) {
			for _, part := range parts {
				current := c.shapeIn(r, part)
				if alt, ok := c.lowered(current, limit, Free); ok && current.Align > limit {
					r.use(alt)
				}
			}
		})
	}
}

// addAsVector allows for an assumed alignment to come from a vector type, which
// CodeView writes as an array. Unlike an attribute, that yields to packing.
func (c *collector) addAsVector(from alternative) {
	if from.shape.Required > 1 {
		shape := *from.shape
		shape.Required = 0
		c.add(alternative{Assumption: from.Assumption, shape: &shape})
	}
}

// addOtherPOD allows for what debug info does not show of POD status: member
// initialisers, constructor templates, and under clang "= default".
func (c *collector) addOtherPOD(from alternative) {
	decl := &c.record.Decl
	isHidden := func(m model.Member) bool { return m.Access != model.Public }
	var kind Kind
	switch {
	case !from.shape.POD && slices.ContainsFunc(decl.Members, isHidden):
		return // no compiler takes it for a POD
	case !from.shape.POD:
		kind = PartIsPOD
	case decl.Special == 0:
		kind = PartNotPOD
	case from.reading.Trial.Dialect.GCC:
		kind = PartNotPODUnderGCC
	default:
		kind = PartNotPODUnderClang
	}
	why := from.Assumption
	if why.Weight == Free {
		why.Claim = Claim{Kind: kind, Subject: c.record.Name}
	}
	c.add(alternative{Assumption: why, shape: from.shape.WithPOD(!from.shape.POD)})
}
