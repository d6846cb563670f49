package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// Held is a requirement that a type meets.
type Held struct {
	Rule compare.Rule
	Type string
	// Evidence, for a pack value, is Proven or Consistent.
	Evidence string
	Text     string
}

// The kinds of evidence for a pack value.
const (
	Proven     = "proven"     // no other value gives the layout
	Consistent = "consistent" // others do too, or no packing at all
)

// requirement holds one type to one rule of the policy.
type requirement struct {
	*checker
	*TypeRule
	auditor *compare.Auditor
	subject *compare.Type
}

func (c *checker) applyPolicy() {
	for i := range c.Policy.Types {
		rule, matched := &c.Policy.Types[i], false
		for _, a := range c.auditors {
			for _, t := range a.Types(&rule.filter) {
				// An anonymous type is held to the rule as a part of its holder.
				if !t.Anonymous || t.Name == rule.Match {
					matched = true
					(&requirement{c, rule, a, t}).apply()
				}
			}
		}
		if selector := prose.Printable(cmp.Or(rule.Match, rule.DeclaredIn)); !matched {
			c.Findings = append(c.Findings, compare.Finding{
				Rule: PolicyUnmatched, Type: selector, Site: rule.site,
				Message: fmt.Sprintf("%q matches no type%s", selector, c.suggestion(rule)),
			})
		}
	}
}

// suggestion says why a rule may have matched nothing.
func (c *checker) suggestion(rule *TypeRule) string {
	const unused = "; compilers leave out unused types unless given -fno-eliminate-unused-debug-types"
	if rule.Match == "" {
		return "; none is declared under that path" + unused
	}
	pattern, near := rule.filter.Names[0], ""
	for _, a := range c.auditors {
		if named := pattern.Select(a.Program.Records); len(named) > 0 && rule.DeclaredIn != "" {
			return fmt.Sprintf(" in %q; %s is declared at %s", rule.DeclaredIn, named[0].Name, cmp.Or(named[0].Site().String(), "no recorded place"))
		}
		for _, declared := range a.Program.Undefined {
			if len(pattern.Select([]*model.Record{{Name: declared.Name}})) > 0 {
				return "; " + declared.Name + " is only declared: give the binary that defines it, or " + defineAllClasses
			}
		}
		if names := pattern.Near(a.Program.Records); near == "" && len(names) > 0 {
			near = "; did you mean " + names[0] + "?"
		}
	}
	return cmp.Or(near, unused)
}

// judge records a requirement as met, or reports the problem with it.
func (r *requirement) judge(rule compare.Rule, required, problem string) *Held {
	name := r.subject.Name
	if len(r.auditors) > 1 && rule != PolicySameOn {
		name += " on " + r.subject.Target.Name
	}
	if problem != "" {
		f := r.report(rule, compare.Error, r.subject.Record, fmt.Sprintf("%s %s, but %v requires %s", name, problem, r.site, required))
		f.Cause = r.site
		return &Held{}
	}
	r.Held = append(r.Held, Held{Rule: rule, Type: r.subject.Name, Text: required})
	return &r.Held[len(r.Held)-1]
}

func unless(holds bool, problem string) string {
	if holds {
		return ""
	}
	return problem
}

func (r *requirement) apply() {
	t := r.subject
	size := "is " + prose.Bytes(t.Layout.Size)
	if r.Size != nil {
		r.judge(PolicySize, fmt.Sprintf("size = %d", *r.Size), unless(t.Layout.Size == *r.Size, size))
	}
	if r.MaxSize != nil {
		r.judge(PolicySize, fmt.Sprintf("max_size = %d", *r.MaxSize), unless(t.Layout.Size <= *r.MaxSize, size))
	}
	if r.Pack != nil {
		r.requirePack()
	}
	const hidden = "holds a type that is only declared, so that its padding cannot be told"
	if r.NoPadding {
		r.judge(PolicyPadding, "no_padding", cmp.Or(unless(t.Object.Nested == 0, r.describePadding()), unless(!t.Object.NestedPartial, hidden)))
	}
	if r.MaxPadding != nil {
		r.judge(PolicyPadding, fmt.Sprintf("max_padding = %d", *r.MaxPadding), cmp.Or(
			unless(t.Object.Padding() <= r.MaxPadding.Bits(), "has "+prose.Bits(t.Object.Padding())+" of padding"), unless(len(t.Object.Unknown) == 0, hidden)))
	}
	if r.NoVPtr {
		r.judge(PolicyVPtr, "no_vptr", r.vptrProblem(t.Record, map[*model.Record]bool{}))
	}
	for _, name := range r.Offsets.paths() {
		r.requireOffset(name, r.Offsets[name].Bits(), fmt.Sprintf("%s at %d", prose.Printable(name), r.Offsets[name]))
	}
	for _, name := range r.BitOffsets.paths() {
		r.requireOffset(name, r.BitOffsets[name], fmt.Sprintf("%s at bit %d", prose.Printable(name), r.BitOffsets[name]))
	}
	if len(r.targets) > 0 {
		r.judge(PolicySameOn, "the same layout on "+prose.Join(r.SameOn, "and"), r.portabilityProblem())
	}
}

