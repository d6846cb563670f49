package restate

import (
	"iter"
	"math"
	"slices"

	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// choice is a reading of a record.
type choice struct {
	trial *rules.Trial
	shape *rules.Shape
}

// with returns the trial of a choice, with a part in another shape.
func (c *choice) with(part *rules.Shape) *rules.Trial {
	trial := *c.trial
	trial.StandIns = append(slices.Clip(trial.StandIns), part)
	return &trial
}

// settler chooses a reading for each part of which some holder wishes another shape.
type settler struct {
	*Definitions
	wishes  map[*model.Record][]*rules.Shape
	holders model.PerRecord[[]*model.Record]
}

// settle makes the choices for some solved records, and for all that they hold.
func (d *Definitions) settle(solved, all []*model.Record) {
	s := settler{Definitions: d, wishes: map[*model.Record][]*rules.Shape{}, holders: model.NewPerRecord[[]*model.Record](all)}
	var order []*model.Record
	for r := range model.PostOrder((*model.Record).Needs, solved...) {
		if f := d.solver.Solve(r); f.Verdict.IsExplained() {
			order = append(order, r)
			d.chosen.Set(r, &choice{&f.Best.Trial, f.Best.Shape})
			s.noteHolder(r, f.Best.Shape)
		}
	}
	for _, r := range slices.Backward(order) {
		if len(s.wishes[r]) > 0 {
			s.choose(r)
		}
		for _, wish := range d.chosen.Get(r).trial.StandIns {
			known := s.wishes[wish.Class]
			if !slices.ContainsFunc(known, func(other *rules.Shape) bool { return other.Traits == wish.Traits }) {
				s.wishes[wish.Class] = append(known, wish)
			}
		}
	}
}

func (s *settler) noteHolder(holder *model.Record, shape *rules.Shape) {
	note := func(part *model.Record) {
		if known := s.holders.Get(part); len(known) == 0 || known[len(known)-1] != holder {
			s.holders.Set(part, append(known, holder))
		}
	}
	for part := range holder.Decl.Parts() {
		note(part)
	}
	for _, base := range shape.VirtualBaseShapes() {
		note(base.Class)
	}
}

// choose takes the first candidate for a part that does its holders the least harm.
func (s *settler) choose(part *model.Record) {
	best, least := s.chosen.Get(part), math.MaxInt
	tried := map[rules.Traits]bool{}
	for trial := range s.candidates(part) {
		s.makeWritable(&trial)
		shape := fit.Match(s.solver.Engine, &trial)
		if shape == nil || tried[shape.Traits] {
			continue
		}
		tried[shape.Traits] = true
		if harm := s.harm(shape, least); harm < least {
			*best, least = choice{&trial, shape}, harm
		}
		if least == 0 {
			break
		}
	}
	for _, holder := range s.holders.Get(part) {
		c := s.chosen.Get(holder)
		c.trial = c.with(best.shape)
	}
}

// The harm that a shape of a part can do to one holder. Padding and attributes can put a
// member back in its place, but not a base.
const (
	looksDifferent = 1
	movesMember    = 1 << 4
	movesClass     = 1 << 12
)

// harm adds up what a shape of a part does to its holders, and may stop at a limit.
func (s *settler) harm(part *rules.Shape, limit int) (sum int) {
	for _, holder := range s.holders.Get(part.Class) {
		c := s.chosen.Get(holder)
		switch shape := fit.Match(s.solver.Engine, c.with(part)); {
		case shape == nil && len(holder.Decl.Bases) > 0:
			sum += movesClass
		case shape == nil:
			sum += movesMember
		case shape.Traits != c.shape.Traits && len(s.wishes[holder]) > 0:
			sum += movesMember
		case likeness(shape, c.shape) != alike:
			sum += looksDifferent
		}
		if sum >= limit {
			break
		}
	}
	return sum
}

// candidates yields declarations that a part may have, the likeliest first. Not all give its layout.
func (s *settler) candidates(part *model.Record) iter.Seq[rules.Trial] {
	return func(yield func(rules.Trial) bool) {
		variants := s.solver.Variants(part)
		// One that differs in no more than a constructor comes before those that pack something.
		for _, wish := range s.wishes[part] {
			if trial := withPOD(variants[0].Trial, wish.POD); !yield(trial) {
				return
			}
		}
		for _, variant := range variants {
			if !yield(variant.Trial) {
				return
			}
		}
		for _, wish := range s.wishes[part] {
			for _, variant := range variants {
				for _, trial := range s.approach(variant, wish) {
					if !yield(trial) {
						return
					}
				}
			}
		}
	}
}

// withPOD adds or drops the constructor that has others reuse a class's tail padding.
func withPOD(t rules.Trial, isPOD bool) rules.Trial {
	switch {
	case isPOD:
		t.Decl.Special = 0
	case t.Decl.Language == model.CPlusPlus && len(t.Decl.Bases)+len(t.Decl.Virtuals) == 0:
		t.Decl.Special |= constructor
	}
	return t
}

// approach returns changes to a reading that may give it a shape that the fit only guessed.
func (s *settler) approach(from *fit.Reading, wish *rules.Shape) []rules.Trial {
	trials := []rules.Trial{from.Trial}
	if !s.Target.Microsoft() && wish.POD != from.Shape.POD {
		trials[0] = withPOD(from.Trial, wish.POD)
	}
	vary := func(changes ...func(*model.Declaration)) {
		for _, start := range slices.Clone(trials) {
			for _, change := range changes {
				trial := start
				trial.Decl.Members = slices.Clone(trial.Decl.Members)
				change(&trial.Decl)
				trials = append(trials, trial)
			}
		}
	}
	if wish.Align != from.Shape.Align || wish.BaseAlign != from.Shape.BaseAlign || wish.Required != from.Shape.Required {
		vary(func(d *model.Declaration) { d.Pack, d.Packed = min(wish.Align, slices.Max(fit.PackValues)), false },
			func(d *model.Declaration) { d.Align = 0 })
		vary(func(d *model.Declaration) { d.Align = wish.Align },
			func(d *model.Declaration) { d.Align = wish.Required },
			func(d *model.Declaration) { alignFirstMember(d, wish.Align) },
			func(d *model.Declaration) { alignFirstMember(d, wish.Required) })
	}
	if missing := max(wish.BaseSize-from.Shape.BaseSize, wish.DataSize-from.Shape.DataSize); missing > 0 {
		vary(func(d *model.Declaration) { d.Members = append(d.Members, fit.Reserve(missing)...) })
	}
	return trials
}

func alignFirstMember(d *model.Declaration, align model.Bytes) {
	if len(d.Members) > 0 && !d.Members[0].BitField {
		d.Members[0].Align = align
	}
}
