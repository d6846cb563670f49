package dwarfread

import (
	"math/bits"

	"github.com/structlens/structlens/model"
)

// node is an indexed entry: a type, a scope or an import.
type node struct {
	offset, end uint32 // of the entry and its children, in the unit
	parent      int32  // the enclosing node, or noNode
	typedef     int32  // the one that names an anonymous record or enum, or noNode
	role        role
	named       bool
	// ordinary is set for a function with a result that is not virtual. As a method it
	// has no bearing on what its class is equal to.
	ordinary bool
	// open is set while a record is being hashed, and selfReferent for an anonymous one
	// that a pointer in it leads back to.
	open, selfReferent bool

	prints [viewCount]uint64 // fingerprints; zero until computed
}

const noNode = -1

// nodeIndex finds a unit's nodes by offset: starts has a bit for each byte of
// the unit, and a node's number is the count of bits before its own.
type nodeIndex struct {
	nodes  []node
	starts []uint64
	before []int32 // for each word of starts that has a bit, the nodes before it
	scopes []int32 // scratch: the scope around each open list of children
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

// withRoom is slices.Grow for a list that serves one unit after another. It grows in few
// steps, and leaves the spare room untouched, where it takes no memory.
func withRoom[T any](list []T, more int) []T {
	if len(list)+more <= cap(list) {
		return list
	}
	return append(make([]T, 0, 2*(len(list)+more)), list...)
}

// index walks all entries of the unit and notes its nodes. Most of a scan is
// spent here.
func (u *unit) index() {
	words := len(u.data)/64 + 1
	starts := withRoom(u.starts[:0], words)[:words]
	before := withRoom(u.before[:0], words)[:words]
	clear(starts)
	const bytesPerNode = 32 // in C++
	nodes, open := withRoom(u.nodes[:0], len(u.data)/bytesPerNode), u.scopes[:0]
	data, dense, scope := u.data, u.abbrevs.dense, int32(noNode)
	c := cursor{data: data, bigEndian: u.source.BigEndian}

	pos := u.root
	for pos < len(data) {
		start, code := pos, uint64(data[pos])
		pos++
		if code >= 0x80 {
			c.pos = start
			code, pos = c.uleb(), c.pos
		}
		var a *abbrev
		if code-1 < uint64(len(dense)) {
			a = &dense[code-1]
		} else if code == 0 {
			if last := len(open) - 1; last >= 0 {
				if outer := open[last]; outer != scope {
					nodes[scope].end, scope = uint32(pos), outer
				}
				open = open[:last]
			}
			continue
		} else if a = u.abbrevs.lookup(code); a == nil {
			u.fail(start, "unknown abbreviation %d", int64(code))
			break
		}

		var last uint64
		if len(a.skip) > 0 {
			c.pos = pos
			for i := range a.skip {
				s := &a.skip[i]
				if c.skip(uint64(s.before)); s.storage == storedULEB {
					last = c.uleb()
				} else {
					c.read(s.encoding, u.format)
				}
			}
			pos = c.pos
		}
		pos += int(a.tail)

		opens := a.children
		if a.jump && pos <= len(data) {
			sibling := last
			if a.siblingWidth != 0 {
				c.pos = pos - int(a.siblingWidth)
				sibling = c.uint(int(a.siblingWidth))
			}
			if sibling > uint64(pos) && sibling <= uint64(len(data)) {
				pos, opens = int(sibling), false
			}
		}
		if opens {
			open = append(open, scope)
			if len(open) > model.MaxNesting {
				u.fail(start, "entries nest deeper than the limit of %d", model.MaxNesting)
				break
			}
		}
		if a.role >= roleImport {
			word := start / 64
			if starts[word] == 0 {
				before[word] = int32(len(nodes))
			}
			starts[word] |= 1 << (start % 64)
			nodes = append(nodes, node{
				offset: uint32(start), end: uint32(pos), parent: scope, typedef: noNode,
				role: a.role, named: a.has&(1<<slotName|1<<slotOrigin) != 0, ordinary: a.has&(1<<slotType|1<<slotVirtual) == 1<<slotType,
			})
			if opens {
				scope = int32(len(nodes) - 1)
			}
		}
	}
	// Some producers leave out the null that closes the root, but no other.
	if c.bad || pos > len(data) || len(open) > 1 {
		u.fail(u.root, "the unit's entries are cut short")
	}
	u.nodeIndex = nodeIndex{nodes: nodes, starts: starts, before: before, scopes: open}
}
