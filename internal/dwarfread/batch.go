package dwarfread

import (
	"fmt"
	"io"
	"slices"
	"sync"
)

const (
	// batchSize keeps a batch in the cache and the hand-over cost small.
	batchSize = 512 << 10
	// maxWaitingBatches lets the inflater run ahead while the workers inflate
	// the other sections.
	maxWaitingBatches = 32
)

// batch is a run of whole units.
type batch struct {
	start  unitKey
	data   []byte
	pooled bool
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

func (b batch) release() {
	if b.pooled {
		buffers.Put(&b.data)
	}
}

// batches cuts a section into batches. A compressed section is inflated piece
// by piece, unless it proves to have references across units: then all of it
// is in memory anyway.
func (s *source) batches(id sectionID, emit func(batch)) error {
	section, at := s.section(id), unitKey{section: id}
	data := section.Data
	if section.Inflate != nil {
		var err error
		if at.offset, err = s.stream(section, id, emit); err != nil {
			return fmt.Errorf("%v: %w", id, err)
		}
		if at.offset == section.Size {
			return nil
		}
		dir, err := s.directory()
		if err != nil {
			return err
		}
		data = dir.sections[id][at.offset:]
	}
	for len(data) > 0 {
		size := 0
		for size < min(batchSize, len(data)) {
			next, err := unitSize(data[size:], s.BigEndian)
			if size += next; err != nil || size > len(data) {
				size = len(data) // the worker that gets there reports it
			}
		}
		emit(batch{start: at, data: data[:size]})
		data, at.offset = data[size:], at.offset+int64(size)
	}
	return nil
}

// stream emits batches as they leave the inflater, and returns how far it came.
func (s *source) stream(section Section, id sectionID, emit func(batch)) (offset int64, err error) {
	stream, err := section.Inflate()
	if err != nil {
		return 0, err
	}
	defer stream.Close()
	for offset < section.Size {
		select {
		case <-s.linked:
			return offset, nil
		default:
		}
		buffer, _ := buffers.Get().(*[]byte)
		data := slices.Grow((*buffer)[:0], int(min(2*batchSize, section.Size)))
		for left := section.Size - offset; err == nil && int64(len(data)) < min(batchSize, left); {
			data, err = s.appendUnit(data, stream, left-int64(len(data)))
		}
		emit(batch{start: unitKey{id, offset}, data: data, pooled: true})
		if offset += int64(len(data)); err != nil {
			return offset, err
		}
	}
	return offset, expectEnd(stream)
}

// appendUnit reads one unit. On an error it returns data as it was.
func (s *source) appendUnit(data []byte, stream io.Reader, left int64) ([]byte, error) {
	start := len(data)
	readTo := func(size int) error {
		if int64(size) > left {
			return errCutShort
		}
		have := len(data)
		data = slices.Grow(data, start+size-have)[:start+size]
		_, err := io.ReadFull(stream, data[have:])
		return err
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
