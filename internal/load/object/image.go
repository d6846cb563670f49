package object

import (
	"cmp"
	"slices"
	"sort"

	"github.com/structlens/structlens/internal/pdbread"
)

// Image is the data of a binary as it would lie in memory, as far as it is
// needed to read the tables of C++ classes. Each part is worked out on demand.
type Image struct {
	// Symbols returns the defined symbols whose name starts with prefix, less
	// the underscore that some systems add. It is nil if there are none.
	Symbols func(prefix string) []Symbol
	// Memory is nil if the file holds no contents, like a separate debug file.
	Memory func() *Memory
	// Sections finds data as a PDB points to it. Only PE and COFF have it.
	Sections pdbread.Image
}

// Symbol is a named range of addresses.
type Symbol struct {
	Name          string
	Address, Size uint64
	// Static is set if the symbol is known to be private to its source file.
	Static bool
}

// Memory reads a binary's data by address.
type Memory struct {
	bigEndian   bool
	pointerSize int
	regions     []region
	fixups      []fixup
	// decode turns a stored pointer that has no fixup into an address. It is
	// nil in an object, where such a word is a plain number.
	decode func(uint64) uint64
}

type region struct {
	address uint64
	data    []byte
}

// fixup is a relocation: the pointer at address leads to target, to which the
// word stored there is added if inPlace is set.
type fixup struct {
	address, target uint64
	inPlace         bool
}

// objectAddress gives each section of an unlinked file addresses of its own.
func objectAddress(section int, offset uint64) uint64 { return uint64(section)<<40 + offset }

func identity(pointer uint64) uint64 { return pointer }

func (m *Memory) sorted() *Memory {
	slices.SortFunc(m.regions, func(a, b region) int { return cmp.Compare(a.address, b.address) })
	slices.SortFunc(m.fixups, func(a, b fixup) int { return cmp.Compare(a.address, b.address) })
	return m
}

// Bytes returns the contents from an address to the end of its section.
func (m *Memory) Bytes(address uint64) []byte {
	i := sort.Search(len(m.regions), func(i int) bool { return m.regions[i].address > address }) - 1
	if i < 0 || address-m.regions[i].address >= uint64(len(m.regions[i].data)) {
		return nil
	}
	return m.regions[i].data[address-m.regions[i].address:]
}

// Int returns the signed number of the given size at an address.
func (m *Memory) Int(address uint64, size int) (int64, bool) {
	data := m.Bytes(address)
	if len(data) < size {
		return 0, false
	}
	return readInt(data[:size], m.bigEndian), true
}

// Pointer returns where the pointer at an address leads, or zero.
func (m *Memory) Pointer(address uint64) uint64 {
	data := m.Bytes(address)
	if len(data) < m.pointerSize {
		return 0
	}
	stored := readUint(data[:m.pointerSize], m.bigEndian)
	i, found := slices.BinarySearchFunc(m.fixups, address, func(f fixup, address uint64) int { return cmp.Compare(f.address, address) })
	switch {
	case found && m.fixups[i].inPlace:
		return m.fixups[i].target + stored
	case found:
		return m.fixups[i].target
	case m.decode != nil:
		return m.decode(stored)
	default:
		return 0
	}
}

// sizeByNeighbours sizes symbols in a format that does not: each reaches to
// the next of all the addresses, which include the ends of sections.
func sizeByNeighbours(symbols []Symbol, addresses []uint64) []Symbol {
	if len(symbols) > 0 {
		slices.Sort(addresses)
	}
	for i, s := range symbols {
		if next, _ := slices.BinarySearch(addresses, s.Address+1); next < len(addresses) {
			symbols[i].Size = addresses[next] - s.Address
		}
	}
	return symbols
}
