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
	Form Form
	Fit  *fit.Fit
	// Decl has only the special members that every compiler reads alike: a constructor,
	// a copy constructor, a destructor and a copy assignment, all provided.
	Decl    model.Declaration
	Dialect rules.Dialect
	// Places has one entry for each of Decl.Members.
	Places []model.Placement
	// Omitted names the members that explicit padding cannot place, as they overlap others.
	Omitted []string

	// asFitted is set if the record looks to its holders as the fit has it.
	asFitted bool
}

// IsSameUnder reports whether a pack value is known to move nothing in the record.
func (d *Definition) IsSameUnder(pack model.Bytes) bool {
	return d.asFitted && !d.Decl.Packed && slices.Contains(d.Fit.Pack, pack)
}

// Definitions holds one for each record of a program, in C or in C++.
type Definitions struct {
	Language model.Language
	Target   *model.Target

	solver *fit.Solver
	// engine knows each record as it is written.
	engine *rules.Engine
	chosen model.PerRecord[*choice]
	done   model.PerRecord[*Definition]
}

// Program restates all records, so that no definition depends on which are asked for.
func Program(a *compare.Auditor, language model.Language) *Definitions {
	program := a.Program
	d := &Definitions{
		Language: language, Target: program.Target,
		solver: a.Solver(), engine: rules.New(program.Target, program.Records...),
		chosen: model.NewPerRecord[*choice](program.Records), done: model.NewPerRecord[*Definition](program.Records),
	}
	a.PrepareFits(program.Records)
	d.settle(program.Records)
	a.BottomUp(program.Records, func(r *model.Record) { d.done.Set(r, d.define(r)) })
	return d
}

// Of returns the definition of one of the program's records.
func (d *Definitions) Of(r *model.Record) *Definition { return d.done.Get(r) }

// define restates a record whose parts are done.
func (d *Definitions) define(r *model.Record) *Definition {
	f := d.solver.Solve(r)
	if !d.keepsClass(r) {
		return d.spellOut(r, f, Flattened)
	}
	if f.Verdict.IsExplained() && !slices.ContainsFunc(r.Decl.Members, d.isUnwritable) {
		if trial, shape := d.declare(r, f); shape != nil {
			d.engine.Adopt(shape)
			return &Definition{Fit: f, Decl: trial.Decl, Dialect: trial.Dialect, Places: shape.Layout.Members, asFitted: shape == f.Best.Shape}
		}
	}
	return d.spellOut(r, f, Padded)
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
func (d *Definitions) declare(r *model.Record, f *fit.Fit) (rules.Trial, *rules.Shape) {
	trial, wanted := f.Best.Trial, f.Best.Shape
	if c := d.chosen.Get(r); c != nil {
		trial, wanted = c.trial, c.shape
	}
	isAsFitted := wanted == f.Best.Shape && len(trial.StandIns) == 0 && d.partsAreAsFitted(r)
	trial.StandIns = nil
	if changed := d.makeWritable(&trial); isAsFitted && !changed {
		return trial, wanted
	}
	shape := fit.Match(d.engine, &trial)
	if shape != nil && likeness(shape, wanted) == alike {
		return trial, shape
	}
	// Its parts differ from those that the choice was made for.
	restart := func(plain *rules.Trial) {
		plain.Decl.Special = trial.Decl.Special
		d.makeWritable(plain)
	}
	for _, reading := range fit.Refit(d.engine, r, restart) {
		if changed := d.makeWritable(&reading.Trial); !changed && (shape == nil || likeness(reading.Shape, wanted) > likeness(shape, wanted)) {
			trial, shape = reading.Trial, reading.Shape
		}
	}
	return trial, shape
}

func (d *Definitions) partsAreAsFitted(r *model.Record) bool {
	return !r.Decl.AnyPart(func(part *model.Record) bool { return !d.Of(part).asFitted })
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
