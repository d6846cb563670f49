package report

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/structlens/structlens/model"
)

// The symbols of the byte map. Members take letters in turn.
const (
	memberKeys = "abcdefghijklmnopqrstuvwxyz"
	pointerKey = 'V'
	paddingKey = '.'
	partialKey = ':'
	unknownKey = '?'
)

// drawnRow is a row as its cells read.
type drawnRow struct {
	key                             byte
	offset, size, what, name, notes string
	color                           text.Color
}

func (v View) number(n model.Bytes) string {
	if v.Hex {
		return "0x" + strconv.FormatInt(int64(n), 16)
	}
	return digits(n)
}

// offset writes a position as byte or byte:bit.
func (v View) offset(bits model.Bits) string {
	switch {
	case bits == model.Unknown:
		return "?"
	case bits%8 == 0:
		return v.number(bits.Floor())
	default:
		return v.number(bits.Floor()) + ":" + digits(bits%8)
	}
}

func (v View) size(bits model.Bits, inBits bool) string {
	switch {
	case bits == model.Unknown:
		return "?"
	case inBits || bits < 8 && bits > 0:
		return digits(bits) + "b"
	case bits%8 == 0:
		return v.number(bits.Floor())
	default:
		return v.number(bits.Floor()) + "+" + digits(bits%8) + "b"
	}
}

// straddles reports whether a member crosses a cache line that it would fit in.
func (v View) straddles(row *model.Row) bool {
	return row.Row == model.RowField && row.Kind == model.FieldMember && row.Size <= v.CacheLine.Bits() && row.Crosses(v.CacheLine)
}

// draw words one row. It counts in members those that have taken a letter.
func (s *Show) draw(row *model.Row, members *int) (d drawnRow) {
	d = drawnRow{key: ' ', offset: s.offset(row.Offset), size: s.size(row.Size, row.Member != nil && row.Member.BitField)}
	switch {
	case row.Row == model.RowOmitted:
		return drawnRow{key: ' ', what: "(more rows than the limit of " + strconv.Itoa(model.MaxOutlineRows) + ")"}
	case row.Row == model.RowHole:
		d.key, d.what, d.color = paddingKey, "(hole)", text.FgRed
	case row.Row == model.RowTail:
		d.key, d.what, d.color = paddingKey, "(tail padding)", text.FgRed
	case row.Row == model.RowUnknown:
		d.key, d.what, d.color = unknownKey, "(unknown)", text.FgYellow
	case row.Kind.IsBase():
		d.what, d.color = strings.ReplaceAll(row.Kind.String(), "_", " ")+" "+row.Name, text.FgCyan
	case row.Type == nil:
		d.key, d.what, d.color = pointerKey, row.Name, text.FgMagenta
	default:
		d.what, d.name = row.Type.String(), row.Name
		if !row.Nested && row.Size != 0 {
			d.key = memberKeys[*members%len(memberKeys)]
			*members++
		}
		if row.Size == model.Unknown {
			d.key = ' '
		}
	}
	if row.Nested {
		d.key = ' '
	}
	d.notes = s.RowNotes(row, s.page.Width/3)
	return d
}

// RowNotes words what is remarkable about a row. It shortens class names to a
// width, unless that is zero.
func (v View) RowNotes(row *model.Row, width int) string {
	var notes []string
	switch {
	case row.Row != model.RowField || row.Kind == model.FieldVtordisp:
	case row.Kind.IsBase():
		notes = baseNotes(row)
	case row.Type == nil:
		notes = append(notes, "of "+fitName(row.Owner.Name, width))
	case row.Size == model.Unknown:
		notes = append(notes, "only declared")
	case v.straddles(row):
		notes = append(notes, "crosses a cache line")
	}
	if row.Reuses != nil {
		notes = append(notes, "in the tail padding of "+fitName(row.Reuses.Name, width))
	}
	return strings.Join(notes, "; ")
}

func baseNotes(row *model.Row) (notes []string) {
	switch {
	case row.Type.Record == nil:
		notes = append(notes, "only declared")
	case row.Size == 0:
		notes = append(notes, "empty")
	}
	switch {
	case row.Kind != model.FieldVirtualBase || row.Offset == model.Unknown:
	case row.Predicted:
		notes = append(notes, "offset from the rules")
	default:
		notes = append(notes, "offset from the binary's table")
	}
	return notes
}

// rows writes the table of a type, and returns each row's symbol in the byte
// map. It pads by hand: a table library is too slow for every type of a kernel.
func (s *Show) rows(d *Detail) []byte {
	const maxIndent, widestType = 32, 48
	p := s.page
	drawn, keys := make([]drawnRow, len(d.Rows)), make([]byte, len(d.Rows))
	header := drawnRow{key: ' ', offset: "offset", size: "size", what: "type", name: "name", color: text.Faint}
	offsetWidth, sizeWidth, whatWidth := len(header.offset), len(header.size), len(header.what)
	nameWidth, members := 0, 0
	for i := range d.Rows {
		row := s.draw(&d.Rows[i], &members)
		drawn[i], keys[i] = row, row.key
		offsetWidth, sizeWidth, nameWidth = max(offsetWidth, len(row.offset)), max(sizeWidth, len(row.size)), max(nameWidth, len(row.name))
	}
	room := 0
	if p.Width > 0 {
		room = max(p.Width-offsetWidth-sizeWidth-min(nameWidth, 30)-12, 24)
	}
	for i := range drawn {
		indent := min(2*d.Rows[i].Depth, maxIndent)
		if room > 0 {
			drawn[i].what = fitName(drawn[i].what, max(room-indent, 16))
		}
		drawn[i].what = spaces(indent) + drawn[i].what
		if width := utf8.RuneCountInString(drawn[i].what); width <= max(room, widestType) {
			whatWidth = max(whatWidth, width)
		}
	}

	write := func(row *drawnRow) {
		what, name, notes := row.what, row.name, ""
		if row.name != "" || row.notes != "" {
			what += spaces(whatWidth-utf8.RuneCountInString(what)) + "  "
		}
		if row.notes != "" {
			notes = p.paint(row.notes, text.Faint)
			if name != "" {
				name += "  "
			}
		}
		line := string(row.key) + " " + spaces(offsetWidth-len(row.offset)) + row.offset + "  " + spaces(sizeWidth-len(row.size)) + row.size + "  " + what + name
		if row.color != 0 {
			line = p.paint(line, row.color)
		}
		p.line("  ", line, notes)
	}
	write(&header)
	var line model.Bits
	for i := range drawn {
		if at := d.Rows[i].Offset / s.CacheLine.Bits(); at > line && d.Rows[i].Offset < d.Layout.Size.Bits() {
			line = at
			p.line(spaces(4+offsetWidth), p.paint("--- cache line "+digits(line)+", from "+s.offset(line*s.CacheLine.Bits())+" ---", text.Faint))
		}
		write(&drawn[i])
	}
	return keys
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }
