package explorer

import (
	"slices"
	"strings"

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

func (b *builder) finding(f compare.Finding) finding {
	return finding{Tag: f.Severity.String(), Rule: string(f.Rule), Type: b.texts.add(f.Type), Location: f.Site.String(), Lines: []string{f.Message}}
}

func isConflict(f compare.Finding) bool {
	return f.Rule == check.LayoutConflict || f.Rule == check.PackMismatch
}

// typesOf returns the entries that a finding is about. It has only a name, which
// variants and unrelated C types share, so its rule or site narrows them.
func (b *builder) typesOf(f compare.Finding) []entryID {
	named := b.byName[f.Type]
	var owners, there []entryID
	for _, id := range named {
		t := b.subjects[id]
		if slices.ContainsFunc(t.Findings, func(own compare.Finding) bool { return own.Rule == f.Rule && strings.HasSuffix(f.Message, own.Message) }) {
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
