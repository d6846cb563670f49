package btf

import (
	"encoding/binary"
	"fmt"

	"github.com/structlens/structlens/model"
)

// shape tells where the references of one kind of type lie, in words.
type shape struct {
	listed bool // a program lists it even if no symbols are wanted
	refers bool // the last word of its head is one
	// After the head come once words, and then each words for every item. In those,
	// count references start at word at.
	once, each, at, count int
}

// shapes is by kind, as in linux/btf.h.
var shapes = [...]shape{
	1:  {listed: true, once: 1},                  // int
	2:  {refers: true},                           // pointer
	3:  {once: 3, count: 2},                      // array
	4:  {listed: true, each: 3, at: 1, count: 1}, // struct
	5:  {listed: true, each: 3, at: 1, count: 1}, // union
	6:  {listed: true, each: 2},                  // enum
	7:  {listed: true},                           // forward declaration
	8:  {listed: true, refers: true},             // typedef
	9:  {refers: true},                           // volatile
	10: {refers: true},                           // const
	11: {refers: true},                           // restrict
	12: {refers: true},                           // function
	13: {refers: true, each: 2, at: 1, count: 1}, // prototype
	14: {refers: true, once: 1},                  // variable
	15: {each: 3, count: 1},                      // section
	16: {},                                       // float
	17: {refers: true, once: 1},                  // declaration tag
	18: {refers: true},                           // type tag
	19: {listed: true, each: 3},                  // 64-bit enum
}

// longestChain is far above any in a kernel.
const longestChain = 2 * model.MaxNesting

// outline is what is known of a type before it is decoded.
type outline struct {
	links  []uint32 // its references, in the order in which the decoder follows them
	listed bool
}

func (s Section) outlines() (all []outline) {
	const headWords, wordSize = 3, 4
	words := make([]uint32, len(s.types)/wordSize)
	_, _ = binary.Decode(s.types, s.order, words) // they fit
	all = make([]outline, 0, len(words)/headWords)
	store := make([]uint32, 0, len(words))
	for len(words) >= headWords {
		kind, items := int(words[1]>>24&0x1f), int(words[1]&0xffff)
		if kind >= len(shapes) {
			break // the decoder will refuse it
		}
		shape, start := shapes[kind], len(store)
		end := min(headWords+shape.once+shape.each*items, len(words))
		for at := headWords + shape.at; at+shape.count <= end; at += max(shape.once, shape.each, 1) {
			store = append(store, words[at:at+shape.count]...)
		}
		if shape.refers {
			store = append(store, words[2])
		}
		all = append(all, outline{store[start:], shape.listed})
		words = words[end:]
	}
	return all
}

// checkChains walks the references that the decoder will follow from some roots. That has
// no limit to its recursion, so a long chain would end the process.
func checkChains(types []outline, first uint32, roots []uint32) error {
	seen := make([]bool, len(types))
	var descend func(i uint32, depth int) bool
	descend = func(i uint32, depth int) bool {
		if i >= uint32(len(types)) || seen[i] {
			return true // it is void, in the base, missing, or done
		}
		seen[i] = true
		for _, id := range types[i].links {
			if depth > longestChain || !descend(id-first, depth+1) {
				return false
			}
		}
		return true
	}
	for _, id := range roots {
		if !descend(id-first, 0) {
			return fmt.Errorf("a chain of types is longer than the limit of %d", longestChain)
		}
	}
	return nil
}
