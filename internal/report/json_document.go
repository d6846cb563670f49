package report

import (
	"cmp"
	"encoding/json"
	"io"
)

// document streams a JSON object whose lists have one element to a line.
type document struct {
	page     *page
	encoder  *json.Encoder
	elements int
	err      error
}

func newDocument(w io.Writer) *document {
	d := &document{page: newPage(w, Style{})}
	d.encoder = newEncoder(d.page)
	_, d.err = d.page.WriteString(`{"schema": ` + schemaVersion)
	return d
}

func (d *document) open(list string) {
	d.page.line(",")
	d.page.line(`"`, list, `": [`)
	d.elements = 0
}

func (d *document) shut() { _ = d.page.WriteByte(']') }

func addElement[T any](d *document, element T) {
	if d.elements > 0 {
		_ = d.page.WriteByte(',')
	}
	d.elements++
	d.err = cmp.Or(d.err, d.encoder.Encode(element))
}

func addValue[T any](d *document, name string, value T) {
	text, err := json.Marshal(value)
	d.err = cmp.Or(d.err, err)
	d.page.line(",")
	_, _ = d.page.WriteString(`"` + name + `": ` + string(text))
}

func addList[T any](d *document, name string, elements []T) {
	d.open(name)
	for _, element := range elements {
		addElement(d, element)
	}
	d.shut()
}

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

func (d *document) close() error {
	d.page.line("}")
	if d.err != nil {
		return d.err
	}
	return d.page.Flush()
}
