package dwarfread

import "github.com/structlens/structlens/model"

// CodeRange is a stretch of machine code that a unit describes.
type CodeRange struct {
	Start, End uint64
	Unit       *model.Unit
}

// noteCode adds the unit's ranges to those of its file. A list that is damaged ends early,
// and so its code counts as undescribed.
func (u *unit) noteCode(root *entry) {
	var ranges []CodeRange
	add := func(start, end uint64) {
		if start < end {
			ranges = append(ranges, CodeRange{start, end, u.origin})
		}
	}
	low := u.address(root, slotLowPC)
	switch {
	case root.holds(slotRanges) && u.version >= 5:
		u.readRangeList(root, low, add)
	case root.holds(slotRanges):
		u.readRanges(root.value(slotRanges), low, add)
	case root.holds(slotHighPC) && root.class(slotHighPC) <= classSigned:
		add(low, low+root.value(slotHighPC))
	default:
		add(low, u.address(root, slotHighPC))
	}
	u.source.mutex.Lock()
	defer u.source.mutex.Unlock()
	u.source.code = append(u.source.code, ranges...)
}

// address returns zero for an attribute that is absent.
func (u *unit) address(e *entry, s slot) uint64 {
	if !e.holds(s) {
		return 0
	}
	return u.addressOf(home{start: e.value(s), indexed: e.class(s) == classIndex})
}

// readRanges reads a list in .debug_ranges (DWARF 4, section 2.17.3).
func (u *unit) readRanges(offset, base uint64, add func(start, end uint64)) {
	c := cursor{data: u.source.ranges(), bigEndian: u.source.BigEndian}
	c.skip(offset)
	size := int(u.addressSize)
	for {
		switch start, end := c.uint(size), c.uint(size); {
		case c.bad || start == 0 && end == 0:
			return
		case start == widthMasks[size&15]:
			base = end
		default:
			add(base+start, base+end)
		}
	}
}

// The kinds of entry in .debug_rnglists (DWARF 5, section 7.25).
const (
	rangeBaseIndex = iota + 1
	rangeIndexIndex
	rangeIndexLength
	rangeOffsets
	rangeBase
	rangeStartEnd
	rangeStartLength
)

func (u *unit) readRangeList(root *entry, base uint64, add func(start, end uint64)) {
	c := cursor{data: u.source.rangeLists(), bigEndian: u.source.BigEndian}
	offset := root.value(slotRanges)
	if root.class(slotRanges) == classIndex {
		table, offsets := uint64(root.number(slotRangeListsBase)), c
		offsets.skip(table + offset*uint64(u.offsetSize))
		offset = table + offsets.uint(int(u.offsetSize))
	}
	c.skip(offset)
	direct := func() uint64 { return c.uint(int(u.addressSize)) }
	indexed := func() uint64 { return u.addressOf(home{start: c.uleb(), indexed: true}) }
	for !c.bad && u.worker.err == nil {
		switch c.uint(1) {
		case rangeBaseIndex:
			base = indexed()
		case rangeBase:
			base = direct()
		case rangeIndexIndex:
			add(indexed(), indexed())
		case rangeStartEnd:
			add(direct(), direct())
		case rangeOffsets:
			add(base+c.uleb(), base+c.uleb())
		case rangeIndexLength:
			start := indexed()
			add(start, start+c.uleb())
		case rangeStartLength:
			start := direct()
			add(start, start+c.uleb())
		default:
			return
		}
	}
}
