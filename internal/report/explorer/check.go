package explorer

import (
	"io"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/check"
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
		b.Facts = append(b.Facts, b.fact("policy", summary))
		b.Facts = b.appendFacts(b.Facts, evidence)
	}
	b.addRanking(blamedFirst(auditors, result.Findings))
	b.bySeverity()
	for _, f := range result.Findings {
		if problem, isConflict := f.Problem.(check.Conflict); isConflict {
			key := b.nextFindingKey()
			about := b.addRivals(key, &problem, f.Records)
			b.addProblem(f, report.CheckMessage(f), about).View = key
		} else if victims := check.VictimsOf(f.Problem); victims != nil {
			b.addLeak(f, victims)
		} else {
			b.addProblem(f, report.CheckMessage(f), b.typesOf(f))
		}
	}
	return b.write(w)
}

// addLeak shows a finding on each of its victims, beside the layout that other units have.
func (b *builder) addLeak(f compare.Finding, victims []check.Victim) {
	key := b.nextFindingKey()
	packed := map[string][]entryID{}
	for _, r := range f.Records {
		packed[r.Name] = append(packed[r.Name], b.reach(r))
	}
	var about []entryID
	var listed []victim
	for _, v := range victims {
		own := slices.Clone(packed[v.Type])
		if v.Conflict != nil {
			own = append(own, b.addRivals(key, v.Conflict, v.Rivals)...)
		}
		subject := link{b.texts.add(v.Type), noEntry}
		if len(own) > 0 {
			subject.To = own[0]
		}
		about = append(about, own...)
		listed = append(listed, victim{subject, strings.TrimPrefix(report.VictimText(v), v.Type), v.Place})
	}
	added := b.addProblem(f, report.CheckMessage(f), about)
	added.View, added.Victims = key, listed
}

// blamedFirst ranks all types, with those that the gravest findings name ahead.
func blamedFirst(auditors []*compare.Auditor, findings []compare.Finding) (types []*compare.Type) {
	blame := map[string]int{} // zero for none, and most for an error
	for _, f := range findings {
		weight := 1 + int(compare.Note-f.Severity)
		blame[f.Type] = max(blame[f.Type], weight)
		for _, r := range f.Records {
			blame[r.Name] = max(blame[r.Name], weight)
		}
	}
	for _, a := range auditors {
		types = append(types, a.Types(&compare.Filter{})...)
	}
	compare.Sort(types, compare.BySaving)
	slices.SortStableFunc(types, func(a, b *compare.Type) int { return blame[b.Name] - blame[a.Name] })
	return types
}
