// Package btf reads the BPF Type Format, in which Linux kernels, their modules and
// eBPF objects ship their types.
//
// BTF has no source locations, alignments or units, and its encoders flatten arrays of
// arrays. A [Table] indexes one section, and [Table.Read] builds the model from it.
package btf

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/structlens/structlens/internal/prose"
)

// typeID numbers the types of a table from 1, after those of its base. Zero is void.
type typeID uint32

type kind uint8

// The kinds, as in linux/btf.h.
const (
	kindInt kind = iota + 1
	kindPointer
	kindArray
	kindStruct
	kindUnion
	kindEnum
	kindForward
	kindTypedef
	kindVolatile
	kindConst
	kindRestrict
	kindFunction
	kindPrototype
	kindVariable
	kindSection
	kindFloat
	kindDeclarationTag
	kindTypeTag
	kindEnum64
)

func (k kind) isRecord() bool { return k == kindStruct || k == kindUnion }
func (k kind) isEnum() bool   { return k == kindEnum || k == kindEnum64 }

// shapes gives the words that follow the head of each kind: once, and for each item.
var shapes = [...]struct{ once, each int }{
	kindInt: {once: 1}, kindArray: {once: 3}, kindStruct: {each: 3}, kindUnion: {each: 3}, kindEnum: {each: 2},
	kindPrototype: {each: 2}, kindVariable: {once: 1}, kindSection: {each: 3}, kindDeclarationTag: {once: 1}, kindEnum64: {each: 3},
}

const (
	wordSize   = 4
	headWords  = 3
	headerSize = 24
)

var errTruncated = errors.New("its BTF is truncated; copy or build it again")

// Is reports whether data starts as BTF does, in either byte order.
func Is(data []byte) bool {
	start := string(data[:min(len(data), 3)])
	return start == "\x9f\xeb\x01" || start == "\xeb\x9f\x01"
}

// Table is one section of BTF. It keeps none of the bytes that it was parsed from.
type Table struct {
	BigEndian bool

	words  []uint32
	starts []uint32 // of each type, in words
	// heads repeat what is most often asked of each type, in few enough bytes to stay in a cache.
	heads []head
	names string
	base  *Table
	// modernEnums is set if the encoder is seen to record the sign and all 64 bits of an enum.
	modernEnums bool
	// hasMembers is clear for the .BTF.base of a module, whose records have only a name and a size.
	hasMembers bool
}

// Parse indexes a section. If it [Table.IsSplit], it needs a base before it can be read.
func Parse(data []byte) (*Table, error) {
	if len(data) < headerSize {
		return nil, errTruncated
	}
	if !Is(data) {
		return nil, errors.New("its BTF is damaged, or of an unknown version")
	}
	t := &Table{BigEndian: data[0] == 0xeb}
	header := t.decodeWords(data[:headerSize])
	section := func(offset, size uint32) ([]byte, bool) {
		start := uint64(header[1]) + uint64(offset)
		end := start + uint64(size)
		if end > uint64(len(data)) {
			return nil, false
		}
		return data[start:end], true
	}
	types, hasTypes := section(header[2], header[3])
	names, hasNames := section(header[4], header[5])
	if !hasTypes || !hasNames {
		return nil, errTruncated
	}
	t.words, t.names = t.decodeWords(types), string(names)
	return t, t.index()
}

func (t *Table) decodeWords(data []byte) []uint32 {
	words := make([]uint32, len(data)/wordSize)
	for i := range words {
		if t.BigEndian {
			words[i] = binary.BigEndian.Uint32(data[i*wordSize:])
		} else {
			words[i] = binary.LittleEndian.Uint32(data[i*wordSize:])
		}
	}
	return words
}

