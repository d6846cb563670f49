package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// Diff is the result of comparing two builds.
type Diff struct {
	*diff.Result
	OldPath, NewPath string
	Losses           []error // what could not be read
	// Stripped names the old binaries that have no debug info.
	Stripped []string
	// All lists what is otherwise only counted or cut short.
	All bool
	// System lists the changes in system types, which otherwise share one line.
	System bool
	// SideBySide holds pairs to draw in full, the old type first.
	SideBySide [][2]*compare.Type
}

// Build describes one side by what decides its layouts.
func Build(programs []*model.Program) string {
	var parts []string
	for _, program := range programs {
		flags := map[string]bool{}
		for _, u := range program.Units {
			for _, flag := range u.Producer.Flags {
				flags[flag] = true
			}
		}
		compilers := compilerNames(program.Units)
		parts = append(parts, strings.Join(slices.Concat([]string{program.Target.Name + ","}, compilers[:min(len(compilers), 3)], slices.Sorted(maps.Keys(flags))), " "))
	}
	return strings.TrimSuffix(strings.Join(parts, "; "), ",")
}

// Summary counts the changes of each kind.
func (d *Diff) Summary() string {
	roots := len(d.kinds(true, diff.Changed))
	parts := []string{prose.Count(d.Compared+d.ComparedEnums, "type") + " compared"}
	if changed := d.Count(diff.Changed); changed > roots {
		parts = append(parts, fmt.Sprintf("%d changed, from %s", changed, prose.Count(roots, "root cause")))
	} else if changed > 0 {
		parts = append(parts, fmt.Sprintf("%d changed", changed))
	} else {
		parts = append(parts, "no layout changed")
	}
	for _, kind := range []struct {
		diff.Kind
		words string
	}{{diff.Renamed, "renamed inside, with the same layout"}, {diff.Extended, "extended"}, {diff.Incomparable, "not comparable"}, {diff.Removed, "removed"}, {diff.Added, "added"}} {
		if n := d.Count(kind.Kind); n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, kind.words))
		}
	}
	if n := len(d.OnlyDeclared); n > 0 {
		parts = append(parts, fmt.Sprintf("%d only declared on both sides", n))
	}
	return strings.Join(parts, "; ") + "."
}

// kinds returns the changes of a kind: the root causes, or the others.
func (d *Diff) kinds(roots bool, kind diff.Kind) []*diff.Change {
	return slices.DeleteFunc(slices.Clone(d.Changes), func(c *diff.Change) bool { return c.Kind != kind || c.IsRoot() != roots })
}

// listed returns the changes that are told in full, and those of system types that are not.
func (d *Diff) listed() (own, system []*diff.Change) {
	for _, c := range d.Changes {
		switch {
		case !c.Kind.IsCompared() || c.Roots != nil:
		case c.IsSystem() && !d.System:
			system = append(system, c)
		default:
			own = append(own, c)
		}
	}
	return own, system
}

// Notes returns the lines that close the list of changes.
func (d *Diff) Notes(name func(string) string) (lines []string) {
	if _, system := d.listed(); len(system) > 0 {
		changed := slices.DeleteFunc(slices.Clone(system), func(c *diff.Change) bool { return c.Kind != diff.Changed })
		lines = append(lines, fmt.Sprintf("System types: %d changed and %d with the same layout (%s); --system lists them.",
			len(changed), len(system)-len(changed), listSome(system, 3, func(c *diff.Change) string { return name(c.Name) })))
	}
	if d.Stripped != nil {
		lines = append(lines, "Not compared: "+strippedText(d.Stripped, limit(d.All, 3))+".")
	}
	if d.CharacterSigns {
		lines = append(lines, "Plain char or wchar_t is signed on one target and unsigned on the other, which is not counted as a change.")
	}
	if d.All && d.OnlyDeclared != nil {
		lines = append(lines, "Not compared, as both sides only declare them: "+strings.Join(each(d.OnlyDeclared, name), ", ")+".")
	}
	return append(lines, each(d.NothingToAccept, nothingToAcceptText)...)
}

// unpaired returns the types without a counterpart that are worth listing.
func (d *Diff) unpaired() (list []*diff.Change, hidden bool) {
	for _, c := range d.Changes {
		if c.Kind.IsCompared() {
			continue
		}
		if d.All || c.FromSnapshot {
			list = append(list, c)
		} else {
			hidden = true
		}
	}
	return list, hidden || !d.All && d.OnlyDeclared != nil
}

// SizeChange words the old and new size of a type that both builds have.
func SizeChange(c *diff.Change) string {
	if before, after := c.Old.Layout.Size, c.New.Layout.Size; before != after {
		return fmt.Sprintf("%d → %s", before, prose.Bytes(after))
	}
	return "still " + prose.Bytes(c.New.Layout.Size)
}

// Remarks tells why and how a type changed, with names as name writes them.
func (d *Diff) Remarks(c *diff.Change, name func(string) string) (lines []string) {
	for _, reason := range Reasons(c.Reasons) {
		lines = append(lines, "why: "+reason)
	}
	if c.CausedBy != nil {
		lines = append(lines, "it holds "+listSome(c.CausedBy, limit(d.All, 4), name)+", which changed")
	}
	details := Details(c.Details)
	shown := min(len(details), limit(d.All, 10))
	lines = append(lines, details[:shown]...)
	if shown < len(details) {
		lines = append(lines, fmt.Sprintf("and %d more (--all)", len(details)-shown))
	}
	if n := len(c.Dependents); n > 0 {
		verb := "changes"
		if c.Kind.IsHarmless() {
			verb = "is held by"
		}
		lines = append(lines, fmt.Sprintf("it %s %s: %s", verb, prose.Count(n, "more type"), listSome(c.Dependents, limit(d.All, 5), func(holder *diff.Change) string {
			if before, after := holder.Old.Layout.Size, holder.New.Layout.Size; before != after {
				return fmt.Sprintf("%s (%d → %d)", name(holder.Name), before, after)
			}
			return name(holder.Name)
		})))
	}
	if c.Accepted != "" {
		lines = append(lines, acceptedText(c.Accepted))
	}
	return lines
}

