package pdbread

import (
	"errors"
	"iter"
)

// stream is bytes that lie in the blocks of a file. It is read in place: only what
// straddles two blocks that are not neighbours is copied.
type stream struct {
	file       []byte
	size       int
	blocks     []byte // their numbers, four bytes each; none if the stream is all of file
	blockShift int
}

// streamOf returns a stream of some bytes that lie in a row.
func streamOf(data []byte) stream {
	return stream{file: data, size: len(data)}
}

func (s *stream) blockStart(i int) int { return int(le.Uint32(s.blocks[4*i:])) << s.blockShift }

// check must pass before a stream of a PDB is read.
func (s *stream) check() error {
	if s.size < 0 || s.size > len(s.file) || len(s.blocks)/4<<s.blockShift < s.size {
		return errors.New("a stream is larger than the file")
	}
	for i := range len(s.blocks) / 4 {
		if uint64(le.Uint32(s.blocks[4*i:])) >= uint64(len(s.file)>>s.blockShift) {
			return errTruncated
		}
	}
	return nil
}

func (s *stream) all() []byte { return s.slice(0, s.size) }

// slice returns the bytes from start to end, as far as the stream has them.
func (s *stream) slice(start, end int) []byte {
	start, end = max(start, 0), min(end, s.size)
	run := s.run(start, end)
	if start+len(run) >= end {
		return run
	}
	joined := make([]byte, 0, end-start)
	for start+len(joined) < end {
		joined = append(joined, s.run(start+len(joined), end)...)
	}
	return joined
}

// run returns as many of the bytes from start to end as lie in a row in the file.
func (s *stream) run(start, end int) []byte {
	if start >= end {
		return nil
	}
	if s.blockShift == 0 {
		return s.file[start:end]
	}
	block := start >> s.blockShift
	shift := s.blockStart(block) - block<<s.blockShift
	for block++; block<<s.blockShift < end; block++ {
		if s.blockStart(block)-block<<s.blockShift != shift {
			end = block << s.blockShift
		}
	}
	return s.file[start+shift : end+shift]
}

// recordHeadSize covers the length and kind of a type or symbol record.
const recordHeadSize = 4

// recordAt returns a cursor that is bad if the record is cut short.
func (s *stream) recordAt(start int) (kind uint16, contents cursor) {
	head := s.slice(start, start+recordHeadSize)
	if len(head) < recordHeadSize {
		return 0, cursor{bad: true}
	}
	end := start + 2 + int(le.Uint16(head))
	return le.Uint16(head[2:]), cursor{rest: s.slice(start+recordHeadSize, end), bad: end < start+recordHeadSize || end > s.size}
}

// recordPlace is where a record lies in its stream.
type recordPlace struct{ start, end int }

// records yields the kind and place of each record from a start on. It stops before
// one that is cut short.
func (s *stream) records(start int) iter.Seq2[uint16, recordPlace] {
	return func(yield func(uint16, recordPlace) bool) {
		var ahead []byte
		for start+recordHeadSize <= s.size {
			if len(ahead) < recordHeadSize {
				ahead = s.run(start, s.size)
				if len(ahead) < recordHeadSize {
					ahead = s.slice(start, start+recordHeadSize)
				}
			}
			size := 2 + int(le.Uint16(ahead))
			if size < recordHeadSize || start+size > s.size || !yield(le.Uint16(ahead[2:]), recordPlace{start, start + size}) {
				return
			}
			start, ahead = start+size, ahead[min(size, len(ahead)):]
		}
	}
}
