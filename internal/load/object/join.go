package object

import (
	"fmt"
	"sync"

	"github.com/structlens/structlens/internal/dwarfread"
)

// joiner puts an object's debug sections together as a linker would. There may
// be many of one name: each type unit has its own.
type joiner struct {
	sections Sections
	pieces   map[int]piece // by section number
	owned    map[string]bool
	limit    int64 // of the bytes that may still be copied
}

// piece is where a section of the file lies in the joined one.
type piece struct {
	name         string
	offset, size uint64
}

func newJoiner(fileSize int) *joiner {
	return &joiner{
		sections: Sections{}, pieces: map[int]piece{}, owned: map[string]bool{},
		limit: InflationLimit(fileSize),
	}
}

func (j *joiner) add(number int, name string, section dwarfread.Section) error {
	before, repeated := j.sections[name]
	j.pieces[number] = piece{name, uint64(before.Len()), uint64(section.Len())}
	j.limit -= section.Len()
	if j.limit < 0 {
		return fmt.Errorf("its .debug_%s sections add up to far more than the file", name)
	}
	if !repeated {
		j.sections[name] = section
		return nil
	}
	joined, err := j.writable(name)
	if err != nil {
		return err
	}
	more, err := section.Bytes()
	j.sections[name] = dwarfread.Section{Data: append(joined, more...)}
	return err
}

// spareRoom holds the copies of .debug_info of objects that have been read. In an
// archive, fresh pages for each would cost as much as relocating it.
var spareRoom = sync.Pool{New: func() any { return new([]byte) }}

// Release lets another file use the memory of this one's sections.
func (f *File) Release() {
	if f.ownInfo != nil {
		spareRoom.Put(new(f.ownInfo))
	}
}

// writable returns a joined section in memory of our own.
func (j *joiner) writable(name string) ([]byte, error) {
	section := j.sections[name]
	data, err := section.Bytes()
	if err != nil {
		return nil, fmt.Errorf(".debug_%s: %w", name, err)
	}
	if !j.owned[name] && section.Inflate == nil {
		var room []byte
		if name == "info" {
			room = *spareRoom.Get().(*[]byte)
		}
		data = append(room[:0], data...)
	}
	j.sections[name], j.owned[name] = dwarfread.Section{Data: data}, true
	return data, nil
}

// contents returns the writable bytes of one section of the file.
func (j *joiner) contents(p piece) ([]byte, error) {
	data, err := j.writable(p.name)
	if err != nil {
		return nil, err
	}
	return slice(data, p.offset, p.size)
}
