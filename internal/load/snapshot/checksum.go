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

func (c *checksum) add(text string) {
	c.scratch = c.scratch[:0]
	for i := range len(text) {
		if !isBlank(rune(text[i])) {
			c.scratch = append(c.scratch, text[i])
		}
	}
	c.crc = crc32.Update(c.crc, crc32.IEEETable, c.scratch)
}

const checksumKey = "crc="

// seal returns the word that ends a block, and starts the next block.
func (c *checksum) seal() string {
	word := fmt.Sprintf("%s%08x", checksumKey, c.crc)
	c.crc = 0
	return word
}
