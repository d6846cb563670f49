// Package counts reads a table of how many objects of each type a program has, such as
// a heap profile gives, and finds the types that it names.
package counts

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Row is one line of the table.
type Row struct {
	Line  int
	Type  string
	Count int64
}

// LineError is a fault in one line.
type LineError struct {
	Line int
	Err  error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *LineError) Unwrap() error { return e.Err }

// layout is what the header tells of the lines below it.
type layout struct {
	separator                rune
	columns, typeAt, countAt int
}

// Parse reads CSV with the columns type and count, as spreadsheets save it too. It passes
// over other columns, empty rows, and whatever stands above the header.
func Parse(data []byte) ([]Row, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	if !bytes.ContainsRune(text, '\n') {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n")) // as Excel saves "CSV (Macintosh)"
	}
	number := 0
	for line := range bytes.Lines(text) {
		number++
		text = text[len(line):]
		if l, ok := readHeader(line); ok {
			return l.readRows(text, number)
		}
	}
	return nil, &LineError{1, errors.New(`the header is missing; start the file with the line "type,count", and save it as CSV`)}
}

func newReader(text []byte, separator rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
	return r
}

func readHeader(line []byte) (layout, bool) {
	for _, separator := range ",;\t|" {
		cells, _ := newReader(bytes.ToLower(line), separator).Read() // a line that is no CSV is no header
		cells = tidy(cells)
		l := layout{separator, len(cells), slices.Index(cells, "type"), slices.Index(cells, "count")}
		if l.typeAt >= 0 && l.countAt >= 0 {
			return l, true
		}
	}
	return layout{}, false
}

// tidy drops the space around cells, and the empty cells at the end.
func tidy(cells []string) []string {
	used := 0
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
		if cells[i] != "" {
			used = i + 1
		}
	}
	return cells[:used]
}

func (l layout) readRows(text []byte, linesBefore int) (rows []Row, _ error) {
	for r := newReader(text, l.separator); ; {
		cells, err := r.Read()
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, &LineError{linesBefore + fault.StartLine, fault.Err}
		}
		if errors.Is(err, io.EOF) {
			break
		}
		cells = tidy(cells)
		if len(cells) == 0 {
			continue
		}
		line, _ := r.FieldPos(0)
		row, err := l.readRow(cells)
		row.Line = linesBefore + line
		if err != nil {
			return nil, &LineError{row.Line, err}
		}
		rows = append(rows, row)
	}
	if rows == nil {
		return nil, &LineError{linesBefore, errors.New("no counts follow the header")}
	}
	return rows, nil
}

func (l layout) readRow(cells []string) (Row, error) {
	switch {
	case len(cells) > l.columns:
		return Row{}, fmt.Errorf("it has %d cells, and the header %d; put quotes around a cell that holds %q", len(cells), l.columns, l.separator)
	case l.typeAt >= len(cells) || cells[l.typeAt] == "":
		return Row{}, errors.New("the type is missing")
	case l.countAt >= len(cells) || cells[l.countAt] == "":
		return Row{}, fmt.Errorf("the count of %q is missing", cells[l.typeAt])
	}
	// Spreadsheets separate by semicolons where the comma is the decimal mark.
	decimalMark := "."
	if l.separator == ';' {
		decimalMark = ","
	}
	count, err := parseCount(cells[l.countAt], decimalMark)
	return Row{Type: cells[l.typeAt], Count: count}, err
}
