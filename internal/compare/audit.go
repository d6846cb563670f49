// Package compare draws conclusions from layouts: a verdict and findings for
// each type of a binary, and predictions for other targets.
package compare

import (
	"slices"
	"sync"

	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// Type is all that is known of one record.
type Type struct {
	*model.Record
	// Layout is the record's, completed by the rules.
	Layout *model.Layout
	// Flattener draws the type, and knows the completed layouts of its parts.
	Flattener *model.Flattener
	Verdict   fit.Verdict
	// System is set for a type from a system header or the standard library.
	System bool
	// InSource is set if a source among the inputs declares it, and not what that includes.
	InSource bool
	// Proven is set if the debug info itself shows packing.
	Proven bool
	// Saving is what the best safe order of the members would save.
	Saving model.Bytes
	// Withheld is set if an order that is not safe would save more.
	Withheld *Withheld
	// Usage is nil unless a Census has weighed the type.
	Usage *Usage

	Object *model.Object
	Target *model.Target
	// Pack lists the pack values that reproduce the layout.
	Pack []model.Bytes
	// Alignments lists those that the type may have; none if it is not known.
	Alignments []model.Bytes
	// Predicted is the engine's layout of an unexplained type, if it has one.
	Predicted *model.Layout

	// AlignedPadding is the padding that explicit alignment asks for.
	AlignedPadding model.Bits
	// Variants counts the differing types with this name, this one included.
	Variants int
	// VariantName is its Name, with what tells it from the other variants.
	VariantName string

	fit         *fit.Fit
	program     *model.Program // nil for a prediction
	faults      []Finding      // all but the note on reordering
	alignedTail model.Bits     // the part of AlignedPadding at the end
	hazard      hazard
	slots       *slotFinder
}

// Fields lists the direct parts of the complete object, in order of offset.
func (t *Type) Fields() []model.Field { return t.Flattener.Fields(t.Record, true) }

// Outline draws the complete object as rows; see [model.Flattener.Outline].
func (t *Type) Outline(expand int) []model.Row { return t.Flattener.Outline(t.Record, expand) }

// VPtrOffsets returns where the vptrs of the complete object lie.
func (t *Type) VPtrOffsets() (offsets []model.Bytes) {
	for _, vptr := range t.Object.VPtrs {
		offsets = append(offsets, vptr.Offset)
	}
	return offsets
}

// LikelyAlignments is Alignments, less those that a natural type has only if it is packed to no effect.
func (t *Type) LikelyAlignments() []model.Bytes {
	if t.Verdict == fit.Natural && len(t.Alignments) > 0 {
		return []model.Bytes{slices.Max(t.Alignments)}
	}
	return t.Alignments
}

// Waste returns the padding that explicit alignment does not ask for.
func (t *Type) Waste() model.Bits { return t.Object.Padding() - t.AlignedPadding }

// Avoidable is Waste, but zero for an empty class, which has nothing to gain.
func (t *Type) Avoidable() model.Bits {
	if t.Object.Padding() >= t.Layout.Size.Bits() {
		return 0
	}
	return t.Waste()
}

// Auditor judges the records of one program, each when it is first asked for.
// It is not safe for concurrent use.
type Auditor struct {
	Program *model.Program
	// SkipSavings leaves each type's Saving at zero. A caller that shows none sets it
	// before it asks for a type, and so spares the search for a smaller order.
	SkipSavings bool
	// CacheLine, if it is set before, has each type searched for a SharedLine.
	CacheLine model.Bytes

	solver      *fit.Solver
	flattener   *model.Flattener
	types       model.PerRecord[*Type]
	slots       *slotFinder
	hasSites    bool
	systemPaths sync.Map // whether each file is one
	// These are worked out when they are first needed.
	sharedHeads func() map[*model.Record]sharedHead
	variants    func() map[*model.Record]string
}

// NewAuditor returns an auditor, which leaves the program as it is.
func NewAuditor(program *model.Program) *Auditor {
	solver := fit.NewSolver(program)
	a := &Auditor{
		Program: program, solver: solver, flattener: model.NewFlattener(solver.Layout, program.Records...),
		types:       model.NewPerRecord[*Type](program.Records),
		hasSites:    slices.ContainsFunc(program.Records, func(r *model.Record) bool { return len(r.Sites) > 0 }),
		sharedHeads: sync.OnceValue(func() map[*model.Record]sharedHead { return findSharedHeads(program.Records) }),
		variants:    sync.OnceValue(func() map[*model.Record]string { return variantLabels(program) }),
	}
	a.slots = a.newSlotFinder(program.Target, solver.Layout)
	return a
}

// Solver returns the solver behind the verdicts.
func (a *Auditor) Solver() *fit.Solver { return a.solver }

// Prepare judges some of the program's records on all cores, for Type to find.
func (a *Auditor) Prepare(records []*model.Record) {
	a.BottomUp(records, func(r *model.Record) { a.Type(r) })
}

// PrepareFits is Prepare for a caller that needs no more than the solver gives, as a
// [Predictor] does.
func (a *Auditor) PrepareFits(records []*model.Record) {
	a.BottomUp(records, func(r *model.Record) { a.solver.Solve(r) })
}

// Type judges a record.
func (a *Auditor) Type(r *model.Record) *Type {
	if t := a.types.Get(r); t != nil {
		return t
	}
	f := a.solver.Solve(r)
	t := &Type{
		Record: r, Layout: &f.Layout, Flattener: a.flattener, Object: a.flattener.Object(r), Target: a.Program.Target,
		Verdict: f.Verdict, Pack: f.Pack, Proven: f.Proven, Alignments: f.Alignments(),
		System: a.IsSystem(r), InSource: a.Program.IsInSource(r), Variants: 1, VariantName: r.Name, fit: f, program: a.Program, slots: a.slots,
	}
	a.types.Set(r, t)
	if !r.Anonymous {
		t.Variants = a.Program.Namesakes(r)
	}
	if t.Variants > 1 {
		t.VariantName = a.VariantName(r)
	}
	switch {
	case f.Verdict.IsExplained():
		a.countAlignedPadding(t, f.Best)
		if !a.SkipSavings {
			a.advise(t, f.Best)
		}
	case f.Verdict != fit.Incomplete && f.Best != nil:
		t.Predicted = &f.Best.Shape.Layout
	}
	a.inspect(t)
	return t
}

// Step is one decision of the engine, in words. The alias spares the report an import of the engine.
type Step = rules.Step

// Explain returns the engine's steps for the type, if it can lay it out.
func (a *Auditor) Explain(t *Type) []rules.Step {
	if best := a.solver.Solve(t.Record).Best; best != nil {
		return explain(a.solver.Engine, best.Trial)
	}
	return nil
}

func explain(engine *rules.Engine, trial rules.Trial) []rules.Step {
	trial.Explain = true
	if shape, err := engine.Try(&trial); err == nil {
		return shape.Steps
	}
	return nil
}
