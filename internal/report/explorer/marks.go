package explorer

import (
	"slices"

	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/model"
)

// mark is how a row differs from its counterpart.
type mark int64

const (
	markNone mark = iota
	markNew
	markGone
	markRetyped
	markResized
	markChanged // its value, or something inside its type
	markRenamed
	markMoved
)

var markNames = [...]string{
	markNew: "new", markGone: "gone", markRetyped: "retyped", markResized: "resized",
	markChanged: "changed", markRenamed: "renamed", markMoved: "moved",
}

// markPair returns the mark of a field that both layouts have.
func (x explanation) markPair(older, newer *model.Row) mark {
	switch {
	case newer.Member != nil && x.retyped[newer.Type.Declare(newer.Name)]:
		return markRetyped
	case older.Size != newer.Size && older.Size != model.Unknown && newer.Size != model.Unknown:
		return markResized
	case newer.Member != nil && (x.opened[newer.Name] || x.holdsChange(newer.Type)):
		return markChanged
	case newer.Member != nil && older.Name != newer.Name:
		return markRenamed
	case older.Offset != newer.Offset && older.Offset != model.Unknown && newer.Offset != model.Unknown:
		return markMoved
	default:
		return markNone
	}
}

func (x explanation) holdsChange(t *model.Type) bool {
	elem, _ := t.Element()
	return x.records[elem.Record] || elem.Enum != nil && elem.Name != "" && x.enums[elem.Name]
}

// markDifferences returns a mark for each row of two outlines. The change may be nil.
func markDifferences(older, newer []model.Row, change *diff.Change) (oldMarks, newMarks []mark) {
	x := explanationOf(change)
	oldMarks, newMarks = markFields(older, markGone), markFields(newer, markNew)
	// A name may recur in several bases, so those that stay in their class pair first.
	for _, nameOf := range []func(*model.Row, bool) string{nameInClass, x.latestName} {
		waiting := map[string][]int{}
		for i := range older {
			if oldMarks[i] == markGone {
				name := nameOf(&older[i], true)
				waiting[name] = append(waiting[name], i)
			}
		}
		for i := range newer {
			name := nameOf(&newer[i], false)
			if queue := waiting[name]; newMarks[i] == markNew && len(queue) > 0 {
				newMarks[i] = x.markPair(&older[queue[0]], &newer[i])
				oldMarks[queue[0]] = newMarks[i]
				waiting[name] = queue[1:]
			}
		}
	}
	x.settleUnpaired(older, oldMarks, newer)
	x.settleUnpaired(newer, newMarks, older)
	return oldMarks, newMarks
}

// settleUnpaired takes back the marks of fields that only seem to be new or gone.
func (x explanation) settleUnpaired(rows []model.Row, marks []mark, others []model.Row) {
	// The members of a base or anonymous member that is only declared have no rows.
	mayBeUnseen := slices.ContainsFunc(others, func(r model.Row) bool {
		return r.Type != nil && r.Type.Declared() != nil && (r.Kind.IsBase() || r.Name == "")
	})
	for i, r := range rows {
		switch {
		case marks[i] != markNew && marks[i] != markGone:
		case x.renamed[r.Name]:
			marks[i] = markRenamed
		case mayBeUnseen && (r.Depth > 0 || r.Member == nil):
			marks[i] = markNone
		}
	}
}

// markFields gives one mark to each field with a name. The members of one without tell its fate.
func markFields(rows []model.Row, m mark) []mark {
	marks := make([]mark, len(rows))
	for i := range rows {
		if rows[i].Row == model.RowField && rows[i].Name != "" {
			marks[i] = m
		}
	}
	return marks
}

func nameInClass(r *model.Row, _ bool) string {
	if r.Depth == 0 || r.Nested || r.Owner == nil {
		return r.Name
	}
	return r.Owner.Name + "::" + r.Name
}

func (x explanation) latestName(r *model.Row, isOld bool) string {
	if renamed, found := x.newNames[r.Name]; found && isOld {
		return renamed
	}
	if r.Kind.IsBase() {
		return model.CanonicalName(r.Name) // compilers spell template arguments differently
	}
	return r.Name
}

// markMirror marks a type and its copy in another language. They need not agree on
// names, so a field is marked if the comparison has told of its place.
func markMirror(older, newer []model.Row, change *diff.Change) (oldMarks, newMarks []mark) {
	oldMarks, newMarks = make([]mark, len(older)), make([]mark, len(newer))
	markAt := func(rows []model.Row, marks []mark, offset model.Bits, m mark) {
		for i := range rows {
			if r := &rows[i]; r.Member != nil && r.Offset <= offset && offset < r.End() {
				marks[i] = m
			}
		}
	}
	for _, detail := range change.Details {
		switch d := detail.(type) {
		case diff.MemberAdded:
			markAt(newer, newMarks, d.Offset, markNew)
		case diff.MemberRemoved:
			markAt(older, oldMarks, d.Offset, markGone)
		case diff.MemberRetyped:
			markAt(older, oldMarks, d.Old.Offset, markRetyped)
			markAt(newer, newMarks, d.New.Offset, markRetyped)
		case diff.MembersMoved:
			markAt(older, oldMarks, d.Old, markMoved)
			markAt(newer, newMarks, d.New, markMoved)
		}
	}
	return oldMarks, newMarks
}
