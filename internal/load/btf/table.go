// Package btf reads the BPF Type Format, in which Linux kernels, their modules and
// eBPF objects ship their types.
//
// BTF has no source locations, alignments or units, and its encoders flatten arrays of
// arrays. A [Table] is one section as cilium/ebpf decodes it, and [Table.Read] builds the
// model from that.
package btf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/cilium/ebpf/btf"
)

var (
	errTruncated = errors.New("its BTF is truncated; copy or build it again")
	// ErrOtherBase is the error for a base that a split table was not made over.
	ErrOtherBase = errors.New("its BTF is from another build")
)

// Is reports whether data starts as BTF does, in either byte order.
func Is(data []byte) bool {
	start := string(data[:min(len(data), 3)])
	return start == "\x9f\xeb\x01" || start == "\xeb\x9f\x01"
}

// Section is BTF that is whole, but not yet decoded.
type Section struct {
	data, types []byte
	order       binary.ByteOrder
	// IsSplit is set if it continues another, as a module's does its kernel's.
	IsSplit bool
}

// Open checks the header of a section.
func Open(data []byte) (Section, error) {
	s := Section{data: data, order: binary.LittleEndian}
	if bytes.HasPrefix(data, []byte{0xeb}) {
		s.order = binary.BigEndian
	}
	var header struct{ Magic, Size, TypesAt, TypesSize, NamesAt, NamesSize uint32 }
	if _, err := binary.Decode(data, s.order, &header); err != nil {
		return s, errTruncated
	}
	types, names := int64(header.Size)+int64(header.TypesAt), int64(header.Size)+int64(header.NamesAt)
	switch {
	case !Is(data):
		return s, errors.New("its BTF is damaged, or of an unknown version")
	case max(types+int64(header.TypesSize), names+int64(header.NamesSize)) > int64(len(data)):
		return s, errTruncated
	}
	s.types = data[types:][:header.TypesSize]
	// The names of a section that stands alone start with the empty one.
	s.IsSplit = header.NamesSize == 0 || data[names] != 0
	return s, nil
}

// Table holds the types of a section. It keeps none of the bytes that it was decoded from.
type Table struct {
	bigEndian bool
	spec      *btf.Spec
	own       []btf.Type // without those of its base
	end       btf.TypeID // the ID after its last
	base      *Table
	// lending is held while a split table is decoded over this one, which writes to its spec.
	lending sync.Mutex
	// modernEnums is set if the encoder is seen to record the sign and all 64 bits of an enum.
	modernEnums bool
	// hasMembers is clear for the .BTF.base of a module, whose records have only a name and a size.
	hasMembers bool
}

// Parse decodes BTF that stands alone. Functions and variables, which are most of a
// kernel's, are left out unless symbols is set.
func Parse(data []byte, symbols bool) (*Table, error) {
	s, err := Open(data)
	if err != nil {
		return nil, err
	}
	if s.IsSplit {
		return nil, errors.New("its BTF continues another's")
	}
	t := new(Table)
	if err := t.decode(s, nil, 1, symbols); err != nil {
		return nil, damaged(err)
	}
	return t, nil
}

// Over decodes a split section as the continuation of a base. BTF does not identify
// its base, but over any other one its names start in the middle of words.
func (s Section) Over(base *Table) (*Table, error) {
	base.lending.Lock()
	defer base.lending.Unlock()
	t := &Table{base: base, modernEnums: base.modernEnums}
	if err := t.decode(s, base.spec, base.end, true); err != nil {
		return nil, ErrOtherBase
	}
	return t, nil
}

func damaged(err error) error {
	return fmt.Errorf("its BTF is damaged (%w); copy or build it again", err)
}

func (t *Table) decode(s Section, base *btf.Spec, first btf.TypeID, whole bool) (err error) {
	types := s.outlines()
	var roots []uint32
	for i, outline := range types {
		if whole || outline.listed {
			roots = append(roots, uint32(first)+uint32(i))
		}
	}
	if err := checkChains(types, uint32(first), roots); err != nil {
		return err
	}
	t.bigEndian = s.order == binary.BigEndian
	t.end = first + btf.TypeID(len(types))
	t.spec, err = btf.LoadSplitSpecFromReader(bytes.NewReader(s.data), base)
	if err != nil {
		return err
	}
	// Spec.All would take a reference to a missing type for the end of the table.
	for _, id := range roots {
		decoded, err := t.spec.TypeByID(btf.TypeID(id))
		if err != nil {
			return err
		}
		t.own = append(t.own, decoded)
		t.hasMembers = t.hasMembers || len(membersOf(decoded)) > 0
		if enum, ok := decoded.(*btf.Enum); ok && !t.modernEnums {
			t.modernEnums = enum.Signed || slices.ContainsFunc(enum.Values, func(v btf.EnumValue) bool { return v.Value > math.MaxUint32 })
		}
	}
	return nil
}

// recordOf returns the size and members of a struct or union.
func recordOf(t btf.Type) (size uint32, members []btf.Member, isRecord bool) {
	switch t := t.(type) {
	case *btf.Struct:
		return t.Size, t.Members, true
	case *btf.Union:
		return t.Size, t.Members, true
	default:
		return 0, nil, false
	}
}

func membersOf(t btf.Type) []btf.Member {
	_, members, _ := recordOf(t)
	return members
}

func isRecord(t btf.Type) bool {
	_, _, is := recordOf(t)
	return is
}

func isEnum(t btf.Type) bool {
	_, is := t.(*btf.Enum)
	return is
}

func isAnonymous(t btf.Type) bool       { return (isRecord(t) || isEnum(t)) && t.TypeName() == "" }
func isAnonymousRecord(t btf.Type) bool { return isRecord(t) && t.TypeName() == "" }