func (t *Table) index() error {
	const usualWords = 6
	t.starts, t.heads = make([]uint32, 0, len(t.words)/usualWords), make([]head, 0, len(t.words)/usualWords)
	for at := 0; at < len(t.words); {
		if len(t.words)-at < headWords {
			return errTruncated
		}
		e := entry(t.words[at:])
		if e.kind() == 0 || int(e.kind()) >= len(shapes) {
			return fmt.Errorf("its BTF is damaged, or newer than structlens: it has a type of kind %d", e.kind())
		}
		t.modernEnums = t.modernEnums || e.kind() == kindEnum64 || e.kind() == kindEnum && e.flag()
		t.hasMembers = t.hasMembers || e.kind().isRecord() && e.count() > 0
		t.starts, t.heads = append(t.starts, uint32(at)), append(t.heads, head{e.kind(), e.name() != 0})
		at += headWords + shapes[e.kind()].once + e.count()*shapes[e.kind()].each
		if at > len(t.words) {
			return errTruncated
		}
	}
	return nil
}

// IsSplit reports whether t continues another table, as a module's does its kernel's.
// The names of a table that stands alone start with the empty one.
func (t *Table) IsSplit() bool { return !strings.HasPrefix(t.names, "\x00") }

// ErrOtherBase is the error for a base that a split table was not made over.
var ErrOtherBase = errors.New("its BTF is from another build")

// Over returns the split table t as the continuation of a base. BTF does not identify
// its base, but over any other one its names start in the middle of words.
func (t *Table) Over(base *Table) (*Table, error) {
	joined := *t
	joined.base, joined.modernEnums = base, t.modernEnums || base.modernEnums
	if base.IsSplit() || base.BigEndian != t.BigEndian {
		return nil, ErrOtherBase
	}
	for id := joined.first(); id < joined.end(); id++ {
		e := joined.entry(id)
		_, fits := joined.name(e.name())
		for i := 0; fits && e.kind().isRecord() && i < e.count(); i++ {
			_, fits = joined.name(e.item(i)[0])
		}
		if !fits {
			return nil, ErrOtherBase
		}
	}
	return &joined, nil
}

// first returns the first type that is t's own, and end the one after its last.
func (t *Table) first() typeID {
	if t.base == nil {
		return 1
	}
	return 1 + typeID(len(t.base.starts))
}

func (t *Table) end() typeID { return t.first() + typeID(len(t.starts)) }

// entry returns a type from 1 up to end.
func (t *Table) entry(id typeID) entry {
	if id < t.first() {
		t = t.base
	}
	return t.words[t.starts[id-t.first()]:]
}

// head is a type's kind, and whether it has a name.
type head struct {
	kind
	named bool
}

// head returns that of any ID. Void, and a type that is not there, are of no kind.
func (t *Table) head(id typeID) head {
	switch first := t.first(); {
	case id == 0 || id >= t.end():
		return head{}
	case id < first:
		return t.base.heads[id-1]
	default:
		return t.heads[id-first]
	}
}

// name returns the name at an offset, unless none starts there.
func (t *Table) name(offset uint32) (string, bool) {
	names, at := t.names, uint64(offset)
	if t.base != nil {
		if inherited := uint64(len(t.base.names)); at < inherited {
			names = t.base.names
		} else {
			at -= inherited
		}
	}
	if at >= uint64(len(names)) || at > 0 && names[at-1] != 0 {
		return "", false
	}
	length := strings.IndexByte(names[at:], 0)
	if length < 0 {
		return "", false
	}
	return prose.Printable(names[at:][:length]), true
}

// entry is a type's words, and all that follow them.
type entry []uint32

func (e entry) name() uint32 { return e[0] }
func (e entry) kind() kind   { return kind(e[1] >> 24 & 0x7f) }
func (e entry) count() int   { return int(e[1] & 0xffffff) }
func (e entry) flag() bool   { return e[1]>>31 != 0 }
func (e entry) size() uint32 { return e[2] }

// target returns the type that e qualifies, names, returns, points to or is an array of.
func (e entry) target() typeID {
	if e.kind() == kindArray {
		return typeID(e.item(0)[0])
	}
	return typeID(e[2])
}

// item returns the words of a member, enumerator or parameter. For a kind that has none
// of those, item 0 is what follows the head.
func (e entry) item(i int) []uint32 { return e[headWords+i*shapes[e.kind()].each:] }
