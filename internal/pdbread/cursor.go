package pdbread

import (
	"bytes"
	"encoding/binary"
)

var le = binary.LittleEndian

// cursor reads forward through a record. Past the end it sets bad and returns zeros.
type cursor struct {
	rest []byte
	bad  bool
}

func (c *cursor) take(n int) []byte {
	if n < 0 || n > len(c.rest) {
		c.rest, c.bad = nil, true
		return nil
	}
	taken := c.rest[:n]
	c.rest = c.rest[n:]
	return taken
}

func (c *cursor) uint(width int) (value uint64) {
	for i, b := range c.take(width) {
		value |= uint64(b) << (8 * i)
	}
	return value
}

func (c *cursor) u16() uint16 {
	if b := c.take(2); b != nil {
		return le.Uint16(b)
	}
	return 0
}

func (c *cursor) u32() uint32 {
	if b := c.take(4); b != nil {
		return le.Uint32(b)
	}
	return 0
}

func (c *cursor) index() typeIndex { return typeIndex(c.u32()) }

func (c *cursor) cstring() []byte {
	text, rest, found := bytes.Cut(c.rest, []byte{0})
	c.rest, c.bad = rest, c.bad || !found
	return text
}

// numeric reads a number that is stored in place if it is small, and otherwise
// after the kind of leaf that holds it.
func (c *cursor) numeric() int64 {
	switch leaf := c.u16(); leaf {
	case 0x8000:
		return int64(int8(c.uint(1)))
	case 0x8001:
		return int64(int16(c.uint(2)))
	case 0x8002:
		return int64(c.uint(2))
	case 0x8003:
		return int64(int32(c.uint(4)))
	case 0x8004:
		return int64(c.uint(4))
	case 0x8009, 0x800a:
		return int64(c.uint(8))
	case 0x8017, 0x8018: // 128 bits, of which the low half will do
		low := c.uint(8)
		c.take(8)
		return int64(low)
	default:
		c.bad = c.bad || leaf > 0x8000
		return int64(leaf)
	}
}
