package pdbread

import (
	"bytes"
	"errors"
	"fmt"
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
	streams   []streamPlace
}

type streamPlace struct {
	size   int
	blocks []byte // their numbers, four bytes each
}

func openContainer(data []byte) (*container, error) {
	c := cursor{rest: data}
	if string(c.take(len(magic))) != magic && !c.bad {
		return nil, errors.New("it is a PDB of a version other than MSF 7; link with a current toolchain, and without compression")
	}
	m := &container{data: data, blockSize: int(c.u32())}
	c.take(4) // the free block map
	blockCount, directorySize := int64(c.u32()), int(c.u32())
	c.take(4)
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
	list, err := m.read(streamPlace{listSize, c.take(4 * m.blocksFor(listSize))})
	if err != nil {
		return nil, err
	}
	directory, err := m.read(streamPlace{directorySize, list})
	if err != nil {
		return nil, err
	}

	c = cursor{rest: directory}
	sizes := cursor{rest: c.take(4 * int(c.u32()))}
	for len(sizes.rest) > 0 && !c.bad {
		size := max(int(int32(sizes.u32())), 0) // -1 marks a deleted stream
		m.streams = append(m.streams, streamPlace{size, c.take(4 * m.blocksFor(size))})
	}
	if c.bad {
		return nil, errors.New("its stream directory is damaged")
	}
	return m, nil
}

func (m *container) blocksFor(size int) int { return (size + m.blockSize - 1) / m.blockSize }

// stream returns the bytes from start to end of a stream, as far as it has them.
func (m *container) stream(number, start, end int) ([]byte, error) {
	if number >= len(m.streams) || start >= min(end, m.streams[number].size) {
		return nil, nil
	}
	place, skipped := m.streams[number], start/m.blockSize
	data, err := m.read(streamPlace{min(place.size, end) - skipped*m.blockSize, place.blocks[4*skipped:]})
	if err != nil {
		return nil, err
	}
	return data[start%m.blockSize:], nil
}

// read joins a stream's blocks. If they lie in a row it copies nothing.
func (m *container) read(place streamPlace) ([]byte, error) {
	count := m.blocksFor(place.size)
	if place.size > len(m.data) || len(place.blocks) < 4*count {
		return nil, errors.New("a stream is larger than the file")
	}
	start := func(i int) int { return int(le.Uint32(place.blocks[4*i:])) * m.blockSize }
	inRow := true
	for i := range count {
		if start(i)+m.blockSize > len(m.data) {
			return nil, errTruncated
		}
		inRow = inRow && start(i) == start(0)+i*m.blockSize
	}
	if count > 0 && inRow {
		return m.data[start(0):][:place.size], nil
	}
	joined := make([]byte, place.size)
	for i := range count {
		copy(joined[i*m.blockSize:], m.data[start(i):][:m.blockSize])
	}
	return joined, nil
}
