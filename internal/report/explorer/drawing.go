package explorer

import (
	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/model"
)

// kind is how a row is drawn.
type kind int64

const (
	kindMember kind = iota
	kindBitField
	kindAnonymous // a member whose own members follow it
	kindBase
	kindVirtualBase
	kindVPtr
	kindVBPtr
	kindVtordisp
	kindHole
	kindTail
	kindInnerPadding // inside an anonymous member, and so not the type's own
	kindUnknown
	kindOmitted
)

var kindNames = [...]string{
	kindMember: "member", kindBitField: "bit-field", kindAnonymous: "anonymous", kindBase: "base", kindVirtualBase: "virtual-base",
	kindVPtr: "vptr", kindVBPtr: "vbptr", kindVtordisp: "vtordisp",
	kindHole: "hole", kindTail: "tail", kindInnerPadding: "inner-padding", kindUnknown: "unknown", kindOmitted: "omitted",
}

var fieldKinds = [...]kind{
	model.FieldMember: kindMember, model.FieldBase: kindBase, model.FieldVirtualBase: kindVirtualBase,
	model.FieldVPtr: kindVPtr, model.FieldVBPtr: kindVBPtr, model.FieldVtordisp: kindVtordisp,
}

func kindOf(r *model.Row, hasChildren bool) kind {
	switch {
	case r.Row == model.RowOmitted:
		return kindOmitted
	case r.Row == model.RowUnknown:
		return kindUnknown
	case r.Row != model.RowField && r.Nested:
		return kindInnerPadding
	case r.Row == model.RowHole:
		return kindHole
	case r.Row == model.RowTail:
		return kindTail
	case r.Member != nil && r.Member.BitField:
		return kindBitField
	case r.Member != nil && hasChildren:
		return kindAnonymous
	default:
		return fieldKinds[r.Kind]
	}
}

// maxDrawingRows is as many rows as a browser lays out in a few seconds.
const maxDrawingRows = 1 << 14

// outline is a complete object, row by row.
type outline struct {
	size model.Bytes
	rows []model.Row
}

// outline draws a type's own record, or another that holds the same parts.
func (b *builder) outline(t *compare.Type, r *model.Record) outline {
	rows := t.Flattener.Outline(r, 0)
	b.rowsLeft -= len(rows)
	return outline{r.Layout.Size, rows}
}

// draw turns an outline into a drawing. If there are marks, each row has one.
func (b *builder) draw(title string, o outline, marks []mark) drawing {
	d := drawing{Title: b.texts.add(title), Size: o.size, Rows: make([]row, min(len(o.rows), maxDrawingRows))}
	for i := range d.Rows {
		r := &o.rows[i]
		cells := b.cellsOf(r.Type)
		d.Rows[i] = row{
			rowKind: int64(kindOf(r, i+1 < len(o.rows) && o.rows[i+1].Depth > r.Depth)), rowDepth: int64(r.Depth),
			rowOffset: int64(r.Offset), rowSize: int64(r.Size), rowName: int64(b.texts.add(r.Name)), rowType: int64(cells.spelling),
			rowNotes: int64(b.texts.add(b.view.RowNotes(r, 0))), rowLink: int64(cells.link),
		}
		if marks != nil {
			d.Rows[i][rowMark] = int64(marks[i])
		}
	}
	if len(o.rows) > maxDrawingRows {
		d.Rows = append(d.Rows, row{rowKind: int64(kindOmitted), rowOffset: model.Unknown, rowSize: model.Unknown, rowLink: int64(noEntry)})
	}
	return d
}

// typeCells is how the type of a field reads, and where it leads.
type typeCells struct {
	spelling text
	link     entryID
}

func (b *builder) cellsOf(t *model.Type) typeCells {
	if t == nil {
		return typeCells{link: noEntry}
	}
	cells, known := b.types[t]
	if !known {
		cells = typeCells{b.texts.add(t.String()), b.linkTo(t)}
		b.types[t] = cells
	}
	return cells
}

// linkTo finds the entry of the record or enum that a type holds or points to.
func (b *builder) linkTo(t *model.Type) entryID {
	elem, _ := t.Element()
	for elem.Kind == model.KindPointer || elem.Kind == model.KindReference || elem.Kind == model.KindRValueReference {
		t = elem.Elem
		elem, _ = t.Element()
	}
	if elem.Enum != nil && !elem.Enum.Unlisted {
		return b.enumEntry(t)
	}
	if id, known := b.byRecord[elem.Record]; known {
		return id
	}
	return noEntry
}
