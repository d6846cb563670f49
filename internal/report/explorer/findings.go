package explorer

import (
	"slices"

	"github.com/structlens/structlens/internal/compare"
)

// addFinding lists a finding in the summary, and with each type that it is about.
func (b *builder) addFinding(f finding, about ...entryID) {
	f.Subject.To = noEntry
	if len(about) > 0 {
		f.Subject.To = about[0]
	}
	for _, id := range about {
		if e := b.Types[id]; !slices.Contains(e.Findings, len(b.Findings)) {
			e.Findings = append(e.Findings, len(b.Findings))
		}
	}
	b.Findings = append(b.Findings, f)
}

// bySeverity groups and badges the findings of an audit or a check.
func (b *builder) bySeverity() {
	b.Groups = []string{groupFindings}
	b.Badges = []string{compare.Error.String(), compare.Warning.String()}
}

const groupFindings = "Findings"

// addProblem adds a finding of an audit or a check, and badges its types.
func (b *builder) addProblem(f compare.Finding, message string, about []entryID) *finding {
	if f.Severity != compare.Note {
		for _, id := range about {
			b.Types[id].addBadge(f.Severity.String())
		}
	}
	b.addFinding(finding{
		Group: groupFindings, Tag: f.Severity.String(), Rule: string(f.Rule),
		Subject: link{Label: b.texts.add(f.Type)}, Location: f.Site.String(), Lines: []string{message},
	}, about...)
	return &b.Findings[len(b.Findings)-1]
}

// typesOf returns the entries on which a finding is shown, in the order of the list.
// What an audit found stays with its own records. What a check found is about a
// definition in the source, and so is shown on every layout of that definition.
func (b *builder) typesOf(f compare.Finding) []entryID {
	named := b.byName[f.Type]
	sameRule := func(own compare.Finding) bool { return own.Rule == f.Rule }
	var owners, there []entryID
	for _, id := range named {
		t := b.subjects[id]
		if slices.Contains(f.Records, t.Record) && slices.ContainsFunc(t.Findings(compare.Warning), sameRule) {
			owners = append(owners, id)
		}
		if slices.ContainsFunc(t.Sites, f.Site.SamePlace) {
			there = append(there, id)
		}
	}
	switch {
	case len(owners) > 0:
		return owners
	case len(there) == 0:
		return named
	default:
		return there
	}
}
