package reorder

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/structlens/structlens/model"
)

const (
	// maxExact is the most units whose every order is considered.
	maxExact = 9
	// moveEffort bounds the search for few moves, in placements.
	moveEffort = 20_000_000
)

func (s segment) withFixed(order []*unit) []*unit {
	if s.fixed == nil {
		return order
	}
	return append(slices.Clip(order), s.fixed)
}

// shrink orders each segment so that it ends as early as it can.
func (p *planner) shrink(segments []segment) (order []*unit) {
	at := p.start
	for _, s := range segments {
		best := s.withFixed(p.tightest(s.free, at))
		if len(segments) == 1 {
			return best
		}
		order, at = append(order, best...), p.reach(best, at)
	}
	return order
}

func (p *planner) tightest(units []*unit, start model.Bits) []*unit {
	floor := start
	for _, u := range units {
		floor += u.size
	}
	best, end := units, p.reach(units, start)
	for _, arrange := range []func() []*unit{
		func() []*unit { return p.fillGreedily(units, start) },
		func() []*unit { return p.byAlignment(units) },
		func() []*unit {
			if len(units) > maxExact {
				return units
			}
			return p.interleave(nil, units, start)
		},
	} {
		if end.Ceil() <= floor.Ceil() {
			break
		}
		if order := arrange(); p.reach(order, start) < end {
			best, end = order, p.reach(order, start)
		}
	}
	return best
}

// byAlignment leaves no hole at all if it starts aligned and sizes are
// multiples of alignments.
func (p *planner) byAlignment(units []*unit) []*unit {
	sorted := append(p.orders.empty(len(units)), units...)
	slices.SortStableFunc(sorted, func(a, b *unit) int { return cmp.Compare(b.align, a.align) })
	return sorted
}

// fillGreedily takes, at each step, the unit that wastes least, and of those the
// most aligned. It looks only at the first of each kind.
func (p *planner) fillGreedily(units []*unit, at model.Bits) (order []*unit) {
	sameKind := func(a, b *unit) bool {
		return a.align == b.align && a.size%64 == b.size%64 && a.isRun == b.isRun
	}
	// A queue is a list through next, with the positions of its first and last unit.
	type queue struct{ first, last int }
	sorted, next, queues := p.byAlignment(units), p.numbers.take(len(units)), make([]queue, 0, 16)
	for at, u := range sorted {
		if i := slices.IndexFunc(queues, func(q queue) bool { return sameKind(sorted[q.first], u) }); i < 0 {
			queues = append(queues, queue{at, at})
		} else {
			next[queues[i].last], queues[i].last = at, at
		}
	}
	// Within one alignment, a unit that ends better aligned comes first.
	type rank struct {
		waste, align model.Bits
		evenness     int
	}
	order = p.orders.empty(len(units))
	for len(queues) > 0 {
		var best int
		var top rank
		for i, q := range queues {
			u := sorted[q.first]
			end := p.place(u, at)
			r := rank{end - at - u.size, u.align, min(bits.TrailingZeros64(uint64(end)), 6)}
			if i == 0 || cmp.Or(cmp.Compare(r.waste, top.waste), cmp.Compare(top.align, r.align), top.evenness-r.evenness) < 0 {
				best, top = i, r
			}
		}
		q := &queues[best]
		order, at = append(order, sorted[q.first]), p.place(sorted[q.first], at)
		if q.first == q.last {
			queues = slices.Delete(queues, best, best+1)
		} else {
			q.first = next[q.first]
		}
	}
	return order
}

// cell is the best way to place some set of units.
type cell struct {
	end  model.Bits
	last int // the moved unit that was placed last, or -1 for a kept one
}

// interleave puts the moved units, in any order, among the kept ones so that
// the whole ends earliest. An earlier end is never worse for what follows, so
// one number for each set of placed units is all there is to remember.
func (p *planner) interleave(kept, moved []*unit, start model.Bits) []*unit {
	sets := 1 << len(moved)
	p.cells = slices.Grow(p.cells[:0], (len(kept)+1)*sets)
	table := p.cells[:(len(kept)+1)*sets]
	table[0].end = start
	for i := 1; i < len(table); i++ {
		count, set := i>>len(moved), i&(sets-1)
		best := cell{end: 1 << 62}
		for ; set != 0; set &= set - 1 {
			j := bits.TrailingZeros(uint(set))
			if end := p.place(moved[j], table[i-1<<j].end); end <= best.end {
				best = cell{end, j}
			}
		}
		if count > 0 {
			if end := p.place(kept[count-1], table[i-sets].end); end <= best.end {
				best = cell{end, -1}
			}
		}
		table[i] = best
	}
	order := make([]*unit, 0, len(kept)+len(moved))
	for i := len(table) - 1; i > 0; {
		if last := table[i].last; last < 0 {
			order, i = append(order, kept[i/sets-1]), i-sets
		} else {
			order, i = append(order, moved[last]), i-1<<last
		}
	}
	slices.Reverse(order)
	return order
}

// moveFewest reaches a size with few moves. Each segment in turn may stay as
// loose as the tightest order of the later ones allows.
func (p *planner) moveFewest(segments []segment, size model.Bytes) (order []*unit) {
	at, tightest := p.start, p.shrink(segments)
	limit := p.reach(tightest, at)
	if len(p.shape.Layout.VirtualBases) == 0 {
		limit = max(limit, size.Bits())
	}
	effort := moveEffort
	for _, s := range segments {
		tight, rest := tightest[:len(s.free)], tightest[len(s.free):]
		enough := func(free []*unit) bool { return p.reach(rest, p.reach(free, at)) <= limit }
		chosen := s.withFixed(p.fewestIn(s.free, tight, at, enough, &effort))
		order, at, tightest = append(order, chosen...), p.reach(chosen, at), tightest[len(chosen):]
	}
	return order
}

// fewestIn tries all sets of one moved unit, of two, and so on. Where those are
// too many, it keeps the best so far and goes on from there.
func (p *planner) fewestIn(order, tight []*unit, start model.Bits, enough func([]*unit) bool, effort *int) []*unit {
	for !enough(order) {
		best := order
		for count, sets := 1, len(order); count <= min(len(order), maxExact) && !enough(best); count++ {
			cost := sets * len(order) * count << count
			improved := p.reach(best, start) < p.reach(order, start)
			if cost > *effort || improved && cost > moveEffort/64 {
				break
			}
			*effort -= cost
			eachSubset(order, count, func(kept, moved []*unit) {
				if other := p.interleave(kept, moved, start); p.reach(other, start) < p.reach(best, start) {
					best = other
				}
			})
			sets = sets * (len(order) - count) / (count + 1)
		}
		if p.reach(best, start) == p.reach(order, start) {
			return tight
		}
		order = best
	}
	return order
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
			choose(slices.Concat(kept[:i], kept[i+1:]), slices.Concat(kept[i:i+1], moved), i)
		}
	}
	choose(units, nil, len(units))
}
