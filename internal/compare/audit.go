// Package compare draws conclusions from layouts: a verdict and findings for
// each type of a binary, and predictions for other targets.
package compare

import (
	"fmt"
	"slices"
	"sync"

	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/internal/compare/reorder"
	"github.com/structlens/structlens/internal/prose"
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
	// Proven is set if the debug info itself shows packing.
	Proven bool
	// Saving is what the best order of the members would save.
	Saving model.Bytes
	// Avoidable is Waste, but zero for an empty class, which has nothing to gain.
	Avoidable model.Bits
	Findings  []Finding

	Object *model.Object
	Target *model.Target
	// Pack lists the pack values that reproduce the layout.
	Pack []model.Bytes
	// Alignments lists those that the type may have; none if it is not known.
	Alignments  []model.Bytes
	Assumptions []string
	Notes       []string
	// Predicted is the engine's layout of an unexplained type, if it has one.
	Predicted *model.Layout

	// AlignedPadding is the padding that explicit alignment asks for.
	AlignedPadding model.Bits
	// Variants counts the differing types with this name, this one included.
	Variants int

	alignedTail model.Bits
	hazard      hazard
}

// Fields lists the direct parts of the complete object, in order of offset.
func (t *Type) Fields() []model.Field { return t.Flattener.Fields(t.Record, true) }

// Outline draws the complete object as rows; see [model.Flattener.Outline].
func (t *Type) Outline(expand int) []model.Row { return t.Flattener.Outline(t.Record, expand) }

// Waste returns the padding that explicit alignment does not ask for.
func (t *Type) Waste() model.Bits { return t.Object.Padding() - t.AlignedPadding }

// Auditor judges the records of one program, each when it is first asked for.
// It is not safe for concurrent use.
type Auditor struct {
	Program   *model.Program
	solver    *fit.Solver
	flattener *model.Flattener
	types     model.PerRecord[*Type]
	system    sync.Map // whether a file is the system's
	hasSites  bool
}

// NewAuditor returns an auditor, which leaves the program as it is.
func NewAuditor(program *model.Program) *Auditor {
	solver := fit.NewSolver(program)
	return &Auditor{
		Program: program, solver: solver, flattener: model.NewFlattener(solver.Layout, program.Records...),
		types:    model.NewPerRecord[*Type](program.Records),
		hasSites: slices.ContainsFunc(program.Records, func(r *model.Record) bool { return len(r.Sites) > 0 }),
	}
}

// Solver returns the solver behind the verdicts.
func (a *Auditor) Solver() *fit.Solver { return a.solver }

// Prepare judges some of the program's records on all cores, for Type to find.
func (a *Auditor) Prepare(records []*model.Record) {
	a.bottomUp(records, func(r *model.Record) { a.Type(r) })
}

// Type judges a record.
func (a *Auditor) Type(r *model.Record) *Type {
	if t := a.types.Get(r); t != nil {
		return t
	}
	f := a.solver.Solve(r)
	t := &Type{
		Record: r, Layout: &f.Layout, Flattener: a.flattener, Object: a.flattener.Object(r), Target: a.Program.Target,
		Verdict: f.Verdict, Pack: f.Pack, Proven: f.Proven, Alignments: f.Alignments(), Notes: f.Notes,
		System: a.isSystem(r), Variants: 1,
	}
	a.types.Set(r, t)
	if !r.Anonymous {
		t.Variants = a.Program.Namesakes(r)
	}
	switch {
	case f.Verdict.IsExplained():
		t.describeReading(f)
		a.countAlignedPadding(t, f.Best)
		if mayShrink(t, f.Best) {
			t.Saving = reorder.Saving(a.solver.Engine, &f.Best.Trial, f.Best.Shape)
		}
	case f.Verdict == fit.Incomplete:
		a.noteAmbiguity(t)
	case f.Best != nil:
		t.Predicted = &f.Best.Shape.Layout
	}
	if t.Object.Padding() < t.Layout.Size.Bits() {
		t.Avoidable = t.Waste()
	}
	a.inspect(t)
	return t
}

// noteAmbiguity tells a declaration with several definitions from one with none.
func (a *Auditor) noteAmbiguity(t *Type) {
	for part := range t.Decl.PartTypes() {
		elem := part.Declared()
		if elem == nil {
			continue
		}
		if count := len(a.Program.Named(elem.Name)); count > 1 {
			note := fmt.Sprintf("%d types are named %s, and the debug info does not say which is meant", count, elem.Name)
			if !slices.Contains(t.Notes, note) {
				t.Notes = append(slices.Clip(t.Notes), note)
			}
		}
	}
}

func (t *Type) describeReading(f *fit.Fit) {
	for _, assumption := range f.Best.Assumptions {
		switch text := assumption.Text(); {
		case text == "" || slices.Contains(t.Assumptions, text):
		case assumption.Weight == fit.Free:
			t.Notes = append(slices.Clip(t.Notes), text)
		default:
			t.Assumptions = append(t.Assumptions, text)
		}
	}
	if len(f.Suspects) > 0 {
		var names []string
		for _, suspect := range f.Suspects {
			names = append(names, suspect.Name)
		}
		t.Notes = append(slices.Clip(t.Notes), fmt.Sprintf("either this type or %s is packed: the debug info cannot tell which", prose.Join(names, "and")))
	}
}

// countAlignedPadding finds the holes that lie before an over-aligned part, or
// at the end of an over-aligned record, beyond what natural alignment would leave.
func (a *Auditor) countAlignedPadding(t *Type, best *fit.Reading) {
	if best.Shape.Align == best.Shape.NaturalAlign || len(t.Object.Holes) == 0 {
		return
	}
	asked := func(end model.Bits, align, natural model.Bytes) model.Bits {
		i, found := slices.BinarySearchFunc(t.Object.Holes, end, func(hole model.Span, end model.Bits) int { return int(hole.End() - end) })
		if !found || align <= natural {
			return 0
		}
		return max(end-model.AlignUp(t.Object.Holes[i].Offset, natural.Bits()), 0)
	}
	before := map[model.Bits]model.Bits{}
	for i, place := range best.Placements() {
		if x, err := a.solver.Engine.Measure(&best.Trial, t.Decl.Members[i].Type); err == nil {
			before[place.Offset] = max(before[place.Offset], asked(place.Offset, place.Align, x.Natural))
		}
	}
	for field := range t.Flattener.EachField(t.Record, true) {
		if !field.Kind.IsBase() || field.Offset == model.Unknown {
			continue
		}
		if shape, err := a.solver.Engine.ShapeIn(&best.Trial, field.Type.Record); err == nil {
			before[field.Offset] = max(before[field.Offset], asked(field.Offset, shape.BaseAlign, shape.NaturalAlign))
		}
		if base := a.Type(field.Type.Record); len(base.Layout.VirtualBases) == 0 {
			t.AlignedPadding += base.AlignedPadding - base.alignedTail
		}
	}
	size := t.Layout.Size.Bits()
	t.alignedTail = asked(size, best.Shape.Align, best.Shape.NaturalAlign)
	before[size] = t.alignedTail
	for _, bits := range before {
		t.AlignedPadding += bits
	}
	t.AlignedPadding = min(t.AlignedPadding, t.Object.Padding())
}

// Step is one decision of the engine, in words.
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
