package reorder

import (
	"iter"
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
		free, ok := p.fewestIn(joinBlocks(s.free), at, enough, &effort)
		if !ok {
			free = tight
		}
		chosen := s.withFixed(free)
		order = append(order, chosen...)
		at = p.reach(chosen, at)
		tightest = tightest[len(s.withFixed(tight)):]
	}
	return order
}

// joinBlocks makes one unit of each row of those that have the largest alignment and fill
// it. Nothing gains from lying between them, and most members of a large record are such.
func joinBlocks(units []*unit) (joined []*unit) {
	var align model.Bits
	for _, u := range units {
		align = max(align, u.align)
	}
	isWhole := func(u *unit) bool { return !u.isRun && u.align == align && u.size%align == 0 }
	for _, u := range units {
		last := len(joined) - 1
		if last < 0 || !isWhole(u) || !isWhole(joined[last]) {
			joined = append(joined, u)
			continue
		}
		before := joined[last]
		joined[last] = &unit{members: slices.Concat(before.members, u.members), size: before.size + u.size, align: align, isBlock: true}
	}
	return joined
}

// fewestIn tries all sets of one moved unit, of two, and so on, until the units end
// early enough. Where the sets are too many, it goes on from the best order so far.
func (p *planner) fewestIn(units []*unit, start model.Bits, enough func(end model.Bits) bool, effort *int) ([]*unit, bool) {
	best := p.arrange(units, start)
	for !enough(best.end) {
		from := best
		sets := len(units) // how many ways there are to choose count units
		for count := 1; count <= min(len(units), maxExact); count++ {
			cost := (sets * len(units) * count) << count
			if cost > *effort || best.end < from.end && cost > moveEffort/64 {
				break
			}
			*effort -= cost
			for kept, moved := range subsets(from.order, count) {
				other := p.interleave(kept, moved, start)
				if other.end < best.end && enough(other.end) {
					return other.order, true
				}
				best = best.orEarlier(other)
			}
			sets = sets * (len(units) - count) / (count + 1)
		}
		if best.end == from.end {
			return nil, false
		}
	}
	return best.order, true
}

// subsets splits units in every way into the kept ones and count moved ones.
// Later units are moved first: a record's first members are often its header.
func subsets(units []*unit, count int) iter.Seq2[[]*unit, []*unit] {
	return func(yield func(kept, moved []*unit) bool) {
		var choose func(kept, moved []*unit, below int) bool
		choose = func(kept, moved []*unit, below int) bool {
			if len(moved) == count {
				return yield(kept, moved)
			}
			for i := below - 1; i >= 0; i-- {
				// Moving a like neighbour has given the same.
				if kept[i].isBlock || i+1 < below && kept[i].isLike(kept[i+1]) {
					continue
				}
				if !choose(slices.Concat(kept[:i], kept[i+1:]), slices.Concat(kept[i:i+1], moved), i) {
					return false
				}
			}
			return true
		}
		choose(units, nil, len(units))
	}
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
