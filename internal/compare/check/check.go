// Package check is the gate for continuous integration. It finds types that are
// laid out in two ways, traces packing that has leaked to the line that set it,
// and holds binaries to a policy.
package check

import (
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/model"
)

// The rules that need no policy, beside those of an audit.
const (
	LayoutConflict   compare.Rule = "layout-conflict"
	PackMismatch     compare.Rule = "pack-mismatch"
	PackLeak         compare.Rule = "pack-leak"
	PackNotApplied   compare.Rule = "pack-not-applied"
	MissingDebugInfo compare.Rule = "missing-debug-info"
	CoverageGap      compare.Rule = "coverage-gap"
)

// The rules of a policy.
const (
	PolicyPack      compare.Rule = "policy-pack"
	PolicySize      compare.Rule = "policy-size"
	PolicyPadding   compare.Rule = "policy-padding"
	PolicyOffset    compare.Rule = "policy-offset"
	PolicyMember    compare.Rule = "policy-member"
	PolicyVPtr      compare.Rule = "policy-vptr"
	PolicySameOn    compare.Rule = "policy-same-on"
	PolicyCacheLine compare.Rule = "policy-cache-line"
	PolicyUnmatched compare.Rule = "policy-unmatched"
	UnusedIgnore    compare.Rule = "unused-ignore"
)

// Rules lists every rule that check can report.
var Rules = []compare.Rule{
	LayoutConflict, PackMismatch, PackLeak, PackNotApplied, MissingDebugInfo, CoverageGap,
	PolicyPack, PolicySize, PolicyPadding, PolicyOffset, PolicyMember, PolicyVPtr, PolicySameOn, PolicyCacheLine,
	PolicyUnmatched, UnusedIgnore,
	compare.UnexplainedLayout, compare.VPtrMismatch, compare.MisalignedVPtr, compare.MisalignedAtomic, compare.MisalignedMember,
}

// Options say what to check against.
type Options struct {
	Policy  *Policy  // may be nil
	Sources *Sources // may be nil
	// StrippedBinaries and StrippedObjects were found without debug info.
	StrippedBinaries, StrippedObjects []model.File
	// Symbols reads some units again, with their functions, variables and exports. Those
	// take as long as the types, and few units need them. It may be nil.
	Symbols func([]*model.Unit) []*model.Program
	// Strict makes each gap in coverage an error.
	Strict bool
	// FailOn is the mildest severity that fails the check.
	FailOn compare.Severity
	// Filter picks the types that a drafted policy pins.
	Filter compare.Filter
}

// Result is the outcome of a check.
type Result struct {
	Findings []compare.Finding // the gravest first
	Ignored  int
	Coverage Coverage
	// Held lists what each policy rule required of each type, and got.
	Held []Held
	// DeclaredPack holds the value to which its own source packs a record, by a pragma or
	// (as 1) by an attribute, whether or not that moves an offset. It is zero if the source
	// surely does not pack it. A record is absent if its source was not seen or leaves doubt.
	DeclaredPack map[*model.Record]model.Bytes

	failOn compare.Severity
}

// Failed reports whether any finding is grave enough to fail the check.
func (r *Result) Failed() bool { return len(r.Findings) > 0 && r.Fails(r.Findings[0]) }

// Fails reports whether a finding is grave enough to fail the check.
func (r *Result) Fails(f compare.Finding) bool { return f.Severity <= r.failOn }

// checker gathers the findings of one run.
type checker struct {
	Options
	Result
	auditors []*compare.Auditor
	locator  *locator // nil without Sources
	selector *selector
	// mayConflict names the types that conflict if a call that is not recorded is made.
	mayConflict []string
	// knownPack holds the pack values that the sources or the policy give, and that fit.
	knownPack  map[*model.Record]model.Bytes
	predictors map[predictorKey]*compare.Predictor
}

// report adds a finding about some records, and returns it for the caller to amend.
func (c *checker) report(severity compare.Severity, problem compare.Problem, records ...*model.Record) *compare.Finding {
	c.Findings = append(c.Findings, compare.NewFinding(severity, problem, records...))
	return &c.Findings[len(c.Findings)-1]
}

// reportOn is report for something that is not a record.
func (c *checker) reportOn(name string, site model.Site, severity compare.Severity, problem compare.Problem) *compare.Finding {
	c.Findings = append(c.Findings, compare.Finding{Rule: problem.Rule(), Severity: severity, Problem: problem, Type: name, Site: site})
	return &c.Findings[len(c.Findings)-1]
}

// Run checks the programs of some auditors.
func Run(auditors []*compare.Auditor, options Options) *Result { return &run(auditors, options).Result }

func run(auditors []*compare.Auditor, options Options) *checker {
	c := &checker{Options: options, auditors: auditors, selector: newSelector(auditors), predictors: map[predictorKey]*compare.Predictor{}}
	c.failOn, c.DeclaredPack = options.FailOn, map[*model.Record]model.Bytes{}
	tracer := newTracer(c)
	for _, a := range auditors {
		for _, t := range a.Types(&compare.Filter{}) {
			c.Findings = append(c.Findings, t.Findings(compare.Warning)...)
		}
		c.findConflicts(a)
	}
	tracer.trace()
	c.measureCoverage(tracer)
	c.reportMissingDebugInfo()
	if c.Policy != nil {
		c.applyPolicy()
	}
	for i := range c.Findings {
		f := &c.Findings[i]
		f.Site, f.Cause = c.locator.site(f.Site), c.locator.site(f.Cause)
	}
	c.dropRepeats()
	if c.Policy != nil {
		c.applyIgnores()
	}
	c.foldLeaks()
	slices.SortStableFunc(c.Findings, compare.CompareFindings)
	return c
}

// dropRepeats keeps one copy of what inputs of several ABIs say about one header.
func (c *checker) dropRepeats() {
	type place struct{ name, site string }
	kept := map[place][]int{}
	var findings []compare.Finding
	for _, f := range c.Findings {
		at := place{f.Type, f.Site.String()}
		if !slices.ContainsFunc(kept[at], func(i int) bool { return findings[i].Absorb(&f) }) {
			kept[at] = append(kept[at], len(findings))
			findings = append(findings, f)
		}
	}
	c.Findings = findings

	type heldKey struct {
		name, member, targets, spelling string
		key                             Key
		value                           int64
		evidence                        Evidence
	}
	c.Held = lists.DistinctBy(c.Held, func(h Held) heldKey {
		return heldKey{h.Type, h.Member, strings.Join(slices.Concat(h.Targets, h.Members), ","), h.Spelling, h.Key, h.Value, h.Evidence}
	})
}
