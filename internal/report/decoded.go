package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/decode"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// Decoding is a type that data is read as.
type Decoding struct {
	Programs []*model.Program
	Type     *compare.Type
	Plan     *decode.Plan
}

// RecordWriter writes decoded records as they come.
type RecordWriter interface {
	decode.Sink
	// Close ends the output. It is told what ended the data, if that was an error.
	Close(ending error) error
}

const hexDigits = "0123456789abcdef"

// recordText writes one line for each value, after its offset in the input.
type recordText struct {
	spool
	hex          bool
	root         *labelled
	record       *decode.Instance
	count, dirty int64
	// dirtyLabel starts a line about padding.
	dirtyLabel string
	// thousands are those of the last offset.
	thousands     uint64
	thousandsText []byte
}

// labelled is a node with what stands between its offset and its value.
type labelled struct {
	*decode.Node
	label string
	parts []*labelled // its fields, or its element
}

// Text returns a writer of records as text, with integers in hexadecimal if asked.
func (d Decoding) Text(w io.Writer, style Style, hex bool) RecordWriter {
	const widestLabel = 48
	p := newPage(w, style)
	p.compilations(d.Programs...)
	p.line(p.paint(d.Type.Decl.Kind.String()+" "+d.Type.Name, text.Bold), ": ", prose.Bytes(d.Type.Layout.Size), ", ", orderNames[d.Plan.Order])
	return &recordText{
		spool: spool{page: p}, hex: hex, root: label(d.Plan.Root, -1, min(labelWidth(d.Plan.Root, -1), widestLabel)),
		dirtyLabel: "    " + p.paint("padding is not zero:", text.FgRed),
	}
}

var orderNames = map[decode.Order]string{decode.Little: "little-endian", decode.Big: "big-endian", decode.Network: "in network order"}

func partsOf(n *decode.Node) []*decode.Node {
	if n.Kind == decode.Array && n.Elem != nil {
		return []*decode.Node{n.Elem}
	}
	return n.Fields
}

func indented(n *decode.Node, depth int) string {
	if n.IsBase {
		return strings.Repeat("  ", depth) + "base " + n.Name
	}
	return strings.Repeat("  ", max(depth, 0)) + n.Name
}

func labelWidth(n *decode.Node, depth int) (width int) {
	if !hasLines(n) {
		return utf8.RuneCountInString(indented(n, depth))
	}
	for _, part := range partsOf(n) {
		width = max(width, labelWidth(part, depth+1))
	}
	return width
}

// hasLines reports whether the parts of a node each have a line of their own.
func hasLines(n *decode.Node) bool {
	if n.Kind == decode.Array {
		return n.Elem != nil && (n.Elem.Kind == decode.Array || n.Elem.Kind == decode.Text || hasLines(n.Elem))
	}
	return n.Kind == decode.Record || n.Kind == decode.Inlined
}

func label(n *decode.Node, depth, width int) *labelled {
	l := &labelled{Node: n, label: "    " + indented(n, depth)}
	if n.BitField {
		l.label = fmt.Sprintf(":%d  %s", n.Offset%8, indented(n, depth))
	}
	if !hasLines(n) && n.Name != "" {
		l.label = fmt.Sprintf("%-*s  ", width+len("    "), l.label)
	}
	for _, part := range partsOf(n) {
		l.parts = append(l.parts, label(part, depth+1, width))
	}
	return l
}

func (t *recordText) Add(record *decode.Instance) {
	t.record = record
	t.write("\nrecord ")
	t.out = append(strconv.AppendInt(t.out, t.count, 10), '\n')
	for _, part := range t.root.parts {
		t.lines(part, 0, model.Unknown)
	}
	for _, run := range record.DirtyPadding {
		t.offset(run.Offset)
		t.write(t.dirtyLabel)
		t.bytes(run.Bytes)
		t.write("\n")
	}
	t.count++
	if len(record.DirtyPadding) > 0 {
		t.dirty++
	}
}

// offset starts a line with the place in the input of a byte of the record.
func (t *recordText) offset(inRecord int) {
	const width = 10
	t.spill()
	at := uint64(t.record.Offset) + uint64(inRecord)
	if t.hex || at < 1000 {
		t.out = appendNumber(t.out, at, t.hex, width)
		return
	}
	// Offsets are most of the digits that are written, and all but their last seldom change.
	if at/1000 != t.thousands {
		t.thousands, t.thousandsText = at/1000, appendNumber(t.thousandsText[:0], at/1000, false, width-3)
	}
	last := uint(at % 1000)
	t.out = append(append(t.out, t.thousandsText...), '0'+byte(last/100), '0'+byte(last/10%10), '0'+byte(last%10))
}

