package dwarfread

import (
	"debug/dwarf"
	"math/bits"
)

// node is an indexed entry: a type, a scope, a variable or an import. That of a type holds
// what its fingerprint needs, so that a copy is decoded only once.
type node struct {
	offset, end uint32 // of the entry and its children, in the unit
	parent      int32  // the enclosing node, or noNode
	typedef     int32  // the one that names an anonymous record or enum, or noNode
	lastLink    int32  // or noLink
	shortTag    uint16
	role        role
	traits      traits

	// digest hashes what the entries of a type and of its parts say, but for its name and
	// its links. nameHash is that of the name in its own entry.
	digest, nameHash uint64

	prints [viewCount]uint64 // fingerprints; zero until computed
}

const noNode, noLink = -1, -1

// traits are some facts about a node.
type traits uint8

const (
	hasName   traits = 1 << iota
	hasOrigin        // it completes another entry, or stands for one
	isStub           // it only stands for a type in a type unit
	isDeclaration
	isTemplate   // an instance of one
	isInFunction // a record of C, whose name does not tell that
	// isOpen is set while a record is being hashed, and isSelfReferent for an anonymous
	// one that a pointer in it leads back to.
	isOpen
	isSelfReferent
)

// is reports whether the node has any of some traits.
func (n *node) is(t traits) bool { return n.traits&t != 0 }

func (n *node) tag() dwarf.Tag { return dwarf.Tag(n.shortTag) }

// link leads from a type to one that it or a part of it refers to.
type link struct {
	value    uint64
	previous int32 // the one before it of the same node, or noLink
	class    class
	view     view // byValue leaves it to the type
}

// nodeIndex finds a unit's nodes by offset: starts has a bit for each byte of
// the unit, and a node's number is the count of bits before its own.
type nodeIndex struct {
	nodes  []node
	links  []link
	starts []uint64
	before []int32 // for each word of starts that has a bit, the nodes before it

	// These are used only while the index is being made.
	here  place   // of the current entry
	outer []place // of the parent of each open list of children
}

// reset empties the index for a unit of some bytes, and keeps its memory.
func (x *nodeIndex) reset(size int) {
	const bytesPerNode = 56 // in most units
	words := size/64 + 1
	x.starts, x.before = withRoom(x.starts[:0], words)[:words], withRoom(x.before[:0], words)[:words]
	clear(x.starts)
	x.here, x.outer = place{noNode, noNode, elsewhere}, x.outer[:0]
	x.nodes, x.links = withRoom(x.nodes[:0], size/bytesPerNode), x.links[:0]
}

// addNode adds one that lies after all others.
func (x *nodeIndex) addNode(a *abbrev, start, end int, parent int32) *node {
	word := start / 64
	x.before[word] = int32(len(x.nodes) - bits.OnesCount64(x.starts[word]))
	x.starts[word] |= 1 << (start % 64)
	x.nodes = append(x.nodes, node{})
	n := &x.nodes[len(x.nodes)-1]
	n.offset, n.end, n.parent, n.typedef, n.lastLink = uint32(start), uint32(end), parent, noNode, noLink
	n.shortTag, n.role, n.traits = uint16(a.tag), a.role, a.traits
	return n
}

func (x *nodeIndex) addLink(from *node, e *entry, s slot, v view) {
	x.links = append(x.links, link{e.value(s), from.lastLink, e.class(s), v})
	from.lastLink = int32(len(x.links) - 1)
}

func (x *nodeIndex) find(offset uint64) int32 {
	word, bit := offset/64, uint64(1)<<(offset%64)
	if word >= uint64(len(x.starts)) || x.starts[word]&bit == 0 {
		return noNode
	}
	return x.before[word] + int32(bits.OnesCount64(x.starts[word]&(bit-1)))
}

// nodeAt returns the node at an offset, or an empty one.
func (x *nodeIndex) nodeAt(offset uint64) *node {
	if i := x.find(offset); i != noNode {
		return &x.nodes[i]
	}
	return &node{}
}

// withRoom is slices.Grow for a list that serves one unit after another. It leaves the spare
// room untouched, where it takes no memory.
func withRoom[T any](list []T, more int) []T {
	needed := len(list) + more
	if needed <= cap(list) {
		return list
	}
	return append(make([]T, 0, needed+needed/4), list...)
}
