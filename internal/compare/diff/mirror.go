package diff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/model"
)

// IsMirror reports whether one side is C or C++, and the other is its copy in another language.
func IsMirror(pair Pair) bool {
	return (pair.Old.Decl.Language == model.OtherLanguage) != (pair.New.Decl.Language == model.OtherLanguage)
}

// cell is a scalar or an array of scalars, at any depth of a record. Languages differ
// in how they wrap and group these.
type cell struct {
	leaf
	// loose is set where a mirror cannot say the same: in a union or a bit-field, and
	// where the debug info does not tell what the bytes hold.
	loose bool
}

// maxCells bounds what arrays of records could make of a small type.
const maxCells = 1 << 14

func cellsOf(t *compare.Type) []cell {
	cells := appendCells(nil, t.Flattener, t.Record, cell{})
	slices.SortStableFunc(cells, func(a, b cell) int { return cmp.Compare(a.Offset, b.Offset) })
	return cells
}

func appendCells(cells []cell, f *model.Flattener, r *model.Record, outer cell) []cell {
	for _, l := range leaves(f.Layouts, r, outer.leaf, true, nil) {
		cells = appendLeaf(cells, f, cell{l, outer.loose || l.union != nil || l.BitField})
	}
	return cells
}

func appendLeaf(cells []cell, f *model.Flattener, c cell) []cell {
	elem, count := c.Type.Element()
	switch inner := elem.Record; {
	case c.Size <= 0 || c.opened && count == 1:
	case inner == nil || len(inner.Decl.Members)+len(inner.Decl.Bases) == 0 || len(cells) > maxCells || count > maxCells:
		c.loose = c.loose || storageOf(c.Type) == asRecord
		cells = append(cells, c)
	default:
		// The members of an opened type follow for its first element.
		for i := when[int64](c.opened, 1, 0); i < count; i++ {
			element := c
			element.path += when(count > 1, "["+strconv.FormatInt(i, 10)+"].", ".")
			element.Offset += model.Bits(i) * inner.Layout.Size.Bits()
			cells = appendCells(cells, f, inner, element)
		}
	}
	return cells
}

// plainName lets "byte_count" stand for "ByteCount".
func (c *cell) plainName() string { return strings.ToLower(strings.ReplaceAll(c.path, "_", "")) }

func (c *cell) isBlank() bool { return c.Name == "_" || isReserved(c.Name) }

// holdsTheSame compares by kind. Other languages keep an address in an integer of its own kind.
func (c *cell) holdsTheSame(other *cell) bool {
	isAddress := func(t *model.Type) bool {
		return storageOf(t) == asPointer || slices.Contains([]string{"uintptr", "usize"}, bare(t).Name)
	}
	return c.loose || other.loose || storageOf(c.Type) == storageOf(other.Type) || isAddress(c.Type) && isAddress(other.Type)
}

// compareMirror holds two records against each other by offset, size and kind. Names
// count only where they show that a member has moved.
func (c *comparison) compareMirror() {
	older, newer := cellsOf(c.Old), cellsOf(c.New)
	byName := lists.GroupBy(newer, func(c cell) string { return c.plainName() })
	told := map[string]bool{} // paths of the new side
	for i := range older {
		a := &older[i]
		there, namesakes := overlapping(newer, a.Span), byName[a.plainName()]
		switch {
		case len(namesakes) == 1 && !a.isBlank() && !a.loose && namesakes[0].Offset != a.Offset:
			b := &namesakes[0]
			told[b.path], c.moved = true, true
			c.blame(CauseMembers, MembersMoved{First: b.path, Last: b.path, Count: 1, Old: a.Offset, New: b.Offset})
		case a.isMirroredBy(there):
		case len(there) > 0:
			told[there[0].path] = true
			c.moved = c.moved || a.Span != there[0].Span
			c.blame(CauseMembers, MemberRetyped{a.member(), there[0].member()})
		default:
			c.blame(CauseMembers, MemberRemoved(a.member()))
		}
	}
	for i := range newer {
		if b := &newer[i]; !told[b.path] && !b.isBlank() && !b.loose && len(overlapping(older, b.Span)) == 0 {
			c.blame(CauseMembers, MemberAdded(b.member()))
		}
	}
}

// isMirroredBy takes the cells of the other side that share a bit with c.
func (c *cell) isMirroredBy(there []cell) bool {
	if c.loose || c.isBlank() {
		return c.isBlank() || len(there) > 0
	}
	return slices.ContainsFunc(there, func(other cell) bool {
		return other.Span == c.Span && c.holdsTheSame(&other) && c.scalarSize() == other.scalarSize() || other.loose || other.isBlank()
	})
}

func (c *cell) scalarSize() model.Bits {
	_, count := c.Type.Element()
	return c.Size / model.Bits(max(count, 1))
}

// overlapping returns some of the sorted cells that share a bit with a span: those that
// start in it, and the nearest that reach into it.
func overlapping(cells []cell, span model.Span) (found []cell) {
	end, _ := slices.BinarySearchFunc(cells, span.End(), func(c cell, end model.Bits) int { return cmp.Compare(c.Offset, end) })
	for i := end - 1; i >= 0 && (cells[i].Offset >= span.Offset || i >= end-maxRivals); i-- {
		if cells[i].End() > span.Offset {
			found = append(found, cells[i])
		}
	}
	slices.Reverse(found)
	return found
}
