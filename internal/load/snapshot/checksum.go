package snapshot

import (
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
)

// checksum is a CRC-32 of a block without its white space. Offsets count from the
// line before, so without it a lost line would quietly move all that follows.
type checksum struct {
	block []byte // all that was added since the last seal
}

func (c *checksum) add(text string) { c.block = append(c.block, text...) }

const checksumKey = "crc="

// seal returns the word that ends a block, and starts the next block.
func (c *checksum) seal() string {
	block, kept := c.block, 0
	for _, b := range block {
		block[kept] = b
		if !isBlank(rune(b)) {
			kept++
		}
	}
	crc := crc32.ChecksumIEEE(block[:kept])
	c.block = block[:0]
	return checksumKey + hex.EncodeToString(binary.BigEndian.AppendUint32(nil, crc))
}
