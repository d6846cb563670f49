package reorder

import (
	"slices"

	"github.com/structlens/structlens/model"
)

// moveEffort bounds the search for few moves, in placements.
const moveEffort = 20_000_000

// moveFewest reaches a size with few moves. Each segment in turn may stay as
// loose as the tightest order of the later ones allows.
func (p *planner) moveFewest(segments []segment, size model.Bytes) (order []*unit) {
	at, tightest := p.start, p.shrink(segments)
	limit := p.reach(tightest, at)
	if len(p.shape.Layout.VirtualBases) == 0 {
		limit = max(limit, size.Bits()) // the members may use the tail padding
	}
	effort := moveEffort
	for _, s := range segments {
		tight, rest := tightest[:len(s.free)], tightest[len(s.free):]
		enough := func(end model.Bits) bool { return p.reach(rest, end) <= limit }
		free, ok := p.fewestIn(s.free, at, enough, &effort)
		if !ok {
			free = tight
		}
		chosen := s.withFixed(free)
		order = append(order, chosen...)
		at = p.reach(chosen, at)
		tightest = tightest[len(chosen):]
	}
	return order
}

// fewestIn tries all sets of one moved unit, of two, and so on, until the units end
// early enough. Where the sets are too many, it goes on from the best order so far.
func (p *planner) fewestIn(units []*unit, start model.Bits, enough func(end model.Bits) bool, effort *int) ([]*unit, bool) {
	best := p.arrange(units, start)
	for !enough(best.end) {
		from := best
		sets := len(units) // how many ways there are to choose count units
		for count := 1; count <= min(len(units), maxExact) && !enough(best.end); count++ {
			cost := (sets * len(units) * count) << count
			if cost > *effort || best.end < from.end && cost > moveEffort/64 {
				break
			}
			*effort -= cost
			eachSubset(from.order, count, func(kept, moved []*unit) {
				best = best.orEarlier(p.interleave(kept, moved, start))
			})
			sets = sets * (len(units) - count) / (count + 1)
		}
		if best.end == from.end {
			return nil, false
		}
	}
	return best.order, true
}

// eachSubset splits units in every way into count moved ones and the rest.
// Later units are moved first: a record's first members are often its header.
func eachSubset(units []*unit, count int, visit func(kept, moved []*unit)) {
	var choose func(kept, moved []*unit, below int)
	choose = func(kept, moved []*unit, below int) {
		if len(moved) == count {
			visit(kept, moved)
			return
		}
		for i := below - 1; i >= 0; i-- {
			if i+1 < below && kept[i].isLike(kept[i+1]) {
				continue // moving its neighbour has given the same
			}
			choose(slices.Concat(kept[:i], kept[i+1:]), slices.Concat(kept[i:i+1], moved), i)
		}
	}
	choose(units, nil, len(units))
}

// movedAmong marks the fewest members that must move to give an order: all but a
// longest increasing subsequence of their old positions.
func movedAmong(origins []int) []bool {
	var tails []int // for each length, the position that ends the lowest such subsequence
	previous := make([]int, len(origins))
	for at, origin := range origins {
		length, _ := slices.BinarySearchFunc(tails, origin, func(tail, origin int) int { return origins[tail] - origin })
		previous[at] = -1
		if length > 0 {
			previous[at] = tails[length-1]
		}
		if length == len(tails) {
			tails = append(tails, at)
		}
		tails[length] = at
	}
	moved := slices.Repeat([]bool{true}, len(origins))
	for at := tails[len(tails)-1]; at >= 0; at = previous[at] {
		moved[at] = false
	}
	return moved
}
