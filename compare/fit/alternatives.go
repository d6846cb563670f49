package fit

import (
	"fmt"
	"slices"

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
	reading *Reading // nil if the shape was guessed
}

// Alignments returns the alignments that a solved record may have, ascending.
func (s *Solver) Alignments(r *model.Record) (candidates []model.Bytes) {
	if f := s.fits.Get(r); f.Verdict <= Adjusted {
		for _, reading := range f.Readings {
			candidates = append(candidates, reading.Shape.Align)
		}
	} else if r.Layout.Align != 0 {
		candidates = append(candidates, r.Layout.Align)
	}
	slices.Sort(candidates)
	return slices.Compact(candidates)
}

// alternatives returns the shapes of a solved record, the lightest first. They
// are worked out when a record that holds it first fails to match.
func (s *Solver) alternatives(r *model.Record) []alternative {
	f := s.fits.Get(r)
	f.collect.Do(func() {
		c := collector{Solver: s, record: r, fit: f}
		if f.Verdict > Adjusted {
			c.addAnyAlignment()
		} else {
			c.addReadings()
		}
		slices.SortStableFunc(c.found, func(a, b alternative) int { return int(a.Weight) - int(b.Weight) })
		f.alternatives = c.found
	})
	return f.alternatives
}

type collector struct {
	*Solver
	record *model.Record
	fit    *Fit
	found  []alternative
}

func (c *collector) add(alt alternative) {
	alt.Part = c.record
	i := slices.IndexFunc(c.found, func(known alternative) bool { return known.shape.Traits == alt.shape.Traits })
	switch {
	case i >= 0 && alt.Weight < c.found[i].Weight:
		c.found[i] = alt
	case i < 0 && len(c.found) < maxAlternatives:
		c.found = append(c.found, alt)
	}
}

// addAnyAlignment serves a record that has no reading.
func (c *collector) addAnyAlignment() {
	c.add(alternative{shape: c.fit.shape})
	size := c.record.Layout.Size
	for align := model.Bytes(1); c.record.Layout.Align == 0 && size%align == 0 && align <= maxAlignment; align *= 2 {
		c.add(alternative{shape: alignmentGuess(c.record, align).change(c.fit.shape)})
	}
}

// addIfMatching adds an edited reading, as heavy as its heaviest new assumption.
func (c *collector) addIfMatching(from alternative, change func(*edit)) {
	e := editOf(from.reading)
	change(e)
	if !c.matches(&e.Reading) {
		return
	}
	alt := alternative{shape: e.Shape, reading: &e.Reading, Assumption: from.Assumption}
	for _, a := range e.Assumptions[len(from.reading.Assumptions):] {
		if a.Weight > alt.Weight || a.Weight == alt.Weight && alt.Text == "" {
			alt.Assumption = a
		}
	}
	c.add(alt)
}

func (c *collector) addReadings() {
	best, name := c.fit.Best, c.record.Name
	for _, reading := range c.fit.Readings {
		alt := alternative{shape: reading.Shape, reading: reading}
		if reading.IsPacked() && !best.IsPacked() {
			alt.Assumption = Assumption{Weight: PartPacked, Text: packedText(name, reading.Shape.Align)}
		}
		c.add(alt)
	}
	for _, from := range slices.Clone(c.found) {
		if from.Weight != Free {
			continue
		}
		c.addIfMatching(from, func(e *edit) {
			e.Trial.Decl.Pack, e.Trial.Decl.Packed = 0, true
			if !best.IsPacked() {
				e.assume(PartPacked, packedText(name, 1))
			}
		})
	}
	if len(best.Shape.Layout.VirtualBases) > 0 {
		c.addLowerAttributes()
	}
	if c.record.Decl.Language == model.CPlusPlus {
		c.addHiddenMembers()
	}
	for i := 0; i < len(c.found); i++ {
		if c.Engine.Target().Microsoft() {
			c.addEmptyBases(c.found[i])
		}
		c.varyParts(c.found[i])
	}
	if c.Engine.Target().Microsoft() && c.record.Layout.Align == 0 {
		for _, alt := range slices.Clone(c.found) {
			c.addAsVector(alt)
		}
	}
	if c.record.Decl.Language == model.CPlusPlus && len(c.record.Decl.Bases) == 0 && !best.Shape.Dynamic() && !c.Engine.Target().Microsoft() {
		for _, alt := range slices.Clone(c.found) {
			c.addOtherPOD(alt)
		}
	}
}

func packedText(name string, align model.Bytes) string {
	return fmt.Sprintf("%s is packed, to alignment %d, which its own layout does not show", name, align)
}

