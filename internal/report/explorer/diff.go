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
	groupAccepted    = "Accepted"
	groupSystem      = "In system types"
	tagAccepted      = "accepted"
	badgeRoot        = "root cause"
)

// Diff writes the page of a diff between the programs of two lists of auditors.
func Diff(w io.Writer, result *report.Diff, older, newer []*compare.Auditor, view report.View) error {
	b := newBuilder("diff", view, slices.Concat(older, newer))
	b.Headline, b.UsualTag = result.Summary(), string(diff.Changed)
	b.addSides(result.OldPath, result.NewPath, result.Old, result.New)
	b.addLosses(result.Losses)
	// The page lists system types, though under a heading of their own.
	unfolded := *result
	unfolded.System = true
	b.addNotes(unfolded.Notes(wholeName))
	b.Groups = []string{groupRoots, groupHarmless, groupNotCompared, groupAccepted, groupSystem}
	b.Badges = []string{badgeRoot, tagAccepted}
	for _, kind := range slices.Concat(diff.Kinds, []diff.Kind{unchanged}) {
		b.Tags = append(b.Tags, string(kind))
	}
	ids := map[*diff.Change]entryID{}
	for _, c := range result.Changes {
		ids[c] = b.addPair(string(c.Kind), c.Old, c.New, c)
	}
	for _, pair := range result.SideBySide {
		if _, listed := b.byRecord[pair[1].Record]; !listed {
			b.addPair(string(unchanged), pair[0], pair[1], nil)
		}
	}
	for _, c := range result.Changes {
		b.explainChange(result, c, ids)
	}
	return b.write(w)
}

func (b *builder) addSides(oldPath, newPath string, older, newer []*model.Program) {
	b.Subject, b.System, b.Columns = oldPath+" → "+newPath, true, []string{"old", "new"}
	b.Facts = append(b.Facts, b.fact("old", oldPath+": "+report.Build(older)), b.fact("new", newPath+": "+report.Build(newer)))
	b.addCompilations(slices.Concat(older, newer))
}

func (b *builder) addNotes(notes []string) {
	for _, note := range notes {
		b.Facts = append(b.Facts, b.fact("note", note))
	}
}

// addPair adds a type that either build may lack.
func (b *builder) addPair(tag string, older, newer *compare.Type, change *diff.Change) entryID {
	s := subject{Type: cmp.Or(newer, older), change: change}
	if newer != nil {
		s.older = older
	}
	b.add(s, tag, sizeOf(older), sizeOf(newer))
	return entryID(len(b.Types) - 1)
}

func sizeOf(t *compare.Type) model.Bits {
	if t == nil {
		return model.Unknown
	}
	return t.Layout.Size.Bits()
}

func (b *builder) explainChange(result *report.Diff, c *diff.Change, ids map[*diff.Change]entryID) {
	uncut := *result
	uncut.All = true
	lines := uncut.Remarks(withoutDependents(c), wholeName)
	if c.Old != nil && c.New != nil {
		lines = slices.Insert(lines, 0, report.SizeChange(c))
	}
	b.relate(c, ids)
	if c.Accepted != "" {
		b.Types[ids[c]].addBadge(tagAccepted)
	} else if c.IsRoot() {
		b.Types[ids[c]].addBadge(badgeRoot)
	}
	b.addChange(ids[c], finding{
		Group: groupOf(c, result.System), Tag: string(c.Kind), Rule: string(c.Cause), Location: c.Either().Site().String(),
		Lines: append(lines, countDependents(c)...),
	})
}

// addChange shows a finding with one entry. With no group, it stays out of the summary.
func (b *builder) addChange(id entryID, f finding) {
	f.Subject.Label = b.Types[id].Name
	b.addFinding(f, id)
}

func wholeName(name string) string { return name }

// withoutDependents keeps those out of the prose, as they are links.
func withoutDependents(c *diff.Change) *diff.Change {
	alone := *c
	alone.Dependents = nil
	return &alone
}

func countDependents(c *diff.Change) (lines []string) {
	if n := len(c.Dependents); n > 0 {
		lines = append(lines, "it changes "+prose.Count(n, "more type"))
	}
	return lines
}

// relate links the entry of a change to those of its causes and consequences.
func (b *builder) relate(c *diff.Change, ids map[*diff.Change]entryID) {
	e, linked := b.Types[ids[c]], map[entryID]bool{}
	for _, related := range slices.Concat(c.Parts, c.Roots, c.Dependents) {
		if id, listed := ids[related]; listed && !linked[id] {
			linked[id] = true
			e.Related = append(e.Related, id)
		}
	}
}

// groupOf returns the heading of a change in the summary, if it belongs there.
func groupOf(c *diff.Change, withSystem bool) string {
	switch {
	case c.Roots != nil || !c.Kind.IsCompared() && !c.FromSnapshot:
		return ""
	case c.Accepted != "":
		return groupAccepted
	case !c.Kind.IsCompared():
		return groupNotCompared
	case c.IsSystem() && !withSystem:
		return groupSystem
	case c.Kind.IsHarmless():
		return groupHarmless
	default:
		return groupRoots
	}
}