// appendNumber aligns a number to the right.
func appendNumber(out []byte, n uint64, hex bool, width int) []byte {
	digits := make([]byte, 0, 24)
	if hex {
		digits = strconv.AppendUint(append(digits, "0x"...), n, 16)
	} else {
		digits = strconv.AppendUint(digits, n, 10)
	}
	for range width - len(digits) {
		out = append(out, ' ')
	}
	return append(out, digits...)
}

// lines writes a value that lies some bytes after its place in the plan. It has an index
// if it is an element.
func (t *recordText) lines(l *labelled, shift, index int) {
	t.offset(shift + int(l.Offset.Floor()))
	t.write(l.label)
	if index != model.Unknown {
		t.out = append(strconv.AppendInt(append(t.out, '['), int64(index), 10), ']')
	}
	switch {
	case !hasLines(l.Node):
		if index != model.Unknown {
			t.write("  ")
		}
		t.value(l, shift)
		t.write("\n")
	case l.Kind == decode.Array:
		t.write("\n")
		for i := range l.Count {
			t.lines(l.parts[0], shift+i*l.Stride, i)
		}
	default:
		t.write("\n")
		for _, part := range l.parts {
			t.lines(part, shift, model.Unknown)
		}
	}
}

func (t *recordText) value(l *labelled, shift int) {
	data := t.record.Data[shift:]
	switch l.Kind {
	case decode.Array:
		t.elements(l, shift)
	case decode.Text:
		characters, stale := l.Text(data)
		t.out = strconv.AppendQuoteToGraphic(t.out, string(characters))
		if len(stale.Bytes) > 0 {
			t.write(", and after its end:")
			t.bytes(stale.Bytes)
		}
	case decode.Float:
		t.out, _ = l.AppendFloat(t.out, data)
	case decode.Pointer:
		t.out = l.AppendHex(t.out, data)
	case decode.Raw:
		t.write("bytes")
		t.bytes(l.Bytes(data))
	case decode.Unknown:
		t.write("(the debug info does not tell its place or its size)")
	case decode.Integer:
		t.integer(l.Node, data)
	default:
		t.meaning(l.Node, data)
	}
}

// elements writes an array of scalars, of which a long one takes several lines.
func (t *recordText) elements(l *labelled, shift int) {
	const perLine = 16
	t.write("[")
	for i := range l.Count {
		switch at := shift + i*l.Stride; {
		case i == 0:
		case i%perLine != 0:
			t.write(", ")
		default:
			t.write(",\n")
			t.offset(at + int(l.Offset.Floor()))
			for range len(l.label) + len("[") {
				t.write(" ")
			}
		}
		t.value(l.parts[0], shift+i*l.Stride)
	}
	t.write("]")
}

func (t *recordText) integer(n *decode.Node, data []byte) {
	if t.hex {
		t.out = n.AppendHex(t.out, data)
	} else {
		t.out = n.AppendDecimal(t.out, data)
	}
}

// meaning writes an integer that may stand for a truth value, a letter or an enumerator.
func (t *recordText) meaning(n *decode.Node, data []byte) {
	word, name := n.Word(data), ""
	if n.Kind == decode.Enum {
		name = n.Enumerator(word)
		if name == "" {
			name = strings.Join(n.Flags(word), " | ")
		}
	}
	switch {
	case n.Kind == decode.Boolean && word <= 1:
		t.out = strconv.AppendBool(t.out, word == 1)
	case n.Kind == decode.Character && word >= ' ' && word <= '~':
		t.integer(n, data)
		t.out = append(t.out, ' ', '\'', byte(word), '\'')
	case name != "":
		t.write(name)
		t.write(" (")
		t.integer(n, data)
		t.write(")")
	default:
		t.integer(n, data)
	}
}

func (t *recordText) bytes(data []byte) {
	out := t.out
	for _, b := range data {
		out = append(out, ' ', hexDigits[b>>4], hexDigits[b&0xf])
	}
	t.out = out
}

func (t *recordText) Close(error) error {
	t.write("\n" + prose.Count(t.count, "record"))
	if t.dirty > 0 {
		t.write(fmt.Sprintf("; the padding of %d is not zero, and may leak what was in memory before", t.dirty))
	}
	t.write(".\n")
	return t.Flush()
}
