package explorer

import (
	"io"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/check"
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/report"
)

// Check writes the page of a check, with every type of the auditors that it ran on.
func Check(w io.Writer, result *report.Check, auditors []*compare.Auditor, view report.View) error {
	b := newBuilder("check", view, auditors)
	outcome, passed := result.Outcome()
	b.Headline, b.Tone = outcome+".", "bad"
	if passed {
		b.Tone = "good"
	}
	b.addInputs(result.Inputs)
	b.Facts = append(b.Facts, b.fact("coverage", result.CoverageSummary()))
	for _, gap := range result.Coverage.Gaps {
		b.Facts = append(b.Facts, b.fact("gap", report.GapText(gap)))
	}
	if result.PolicyPath != "" {
		summary, evidence := result.PolicySummary()
		b.Facts = b.appendFacts(append(b.Facts, b.fact("policy", summary)), evidence)
	}
	b.addRanking(blamedFirst(auditors, result.Findings))
	b.bySeverity()
	comparers := map[*compare.Auditor]*diff.Comparer{}
	for _, f := range result.Findings {
		if problem, isConflict := f.Problem.(check.Conflict); isConflict {
			b.addConflict(f, problem, comparers)
		} else if victims := check.VictimsOf(f.Problem); victims != nil {
			b.addLeak(f, victims)
		} else {
			b.addProblem(f, report.CheckMessage(f), b.typesOf(f))
		}
	}
	return b.write(w)
}

// addLeak shows a finding on each of its victims.
func (b *builder) addLeak(f compare.Finding, victims []check.Victim) {
	var about []entryID
	for _, v := range victims {
		about = append(about, b.typesOf(compare.Finding{Rule: f.Rule, Type: v.Type, Site: v.Site})...)
	}
	added := b.addProblem(f, report.CheckMessage(f), about)
	for _, v := range victims {
		added.Lines = append(added.Lines, v.Place+": "+report.VictimText(v))
	}
}

// blamedFirst ranks all types, with those that a finding names ahead.
func blamedFirst(auditors []*compare.Auditor, findings []compare.Finding) []*compare.Type {
	named := map[string]bool{}
	for _, f := range findings {
		named[f.Type] = true
		for _, r := range f.Records {
			named[r.Name] = true
		}
	}
	var blamed, others []*compare.Type
	for _, a := range auditors {
		for _, t := range a.Types(&compare.Filter{}) {
			if named[t.Name] {
				blamed = append(blamed, t)
			} else {
				others = append(others, t)
			}
		}
	}
	compare.Sort(blamed, compare.BySaving)
	compare.Sort(others, compare.BySaving)
	return append(blamed, others...)
}