func unpairedText(c *diff.Change) string {
	words := string(c.Kind)
	if c.Kind == diff.Incomparable {
		words = "not comparable: " + strings.Join(Reasons(c.Reasons), "; ")
	}
	if c.Accepted != "" {
		words += "; " + acceptedText(c.Accepted)
	}
	return words
}

// Text writes the root causes, each with the types that it changes.
func (d *Diff) Text(w io.Writer, style Style) error {
	p := newPage(w, style)
	p.sides(d.OldPath, d.NewPath, d.Old, d.New)
	p.compilations(slices.Concat(d.Old, d.New)...)
	name := func(name string) string { return fitName(name, p.Width*2/3) }
	changes, _ := d.listed()
	for _, c := range changes {
		what := p.paint(causeText(c), text.FgYellow)
		p.line()
		p.line(p.paint(name(c.Name), text.Bold), ": ", SizeChange(c), " [", what, "]  ", p.paint(fitPath(c.New.Site().String(), p.Width/3), text.Faint))
		for _, remark := range d.Remarks(c, name) {
			p.paragraph("  ", remark)
		}
	}
	for _, pair := range d.SideBySide {
		p.heading(pair[1].Decl.Kind.String() + " " + name(pair[1].Name))
		p.line((&Show{page: p}).fieldTable([]string{"old", "new"}, []*Detail{{Type: pair[0]}, {Type: pair[1]}}))
	}
	unpaired, hidden := d.unpaired()
	if len(unpaired) > 0 {
		p.line()
	}
	for _, c := range unpaired {
		p.paragraph("", name(c.Name)+": "+unpairedText(c))
	}
	p.line()
	for _, note := range d.Notes(name) {
		p.paragraph("", note)
	}
	summary := d.Summary()
	if hidden {
		summary += " --all lists them all."
	}
	p.paragraph("", summary)
	return p.Flush()
}

// markdownEscaper makes text from a binary inert: no markup, link or mention.
var markdownEscaper = func() *strings.Replacer {
	pairs := []string{"&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "&#64;\u200b", "://", ":\u200b//", "www.", "www\u200b."}
	for _, special := range "\\`*_[]|~#!$" {
		pairs = append(pairs, string(special), `\`+string(special))
	}
	return strings.NewReplacer(pairs...)
}()

// Markdown writes a comment for a pull request.
func (d *Diff) Markdown(w io.Writer) error {
	p, escape := newPage(w, Style{}), markdownEscaper.Replace
	p.line("## Layout changes")
	p.line()
	p.line("**", d.Summary(), "**")
	p.line()
	p.markdownSides(d.OldPath, d.NewPath, d.Old, d.New)
	for _, loss := range d.Losses {
		p.line("- **Unreadable:** ", escape(prose.Printable(loss.Error())))
	}
	changes, _ := d.listed()
	shown := min(len(changes), limit(d.All, markdownRows))
	p.markdownTable([]string{"Type", "Size", "Cause", "What changed"}, len(changes), each(changes[:shown], func(c *diff.Change) []string {
		return []string{markdownSubject(c.Name, c.New.Site()), SizeChange(c), causeText(c), strings.Join(each(d.Remarks(c, markdownName), escape), "<br>")}
	}))
	unpaired, _ := d.unpaired()
	if len(unpaired) > 0 {
		p.line()
	}
	for _, c := range unpaired {
		p.line("- ", escape(markdownName(c.Name)+": "+unpairedText(c)))
	}
	for _, note := range d.Notes(markdownName) {
		p.line()
		p.line(escape(note))
	}
	return p.Flush()
}

type changeJSON struct {
	Type       string       `json:"type"`
	Change     diff.Kind    `json:"change"`
	OldSize    *model.Bytes `json:"old_size,omitempty"`
	NewSize    *model.Bytes `json:"new_size,omitempty"`
	Cause      diff.Cause   `json:"cause,omitempty"`
	CausedBy   []string     `json:"caused_by"`
	Root       bool         `json:"root"`
	DeclaredAt string       `json:"declared_at"`
	Reasons    []string     `json:"reasons,omitempty"`
	Details    []string     `json:"details,omitempty"`
	Enum       bool         `json:"enum,omitempty"`
	System     bool         `json:"system,omitempty"`
	Accepted   string       `json:"accepted,omitempty"`
}

func sizeOf(t *compare.Type) *model.Bytes {
	if t == nil {
		return nil
	}
	return &t.Layout.Size
}

// JSON writes every change.
func (d *Diff) JSON(w io.Writer) error {
	doc := newDocument(w)
	addValue(doc, "compared", d.Compared)
	addValue(doc, "compared_enums", d.ComparedEnums)
	addList(doc, "old", filesJSON(d.Old))
	addList(doc, "new", filesJSON(d.New))
	doc.open("changes")
	for _, c := range d.Changes {
		addElement(doc, changeJSON{
			c.Name, c.Kind, sizeOf(c.Old), sizeOf(c.New), c.Cause, orEmpty(c.CausedBy), c.IsRoot(), c.Either().Site().String(),
			Reasons(c.Reasons), Details(c.Details), c.IsEnum, c.Either().System, c.Accepted,
		})
	}
	doc.shut()
	addList(doc, "only_declared", d.OnlyDeclared)
	return doc.close()
}