func (r *requirement) requirePack() {
	t := r.subject
	problem := "is " + t.Verdict.String()
	switch {
	case !t.Verdict.IsExplained():
		problem += ", so that its packing cannot be told"
	case len(t.Pack) == 0:
		problem += ", and no pack value gives its layout"
	default:
		problem += ", and fits pack " + prose.Join(prose.Digits(t.Pack), "or")
	}
	held := r.judge(PolicyPack, fmt.Sprintf("pack = %d", *r.Pack), unless(slices.Contains(t.Pack, *r.Pack), problem))
	if held.Evidence = Consistent; t.Verdict == fit.Packed && len(t.Pack) == 1 && len(r.auditor.Solver().Solve(t.Record).Suspects) == 0 {
		held.Evidence = Proven
	}
}

func (r *requirement) describePadding() string {
	t := r.subject
	text := "has " + prose.Bits(t.Object.Nested) + " of padding"
	if len(t.Object.Holes) > 0 {
		return fmt.Sprintf("%s, the first at %d", text, t.Object.Holes[0].Offset.Floor())
	}
	for i := range t.Decl.Members {
		if part := t.Decl.Members[i].Type.Stored(); part != nil && r.auditor.Type(part).Object.Nested > 0 {
			return text + ", inside " + t.Decl.Members[i].Label()
		}
	}
	return text + ", inside a member of a base"
}

// vptrProblem looks into members too: a vptr there makes the bytes as unfit to copy.
func (r *requirement) vptrProblem(record *model.Record, seen map[*model.Record]bool) string {
	t := r.auditor.Type(record)
	switch {
	case len(t.Object.VPtrs) > 0 && record == r.subject.Record:
		return fmt.Sprintf("has a vptr at %d", t.Object.VPtrs[0].Offset)
	case len(t.Object.VPtrs) > 0:
		return "holds " + t.Name + ", which has a vptr"
	case len(t.Layout.VirtualBases) > 0:
		return "has a hidden pointer for a virtual base"
	case t.Verdict == fit.Incomplete:
		return "holds a type that is only declared, which may have a vptr"
	}
	for part := range record.Decl.Parts() {
		if !seen[part] {
			seen[part] = true
			if problem := r.vptrProblem(part, seen); problem != "" {
				return problem
			}
		}
	}
	return ""
}

func (r *requirement) requireOffset(name string, want model.Bits, required string) {
	problem := fmt.Sprintf("has no member %q", name)
	if at, found := memberOffset(r.subject.Flattener.Layouts, r.subject.Record, name, true); found && at%8 == 0 {
		problem = unless(at == want, fmt.Sprintf("has %s at %d", name, at.Floor()))
	} else if found {
		problem = unless(at == want, fmt.Sprintf("has %s at bit %d", name, at))
	}
	r.judge(PolicyOffset, required, problem)
}

// portabilityProblem compares the type on each listed ABI with the first. It is
// observed where an input has that ABI, and otherwise predicted.
func (r *requirement) portabilityProblem() string {
	var first *compare.Type
	var firstAuditor *compare.Auditor
	targets := r.targets
	if len(targets) == 1 {
		targets = append([]*model.Target{r.subject.Target}, targets...)
	}
	for _, target := range targets {
		a, t, problem := r.on(target)
		switch {
		case problem != "":
			return problem
		case first == nil:
			first, firstAuditor = t, a
		case first.Target.BigEndian != target.BigEndian && model.Within(hasBitFields)(t.Record):
			return "has bit-fields, whose order differs between " + first.Target.Name + " and " + target.Name
		case !compare.SameLayout(first, t):
			if change := diff.NewComparer(firstAuditor, a).Records(first.Record, t.Record); change != nil && change.Kind != diff.Renamed {
				causes := slices.Concat(change.Reasons, change.Details, change.CausedBy)
				return fmt.Sprintf("is %s on %s and %s on %s (%s)", prose.Bytes(first.Layout.Size), first.Target.Name,
					prose.Bytes(t.Layout.Size), target.Name, strings.Join(causes[:min(len(causes), 2)], "; "))
			}
		}
	}
	return ""
}

func hasBitFields(r *model.Record) bool {
	return slices.ContainsFunc(r.Decl.Members, func(m model.Member) bool { return m.BitField })
}

func (r *requirement) on(target *model.Target) (*compare.Auditor, *compare.Type, string) {
	if target == r.subject.Target {
		return r.auditor, r.subject, ""
	}
	for _, a := range r.auditors {
		if a.Program.Target != target {
			continue
		}
		if records := compare.ParsePattern("::" + r.subject.Name).Select(a.Program.Records); len(records) > 0 {
			// In C, unrelated types may share the name.
			t := a.Type(records[max(0, slices.IndexFunc(records, func(other *model.Record) bool { return diff.SameType(r.subject.Record, other) }))])
			return a, t, unless(t.Verdict != fit.Incomplete, "is incomplete on "+target.Name)
		}
	}
	p := r.predictorFor(r.auditor, target).Predict(r.subject.Record)
	switch {
	case p.Err != nil:
		return nil, nil, "cannot be predicted for " + target.Name + " (" + p.Err.Error() + ")"
	case len(p.Doubts) > 0:
		return nil, nil, "is uncertain on " + target.Name + " (" + p.Doubts[0] + ")"
	default:
		a := compare.NewAuditor(&model.Program{Target: target})
		return a, a.Type(p.Record), ""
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
	}
	return c.predictors[key]
}
