package report

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/structlens/structlens/internal/compare/compat"
	"github.com/structlens/structlens/internal/prose"
)

// Compat is the result of comparing two releases of a library.
type Compat struct {
	*compat.Result
	OldPath, NewPath string
	// Stripped names the old binaries that have no debug info.
	Stripped []string
	// All lists what is otherwise only counted or cut short.
	All bool
}

// Section is a group of changes under a heading.
type Section struct {
	Title   string
	Changes []*compat.Change // root causes only
}

// Sections groups the changes that are listed. The harmless ones are so only with All.
func (c *Compat) Sections() []Section {
	accepted := slices.DeleteFunc(slices.Clone(c.Changes), func(change *compat.Change) bool { return change.Accepted == "" })
	sections := []Section{
		{"Breaks programs that are already built", c.With(compat.Breaks)},
		{"Matters only when they are built again", c.With(compat.Rebuild)},
		{"Accepted", accepted},
	}
	if c.All {
		sections = append(sections, Section{"Additions", c.With(compat.Extends)}, Section{"Changes that users cannot see", c.With(compat.Private)})
	}
	for i := range sections {
		sections[i].Changes = slices.DeleteFunc(sections[i].Changes, func(change *compat.Change) bool { return !change.IsRoot() })
	}
	return slices.DeleteFunc(sections, func(s Section) bool { return len(s.Changes) == 0 })
}

// Verdict answers the question in a few words. It calls nothing compatible that was not seen.
func (c *Compat) Verdict() string {
	breaks := c.With(compat.Breaks)
	roots := slices.DeleteFunc(slices.Clone(breaks), func(change *compat.Change) bool { return !change.IsRoot() })
	switch {
	case len(breaks) > len(roots):
		return "Not compatible: " + prose.Count(len(breaks), "break") + ", from " + prose.Count(len(roots), "root cause") + "."
	case len(breaks) > 0:
		return "Not compatible: " + prose.Count(len(breaks), "break") + "."
	case slices.ContainsFunc(c.Changes, func(change *compat.Change) bool { return change.Effect == compat.Breaks }):
		return "No break but those accepted."
	case len(c.UnseenExports)+len(c.UnseenTypes)+len(c.UnseenPassing)+len(c.Stripped) > 0 || c.HeadersUnused:
		return "No break in what was seen."
	default:
		return "Compatible."
	}
}

// Summary counts what was compared, and the changes that do no harm.
func (c *Compat) Summary() string {
	parts := []string{prose.Count(c.Exports, "export") + " and " + prose.Count(c.Types, "type") + " compared"}
	if n := len(c.With(compat.Extends)); n > 0 {
		parts = append(parts, prose.Count(n, "addition"))
	}
	if c.Private > 0 {
		parts = append(parts, prose.Count(c.Private, "private type")+" left out")
	}
	return strings.Join(parts, "; ") + "."
}

// Gaps tells what was not seen.
func (c *Compat) Gaps(name func(string) string) (lines []string) {
	most := limit(c.All, 3)
	if c.Stripped != nil {
		lines = append(lines, strippedText(c.Stripped, most))
	}
	if n := len(c.UnseenExports); n > 0 {
		lines = append(lines, prose.Count(n, "export")+" without debug info: "+listSome(c.UnseenExports, most, name))
	}
	if n := len(c.UnseenTypes); n > 0 {
		lines = append(lines, prose.Count(n, "type")+" that a side only declares, in whole or in part: "+listSome(c.UnseenTypes, most, name)+
			"; build with -femit-class-debug-always (GCC) or -fstandalone-debug (clang)")
	}
	if c.UnseenPassing != nil {
		lines = append(lines, "whether a value of "+listSome(c.UnseenPassing, most, name)+
			` is passed as before, since a side does not tell "= default" from a body`)
	}
	if c.HeadersUnused {
		lines = append(lines, "any type in the files that --headers names, so all that lie behind a pointer count as private")
	}
	return lines
}

// Notes tells what the verdict takes for granted, and what the policy accepts in vain.
func (c *Compat) Notes(name func(string) string) (lines []string) {
	if private := c.With(compat.Private); len(private) > 0 && !c.All {
		names := listSome(private, 3, func(change *compat.Change) string {
			return name(change.Subject) + " (" + path.Base(change.Site.File) + ")"
		})
		lines = append(lines, "Changed, but taken as private: "+names+". If users see such a file, name it with --headers.")
	}
	if c.PrivateVersions != nil {
		lines = append(lines, "Left out as private: the exports of "+listSome(c.PrivateVersions, limit(c.All, 3), name)+".")
	}
	return append(lines, each(c.NothingToAccept, nothingToAcceptText)...)
}

// Title is what stands beside the subject of a change: its size and cause, or its kind.
func (c *Compat) Title(change *compat.Change) string {
	switch t, kind := change.Type, "["+string(change.Kind)+"]"; {
	case t == nil:
		return kind
	case t.IsEnum:
		return SizeChange(t) + " " + kind
	default:
		return SizeChange(t) + " [" + causeText(t) + "]"
	}
}

// PathText tells how programs reach a change.
func PathText(change *compat.Change, name func(string) string) string {
	steps := strings.Join(each(change.ReachedBy, name), " → ")
	if change.ByVariable {
		return "reached by the variable " + steps
	}
	return "reached by " + steps
}

