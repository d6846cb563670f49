package decode

import (
	"math/bits"

	"github.com/structlens/structlens/model"
)

// enumerators finds the names of an enum's values.
type enumerators struct {
	names map[uint64]string // the first of each value
	// flags has the bits of all enumerators, if each is zero or a single bit. It is zero for
	// any other enum, and for one that only counts 0, 1, 2.
	flags uint64
}

func newEnumerators(enum *model.Enum) *enumerators {
	e := &enumerators{names: make(map[uint64]string, len(enum.Enumerators))}
	areFlags := true
	for _, enumerator := range enum.Enumerators {
		value := uint64(enumerator.Value)
		if e.names[value] == "" {
			e.names[value] = enumerator.Name
		}
		e.flags |= value
		areFlags = areFlags && bits.OnesCount64(value) <= 1
	}
	if !areFlags || e.flags < 4 {
		e.flags = 0
	}
	return e
}

// Enumerator returns the name of a value of an Enum, or "".
func (n *Node) Enumerator(word uint64) string { return n.enum.names[word] }

// Flags returns the enumerators that a value is the union of, if its enum is one of flags.
func (n *Node) Flags(word uint64) (names []string) {
	if word&^n.enum.flags != 0 {
		return nil
	}
	for ; word != 0; word &= word - 1 {
		names = append(names, n.enum.names[word&-word])
	}
	return names
}
