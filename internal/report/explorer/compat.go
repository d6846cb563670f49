package explorer

import (
	"io"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/compat"
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/model"
)

var effectTags = map[compat.Effect]string{compat.Breaks: "breaking", compat.Rebuild: "rebuild", compat.Extends: "addition", compat.Private: "private"}

// Compat writes the page that compares two releases, which are the programs of two lists of auditors.
func Compat(w io.Writer, result *report.Compat, older, newer []*compare.Auditor, view report.View) error {
	b := newBuilder("compat", view, slices.Concat(older, newer))
	b.Headline, b.Tone = result.Verdict(), toneOf(result)
	b.addSides(result.OldPath, result.NewPath, result.Old, result.New)
	b.Facts = append(b.Facts, b.fact("in all", result.Summary()))
	for _, gap := range result.Gaps(wholeName) {
		b.Facts = append(b.Facts, b.fact("not seen", gap))
	}
	b.addNotes(result.Notes(wholeName))
	for _, effect := range compat.Effects {
		b.Tags = append(b.Tags, effectTags[effect])
	}
	b.Tags = append(b.Tags, tagAccepted)
	b.Badges = []string{badgeRoot}

	uncut := *result
	uncut.All = true
	groups := map[*compat.Change]string{}
	for _, section := range uncut.Sections() {
		b.Groups = append(b.Groups, section.Title)
		for _, c := range section.Changes {
			groups[c] = section.Title
		}
	}
	// The changes are the first entries, in their order.
	ids := map[*diff.Change]entryID{}
	for _, c := range result.Changes {
		if c.Type != nil {
			ids[c.Type] = b.addPair(tagOf(c), c.Type.Old, c.Type.New, c.Type)
		} else {
			b.addExport(c)
		}
	}
	for i, c := range result.Changes {
		if c.Type != nil {
			b.relate(c.Type, ids)
		}
		if c.IsRoot() && tagOf(c) == effectTags[compat.Breaks] {
			b.Types[i].addBadge(badgeRoot)
		}
		f := b.explainBreak(&uncut, c)
		f.Group = groups[c]
		b.addChange(entryID(i), f)
	}
	return b.write(w)
}

func toneOf(result *report.Compat) string {
	switch {
	case len(result.With(compat.Breaks)) > 0:
		return "bad"
	case result.Gaps(wholeName) != nil:
		return ""
	default:
		return "good"
	}
}

func tagOf(c *compat.Change) string {
	if c.Accepted != "" {
		return tagAccepted
	}
	return effectTags[c.Effect]
}

// addExport adds an entry for a change that has no layout to draw. Its symbol finds it too.
func (b *builder) addExport(c *compat.Change) {
	e := &entry{Name: b.texts.add(c.Subject), Tag: b.texts.add(tagOf(c)), File: b.texts.add(c.Site.File), Aliases: b.texts.add(c.Symbol)}
	if c.Symbol != "" {
		e.Facts = []fact{b.fact("symbol", c.Symbol)}
	}
	b.addComplete(e)
}

func (b *builder) explainBreak(result *report.Compat, c *compat.Change) finding {
	f := finding{Tag: tagOf(c), Rule: string(c.Kind), Location: c.Site.String()}
	// The dependents and the path are links, and so left out of the prose.
	alone := *c
	if c.Type != nil {
		alone.Type = withoutDependents(c.Type)
	}
	f.Lines = result.Remarks(&alone, wholeName)
	if c.Type != nil {
		f.Lines = slices.Concat([]string{report.SizeChange(c.Type)}, f.Lines, countDependents(c.Type))
	}
	if len(c.ReachedBy) > 1 {
		f.Lines = slices.DeleteFunc(f.Lines, func(line string) bool { return line == report.PathText(c, wholeName) })
		f.Path = []link{{b.texts.add(c.ReachedBy[0]), noEntry}}
		for _, step := range c.ReachedBy[1:] {
			f.Path = append(f.Path, link{b.texts.add(step), b.entryOfStep(result.New, step)})
		}
	}
	return f
}

// entryOfStep finds the type that a step of a path names, alone or with one of its members.
func (b *builder) entryOfStep(programs []*model.Program, step string) entryID {
	holder := step[:max(strings.LastIndex(step, "::"), 0)]
	for _, name := range []string{step, holder} {
		if ids := b.byName[name]; len(ids) == 1 {
			return ids[0]
		}
		for _, program := range programs {
			if named := program.Named(name); len(named) == 1 {
				return b.reach(named[0])
			}
		}
	}
	return noEntry
}