// Remarks tells what changed and how programs reach it, with names as name writes them.
func (c *Compat) Remarks(change *compat.Change, name func(string) string) (lines []string) {
	if change.Type != nil {
		lines = (&Diff{All: c.All}).Remarks(change.Type, name)
	}
	for _, detail := range change.Details {
		lines = append(lines, compatText(detail, limit(c.All, 4)))
	}
	if len(change.ReachedBy) > 1 {
		lines = append(lines, PathText(change, name))
	} else if change.Kind == compat.KindEnum && change.Effect != compat.Private {
		lines = append(lines, "no export names it, but its header is public")
	}
	if change.Accepted != "" && change.Type == nil {
		lines = append(lines, acceptedText(change.Accepted))
	}
	return lines
}

// Text writes the breaks, the root causes first.
func (c *Compat) Text(w io.Writer, style Style) error {
	p := newPage(w, style)
	p.sides(c.OldPath, c.NewPath, c.Old, c.New)
	name := func(name string) string { return fitName(name, p.Width*2/3) }
	for _, section := range c.Sections() {
		p.heading(section.Title)
		shown := min(len(section.Changes), limit(c.All, 100))
		for _, change := range section.Changes[:shown] {
			p.line()
			p.line(strings.TrimRight(p.paint(name(change.Subject), text.Bold)+": "+p.paint(c.Title(change), text.FgYellow)+"  "+
				p.paint(fitPath(change.Site.String(), p.Width/3), text.Faint), " "))
			for _, remark := range c.Remarks(change, name) {
				p.paragraph("  ", remark)
			}
		}
		if shown < len(section.Changes) {
			p.line()
			p.line(fmt.Sprintf("and %d more (--all)", len(section.Changes)-shown))
		}
	}
	p.line()
	for _, gap := range c.Gaps(name) {
		p.paragraph("Not seen: ", gap+".")
	}
	for _, note := range c.Notes(name) {
		p.paragraph("", note)
	}
	p.paragraph("", p.paint(c.Verdict(), text.Bold)+" "+c.Summary())
	return p.Flush()
}

// Markdown writes a comment for a pull request.
func (c *Compat) Markdown(w io.Writer) error {
	p, escape := newPage(w, Style{}), markdownEscaper.Replace
	p.line("## Compatibility")
	p.line()
	p.line("**", c.Verdict(), "** ", c.Summary())
	p.line()
	p.markdownSides(c.OldPath, c.NewPath, c.Old, c.New)
	for _, gap := range c.Gaps(markdownName) {
		p.line("- **Not seen:** ", escape(gap))
	}
	for _, note := range c.Notes(markdownName) {
		p.line("- ", escape(note))
	}
	for _, section := range c.Sections() {
		p.line()
		p.line("### ", section.Title)
		shown := min(len(section.Changes), limit(c.All, markdownRows))
		p.markdownTable([]string{"Subject", "Change", "What changed"}, len(section.Changes), each(section.Changes[:shown], func(change *compat.Change) []string {
			return []string{markdownSubject(change.Subject, change.Site), escape(c.Title(change)), strings.Join(each(c.Remarks(change, markdownName), escape), "<br>")}
		}))
	}
	return p.Flush()
}

type breakJSON struct {
	Subject    string        `json:"subject"`
	Kind       compat.Kind   `json:"kind"`
	Breaking   bool          `json:"breaking"`
	Effect     compat.Effect `json:"effect"`
	ReachedBy  []string      `json:"reached_by"`
	Root       bool          `json:"root"`
	CausedBy   []string      `json:"caused_by,omitempty"`
	Symbol     string        `json:"symbol,omitempty"`
	DeclaredAt string        `json:"declared_at,omitempty"`
	Reasons    []string      `json:"reasons,omitempty"`
	Details    []string      `json:"details"`
	Accepted   string        `json:"accepted,omitempty"`
}

// JSON writes every change, and all that was not seen.
func (c *Compat) JSON(w io.Writer) error {
	doc := newDocument(w)
	addValue(doc, "breaks", len(c.With(compat.Breaks)))
	addValue(doc, "exports", c.Exports)
	addValue(doc, "types", c.Types)
	addList(doc, "old", filesJSON(c.Old))
	addList(doc, "new", filesJSON(c.New))
	doc.open("changes")
	for _, change := range c.Changes {
		out := breakJSON{
			Subject: change.Subject, Kind: change.Kind, Breaking: change.Effect == compat.Breaks, Effect: change.Effect, Root: change.IsRoot(),
			ReachedBy: orEmpty(change.ReachedBy), Symbol: change.Symbol, DeclaredAt: change.Site.String(), Accepted: change.Accepted,
			Details: each(change.Details, func(d compat.Detail) string { return compatText(d, limit(true, 0)) }),
		}
		if t := change.Type; t != nil {
			out.CausedBy, out.Reasons, out.Details = t.CausedBy, Reasons(t.Reasons), orEmpty(Details(t.Details))
		}
		addElement(doc, out)
	}
	doc.shut()
	addList(doc, "unseen_binaries", c.Stripped)
	addList(doc, "unseen_exports", c.UnseenExports)
	addList(doc, "unseen_types", slices.Concat(c.UnseenTypes, c.UnseenPassing))
	return doc.close()
}
