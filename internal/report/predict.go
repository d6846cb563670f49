package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/parallel"
	"github.com/structlens/structlens/model"
)

func columnTitle(p *compare.Prediction) string {
	if p.Packing == compare.OwnPacking {
		return p.ABI.Name
	}
	return p.ABI.Name + " pack(" + p.Packing.String() + ")"
}

// AddUnpredicted says why a type has no prediction.
func (s *Show) AddUnpredicted(p *compare.Prediction) {
	s.separate()
	s.page.line(s.page.paint(p.Source.Decl.Kind.String()+" "+p.Source.Name, text.Bold), ": cannot be predicted: ", ObstacleText(p.Obstacle))
}

// Comparison is several predictions of one type.
type Comparison struct {
	Columns []*Detail
	compare.Agreement
}

func (c Comparison) titles() []string {
	return each(c.Columns, func(d *Detail) string { return columnTitle(d.Prediction) })
}

// AddComparisons writes one table for each type, and marks what differs from the first column.
func (s *Show) AddComparisons(comparisons []Comparison) {
	tables := make([]string, len(comparisons))
	parallel.For(len(tables), parallel.Neighbours, func(i int) { tables[i] = s.fieldTable(comparisons[i].titles(), comparisons[i].Columns) })
	for i, c := range comparisons {
		s.comparison(c, tables[i])
	}
}

func (s *Show) comparison(c Comparison, table string) {
	p, columns, first := s.page, c.Columns, c.Columns[0]
	s.separate()
	same, moved := !c.LayoutDiffers, c.Slots
	answer := p.paint("the layout differs", text.FgRed)
	if same && moved != nil {
		answer = p.paint("the same layout in every column, but the virtual slots differ", text.FgRed)
	} else if same {
		answer = p.paint("the same layout in every column", text.FgGreen)
	}
	if c.InDoubt {
		answer += p.paint(", as far as the binary tells", text.FgYellow)
	}
	p.line(p.paint(first.Decl.Kind.String()+" "+first.Name, text.Bold), ": ", answer)
	p.line()

	p.line(table)
	for _, d := range columns {
		for _, doubt := range Doubts(d.Prediction.Doubts) {
			p.paragraph("  "+p.paint("?", text.FgYellow)+" ", columnTitle(d.Prediction)+": "+doubt)
		}
		if d.Target.BigEndian != first.Target.BigEndian {
			p.paragraph("  "+p.paint("!", text.FgYellow)+" ", fmt.Sprintf("%s and %s differ in byte order and in the order of bit-fields", first.Target.Name, d.Target.Name))
		}
	}
	if moved != nil {
		s.movedSlots(moved)
	}
	for _, d := range columns {
		if len(d.Steps) > 0 || d.VTables != nil {
			p.line()
			p.line("  ", p.paint("On "+columnTitle(d.Prediction), text.Bold))
		}
		if d.VTables != nil {
			s.vtables(d.VTables)
		}
		p.steps(d.Steps)
	}
}

// fieldTable draws layouts of one type side by side.
func (s *Show) fieldTable(columnTitles []string, columns []*Detail) string {
	rows := s.fieldRows(columns)
	total := func(title string, value func(*Detail) string) {
		rows = append(rows, s.markedRow(title, columns, value))
	}
	total("size", func(d *Detail) string {
		if d.Prediction != nil && len(d.Prediction.Doubts) > 0 {
			return s.number(d.Layout.Size) + "?"
		}
		return s.number(d.Layout.Size)
	})
	if columns[0].Prediction != nil {
		total("alignment", func(d *Detail) string { return s.number(d.Layout.Align) })
	}
	total("padding", func(d *Detail) string { return s.size(d.Object.Padding(), false) })
	return s.page.drawComparison("offset+size", columnTitles, rows)
}

// fieldRows lists each field that any column has. Hidden pointers differ
// between ABIs.
func (s *Show) fieldRows(columns []*Detail) (rows [][]string) {
	var titles []string
	places := map[*Detail]map[string]string{}
	for _, d := range columns {
		places[d] = map[string]string{}
		for _, field := range d.Fields() {
			title := fieldTitle(field, s.page.Width/3)
			for repeat := 2; places[d][title] != ""; repeat++ {
				title = fieldTitle(field, s.page.Width/3) + " #" + strconv.Itoa(repeat)
			}
			if !slices.ContainsFunc(columns, func(other *Detail) bool { return places[other][title] != "" }) {
				titles = append(titles, title)
			}
			places[d][title] = s.offset(field.Offset) + "+" + s.size(field.Size, field.Member != nil && field.Member.BitField)
		}
	}
	for _, title := range titles {
		rows = append(rows, s.markedRow(title, columns, func(d *Detail) string { return places[d][title] }))
	}
	return rows
}

func fieldTitle(field model.Field, width int) string {
	switch {
	case field.Kind.IsBase():
		return "base " + fitName(field.Name, width)
	case field.Member != nil:
		return field.Member.Label()
	default:
		return field.Name
	}
}

func (s *Show) markedRow(title string, columns []*Detail, value func(*Detail) string) []string {
	row, first := []string{title}, value(columns[0])
	for _, d := range columns {
		cell := value(d)
		row = append(row, s.page.marked(cell, cell != first))
	}
	return row
}

// marked writes a cell of a comparison, with a star if it differs from the first column's.
func (p *page) marked(cell string, differs bool) string {
	cell = cmp.Or(cell, "none")
	if differs {
		return p.paint(cell+" *", text.FgRed)
	}
	return cell + "  "
}

// drawComparison draws rows that have a title, and then a marked cell for each column.
func (p *page) drawComparison(corner string, columnTitles []string, rows [][]string) string {
	header := []string{corner}
	var right []int
	for i, title := range columnTitles {
		header = append(header, title+"  ") // the room of a star
		right = append(right, i+1)
	}
	return p.drawTable(header, rows, right...)
}
