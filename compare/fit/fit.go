// Package fit holds an observed layout against the engine's prediction.
//
// Debug info leaves out packing, unnamed bit-fields and more, so one observed
// record can be read as several declarations. The solver looks for the readings
// that make the engine reproduce every offset and the size, with the fewest
// assumptions, and from them gives the verdict.
package fit

import (
	"slices"
	"strings"
	"sync"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// Verdict is the outcome for one type.
type Verdict uint8

// The verdicts.
const (
	Natural Verdict = iota
	Packed
	Adjusted
	Incomplete
	Unexplained
	Foreign
)

// Verdicts lists all verdicts in order.
var Verdicts = []Verdict{Natural, Packed, Adjusted, Incomplete, Unexplained, Foreign}

func (v Verdict) String() string {
	return [...]string{"natural", "packed", "adjusted", "incomplete", "unexplained", "foreign"}[v]
}

// PackValues are the values that #pragma pack takes.
var PackValues = []model.Bytes{1, 2, 4, 8, 16}

// Fit is what the solver found for one record.
type Fit struct {
	Verdict Verdict
	// Pack lists the pack values that reproduce the layout.
	Pack []model.Bytes
	// Proven is set if the debug info itself shows packing.
	Proven bool
	// Suspects are part types whose packing would explain the layout as well as
	// the record's own.
	Suspects []*model.Record
	// Best is the most plausible reading. For an unexplained record it is the
	// plain prediction, which does not match. It is nil if there is none.
	Best *Reading
	// Readings are all that reproduce the layout, Best first.
	Readings []*Reading
	Notes    []string

	shape          *rules.Shape // as others see it
	alternatives   []alternative
	guesses        *guesses
	collect, guess sync.Once
}

// Reading is one way to read a record's debug info as a declaration.
type Reading struct {
	Trial       rules.Trial
	Shape       *rules.Shape
	Assumptions []Assumption
}

// IsPacked reports whether the reading packs the record itself.
func (r *Reading) IsPacked() bool { return r.Trial.Decl.Pack != 0 || r.Trial.Decl.Packed }

// Assumption is something that a reading takes for granted.
type Assumption struct {
	Weight Weight
	Text   string        // empty if it is not worth a mention
	Part   *model.Record // the base or member type that it is about, if any
}

// Weight is how much an assumption asks.
type Weight uint8

// The weights.
const (
	// Free picks one of the equally likely meanings of what is recorded.
	Free Weight = iota
	// PartPacked takes a part's type as packed, which its own layout allows.
	PartPacked
	// Assumed supplies something that debug info leaves out.
	Assumed
)

func (r *Reading) cost() (n int) {
	for _, a := range r.Assumptions {
		if a.Weight != Free {
			n++
		}
	}
	return n
}

// Solver fits the records of one program. It can solve several of those at once,
// each after its parts.
type Solver struct {
	// Engine knows each solved record by its best reading.
	Engine *rules.Engine
	fits   model.PerRecord[*Fit]
}

// NewSolver returns a solver for a program, whose target need not have rules.
func NewSolver(p *model.Program) *Solver {
	return &Solver{Engine: rules.New(p.Target, p.Records...), fits: model.NewPerRecord[*Fit](p.Records)}
}

// Solve fits a record, after all that it holds. It completes the record's
// layout with the sizes and offsets that only the engine can give.
func (s *Solver) Solve(r *model.Record) *Fit {
	if f := s.fits.Get(r); f != nil {
		return f
	}
	for part := range r.Needs() {
		s.Solve(part)
	}
	f := s.judge(r)
	s.complete(r, f)
	s.fits.Set(r, f)
	s.Engine.Adopt(f.shape)
	return f
}

func (s *Solver) judge(r *model.Record) *Fit {
	if s.Engine.Target().NoRules || r.Decl.Language == model.OtherLanguage {
		return &Fit{Verdict: Foreign}
	}
	if missing := s.missingTypes(r); len(missing) > 0 {
		return &Fit{Verdict: Incomplete, Notes: missing}
	}
	plain := &Reading{Trial: s.plainTrial(r)}
	var err error
	if plain.Shape, err = s.Engine.Try(&plain.Trial); err != nil {
		return &Fit{Verdict: Unexplained, Notes: []string{err.Error()}}
	}
	f := &Fit{Proven: r.Layout.Packed}
	switch {
	case !f.Proven && s.fitNatural(f, plain), s.fitPacked(f, plain), s.fitAdjusted(f, plain):
	default:
		return &Fit{Verdict: Unexplained, Best: plain}
	}
	// With a part's packing assumed, a low alignment proves nothing of this record.
	if align := r.Layout.Align; align != 0 && align < plain.Shape.Align && f.Readings[0].IsPacked() && len(f.Suspects) == 0 {
		f.Proven = true
	}
	if f.Proven {
		f.Verdict = Packed
	}
	s.doubtRecordedAlignment(f)
	f.Best = f.Readings[0]
	return f
}

// plainTrial returns the trial for a record as recorded. Compilers copy a
// type's alignment onto the members of that type, where it is no attribute.
func (s *Solver) plainTrial(r *model.Record) rules.Trial {
	t := s.Engine.TrialOf(r)
	cloned := false
	for i := range r.Decl.Members {
		m := &r.Decl.Members[i]
		if m.Align == 0 || !s.repeatsTypeAlignment(t, m) {
			continue
		}
		if !cloned {
			t.Decl.Members, cloned = slices.Clone(t.Decl.Members), true
		}
		t.Decl.Members[i].Align = 0
	}
	return *t
}

func (s *Solver) repeatsTypeAlignment(t *rules.Trial, m *model.Member) bool {
	x, err := s.Engine.Measure(t, m.Type)
	if err != nil || x.Align != m.Align {
		return false
	}
	part := m.Type.Stored()
	return x.Required != 0 || part != nil && part.Layout.Align != 0
}

// missingTypes names the bases and members that the input only declares.
func (s *Solver) missingTypes(r *model.Record) (notes []string) {
	for _, base := range r.Decl.Bases {
		if class := base.Type.Record; class == nil {
			notes = append(notes, "base "+base.Type.Name+" is only declared")
		} else if s.fits.Get(class).Verdict == Incomplete {
			notes = append(notes, "base "+class.Name+" is incomplete")
		}
	}
	for i := range r.Decl.Members {
		if m := &r.Decl.Members[i]; !m.Type.IsDefined() {
			switch elem, _ := m.Type.Element(); {
			case elem.Kind == model.KindRecord:
				notes = append(notes, m.Label()+" has type "+elem.String()+", which is only declared")
			case m.Name == "":
				notes = append(notes, "the debug info does not describe its members")
			default:
				notes = append(notes, "the debug info does not give the size of "+m.Name)
			}
		}
	}
	return notes
}

func (s *Solver) fitNatural(f *Fit, plain *Reading) bool {
	found := s.search(Free, plain)
	if found != nil {
		f.Verdict, f.Readings = Natural, found
		s.listPackValues(f)
	}
	return found != nil
}

// listPackValues tries each pack value on the reading that was found.
func (s *Solver) listPackValues(f *Fit) {
	best, known := f.Readings[0], len(f.Readings)
	f.Pack = make([]model.Bytes, 0, len(PackValues))
	for _, pack := range slices.Backward(PackValues) {
		if !best.IsPacked() && s.Engine.Unlimited(&best.Trial, best.Shape, pack) {
			f.Pack = append(f.Pack, pack)
		} else if other := s.matchingUnder(best, pack); other != nil {
			f.Pack, f.Readings = append(f.Pack, pack), append(f.Readings, other)
		} else if !best.IsPacked() && len(best.Trial.Decl.Bases) == 0 && !slices.ContainsFunc(best.Trial.Decl.Members, mayOverlap) {
			break // what one value pulls together, a lower one does too
		}
	}
	slices.Reverse(f.Pack)
	slices.Reverse(f.Readings[known:])
}

func mayOverlap(m model.Member) bool { return m.BitField || m.NoUniqueAddress }

// Reproduces reports whether a solved record's best reading still gives its
// layout after a change.
func (s *Solver) Reproduces(r *model.Record, change func(*rules.Trial)) bool {
	best := s.Solve(r).Best
	if best == nil {
		return false
	}
	other := &Reading{Trial: best.Trial}
	change(&other.Trial)
	return s.matches(other)
}

// repack returns a reading with other packing, or nil if the engine refuses it.
func (s *Solver) repack(r *Reading, pack model.Bytes, attribute bool) *Reading {
	other := &Reading{Trial: r.Trial, Assumptions: r.Assumptions}
	other.Trial.Decl.Pack, other.Trial.Decl.Packed = pack, attribute
	return s.run(other)
}

// matchingUnder returns a reading under another pack value, if it then matches.
func (s *Solver) matchingUnder(r *Reading, pack model.Bytes) *Reading {
	other := *r
	other.Trial.Decl.Pack, other.Trial.Decl.Packed = pack, false
	if !s.matches(&other) {
		return nil
	}
	kept := other
	return &kept
}

// matches runs a reading, and leaves it its shape only if that is the observed one.
func (s *Solver) matches(r *Reading) bool {
	if s.run(r) != nil && s.mismatch(r) != nil {
		r.Shape.Discard()
		r.Shape = nil
	}
	return r.Shape != nil
}

// run predicts a reading's layout. It returns nil if the engine refuses.
func (s *Solver) run(r *Reading) *Reading {
	var err error
	if r.Shape, err = s.Engine.Try(&r.Trial); err != nil {
		return nil
	}
	return r
}

// packings returns the plain reading under each kind of packing.
func (s *Solver) packings(plain *Reading) (all []*Reading) {
	for _, pack := range slices.Backward(PackValues) {
		all = append(all, s.repack(plain, pack, false))
	}
	if !s.Engine.Target().Microsoft() {
		all = append(all, s.repack(plain, 0, true))
	}
	return slices.DeleteFunc(all, func(r *Reading) bool { return r == nil })
}

func (s *Solver) fitPacked(f *Fit, plain *Reading) bool {
	others := s.search(PartPacked, plain)
	for _, start := range s.packings(plain) {
		if others == nil && s.Engine.Ignores(start.Trial.Decl.Pack) {
			continue
		}
		readings := s.search(PartPacked, start)
		if readings == nil {
			continue
		}
		found := readings[0]
		// The packing must do some of the work.
		if found.cost() > 0 && !f.Proven && s.matchingUnder(found, 0) != nil {
			continue
		}
		f.Readings = append(f.Readings, readings...)
		if pack := found.Trial.Decl.Pack; pack != 0 {
			f.Pack = slices.Insert(f.Pack, 0, pack)
		}
	}
	if len(f.Readings) == 0 {
		return false
	}
	// Of several pack values the least is the likeliest: people write pack(1).
	// A flag proves packing even where it changes nothing, and then none is.
	slices.SortStableFunc(f.Readings, func(a, b *Reading) int {
		if a.cost() != b.cost() || f.Proven {
			return a.cost() - b.cost()
		}
		return int((a.Trial.Decl.Pack-1)&31 - (b.Trial.Decl.Pack-1)&31)
	})
	f.Verdict = Packed
	if others != nil && !f.Proven {
		f.Readings = append(f.Readings, others...)
		for _, a := range others[0].Assumptions {
			if a.Weight == PartPacked {
				f.Suspects = append(f.Suspects, a.Part)
			}
		}
	}
	return true
}

func (s *Solver) fitAdjusted(f *Fit, plain *Reading) bool {
	starts := []*Reading{plain}
	for _, variant := range plain.Trial.Dialect.Variants(&plain.Trial.Decl, s.Engine.Target()) {
		other := &Reading{Trial: plain.Trial, Assumptions: []Assumption{{Weight: Assumed, Text: variant.Rule}}}
		// Microsoft's own stream classes are declared under #pragma vtordisp(2).
		if variant.Rare && !strings.HasPrefix(plain.Trial.Class.Name, "std::basic_") {
			other.Assumptions = append(other.Assumptions, Assumption{Weight: Assumed}, Assumption{Weight: Assumed})
		}
		if other.Trial.Dialect = variant.Dialect; s.run(other) != nil {
			starts = append(starts, other)
		}
	}
	if s.Engine.Target().Microsoft() && len(plain.Trial.Decl.Bases) > 0 {
		other := &Reading{Trial: plain.Trial, Assumptions: []Assumption{{Weight: Assumed, Text: "the class is __declspec(empty_bases)"}}}
		if other.Trial.Decl.EmptyBases = true; s.run(other) != nil {
			starts = append(starts, other)
		}
	}
	for _, start := range starts {
		for _, packed := range s.packings(start) {
			if s.Engine.Ignores(packed.Trial.Decl.Pack) {
				continue
			}
			packed.Assumptions = append(slices.Clip(packed.Assumptions), Assumption{Weight: Assumed, Text: "the type is packed"})
			starts = append(starts, packed)
		}
	}
	found := s.search(Assumed, starts...)
	if found == nil {
		found = s.combine(starts)
	}
	if found != nil {
		f.Verdict, f.Readings = Adjusted, found
		s.listPackValues(f)
	}
	return found != nil
}

// doubtRecordedAlignment adds the readings in which the record has no alignment
// attribute of its own, but only inherits the recorded value from a part or
// from #pragma pack. Those who derive from it can tell the difference.
func (s *Solver) doubtRecordedAlignment(f *Fit) {
	for i, reading := range slices.Clone(f.Readings) {
		if reading.Trial.Class.Layout.Align == 0 || reading.Trial.Decl.Align == 0 {
			continue
		}
		other := &Reading{Trial: reading.Trial, Assumptions: reading.Assumptions}
		if other.Trial.Decl.Align = 0; !s.matches(other) {
			continue
		}
		if gcc := other.Trial.Dialect.GCC; i == 0 && (gcc && other.Shape.Required != 0 || !gcc && other.IsPacked()) {
			f.Readings = slices.Insert(f.Readings, 0, other)
		} else {
			f.Readings = append(f.Readings, other)
		}
	}
}
