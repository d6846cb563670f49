package check

import (
	"slices"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
)

// learnPacking gathers the packing that predictions must carry to other ABIs, though
// the layout here may not show it.
func (c *checker) learnPacking(holdings []*holding) {
	c.knownPack = map[*model.Record]model.Bytes{}
	for _, a := range c.auditors {
		for _, r := range a.Program.Records {
			if pack := c.DeclaredPack[r]; pack != 0 && slices.Contains(a.Type(r).Pack, pack) {
				c.knownPack[r] = pack
			}
		}
	}
	for _, h := range holdings {
		_, isDeclared := c.DeclaredPack[h.subject.Record]
		if h.Pack != nil && !isDeclared && h.packing().breach == nil {
			c.knownPack[h.subject.Record] = *h.Pack
		}
	}
}

func (r *holding) sameOn() outcome {
	o := outcome{Requirement: Requirement{Key: KeySameOn, Targets: r.SameOn}, breach: r.otherLayout()}
	for _, target := range r.targets {
		if _, t := r.observedOn(target); t == nil && o.breach == nil {
			o.evidence = Predicted
		}
	}
	return o
}

// otherLayout compares the type on each listed ABI with the first. It is
// observed where an input has that ABI, and otherwise predicted.
func (r *holding) otherLayout() Breach {
	var first *compare.Type
	var firstAuditor *compare.Auditor
	targets := r.targets
	if len(targets) == 1 {
		targets = append([]*model.Target{r.subject.Target}, targets...)
	}
	for _, target := range targets {
		a, t, unknown := r.on(target)
		switch {
		case unknown != nil:
			return unknown
		case first == nil:
			first, firstAuditor = t, a
		case first.Target.BigEndian != target.BigEndian && model.Within(hasBitFields)(t.Record):
			return BitOrderDiffers{first.Target.Name, target.Name}
		case !compare.SameLayout(first, t):
			if change := diff.NewComparer(firstAuditor, a).Records(first.Record, t.Record); change != nil && change.Kind != diff.Renamed {
				return LayoutDiffers{
					Targets: [2]string{first.Target.Name, target.Name}, Sizes: [2]model.Bytes{first.Layout.Size, t.Layout.Size},
					Reasons: change.Reasons, Details: change.Details, CausedBy: change.CausedBy,
				}
			}
		}
	}
	return nil
}

func hasBitFields(r *model.Record) bool { return r.Decl.HasBitFields() }

// observedOn returns the subject as an input for a target has it, or nil.
func (r *holding) observedOn(target *model.Target) (*compare.Auditor, *compare.Type) {
	if target.Rules() == r.subject.Target.Rules() {
		return r.auditor, r.subject
	}
	for _, a := range r.auditors {
		if a.Program.Target.Rules() != target.Rules() {
			continue
		}
		if records := r.selector.defined[a].Named(compare.ParsePattern("::" + r.subject.Name)); len(records) > 0 {
			// In C, unrelated types may share the name.
			same := slices.IndexFunc(records, func(other *model.Record) bool { return looksLikeOneType(r.subject.Record, other) })
			return a, a.Type(records[max(same, 0)])
		}
	}
	return nil, nil
}

// on returns the subject as it is on a target, or why that cannot be told.
func (r *holding) on(target *model.Target) (*compare.Auditor, *compare.Type, Breach) {
	if a, t := r.observedOn(target); t != nil {
		return a, t, unless(t == r.subject || t.Verdict != fit.Incomplete, UnknownOn{Target: target.Name})
	}
	p := r.predictorFor(r.auditor, target).Predict(r.subject.Record)
	switch {
	case p.Obstacle != nil:
		return nil, nil, UnknownOn{Target: target.Name, Obstacle: p.Obstacle}
	case len(p.Doubts) > 0:
		return nil, nil, UnknownOn{Target: target.Name, Doubt: &p.Doubts[0]}
	default:
		a := compare.NewAuditor(&model.Program{Target: target})
		return a, a.Type(p.Record), nil
	}
}

type predictorKey struct {
	auditor *compare.Auditor
	target  *model.Target
}

func (c *checker) predictorFor(a *compare.Auditor, target *model.Target) *compare.Predictor {
	key := predictorKey{a, target}
	if c.predictors[key] == nil {
		c.predictors[key] = a.NewPredictor(target, compare.OwnPacking)
		c.predictors[key].KnownPack = c.knownPack
	}
	return c.predictors[key]
}
