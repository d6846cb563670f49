package btf

import (
	"encoding/binary"
	"fmt"

	"github.com/structlens/structlens/model"
)

// shape tells where the references of one kind of type lie, in words.
type shape struct {
	refers bool // the last word of its head is one
	// After the head come once words, and then each words for every item. In those,
	// count references start at word at.
	once, each, at, count int
}

// shapes is by kind, as in linux/btf.h.
var shapes = [...]shape{
	1:  {once: 1},                                // int
	2:  {refers: true},                           // pointer
	3:  {once: 3, count: 2},                      // array
	4:  {each: 3, at: 1, count: 1},               // struct
	5:  {each: 3, at: 1, count: 1},               // union
	6:  {each: 2},                                // enum
	8:  {refers: true},                           // typedef
	9:  {refers: true},                           // volatile
	10: {refers: true},                           // const
	11: {refers: true},                           // restrict
	12: {refers: true},                           // function
	13: {refers: true, each: 2, at: 1, count: 1}, // prototype
	14: {refers: true, once: 1},                  // variable
	15: {each: 3, count: 1},                      // section
	17: {refers: true, once: 1},                  // declaration tag
	18: {refers: true},                           // type tag
	19: {each: 3},                                // 64-bit enum
}

// longestChain is far above any in a kernel.
const longestChain = 2 * model.MaxNesting

// links lists the references of each type, in the order in which the decoder follows them.
func (s Section) links() (all [][]uint32) {
	const headWords, wordSize = 3, 4
	words := make([]uint32, len(s.types)/wordSize)
	_, _ = binary.Decode(s.types, s.order, words) // they fit
	store := make([]uint32, 0, len(words))
	for len(words) >= headWords && int(words[1]>>24&0x1f) < len(shapes) {
		shape, start := shapes[words[1]>>24&0x1f], len(store)
		end := min(headWords+shape.once+shape.each*int(words[1]&0xffff), len(words))
		for at := headWords + shape.at; at+shape.count <= end; at += max(shape.once, shape.each, 1) {
			store = append(store, words[at:at+shape.count]...)
		}
		if shape.refers {
			store = append(store, words[2])
		}
		all, words = append(all, store[start:]), words[end:]
	}
	return all
}

// checkChains returns the number of types. The decoder recurses along references with no
// limit, so that a long chain would end the process; this walks them first.
func (s Section) checkChains(first uint32) (count int, err error) {
	links := s.links()
	seen := make([]bool, len(links))
	var descend func(i uint32, depth int) bool
	descend = func(i uint32, depth int) bool {
		if i >= uint32(len(links)) || seen[i] {
			return true // it is void, in the base, missing, or done
		}
		seen[i] = true
		for _, id := range links[i] {
			if depth > longestChain || !descend(id-first, depth+1) {
				return false
			}
		}
		return true
	}
	for i := range links {
		if !descend(uint32(i), 0) {
			return 0, fmt.Errorf("a chain of types is longer than the limit of %d", longestChain)
		}
	}
	return len(links), nil
}
