package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"slices"

	"github.com/structlens/structlens/internal/parallel"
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
	if d.elements++; d.elements > 1 {
		_ = d.page.WriteByte(',')
	}
	if err := d.encoder.Encode(element); d.err == nil {
		d.err = err
	}
}

func addValue[T any](d *document, name string, value T) {
	d.page.line(",")
	text, err := json.Marshal(value)
	if _, _ = d.page.WriteString(`"` + name + `": ` + string(text)); d.err == nil {
		d.err = err
	}
}

func addList[T any](d *document, name string, elements []T) {
	d.open(name)
	addEach(d, elements, func(element T) T { return element })
	d.shut()
}

// addEach converts and encodes many elements on all cores.
func addEach[T, J any](d *document, elements []T, convert func(T) J) {
	const inChunk, chunksAtOnce = 128, 64
	var chunks [chunksAtOnce]struct {
		text bytes.Buffer
		err  error
	}
	for window := range slices.Chunk(elements, inChunk*chunksAtOnce) {
		count := (len(window) + inChunk - 1) / inChunk
		parallel.For(count, 1, func(n int) {
			chunk := &chunks[n]
			encoder := newEncoder(&chunk.text)
			for i := n * inChunk; i < min((n+1)*inChunk, len(window)); i++ {
				if d.elements+i > 0 {
					chunk.text.WriteByte(',')
				}
				chunk.err = cmp.Or(chunk.err, encoder.Encode(convert(window[i])))
			}
		})
		for n := range count {
			_, err := chunks[n].text.WriteTo(d.page)
			d.err = cmp.Or(d.err, chunks[n].err, err)
		}
		d.elements += len(window)
	}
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
