package explorer

import (
	"iter"
	"regexp"
	"slices"
	"strings"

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

// verdicts holds what a comparison has said about fields and slots, which places alone do not show.
type verdicts struct {
	newNames map[string]string
	renamed  map[string]bool // both names, without the path inside
	retyped  map[string]bool // by their new declaration, without a bit-field's width
	opened   map[string]bool // the members of an anonymous type in which something changed
	records  map[*model.Record]bool
	enums    map[string]bool
	virtuals map[string]mark // by their signature
	replaced map[int]string  // both declarations of the function in a slot, if its type differs
}

func verdictsOf(change *diff.Change) verdicts {
	v := verdicts{
		newNames: map[string]string{}, renamed: map[string]bool{}, retyped: map[string]bool{}, opened: map[string]bool{},
		records: map[*model.Record]bool{}, enums: map[string]bool{},
		virtuals: map[string]mark{}, replaced: map[int]string{},
	}
	if change == nil {
		return v
	}
	// The members of bases are drawn too, and each base has a change of its own.
	for c := range model.PostOrder(changedBases, change) {
		for _, part := range c.Parts {
			v.records[part.New.Record] = true
		}
		for _, detail := range c.Details {
			v.note(detail)
		}
	}
	return v
}

func changedBases(c *diff.Change) iter.Seq[*diff.Change] {
	isNoBase := func(part *diff.Change) bool {
		return !slices.ContainsFunc(c.New.Decl.Bases, func(base model.Base) bool { return base.Type.Record == part.New.Record })
	}
	return slices.Values(slices.DeleteFunc(slices.Clone(c.Parts), isNoBase))
}

func (v verdicts) note(detail diff.Detail) {
	retype := func(m diff.Member) {
		declared, _, _ := strings.Cut(m.Declared, " : ")
		v.retyped[declared] = true
		v.notePath(declared)
	}
	switch d := detail.(type) {
	case diff.MemberRenamed:
		v.newNames[d.Old], v.renamed[outermost(d.Old)], v.renamed[outermost(d.New)] = d.New, true, true
		v.notePath(d.New)
	case diff.MemberAdded:
		v.notePath(d.Declared)
	case diff.MemberRemoved:
		v.notePath(d.Declared)
	case diff.MembersMoved:
		v.notePath(d.First) // a run that takes a whole member along starts with that member
	case diff.MemberRetyped:
		retype(d.New)
	case diff.MemberReinterpreted:
		retype(d.New)
	case diff.EnumChanged:
		v.enums[d.Name] = true
	case diff.VirtualUnpaired:
		v.virtuals[d.Signature] = markGone
		if d.Added {
			v.virtuals[d.Signature] = markNew
		}
	case diff.SlotsMoved:
		for _, moved := range d {
			v.virtuals[moved.Signature] = markMoved
		}
	case diff.VirtualReplaced:
		v.replaced[d.Slot] += d.Old + d.New
	}
}

// pathHead finds the member in which a path starts, as "peer" in "int peer.port".
var pathHead = regexp.MustCompile(`(\w+)\.\w`)

func (v verdicts) notePath(declared string) {
	if found := pathHead.FindStringSubmatch(declared); found != nil {
		v.opened[found[1]] = true
	}
}

func outermost(path string) string {
	name, _, _ := strings.Cut(path, ".")
	return name
}

// markPair returns the mark of a field that both layouts have.
func (v verdicts) markPair(older, newer *model.Row) mark {
	switch {
	case newer.Member != nil && v.retyped[newer.Type.Declare(newer.Name)]:
		return markRetyped
	case older.Size != newer.Size && older.Size != model.Unknown && newer.Size != model.Unknown:
		return markResized
	case newer.Member != nil && (v.opened[newer.Name] || v.holdsChange(newer.Type)):
		return markChanged
	case newer.Member != nil && older.Name != newer.Name:
		return markRenamed
	case older.Offset != newer.Offset && older.Offset != model.Unknown && newer.Offset != model.Unknown:
		return markMoved
	default:
		return markNone
	}
}

func (v verdicts) holdsChange(t *model.Type) bool {
	elem, _ := t.Element()
	return v.records[elem.Record] || elem.Enum != nil && elem.Name != "" && v.enums[elem.Name]
}

// markDifferences returns a mark for each row of two outlines. The change may be nil.
func markDifferences(older, newer []model.Row, change *diff.Change) (oldMarks, newMarks []mark) {
	v := verdictsOf(change)
	oldMarks, newMarks = markFields(older, markGone), markFields(newer, markNew)
	// A name may recur in several bases, so those that stay in their class pair first.
	for _, nameOf := range []func(*model.Row, bool) string{nameInClass, v.latestName} {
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
				newMarks[i] = v.markPair(&older[queue[0]], &newer[i])
				oldMarks[queue[0]], waiting[name] = newMarks[i], queue[1:]
			}
		}
	}
	v.settleUnpaired(older, oldMarks, newer)
	v.settleUnpaired(newer, newMarks, older)
	return oldMarks, newMarks
}

// settleUnpaired takes back the marks of fields that only seem to be new or gone.
func (v verdicts) settleUnpaired(rows []model.Row, marks []mark, others []model.Row) {
	// The members of a base or anonymous member that is only declared have no rows.
	mayBeUnseen := slices.ContainsFunc(others, func(r model.Row) bool {
		return r.Type != nil && r.Type.Declared() != nil && (r.Kind.IsBase() || r.Name == "")
	})
	for i, r := range rows {
		switch {
		case marks[i] != markNew && marks[i] != markGone:
		case v.renamed[r.Name]:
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

func (v verdicts) latestName(r *model.Row, isOld bool) string {
	if renamed, found := v.newNames[r.Name]; found && isOld {
		return renamed
	}
	if r.Kind.IsBase() {
		return model.CanonicalName(r.Name) // compilers spell template arguments differently
	}
	return r.Name
}
