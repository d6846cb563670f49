// Package restate finds declarations that compile to the layouts of a program.
//
// The fit reads each record on its own: one holder may take a part as packed, and
// another as not. Source text declares the part once, so this package first settles on
// the reading that suits most of its holders, from the outermost record inwards. Then it
// lays each record out again on its parts as they will be written. Where no declaration
// gives the observed layout, it falls back on explicit padding.
package restate

import (
	"slices"
	"sync"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// Form tells how close a definition is to the source of its record.
type Form uint8

// The forms.
const (
	// Declared has the record's own bases and members, placed by the rules.
	Declared Form = iota
	// Padded keeps the bases and virtual functions, and places members by explicit padding.
	Padded
	// Flattened is Padded, with bases and hidden pointers written as members.
	Flattened
)

// Definition is how to declare one record.
type Definition struct {
	// Trial has only the special members that every compiler reads alike: a constructor,
	// a copy constructor, a destructor and a copy assignment, all provided.
	*rules.Trial
	// Places has one entry for each of the trial's members.
	Places []model.Placement
	Form   Form
	// With explicit padding, Verdict is the record's, and Omitted names the members that
	// have no place, as they overlap others.
	Verdict fit.Verdict
	Omitted []string
}

// Definitions holds one for each record of a program, in C or in C++.
type Definitions struct {
	Language model.Language
	Target   *model.Target

	// engine knows each record as it is written.
	engine *rules.Engine
	chosen model.PerRecord[*choice]
	done   model.PerRecord[Definition]

	solver  *fit.Solver
	solving sync.Mutex
}

// Program restates all records, so that no definition depends on which are asked for.
func Program(a *compare.Auditor, language model.Language) *Definitions {
	records := a.Program.Records
	d := &Definitions{
		Language: language, Target: a.Program.Target, solver: a.Solver(), engine: rules.New(a.Program.Target, records...),
		chosen: model.NewPerRecord[*choice](records), done: model.NewPerRecord[Definition](records),
	}
	// An attribute or some padding can put a member in its place, whatever the shape of its
	// type. Only a base has to have the right shape itself.
	derived := slices.DeleteFunc(slices.Clone(records), func(r *model.Record) bool { return len(r.Decl.Bases) == 0 })
	a.PrepareFits(derived)
	d.settle(derived, records)
	a.BottomUp(records, func(r *model.Record) { d.done.Set(r, d.define(r)) })
	return d
}

// Of returns the definition of one of the program's records.
func (d *Definitions) Of(r *model.Record) Definition { return d.done.Get(r) }

// IsSameUnder reports whether a record that is not packed would keep its layout under a pack value.
func (d *Definitions) IsSameUnder(definition Definition, pack model.Bytes) bool {
	trial := *definition.Trial
	trial.Decl.Pack = pack
	return definition.Form == Declared && definition.Decl.Pack == 0 && !trial.Decl.Packed && fit.Match(d.engine, &trial) != nil
}

// fitOf serves the few records that need one while all cores are at work.
func (d *Definitions) fitOf(r *model.Record) *fit.Fit {
	d.solving.Lock()
	defer d.solving.Unlock()
	return d.solver.Solve(r)
}

// define restates a record whose parts are done.
func (d *Definitions) define(r *model.Record) Definition {
	if !d.keepsClass(r) {
		return d.spellOut(r, Flattened)
	}
	hasRules := !d.Target.NoRules && r.Decl.Language != model.OtherLanguage
	if hasRules && !slices.ContainsFunc(r.Decl.Members, d.isUnwritable) {
		if c := d.declare(r); c.shape != nil {
			d.engine.Adopt(c.shape)
			return Definition{Trial: c.trial, Places: c.shape.Layout.Members}
		}
	}
	return d.spellOut(r, Padded)
}

// keepsClass reports whether the bases and virtual functions of r can be written as such.
func (d *Definitions) keepsClass(r *model.Record) bool {
	if len(r.Decl.Bases)+len(r.Decl.Virtuals) == 0 {
		return true
	}
	isLost := func(base model.Base) bool { return base.Type.Record == nil || d.Of(base.Type.Record).Form == Flattened }
	return d.Language == model.CPlusPlus && r.Decl.Language == model.CPlusPlus && !d.Target.NoRules && !slices.ContainsFunc(r.Decl.Bases, isLost)
}

// declare looks for a trial that gives the observed layout. The shape is nil if there is none.
func (d *Definitions) declare(r *model.Record) (found choice) {
	wanted := d.chosen.Get(r)
	if wanted != nil {
		trial := *wanted.trial
		trial.StandIns = nil
		d.makeWritable(&trial)
		found = choice{&trial, fit.Match(d.engine, &trial)}
		if found.shape != nil && likeness(found.shape, wanted.shape) == alike {
			return found
		}
	}
	restart := func(plain *rules.Trial) {
		if wanted != nil {
			plain.Decl.Special = found.trial.Decl.Special
		}
		d.makeWritable(plain)
	}
	for _, reading := range fit.Refit(d.engine, r, restart) {
		changed := d.makeWritable(&reading.Trial)
		if !changed && (found.shape == nil || wanted != nil && likeness(reading.Shape, wanted.shape) > likeness(found.shape, wanted.shape)) {
			found = choice{&reading.Trial, reading.Shape}
		}
	}
	return found
}

// alike is the likeness of two shapes that differ in nothing that is weighed.
const alike = 1<<6 - 1

// likeness tells how far one shape of a record can stand for another. What others would
// notice first has the highest bit.
func likeness(a, b *rules.Shape) (score int) {
	samePlace := func(x, y model.VirtualBase) bool { return x.Offset == y.Offset }
	for _, same := range [...]bool{
		slices.EqualFunc(a.Layout.VirtualBases, b.Layout.VirtualBases, samePlace),
		a.Empty == b.Empty,
		a.BaseSize == b.BaseSize,
		a.BaseAlign == b.BaseAlign,
		a.Align == b.Align,
		a.Required == b.Required,
	} {
		score <<= 1
		if same {
			score++
		}
	}
	return score
}
