package snapshot

import (
	"fmt"
	"hash/crc32"
)

// checksum is a CRC-32 of text without its white space. Offsets count from the
// line before, so without it a lost line would quietly move all that follows.
type checksum struct {
	crc     uint32
	scratch []byte
}

func (c *checksum) Write(text []byte) (int, error) {
	c.scratch = c.scratch[:0]
	for _, b := range text {
		if b > ' ' {
			c.scratch = append(c.scratch, b)
		}
	}
	c.crc = crc32.Update(c.crc, crc32.IEEETable, c.scratch)
	return len(text), nil
}

const checksumKey = "crc="

func (c *checksum) String() string { return fmt.Sprintf("%s%08x", checksumKey, c.crc) }
