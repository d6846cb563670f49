package explorer

import (
	"cmp"
	"io"
	"slices"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/model"
)

// unchanged tags a type that was asked for by name, and is the same in both builds.
const unchanged diff.Kind = "unchanged"

const (
	groupRoots       = "Root causes"
	groupHarmless    = "With the same layout"
	groupNotCompared = "Not compared"
	badgeRoot        = "root cause"
)

// Diff writes the page of a diff between the programs of two lists of auditors.
func Diff(w io.Writer, result *report.Diff, older, newer []*compare.Auditor, view report.View) error {
	b := newBuilder("diff", view, slices.Concat(older, newer))
	b.Subject, b.Headline, b.System = result.OldPath+" → "+result.NewPath, result.Summary(), true
	b.Facts = []fact{b.fact("old", result.OldPath+": "+report.Build(result.Old)), b.fact("new", result.NewPath+": "+report.Build(result.New))}
	b.addLosses(result.Losses)
	b.Columns = []string{"old", "new"}
	b.Groups, b.Badges = []string{groupRoots, groupHarmless, groupNotCompared}, []string{badgeRoot}
	for _, kind := range slices.Concat(diff.Kinds, []diff.Kind{unchanged}) {
		b.Tags = append(b.Tags, string(kind))
	}
	ids := map[*diff.Change]entryID{}
	for _, c := range result.Changes {
		ids[c] = entryID(len(b.Types))
		b.addPair(c.Kind, c.Old, c.New, c)
	}
	for _, pair := range result.SideBySide {
		if _, listed := b.byRecord[pair[1].Record]; !listed {
			b.addPair(unchanged, pair[0], pair[1], nil)
		}
	}
	for _, c := range result.Changes {
		b.explainChange(result, c, ids)
	}
	return b.write(w)
}

// addPair adds a type that either build may lack.
func (b *builder) addPair(kind diff.Kind, older, newer *compare.Type, change *diff.Change) {
	s := subject{Type: cmp.Or(newer, older), change: change}
	if newer != nil {
		s.older = older
	}
	b.add(s, string(kind), sizeOf(older), sizeOf(newer))
}

func sizeOf(t *compare.Type) model.Bits {
	if t == nil {
		return model.Unknown
	}
	return t.Layout.Size.Bits()
}

// explainChange puts a change's reasons with its type, and in the summary too if
// no other change accounts for it.
func (b *builder) explainChange(result *report.Diff, c *diff.Change, ids map[*diff.Change]entryID) {
	e, uncut := b.Types[ids[c]], *result
	uncut.All = true
	for _, related := range slices.Concat(c.Parts, c.Roots, c.Dependents) {
		if id, listed := ids[related]; listed && !slices.Contains(e.Related, id) {
			e.Related = append(e.Related, id)
		}
	}
	// The dependents are links, and so left out of the prose.
	alone := *c
	alone.Dependents = nil
	lines := uncut.Remarks(&alone, func(name string) string { return name })
	if c.Old != nil && c.New != nil {
		lines = slices.Insert(lines, 0, report.SizeChange(c))
	}
	if n := len(c.Dependents); n > 0 {
		lines = append(lines, "it changes "+prose.Count(n, "more type"))
	}
	if c.IsRoot() {
		e.addBadge(badgeRoot)
	}
	if group := groupOf(c); group != "" {
		b.addFinding(finding{
			Group: group, Tag: string(c.Kind), Rule: string(c.Cause),
			Subject: link{Label: e.Name}, Location: c.Either().Site().String(), Lines: lines,
		}, ids[c])
		return
	}
	for _, line := range lines {
		e.Facts = append(e.Facts, b.fact(string(c.Kind), line))
	}
}

// groupOf returns the heading of a change in the summary, if it belongs there.
func groupOf(c *diff.Change) string {
	switch {
	case c.IsRoot():
		return groupRoots
	case c.Kind.IsHarmless() && c.Roots == nil:
		return groupHarmless
	case c.FromSnapshot:
		return groupNotCompared
	default:
		return ""
	}
}
