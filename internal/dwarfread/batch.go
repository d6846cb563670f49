package dwarfread

import (
	"fmt"
	"io"

	"github.com/klauspost/readahead"
)

// batchSize keeps a batch in the cache and the cost of handing it out small.
const batchSize = 512 << 10

// A section that is larger than a few times these buffers is inflated ahead into them.
const (
	aheadBuffers, aheadBufferSize = 16, 256 << 10
	minAheadSection               = 4 * aheadBuffers * aheadBufferSize
)

// batch is a run of whole units.
type batch struct {
	start unitKey
	data  []byte
}

// batcher cuts the sections of a file into batches. A compressed section is inflated
// piece by piece, unless it proves to have references across units: then all of it
// is in memory anyway.
type batcher struct {
	*source
	at     unitKey
	stream io.ReadCloser // while a section is being inflated
}

// more moves on to the next section if need be, and reports whether any units are left.
func (b *batcher) more() bool {
	if b.at.section == infoSection && b.at.offset >= b.Info.Len() {
		b.close()
		b.at = unitKey{section: typesSection}
	}
	return b.at.offset < b.section(b.at.section).Len()
}

// start begins to inflate the current section, if it is compressed. Inflating takes about as
// long as scanning, so a large section runs ahead on a core of its own.
func (b *batcher) start() error {
	section := b.section(b.at.section)
	if b.stream != nil || section.Inflate == nil {
		return nil
	}
	stream, err := section.Inflate()
	if err == nil && section.Size > minAheadSection {
		stream, err = readahead.NewReadCloserSize(stream, aheadBuffers, aheadBufferSize)
	}
	if err == nil {
		b.stream = stream
	}
	return err
}

func (b *batcher) close() {
	if b.stream != nil {
		_ = b.stream.Close() // it was only read
		b.stream = nil
	}
}

// next returns the whole units that it could get, also beside an error. It inflates
// into room, which it may enlarge.
func (b *batcher) next(room *[]byte) (next batch, err error) {
	section := b.section(b.at.section)
	next.start = b.at
	switch {
	case section.Inflate == nil:
		next.data = b.cut(section.Data[b.at.offset:])
	case b.linked.Load():
		var dir *directory
		if dir, err = b.directory(); err == nil {
			next.data = b.cut(dir.sections[b.at.section][b.at.offset:])
		}
	default:
		if next.data, err = b.inflate(section, (*room)[:0]); err != nil {
			err = fmt.Errorf("%v: %w", b.at.section, err)
		}
		*room = next.data
	}
	b.at.offset += int64(len(next.data))
	return next, err
}

func (b *batcher) cut(data []byte) []byte {
	size := 0
	for size < min(batchSize, len(data)) {
		next, err := unitSize(data[size:], b.BigEndian)
		if err != nil || next > len(data)-size {
			return data // the worker that gets there reports it
		}
		size += next
	}
	return data[:size]
}

func (b *batcher) inflate(section Section, data []byte) (_ []byte, err error) {
	if err := b.start(); err != nil {
		return nil, err
	}
	left := section.Size - b.at.offset
	for err == nil && int64(len(data)) < min(batchSize, left) {
		data, err = b.appendUnit(data, b.stream, left-int64(len(data)))
	}
	if err == nil && int64(len(data)) == left {
		err = expectEnd(b.stream)
	}
	return data, err
}

// appendUnit reads one unit, or one line table. On an error it returns data as it was.
func (s *source) appendUnit(data []byte, stream io.Reader, left int64) ([]byte, error) {
	start := len(data)
	readTo := func(size int) error {
		if int64(size) > left {
			return errCutShort
		}
		have := len(data)
		data = withRoom(data, start+size-have)[:start+size]
		return readFull(stream, data[have:])
	}
	err := readTo(4)
	if err == nil && string(data[start:]) == "\xff\xff\xff\xff" {
		err = readTo(12)
	}
	size := 0
	if err == nil {
		size, err = unitSize(data[start:], s.BigEndian)
	}
	if err == nil {
		err = readTo(size)
	}
	if err != nil {
		return data[:start], err
	}
	return data, nil
}
