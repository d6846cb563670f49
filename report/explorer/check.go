package explorer

import (
	"io"
	"slices"

	"github.com/structlens/structlens/compare"
	"github.com/structlens/structlens/compare/check"
	"github.com/structlens/structlens/report"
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
		b.Facts = append(b.Facts, b.fact("gap", gap.String()))
	}
	if result.PolicyPath != "" {
		summary, evidence := result.PolicySummary()
		b.Facts = b.appendFacts(append(b.Facts, b.fact("policy", summary)), evidence)
	}
	b.addRanking(blamedFirst(auditors, result.Findings))
	for _, f := range result.Findings {
		about := b.typesOf(f)
		if isConflict(f) {
			b.setRivals(about)
		}
		b.addFinding(b.finding(f), about...)
	}
	return b.write(w)
}

// blamedFirst ranks all types, with those that a finding names ahead.
func blamedFirst(auditors []*compare.Auditor, findings []compare.Finding) []*compare.Type {
	named := map[string]bool{}
	for _, f := range findings {
		named[f.Type] = true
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

func isConflict(f compare.Finding) bool {
	return f.Rule == check.LayoutConflict || f.Rule == check.PackMismatch
}

// typesOf returns the entries that a finding is about. It has only a name, which
// unrelated C types may share, so its site narrows them where it can.
func (b *builder) typesOf(f compare.Finding) []entryID {
	named := b.byName[f.Type]
	there := slices.DeleteFunc(slices.Clone(named), func(id entryID) bool { return !slices.ContainsFunc(b.subjects[id].Sites, f.Site.SamePlace) })
	if len(there) == 0 || len(there) == 1 && isConflict(f) {
		return named
	}
	return there
}

// setRivals has each of some conflicting layouts drawn beside another.
func (b *builder) setRivals(conflicting []entryID) {
	for _, id := range conflicting {
		s := &b.subjects[id]
		differs := func(other entryID) bool {
			return b.subjects[other].Target == s.Target && !compare.SameLayout(b.subjects[other].Record, s.Record)
		}
		if i := slices.IndexFunc(conflicting, differs); i >= 0 {
			s.rival = b.subjects[conflicting[i]].Type
		}
	}
}
