package dwarfread

import (
	"errors"
	"fmt"
	"math"
)

// Unit types (DWARF 5, section 7.5.1).
const (
	unitCompile      = 1
	unitType         = 2
	unitPartial      = 3
	unitSkeleton     = 4
	unitSplitCompile = 5
	unitSplitType    = 6
)

// maxUnitSize lets offsets within a unit take 32 bits.
const maxUnitSize = math.MaxInt32

// header is the start of a unit.
type header struct {
	key unitKey
	format
	data         []byte // the whole unit
	root         int    // offset of its first entry
	abbrevOffset uint64
	isTypeUnit   bool
	id           uint64 // a type's signature, or the ID that pairs a skeleton with its .dwo
	typeOffset   uint64
}

// ErrVersion6 is the error for a unit in the draft of that version.
var ErrVersion6 = errors.New("DWARF 6 is not read; build with -gdwarf-5")

var errCutShort = errors.New("the unit runs past the end of the section")

// unitSize returns the size of the unit that starts data, of which it needs
// twelve bytes at most.
func unitSize(data []byte, bigEndian bool) (int, error) {
	c := cursor{data: data, bigEndian: bigEndian}
	switch length, _ := c.initialLength(); {
	case c.bad:
		return 0, errCutShort
	case length > maxUnitSize-12:
		return 0, fmt.Errorf("a unit of %d bytes is over the limit of 2 GiB", length)
	default:
		return c.pos + int(length), nil
	}
}

// eachHeader calls visit for each unit in data, which starts at key.
func eachHeader(data []byte, key unitKey, bigEndian bool, visit func(header)) error {
	for len(data) > 0 {
		size, err := unitSize(data, bigEndian)
		if err == nil && size > len(data) {
			err = errCutShort
		}
		if err == nil && size > 4 { // linkers pad with units of length zero
			h := header{key: key, data: data[:size]}
			if err = h.parse(bigEndian); err == nil {
				visit(h)
			}
		}
		if err != nil {
			return fmt.Errorf("%v+%#x: %w", key.section, key.offset, err)
		}
		data, key.offset = data[size:], key.offset+int64(size)
	}
	return nil
}

func (h *header) parse(bigEndian bool) error {
	h.bigEndian = bigEndian
	c := cursor{data: h.data, bigEndian: bigEndian}
	_, h.offsetSize = c.initialLength()
	version := c.uint(2)
	if version == 6 {
		return ErrVersion6
	} else if version < 2 || version > 5 {
		return fmt.Errorf("DWARF version %d is not one of 2 to 5", version)
	}
	h.version = uint8(version)
	kind := uint64(unitCompile)
	if version == 5 {
		kind, h.addressSize, h.abbrevOffset = c.uint(1), uint8(c.uint(1)), c.uint(int(h.offsetSize))
	} else {
		h.abbrevOffset, h.addressSize = c.uint(int(h.offsetSize)), uint8(c.uint(1))
		if h.key.section == typesSection {
			kind = unitType
		}
	}
	switch kind {
	case unitCompile, unitPartial:
	case unitType, unitSplitType:
		h.isTypeUnit, h.id, h.typeOffset = true, c.uint(8), c.uint(int(h.offsetSize))
	case unitSkeleton, unitSplitCompile:
		h.id = c.uint(8)
	default:
		return fmt.Errorf("unknown unit type %d", kind)
	}
	if c.bad || h.addressSize == 0 || h.addressSize > 8 {
		return errors.New("the unit's header is damaged")
	}
	h.root = c.pos
	return nil
}
