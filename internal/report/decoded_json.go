package report

import (
	"encoding/hex"
	"io"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/structlens/structlens/internal/decode"
)

// recordJSON writes one record to a line.
type recordJSON struct {
	spool
	document *document
	root     *keyed
	record   *decode.Instance
	stale    []decode.Stretch // after the record's strings
	begun    bool
}

// keyed is a node with the text that goes before its value.
type keyed struct {
	*decode.Node
	key   string
	parts []*keyed // its members, or its element
}

// JSON returns a writer of records as one document.
func (d Decoding) JSON(w io.Writer) RecordWriter {
	doc := newDocument(w)
	addList(doc, "files", filesJSON(d.Programs))
	addValue(doc, "type", d.Type.Name)
	addValue(doc, "size", d.Type.Layout.Size)
	addValue(doc, "byte_order", d.Plan.Order)
	doc.open("records")
	return &recordJSON{spool: spool{page: doc.page}, document: doc, root: withKeys(d.Plan.Root)}
}

// member is a value that is reached as a member of a record.
type member struct {
	*decode.Node
	base string // that it is inherited from, if any
}

func appendMembers(members []member, n *decode.Node, base string) []member {
	for _, field := range n.Fields {
		switch {
		case field.Kind != decode.Inlined:
			members = append(members, member{field, base})
		case field.IsBase:
			members = appendMembers(members, field, field.Name)
		default:
			members = appendMembers(members, field, base)
		}
	}
	return members
}

// withKeys names members as C++ would: one that is hidden or ambiguous needs its base's
// name, and where even that is repeated, a number.
func withKeys(n *decode.Node) *keyed {
	k := &keyed{Node: n}
	if n.Elem != nil {
		k.parts = []*keyed{withKeys(n.Elem)}
	}
	members := appendMembers(nil, n, "")
	namesakes, used := map[string]int{}, map[string]int{}
	for _, m := range members {
		namesakes[m.Name]++
	}
	for i, m := range members {
		name, part := m.Name, withKeys(m.Node)
		if m.base != "" && namesakes[name] > 1 {
			name = m.base + "::" + name
		}
		used[name]++
		if used[name] > 1 {
			name += "#" + strconv.Itoa(used[name])
		}
		part.key = string(appendJSONString(nil, []byte(name))) + ":"
		if i > 0 {
			part.key = "," + part.key
		}
		k.parts = append(k.parts, part)
	}
	return k
}

func (j *recordJSON) Add(record *decode.Instance) {
	if j.begun {
		j.write(",")
	}
	j.begun = true
	j.record, j.stale = record, j.stale[:0]
	j.write(`{"offset":`)
	j.out = strconv.AppendInt(j.out, record.Offset, 10)
	j.write(`,"value":`)
	j.value(j.root, 0)
	j.stretches(`,"nonzero_padding":[`, record.DirtyPadding)
	j.stretches(`,"after_strings":[`, j.stale)
	j.write("}\n")
}

func (j *recordJSON) stretches(opening string, list []decode.Stretch) {
	for _, stretch := range list {
		j.write(opening)
		j.write(`{"offset":`)
		j.out = strconv.AppendInt(j.out, j.record.Offset+int64(stretch.Offset), 10)
		j.write(`,"bytes":`)
		j.bytes(stretch.Bytes)
		j.write("}")
		j.spill()
		opening = ","
	}
	if len(list) > 0 {
		j.write("]")
	}
}

func (j *recordJSON) bytes(data []byte) {
	j.out = append(hex.AppendEncode(append(j.out, '"'), data), '"')
}

// value writes one that lies some bytes after its place in the plan.
func (j *recordJSON) value(k *keyed, shift int) {
	j.spill()
	switch data := j.record.Data[shift:]; k.Kind {
	case decode.Record:
		j.write("{")
		for _, part := range k.parts {
			j.write(part.key)
			j.value(part, shift)
		}
		j.write("}")
	case decode.Array:
		j.write("[")
		for i := range k.Count {
			if i > 0 {
				j.write(",")
			}
			j.value(k.parts[0], shift+i*k.Stride)
		}
		j.write("]")
	case decode.Text:
		characters, stale := k.Text(data)
		j.out = appendJSONString(j.out, characters)
		if len(stale.Bytes) > 0 {
			j.stale = append(j.stale, decode.Stretch{Offset: shift + stale.Offset, Bytes: stale.Bytes})
		}
	default:
		j.scalar(k.Node, data)
	}
}

func (j *recordJSON) scalar(n *decode.Node, data []byte) {
	switch {
	case n.Kind == decode.Float:
		text, finite := n.AppendFloat(j.out, data)
		if !finite {
			text = strconv.AppendQuote(j.out, string(text[len(j.out):]))
		}
		j.out = text
	case n.Kind == decode.Raw:
		j.bytes(n.Bytes(data))
	case n.Kind == decode.Unknown:
		j.write("null")
	case n.Kind == decode.Boolean && n.Word(data) <= 1:
		j.out = strconv.AppendBool(j.out, n.Word(data) == 1)
	case n.Kind == decode.Enum && n.Enumerator(n.Word(data)) != "":
		j.out = appendJSONString(j.out, []byte(n.Enumerator(n.Word(data))))
	default:
		j.out = n.AppendDecimal(j.out, data)
	}
}

// appendJSONString escapes all that could act on a terminal, which encoding/json does not.
// Text that is not UTF-8 is taken as Latin-1, which loses no byte.
func appendJSONString(out, text []byte) []byte {
	isUTF8 := utf8.Valid(text)
	out = append(out, '"')
	for len(text) > 0 {
		r, size := rune(text[0]), 1
		if r >= utf8.RuneSelf && isUTF8 {
			r, size = utf8.DecodeRune(text)
		}
		text = text[size:]
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r >= ' ' && r <= '~' || strconv.IsGraphic(r):
			out = utf8.AppendRune(out, r)
		default:
			for _, unit := range utf16.AppendRune(make([]uint16, 0, 2), r) {
				out = append(out, '\\', 'u', hexDigits[unit>>12], hexDigits[unit>>8&0xf], hexDigits[unit>>4&0xf], hexDigits[unit&0xf])
			}
		}
	}
	return append(out, '"')
}

func (j *recordJSON) Close(ending error) error {
	j.drain()
	j.document.shut()
	if ending != nil {
		addValue(j.document, "error", ending.Error())
	}
	return j.document.close()
}
