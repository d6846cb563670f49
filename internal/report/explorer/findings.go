package explorer

import (
	"slices"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/check"
)

// addFinding lists a finding in the summary, and with each type that it is about.
func (b *builder) addFinding(f finding, about ...entryID) {
	f.Link = noEntry
	if len(about) > 0 {
		f.Link = about[0]
	}
	for _, id := range about {
		b.Types[id].Findings = append(b.Types[id].Findings, len(b.Findings))
	}
	b.Findings = append(b.Findings, f)
}

func (b *builder) finding(f compare.Finding, message string) finding {
	return finding{Tag: f.Severity.String(), Rule: string(f.Rule), Type: b.texts.add(f.Type), Location: f.Site.String(), Lines: []string{message}}
}

func isConflict(f compare.Finding) bool {
	return f.Rule == check.LayoutConflict || f.Rule == check.PackMismatch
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
	case len(there) == 0 || len(there) == 1 && isConflict(f):
		return named
	default:
		return there
	}
}
