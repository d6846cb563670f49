package report

import (
	"fmt"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// This file has what the reports of diff and compat share.

// limit returns how many items of a list to show.
func limit(all bool, usual int) int {
	if all {
		return 1 << 30
	}
	return usual
}

func causeText(c *diff.Change) string {
	if c.Kind.IsHarmless() {
		return "same layout"
	}
	return string(c.Cause)
}

// sides names the two builds, on one line if they were built alike.
func (p *page) sides(oldPath, newPath string, old, now []*model.Program) {
	if older, newer := Build(old), Build(now); older == newer {
		p.line(p.paint(oldPath+" → "+newPath, text.Bold), ": ", newer)
	} else {
		p.paragraph("old ", p.paint(oldPath, text.Bold)+": "+older)
		p.paragraph("new ", p.paint(newPath, text.Bold)+": "+newer)
	}
}

// markdownRows keeps a table within the size limit of a comment.
const markdownRows = 50

func markdownName(name string) string {
	const longest = 120
	return fitName(name, longest)
}

func markdownSubject(name string, site model.Site) string {
	return "**" + markdownEscaper.Replace(markdownName(name)) + "**<br>" + markdownEscaper.Replace(site.String())
}

func (p *page) markdownSides(oldPath, newPath string, old, now []*model.Program) {
	p.line("- Old: ", markdownEscaper.Replace(oldPath+" ("+Build(old)+")"))
	p.line("- New: ", markdownEscaper.Replace(newPath+" ("+Build(now)+")"))
}

// markdownTable writes the first rows of a total, which are escaped already.
func (p *page) markdownTable(header []string, total int, rows [][]string) {
	if total == 0 {
		return
	}
	p.line()
	p.line("| ", strings.Join(header, " | "), " |")
	p.line(strings.Repeat("|---", len(header)), "|")
	for _, row := range rows {
		p.line("| ", strings.Join(row, " | "), " |")
	}
	if len(rows) < total {
		p.line()
		p.line(fmt.Sprintf("And %d more; `--all` lists them.", total-len(rows)))
	}
}

func acceptedText(reason string) string { return "accepted: " + prose.Printable(reason) }

func nothingToAcceptText(a diff.Acceptance) string {
	return "The policy accepts a change to " + prose.Printable(a.Name) + ", and there is none."
}

func strippedText(paths []string, most int) string {
	return prose.Count(len(paths), "file") + " without debug info: " + listSome(paths, most, prose.Printable)
}
