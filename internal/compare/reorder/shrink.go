package reorder

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/structlens/structlens/model"
)

// maxExact is the most units whose every order is considered.
const maxExact = 9

// arrangement is an order of some units, and where it ends.
type arrangement struct {
	order []*unit
	end   model.Bits
}

func (p *planner) arrange(order []*unit, start model.Bits) arrangement {
	return arrangement{order, p.reach(order, start)}
}

// orEarlier returns the other arrangement only if it ends earlier.
func (a arrangement) orEarlier(other arrangement) arrangement {
	if other.end < a.end {
		return other
	}
	return a
}

// shrink orders each segment so that it ends as early as it can.
func (p *planner) shrink(segments []segment) (order []*unit) {
	at := p.start
	for _, s := range segments {
		best := s.withFixed(p.tightest(s.free, at))
		order = append(order, best...)
		at = p.reach(best, at)
	}
	return order
}

// tightest tries ever dearer ways to order some units, until no whole byte is wasted.
func (p *planner) tightest(units []*unit, start model.Bits) []*unit {
	floor := start
	for _, u := range units {
		floor += u.size
	}
	best := p.arrange(units, start)
	isLoose := func() bool { return best.end.Ceil() > floor.Ceil() }
	if isLoose() {
		best = best.orEarlier(p.fillGreedily(units, start))
	}
	if isLoose() {
		best = best.orEarlier(p.arrange(byAlignment(units), start))
	}
	if isLoose() && len(units) <= maxExact {
		best = best.orEarlier(p.interleave(nil, units, start))
	}
	return best.order
}

// byAlignment leaves no hole at all if it starts aligned and sizes are
// multiples of alignments.
func byAlignment(units []*unit) []*unit {
	sorted := slices.Clone(units)
	slices.SortStableFunc(sorted, func(a, b *unit) int { return cmp.Compare(b.align, a.align) })
	return sorted
}

// fillGreedily takes, at each step, the unit that wastes least. Of those it takes
// the most aligned, and then the one that ends at the roundest offset.
func (p *planner) fillGreedily(units []*unit, at model.Bits) arrangement {
	roundness := func(end model.Bits) int { return min(bits.TrailingZeros64(uint64(end)), 6) }
	isBetter := func(a, b *unit) bool {
		endA, endB := p.place(a, at), p.place(b, at)
		return cmp.Or(
			cmp.Compare(endA-a.size, endB-b.size),
			cmp.Compare(b.align, a.align),
			cmp.Compare(roundness(endB), roundness(endA)),
		) < 0
	}
	order, queues := make([]*unit, 0, len(units)), queuesOf(units)
	for len(queues) > 0 {
		best := 0
		for i := 1; i < len(queues); i++ {
			if isBetter(queues[i][0], queues[best][0]) {
				best = i
			}
		}
		order = append(order, queues[best][0])
		at = p.place(queues[best][0], at)
		queues[best] = queues[best][1:]
		if len(queues[best]) == 0 {
			queues = slices.Delete(queues, best, best+1)
		}
	}
	return arrangement{order, at}
}

// queuesOf groups the units that fill a hole equally well, so that only the first
// of each group need be looked at.
func queuesOf(units []*unit) (queues [][]*unit) {
	for _, u := range byAlignment(units) {
		i := slices.IndexFunc(queues, func(queue []*unit) bool {
			return queue[0].align == u.align && queue[0].size%64 == u.size%64 && queue[0].isRun == u.isRun
		})
		if i < 0 {
			queues = append(queues, []*unit{u})
		} else {
			queues[i] = append(queues[i], u)
		}
	}
	return queues
}

// cell is the best way to place some of the units.
type cell struct {
	end      model.Bits
	last     *unit // the one that is placed last
	previous int   // the cell for the others
}

// interleave puts the moved units, in any order, among the kept ones so that
// the whole ends earliest. An earlier end is never worse for what follows, so
// one cell for each set of placed units is all there is to remember.
func (p *planner) interleave(kept, moved []*unit, start model.Bits) arrangement {
	// The low bits of a cell's index tell which moved units are placed. The high bits
	// count the kept ones.
	sets := 1 << len(moved)
	cells := (len(kept) + 1) * sets
	p.table = slices.Grow(p.table[:0], cells)
	table := p.table[:cells]
	table[0].end = start
	for i := 1; i < len(table); i++ {
		table[i].end = math.MaxInt64
		consider := func(last *unit, previous int) {
			if end := p.place(last, table[previous].end); end <= table[i].end {
				table[i] = cell{end, last, previous}
			}
		}
		for j, u := range moved {
			if bit := 1 << j; i&bit != 0 {
				consider(u, i-bit)
			}
		}
		if i >= sets {
			consider(kept[i/sets-1], i-sets)
		}
	}
	whole := len(table) - 1
	order := make([]*unit, 0, len(kept)+len(moved))
	for i := whole; i > 0; i = table[i].previous {
		order = append(order, table[i].last)
	}
	slices.Reverse(order)
	return arrangement{order, table[whole].end}
}