// addLowerAttributes allows for a virtual base to hide the record's own, lower,
// alignment attribute, which still counts when the record is a base.
func (c *collector) addLowerAttributes() {
	for align := c.record.Decl.Align / 2; align > 1; align /= 2 {
		c.addIfMatching(c.found[0], func(e *edit) { e.Trial.Decl.Align = align })
	}
}

// addHiddenMembers varies whether the class is empty, and where its data ends.
func (c *collector) addHiddenMembers() {
	name := c.record.Name
	if c.fit.Best.Shape.Empty {
		c.addIfMatching(c.found[0], func(e *edit) {
			e.insert(len(e.members()), filler(1, 8))
			e.assume(Assumed, name+" holds an unnamed bit-field")
		})
	}
	// A union of empty members is itself empty only if all of them overlap.
	if members := c.record.Decl.Members; c.record.Decl.Kind == model.Union && len(members) > 1 {
		c.addIfMatching(c.found[0], func(e *edit) {
			for i := range e.members() {
				e.members()[i].NoUniqueAddress = true
			}
			e.assume(Assumed, "the members of "+name+" are [[no_unique_address]]")
		})
	}
	for back := 1; back <= lookBack; back++ {
		for _, from := range slices.Clone(c.found) {
			members := from.reading.Trial.Decl.Members
			if i := len(members) - back; i >= 0 && members[i].Type.Underlying().Record != nil {
				c.addIfMatching(from, func(e *edit) {
					e.members()[i].NoUniqueAddress = true
					e.assume(Assumed, name+"::"+members[i].Label()+" is [[no_unique_address]]")
				})
			}
		}
	}
}

// addEmptyBases adds an attribute that may show only in a derived class.
func (c *collector) addEmptyBases(from alternative) {
	if c.record.Decl.Language == model.CPlusPlus && !from.reading.Trial.Decl.EmptyBases {
		c.addIfMatching(from, func(e *edit) {
			e.Trial.Decl.EmptyBases = true
			e.assume(Assumed, c.record.Name+" is __declspec(empty_bases)")
		})
		// On an empty class it shows only if its bases have it too.
		c.addIfMatching(from, func(e *edit) {
			e.Trial.Decl.EmptyBases = true
			for _, base := range c.record.Decl.Bases {
				alts := c.alternatives(base.Type.Record)
				if i := slices.IndexFunc(alts, func(alt alternative) bool { return alt.reading != nil && alt.reading.Trial.Decl.EmptyBases }); i >= 0 {
					e.Trial.StandIns = append(e.Trial.StandIns, alts[i].shape)
				}
			}
			e.assume(Assumed, c.record.Name+" and its bases are __declspec(empty_bases)")
		})
	}
}

// addAsVector allows for an assumed alignment to come from a vector type, which
// CodeView writes as an array. Unlike an attribute, that yields to packing.
func (c *collector) addAsVector(from alternative) {
	if from.shape.Required > 1 {
		shape := *from.shape
		shape.Required, from.shape, from.reading = 0, &shape, nil
		c.add(from)
	}
}

// varyParts carries over the doubts about a record's own parts.
func (c *collector) varyParts(from alternative) {
	var parts []*model.Record
	for part := range c.record.Decl.Parts() {
		if !slices.Contains(parts, part) && len(parts) < maxAlternatives {
			parts = append(parts, part)
		}
	}
	for _, part := range parts {
		for _, alt := range c.alternatives(part)[1:] {
			// A part that is packed unseen is as good as this record being so.
			if alt.Weight != PartPacked || from.Weight == Free {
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
func (c *collector) addOtherPOD(from alternative) {
	decl, alt := &c.record.Decl, from
	hidesMembers := slices.ContainsFunc(decl.Members, func(m model.Member) bool { return m.Access != model.Public })
	var text string
	switch {
	case from.shape.POD && decl.Special != 0:
		text = rules.PODRule(rules.Dialect{GCC: from.reading.Trial.Dialect.GCC, NonPOD: decl.Special}, decl.Special) + "; or it has a member initialiser"
		text = c.record.Name + " is not POD: " + text
	case from.shape.POD:
		text = c.record.Name + " is not POD, for a reason that debug info does not record, such as a member initialiser"
	case !hidesMembers:
		text = c.record.Name + ` is POD: its special members are "= default", and its compiler allows that in a POD`
	default:
		return
	}
	if alt.shape, alt.reading = from.shape.WithPOD(!from.shape.POD), nil; alt.Weight == Free {
		alt.Text = text
	}
	c.add(alt)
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
	for _, alt := range s.alternatives(current.Class) {
		if alt.Weight <= heaviest && alt.shape.Align <= limit && (!ok || score(alt) > score(best)) {
			best, ok = alt, true
		}
	}
	return best, ok
}
