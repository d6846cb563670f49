package report

import (
	"bytes"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

const (
	mapColumns = 64
	mapGroup   = 8
	maxMapRows = 8
)

// byteMap draws the object with one symbol for each byte, or for several if it
// is large.
func (s *Show) byteMap(d *Detail, keys []byte) {
	p, size := s.page, d.Layout.Size
	if size == 0 {
		return
	}
	scale := model.Bytes(1)
	for size > scale*mapColumns*maxMapRows {
		scale *= 2
	}
	cell := scale.Bits()
	cells := bytes.Repeat([]byte{paddingKey}, int((size+scale-1)/scale))
	fill := func(span model.Span, key func(whole bool) byte) {
		for i := span.Offset / cell; i*cell < span.End() && int(i) < len(cells); i++ {
			cells[i] = key(span.Offset <= i*cell && span.End() >= min((i+1)*cell, size.Bits()))
		}
	}
	// Backwards, so that of members which share a cell the first shows.
	for i := len(keys) - 1; i >= 0; i-- {
		if row := &d.Rows[i]; keys[i] != ' ' && keys[i] != paddingKey && row.Offset != model.Unknown {
			fill(row.Span, func(bool) byte { return keys[i] })
		}
	}
	for _, hole := range d.Object.Holes {
		fill(hole, func(whole bool) byte {
			if whole {
				return paddingKey
			}
			return partialKey
		})
	}

	p.line()
	width := max(len(s.number(size)), len("offset"))
	for start := 0; start < len(cells); start += mapColumns {
		var groups []string
		for at := start; at < min(start+mapColumns, len(cells)); at += mapGroup {
			groups = append(groups, string(cells[at:min(at+mapGroup, len(cells))]))
		}
		offset := s.number(model.Bytes(start) * scale)
		p.line(spaces(4+width-len(offset)), offset, "  ", p.paintPadding(strings.Join(groups, " ")))
	}
	if scale > 1 {
		p.line(spaces(6+width), p.paint("each symbol is "+prose.Bytes(scale)+"; ':' is partly padding", text.Faint))
	}
}

func (p *page) paintPadding(cells string) string {
	if !p.Color {
		return cells
	}
	return strings.NewReplacer(string(paddingKey), p.paint(string(paddingKey), text.FgRed), string(partialKey), p.paint(string(partialKey), text.FgRed)).Replace(cells)
}
