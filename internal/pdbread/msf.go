package pdbread

import (
	"bytes"
	"errors"
	"fmt"
	"math/bits"
)

const (
	magic      = "Microsoft C/C++ MSF 7.00\r\n\x1aDS\x00\x00\x00"
	magicStart = "Microsoft C/C++ "
)

// IsPDB reports whether data starts like a PDB of any version.
func IsPDB(data []byte) bool { return bytes.HasPrefix(data, []byte(magicStart)) }

var errTruncated = errors.New("the file is truncated; copy or build it again")

// container is a multi-stream file: streams made of blocks, and a directory of them.
type container struct {
	data      []byte
	blockSize int
	streams   []stream
	checked   []bool // many modules may name one stream
}

func openContainer(data []byte) (*container, error) {
	c := cursor{rest: data}
	if string(c.take(len(magic))) != magic && !c.bad {
		return nil, errors.New("it is a PDB of a version other than MSF 7; link with a current toolchain, and without compression")
	}
	m := &container{data: data, blockSize: int(c.u32())}
	c.take(4) // the free block map
	blockCount, directorySize := int64(c.u32()), int(c.u32())
	c.take(4) // unused
	switch {
	case c.bad:
		return nil, errTruncated
	case m.blockSize < 512 || m.blockSize > 1<<16 || m.blockSize&(m.blockSize-1) != 0:
		return nil, fmt.Errorf("its header is damaged: the block size is %d", m.blockSize)
	case blockCount*int64(m.blockSize) > int64(len(data)):
		return nil, errTruncated
	}
	// The header lists the blocks that list the blocks of the directory.
	listSize := 4 * m.blocksFor(directorySize)
	list := m.streamAt(listSize, c.take(4*m.blocksFor(listSize)))
	if err := list.check(); err != nil {
		return nil, err
	}
	directory := m.streamAt(directorySize, list.all())
	if err := directory.check(); err != nil {
		return nil, err
	}

	c = cursor{rest: directory.all()}
	sizes := cursor{rest: c.take(4 * int(c.u32()))}
	for len(sizes.rest) > 0 && !c.bad {
		size := max(int(int32(sizes.u32())), 0) // -1 marks a deleted stream
		m.streams = append(m.streams, m.streamAt(size, c.take(4*m.blocksFor(size))))
	}
	if c.bad {
		return nil, errors.New("its stream directory is damaged")
	}
	m.checked = make([]bool, len(m.streams))
	return m, nil
}

func (m *container) blocksFor(size int) int { return (size + m.blockSize - 1) / m.blockSize }

func (m *container) streamAt(size int, blocks []byte) stream {
	return stream{file: m.data, size: size, blocks: blocks, blockShift: bits.TrailingZeros(uint(m.blockSize))}
}

// stream returns an empty stream for a number that names none, and beside an error.
func (m *container) stream(number int) (stream, error) {
	if uint(number) >= uint(len(m.streams)) {
		return stream{}, nil
	}
	if !m.checked[number] {
		if err := m.streams[number].check(); err != nil {
			m.streams[number].size = -1 // fails at once the next time
			return stream{}, err
		}
		m.checked[number] = true
	}
	return m.streams[number], nil
}
