// Package check is the gate for continuous integration. It finds types that are
// laid out in two ways, traces packing that has leaked to the line that set it,
// and holds binaries to a policy.
package check

import (
	"slices"

	"github.com/structlens/structlens/internal/compare"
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
	PolicyVPtr      compare.Rule = "policy-vptr"
	PolicySameOn    compare.Rule = "policy-same-on"
	PolicyUnmatched compare.Rule = "policy-unmatched"
	UnusedIgnore    compare.Rule = "unused-ignore"
)

// Rules describes every rule that check can report.
var Rules = map[compare.Rule]string{
	LayoutConflict:   "One type is laid out in two ways",
	PackMismatch:     "One type is packed in two ways",
	PackLeak:         "A type is packed though its own header does not ask for it",
	PackNotApplied:   "The source asks for packing that the binary does not show",
	MissingDebugInfo: "A binary has no debug info, so nothing in it was checked",
	CoverageGap:      "Part of the build could not be checked",
	PolicyPack:       "A type is not packed as the policy requires",
	PolicySize:       "A type does not have the size that the policy requires",
	PolicyPadding:    "A type has more padding than the policy allows",
	PolicyOffset:     "A member is not where the policy requires",
	PolicyVPtr:       "A type has a vptr, which the policy forbids",
	PolicySameOn:     "A type's layout is not the same on the ABIs that the policy lists",
	PolicyUnmatched:  "A policy rule matches no type",
	UnusedIgnore:     "A policy ignores a finding that does not occur",

	compare.UnexplainedLayout: "No rule of the ABI gives a type's layout",
	compare.VPtrMismatch:      "A vptr is not where the ABI puts it",
	compare.MisalignedVPtr:    "Packing misaligns a vptr",
	compare.MisalignedAtomic:  "Packing misaligns an atomic",
	compare.MisalignedMember:  "Packing misaligns a member on a target that faults on unaligned access",
}

// Options say what to check against.
type Options struct {
	Policy  *Policy  // may be nil
	Sources *Sources // may be nil
	// StrippedBinaries and StrippedObjects were found without debug info.
	StrippedBinaries, StrippedObjects []string
	// Strict makes each gap in coverage an error.
	Strict bool
}

// Result is the outcome of a check.
type Result struct {
	Findings []compare.Finding // the gravest first
	Ignored  int
	Coverage Coverage
	// Held lists what each policy rule required of each type, and got.
	Held []Held
}

// Failed reports whether any finding is an error.
func (r *Result) Failed() bool { return len(r.Findings) > 0 && r.Findings[0].Severity == compare.Error }

// checker gathers the findings of one run.
type checker struct {
	Options
	Result
	auditors   []*compare.Auditor
	locator    *locator // nil without Sources
	predictors map[predictorKey]*compare.Predictor
}

func (c *checker) report(rule compare.Rule, severity compare.Severity, r *model.Record, message string) *compare.Finding {
	c.Findings = append(c.Findings, compare.Finding{Rule: rule, Severity: severity, Type: r.Name, Message: message, Site: r.Site()})
	return &c.Findings[len(c.Findings)-1]
}

// Run checks the programs of some auditors.
func Run(auditors []*compare.Auditor, options Options) *Result {
	c := &checker{Options: options, auditors: auditors, predictors: map[predictorKey]*compare.Predictor{}}
	tracer := newTracer(c)
	for _, a := range auditors {
		for _, t := range a.Types(&compare.Filter{}) {
			for _, f := range t.Findings {
				if f.Severity != compare.Note {
					f.Message = t.Name + ": " + f.Message
					c.Findings = append(c.Findings, f)
				}
			}
		}
		c.findConflicts(a)
		tracer.trace(a)
	}
	c.measureCoverage(tracer)
	c.reportMissingDebugInfo()
	if c.Policy != nil {
		c.applyPolicy()
	}
	for i := range c.Findings {
		f := &c.Findings[i]
		f.Site, f.Cause = c.locator.site(f.Site), c.locator.site(f.Cause)
	}
	// Inputs of several ABIs say the same things about one header.
	c.Findings = distinctBy(c.Findings, func(f compare.Finding) string { return f.Site.String() + f.Message })
	c.Held = distinct(c.Held)
	if c.Policy != nil {
		c.applyIgnores()
	}
	slices.SortStableFunc(c.Findings, compare.CompareFindings)
	return &c.Result
}

func distinct[T comparable](items []T) []T { return distinctBy(items, func(item T) T { return item }) }

// distinctBy drops all but the first of the items that have one key.
func distinctBy[T any, K comparable](items []T, keyOf func(T) K) []T {
	seen := map[K]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		key := keyOf(item)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}
