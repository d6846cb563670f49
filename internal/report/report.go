// Package report renders results as text, JSON, CSV and the other formats. It
// decides nothing.
package report

import (
	"bufio"
	"io"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/fit"
)

// Style is how text should look.
type Style struct {
	Color bool
	Width int // of the terminal; zero for no limit
}

// page collects text. A write error surfaces once, from Flush.
type page struct {
	*bufio.Writer
	Style
}

func newPage(w io.Writer, style Style) *page {
	return &page{bufio.NewWriterSize(w, 64<<10), style}
}

func (p *page) line(parts ...string) {
	for _, part := range parts {
		_, _ = p.WriteString(part)
	}
	_ = p.WriteByte('\n')
}

func (p *page) paint(s string, colors ...text.Color) string {
	if !p.Color || s == "" {
		return s
	}
	return text.Colors(colors).EscapeSeq() + s + text.EscapeReset
}

func (p *page) heading(s string) {
	p.line()
	p.line(p.paint(s, text.Bold))
}

// paragraph writes prose under a hanging indent, wrapped to the terminal.
func (p *page) paragraph(lead, body string) {
	indent := text.StringWidthWithoutEscSequences(lead)
	if p.Width > indent+20 && indent+len(body) > p.Width {
		body = text.WrapSoft(body, p.Width-indent)
	}
	for line := range strings.Lines(body) {
		p.line(lead, strings.TrimRight(line, " \n"))
		lead = strings.Repeat(" ", indent)
	}
}

var verdictColors = map[fit.Verdict]text.Color{
	fit.Natural: text.FgGreen, fit.Packed: text.FgCyan, fit.Adjusted: text.FgBlue,
	fit.Incomplete: text.FgYellow, fit.Unexplained: text.FgRed, fit.Foreign: text.FgMagenta,
}

func (p *page) verdict(v fit.Verdict) string { return p.paint(v.String(), verdictColors[v]) }

var severityColors = map[compare.Severity]text.Color{compare.Error: text.FgRed, compare.Warning: text.FgYellow, compare.Note: text.FgCyan}

func (p *page) severity(s compare.Severity) string {
	return p.paint(s.String(), text.Bold, severityColors[s])
}

// table writes aligned columns with no rules between them. Those listed in
// right are aligned to the right.
func (p *page) table(header []string, rows [][]string, right ...int) {
	p.line(p.drawTable(header, rows, right...))
}

func (p *page) drawTable(header []string, rows [][]string, right ...int) string {
	t := table.NewWriter()
	style := table.StyleDefault
	style.Options, style.Format.Header = table.OptionsNoBordersAndSeparators, text.FormatDefault
	style.Box.PaddingLeft, style.Box.PaddingRight = "  ", ""
	t.SetStyle(style)
	t.SuppressTrailingSpaces()
	var columns []table.ColumnConfig
	for _, column := range right {
		columns = append(columns, table.ColumnConfig{Number: column + 1, Align: text.AlignRight, AlignHeader: text.AlignRight})
	}
	t.SetColumnConfigs(columns)
	header = slices.Clone(header)
	for i := range header {
		header[i] = p.paint(header[i], text.Faint)
	}
	if header != nil {
		t.AppendHeader(cells(header))
	}
	for _, row := range rows {
		t.AppendRow(cells(row))
	}
	return t.Render()
}

func cells(row []string) table.Row {
	converted := make(table.Row, len(row))
	for i, cell := range row {
		converted[i] = cell
	}
	return converted
}

// ShellQuote writes an argument so that a shell reads it back unchanged. It quotes the
// whole, where package shellquote would put a backslash before each < and > of a template.
func ShellQuote(argument string) string {
	unsafe := func(r rune) bool { return r <= ' ' || strings.ContainsRune("!\"#$&'()*;<>?[\\]^`{|}~", r) }
	if argument != "" && !strings.ContainsFunc(argument, unsafe) {
		return argument
	}
	return "'" + strings.ReplaceAll(argument, "'", `'\''`) + "'"
}
