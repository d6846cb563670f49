package dwarfread

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// cursor reads forward through a section. Past the end it sets bad and
// returns zeros, so that decoding reads straight down and checks once.
type cursor struct {
	data      []byte
	pos       int
	bigEndian bool
	bad       bool
}

func (c *cursor) fail() {
	c.pos, c.bad = len(c.data), true
}

func (c *cursor) skip(n uint64) {
	if n > uint64(len(c.data)-c.pos) {
		c.fail()
		return
	}
	c.pos += int(n)
}

// uint reads an unsigned number of one to eight bytes.
func (c *cursor) uint(width int) uint64 {
	var word uint64
	switch rest := c.data[c.pos:]; {
	case len(rest) >= 8:
		word = binary.LittleEndian.Uint64(rest)
	case len(rest) >= width:
		var padded [8]byte
		copy(padded[:], rest)
		word = binary.LittleEndian.Uint64(padded[:])
	default:
		c.fail()
		return 0
	}
	c.pos += width
	unused := uint(64-8*width) & 63
	if c.bigEndian {
		return bits.ReverseBytes64(word) >> unused
	}
	return word << unused >> unused
}

func (c *cursor) uleb() (value uint64) {
	for shift := uint(0); c.pos < len(c.data); shift += 7 {
		b := c.data[c.pos]
		c.pos++
		value |= uint64(b&0x7f) << shift
		if b < 0x80 {
			return value
		}
	}
	c.bad = true
	return 0
}

func (c *cursor) sleb() int64 {
	start := c.pos
	value := int64(c.uleb())
	if used := 7 * (c.pos - start); used < 64 {
		return value << (64 - used) >> (64 - used)
	}
	return value
}

func (c *cursor) cstring() []byte {
	rest := c.data[c.pos:]
	n := bytes.IndexByte(rest, 0)
	if n < 0 {
		c.fail()
		return nil
	}
	c.pos += n + 1
	return rest[:n]
}

// initialLength reads the length that starts a unit or a line table, and
// tells by it whether offsets take 4 bytes or 8.
func (c *cursor) initialLength() (length uint64, offsetSize uint8) {
	if length = c.uint(4); length == 0xffffffff {
		return c.uint(8), 8
	}
	return length, 4
}
