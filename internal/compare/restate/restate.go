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

	shape *rules.Shape
	// isAdjusted is set if it needs more than packing, isDoubtful if the fit may find a
	// better one, and isRevised if it has changed in a way that its holders may notice.
	isAdjusted, isDoubtful, isRevised bool
}

func (d Definition) isPacked() bool { return d.Decl.Pack != 0 || d.Decl.Packed }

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
	// Most records come out right on their parts as those are. Only the others need the fit.
	a.BottomUp(records, d.sketch)
	doubtful := slices.DeleteFunc(slices.Clone(records), func(r *model.Record) bool { return !d.Of(r).isDoubtful })
	if len(doubtful) > 0 {
		a.PrepareFits(doubtful)
		d.settle(doubtful, records)
		a.BottomUp(records, d.revise)
		d.repair(doubtful, records)
	}
	return d
}

// sketch defines a record, unless it has a base or holds a record that has. An attribute
// or some padding can put a member in its place whatever its type, but not a base.
func (d *Definitions) sketch(r *model.Record) {
	if len(r.Decl.Bases) > 0 || r.Decl.AnyPart(func(part *model.Record) bool { return d.Of(part).Trial == nil }) {
		d.done.Set(r, Definition{isDoubtful: true})
		return
	}
	definition := d.define(r)
	// Packing seldom shows in full, so a holder and its parts have to agree on it.
	isPacked := func(part *model.Record) bool { return d.Of(part).isPacked() }
	isAny := func(*model.Record) bool { return true }
	definition.isDoubtful = definition.isPacked() && r.Decl.AnyPart(isAny) || definition.isAdjusted && r.Decl.AnyPart(isPacked)
	d.done.Set(r, definition)
}

// revise defines a record again, if a choice for it or for a part could change it.
func (d *Definitions) revise(r *model.Record) {
	before := d.Of(r)
	isRevised := func(part *model.Record) bool { return d.Of(part).isRevised }
	if before.Trial == nil || d.chosen.Get(r) != nil || r.Decl.AnyPart(isRevised) {
		after := d.define(r)
		after.isRevised = before.shape == nil || after.shape.Traits != before.shape.Traits
		d.done.Set(r, after)
	}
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
		if c, isAdjusted := d.declare(r); c.shape != nil {
			c = d.tidy(c)
			d.engine.Adopt(c.shape)
			return Definition{Trial: c.trial, Places: c.shape.Layout.Members, shape: c.shape, isAdjusted: isAdjusted}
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
func (d *Definitions) declare(r *model.Record) (found choice, isAdjusted bool) {
	wanted := d.chosen.Get(r)
	if wanted != nil {
		trial := *wanted.trial
		trial.StandIns = nil
		d.makeWritable(&trial)
		found = choice{&trial, fit.Match(d.engine, &trial)}
		if found.shape != nil && likeness(found.shape, wanted.shape) == alike {
			return found, false
		}
	}
	restart := func(plain *rules.Trial) {
		if wanted != nil {
			plain.Decl.Special = found.trial.Decl.Special
		}
		d.makeWritable(plain)
	}
	for _, reading := range fit.Refit(d.engine, r, restart) {
		if changed := d.makeWritable(&reading.Trial); changed {
			continue
		}
		if found.shape == nil || wanted != nil && likeness(reading.Shape, wanted.shape) > likeness(found.shape, wanted.shape) {
			found, isAdjusted = choice{&reading.Trial, reading.Shape}, len(reading.Assumptions) > 0
		}
	}
	return found, isAdjusted
}

// tidy joins the unnamed bit-fields that the fit assumes byte by byte, where that changes nothing.
func (d *Definitions) tidy(c choice) choice {
	members := fit.JoinFillers(c.trial.Decl.Members, c.shape.Layout.Members)
	if len(members) == len(c.trial.Decl.Members) {
		return c
	}
	trial := *c.trial
	trial.Decl.Members = members
	if shape := fit.Match(d.engine, &trial); shape != nil && shape.Traits == c.shape.Traits && likeness(shape, c.shape) == alike {
		return choice{&trial, shape}
	}
	return c
}

// alike is the likeness of two shapes that differ in nothing that is weighed.
const alike = 1<<6 - 1

// likeness tells how far one shape of a record can stand for another. What others would
// notice first has the highest bit.
func likeness(a, b *rules.Shape) (score int) {
	for _, same := range [...]bool{
		a.Layout.SameVirtualBasePlaces(&b.Layout),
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
