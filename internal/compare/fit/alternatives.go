package fit

import (
	"slices"
	"sync/atomic"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// maxAlternatives bounds the shapes kept for one record.
const maxAlternatives = 48

// alternative is another shape that a record could have with the same observed
// layout. Only those that hold the record can tell them apart.
type alternative struct {
	shape *rules.Shape
	Assumption
}

// alternatives is what is open about a solved record.
type alternatives struct {
	all []alternative // the lightest first
	// emptyBases is the first of them with __declspec(empty_bases), if any.
	emptyBases *rules.Shape
	// visibleEnds hold visibleEnd as a base and as a member, plus one, once known.
	visibleEnds [2]atomic.Int64
}

func (a *alternatives) upTo(limit Weight) []alternative {
	n := 0
	for n < len(a.all) && a.all[n].Weight <= limit {
		n++
	}
	return a.all[:n]
}

// alternatives are worked out when a record that holds r first fails to match.
func (s *Solver) alternatives(r *model.Record) *alternatives {
	f := s.fits.Get(r)
	f.collect.Do(func() {
		c := collector{workspace: s.openWorkspace(), record: r, fit: f}
		defer c.close()
		if c.collected = c.collected[:0]; !f.Verdict.IsExplained() {
			c.addAnyAlignment()
		} else {
			c.addReadings()
		}
		f.alternatives = c.result()
	})
	return f.alternatives
}

type collector struct {
	*workspace
	record *model.Record
	fit    *Fit
}

// candidate is an alternative, and what it came from.
type candidate struct {
	alternative
	reading *Reading // nil if the shape was guessed
}

// soFar returns a list that stays as it is while more are added, until the next call.
func (c *collector) soFar() []candidate {
	c.earlier = append(c.earlier[:0], c.collected...)
	return c.earlier
}

func (c *collector) result() *alternatives {
	slices.SortStableFunc(c.collected, func(a, b candidate) int { return int(a.Weight) - int(b.Weight) })
	result := &alternatives{all: make([]alternative, len(c.collected))}
	for i, found := range c.collected {
		result.all[i] = found.alternative
		if result.emptyBases == nil && found.reading != nil && found.reading.Trial.Decl.EmptyBases {
			result.emptyBases = found.shape
		}
	}
	return result
}

// place returns where an alternative belongs, or nil if one as good is known.
func (c *collector) place(traits *rules.Traits, weight Weight) *candidate {
	for i := range c.collected {
		if known := &c.collected[i]; known.shape.Traits == *traits {
			if weight < known.Weight {
				return known
			}
			return nil
		}
	}
	if len(c.collected) == maxAlternatives {
		return nil
	}
	c.collected = append(c.collected, candidate{})
	return &c.collected[len(c.collected)-1]
}

func (c *collector) add(shape *rules.Shape, why Assumption, reading *Reading) {
	if at := c.place(&shape.Traits, why.Weight); at != nil {
		why.Part = c.record
		*at = candidate{alternative{shape, why}, reading}
	}
}

// addEdit adds a reading from the workspace, and reports whether it was new.
func (c *collector) addEdit(e *edit, why Assumption) bool {
	at := c.place(&e.Shape.Traits, why.Weight)
	if at != nil {
		why.Part = c.record
		e.Shape, _ = c.Engine.Try(&e.Trial) // it has been laid out before
		*at = candidate{alternative{e.Shape, why}, &e.Reading}
	}
	return at != nil
}

// addAnyAlignment serves a record that has no reading.
func (c *collector) addAnyAlignment() {
	c.add(c.fit.shape, Assumption{}, nil)
	size := c.record.Layout.Size
	for align := model.Bytes(1); c.record.Layout.Align == 0 && size%align == 0 && align <= maxAlignment; align *= 2 {
		shape := new(*c.fit.shape)
		guess{guessAlignment, align}.apply(shape, c.Engine.Target())
		c.add(shape, Assumption{}, nil)
	}
}

// addIfMatching adds an edited reading, as heavy as its heaviest new assumption.
func (c *collector) addIfMatching(from candidate, change func(*edit)) {
	before, e := c.mark(), c.edit(from.reading)
	change(e)
	why := from.Assumption
	for _, a := range e.Assumptions[len(from.reading.Assumptions):] {
		if a.Weight > why.Weight || a.Weight == why.Weight && why.Kind == Unremarkable {
			why = a
		}
	}
	if !c.matches(e) || !c.addEdit(e, why) {
		c.rewind(before)
	}
}

func (c *collector) addReadings() {
	best, name := c.fit.Best, c.record.Name
	why := func(reading *Reading) Assumption {
		if reading.IsPacked() && !best.IsPacked() {
			return Assumption{Weight: PartPacked, Claim: packedUnseen(name, reading.Shape.Align)}
		}
		return Assumption{}
	}
	for _, reading := range c.fit.Readings {
		c.add(reading.Shape, why(reading), reading)
	}
	for _, pack := range c.fit.unlisted.list() {
		e := c.repack(best, pack, false)
		c.addEdit(e, why(&e.Reading))
	}
	for _, from := range c.soFar() {
		if from.Weight != Free {
			continue
		}
		c.addIfMatching(from, func(e *edit) {
			e.Trial.Decl.Pack, e.Trial.Decl.Packed = 0, true
			if !best.IsPacked() {
				e.assume(PartPacked, packedUnseen(name, 1))
			}
		})
	}
	if len(best.Shape.Layout.VirtualBases) > 0 {
		c.addLowerAttributes()
	}
	if c.record.Decl.Language == model.CPlusPlus {
		c.addHiddenMembers()
	}
	for i := 0; i < len(c.collected); i++ {
		if c.Engine.Target().Microsoft() {
			c.addEmptyBases(c.collected[i])
		}
		c.varyParts(c.collected[i])
	}
	if c.Engine.Target().Microsoft() && c.record.Layout.Align == 0 {
		for _, alt := range c.soFar() {
			c.addAsVector(alt)
		}
	}
	if c.record.Decl.Language == model.CPlusPlus && len(c.record.Decl.Bases) == 0 && !best.Shape.Dynamic() && !c.Engine.Target().Microsoft() {
		for _, alt := range c.soFar() {
			c.addOtherPOD(alt)
		}
	}
}

func packedUnseen(name string, align model.Bytes) Claim {
	return Claim{PartPackedUnseen, name, align}
}

// addLowerAttributes allows for a virtual base to hide the record's own, lower,
// alignment attribute, which still counts when the record is a base.
func (c *collector) addLowerAttributes() {
	for align := c.record.Decl.Align / 2; align > 1; align /= 2 {
		c.addIfMatching(c.collected[0], func(e *edit) { e.Trial.Decl.Align = align })
	}
}

// addHiddenMembers varies whether the class is empty, and where its data ends.
func (c *collector) addHiddenMembers() {
	name := c.record.Name
	if c.fit.Best.Shape.Empty {
		c.addIfMatching(c.collected[0], func(e *edit) {
			e.insert(len(e.members()), filler(1, 8))
			e.assume(Assumed, Claim{Kind: BitFieldInPart, Subject: name})
		})
	}
	if c.Engine.Target().Microsoft() {
		return // its rules ignore [[no_unique_address]]
	}
	// A union of empty members is itself empty only if all of them overlap.
	if members := c.record.Decl.Members; c.record.Decl.Kind == model.Union && len(members) > 1 {
		c.addIfMatching(c.collected[0], func(e *edit) {
			for i := range e.members() {
				e.members()[i].NoUniqueAddress = true
			}
			e.assume(Assumed, Claim{Kind: AllMembersOverlap, Subject: name})
		})
	}
	for back := 1; back <= lookBack; back++ {
		for _, from := range c.soFar() {
			members := from.reading.Trial.Decl.Members
			if i := len(members) - back; i >= 0 && members[i].Type.Underlying().Record != nil {
				c.addIfMatching(from, func(e *edit) {
					e.members()[i].NoUniqueAddress = true
					e.assume(Assumed, Claim{Kind: MemberOverlaps, Subject: name + "::" + members[i].Label()})
				})
			}
		}
	}
}

// addEmptyBases adds an attribute that may show only in a derived class.
func (c *collector) addEmptyBases(from candidate) {
	if !from.reading.Trial.Decl.EmptyBases && from.shape.HeedsEmptyBases() {
		c.addIfMatching(from, func(e *edit) {
			e.Trial.Decl.EmptyBases = true
			e.assume(Assumed, Claim{Kind: PartEmptyBases, Subject: c.record.Name})
		})
		// On an empty class it shows only if its bases have it too.
		c.addIfMatching(from, func(e *edit) {
			e.Trial.Decl.EmptyBases = true
			for _, base := range c.record.Decl.Bases {
				if shape := c.alternatives(base.Type.Record).emptyBases; shape != nil {
					e.Trial.StandIns = append(e.Trial.StandIns, shape)
				}
			}
			e.assume(Assumed, Claim{Kind: PartAndBasesEmptyBases, Subject: c.record.Name})
		})
	}
}

// addAsVector allows for an assumed alignment to come from a vector type, which
// CodeView writes as an array. Unlike an attribute, that yields to packing.
func (c *collector) addAsVector(from candidate) {
	if from.shape.Required > 1 {
		shape := *from.shape
		shape.Required = 0
		c.add(&shape, from.Assumption, nil)
	}
}

// varyParts carries over the doubts about a record's own parts.
func (c *collector) varyParts(from candidate) {
	parts := make([]*model.Record, 0, 16)
	for part := range c.record.Decl.Parts() {
		if !slices.Contains(parts, part) && len(parts) < maxAlternatives {
			parts = append(parts, part)
		}
	}
	for _, part := range parts {
		current, _ := c.Engine.ShapeIn(&from.reading.Trial, part) // it is solved
		for _, alt := range c.alternatives(part).all[1:] {
			// A part that is packed unseen is as good as this record being so.
			if (alt.Weight != PartPacked || from.Weight == Free) && !c.Engine.Interchangeable(&from.reading.Trial, alt.shape, current) {
				c.addIfMatching(from, func(e *edit) { e.use(alt) })
			}
		}
	}
	for limit := from.shape.Align / 2; limit >= 1 && len(parts) > 1; limit /= 2 {
		c.addIfMatching(from, func(e *edit) {
			for _, part := range parts {
				if current, err := c.Engine.ShapeIn(&e.Trial, part); err == nil && current.Align > limit {
					if alt, ok := c.lowered(current, limit, Free); ok {
						e.use(alt)
					}
				}
			}
		})
	}
}

// addOtherPOD allows for what debug info does not show of POD status: member
// initialisers, constructor templates, and under clang "= default".
func (c *collector) addOtherPOD(from candidate) {
	decl, why := &c.record.Decl, from.Assumption
	hidesMembers := slices.ContainsFunc(decl.Members, func(m model.Member) bool { return m.Access != model.Public })
	var kind Kind
	switch {
	case from.shape.POD && decl.Special != 0 && from.reading.Trial.Dialect.GCC:
		kind = PartNotPODUnderGCC
	case from.shape.POD && decl.Special != 0:
		kind = PartNotPODUnderClang
	case from.shape.POD:
		kind = PartNotPOD
	case !hidesMembers:
		kind = PartIsPOD
	default:
		return
	}
	if why.Weight == Free {
		why.Claim = Claim{Kind: kind, Subject: c.record.Name}
	}
	c.add(from.shape.WithPOD(!from.shape.POD), why, nil)
}

// lowered returns the lightest alternative to a shape that is aligned to at
// most limit, but as much as it can be, and otherwise alike if possible.
func (s *Solver) lowered(current *rules.Shape, limit model.Bytes, heaviest Weight) (best alternative, ok bool) {
	score := func(alt alternative) model.Bytes {
		n := 4*alt.shape.BaseAlign - model.Bytes(alt.Weight)
		if alt.shape.BaseSize == current.BaseSize && alt.shape.POD == current.POD {
			n += 4 * limit
		}
		return n
	}
	for _, alt := range s.alternatives(current.Class).upTo(heaviest) {
		if alt.shape.Align <= limit && (!ok || score(alt) > score(best)) {
			best, ok = alt, true
		}
	}
	return best, ok
}
