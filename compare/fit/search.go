package fit

import (
	"cmp"
	"slices"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

const (
	// searchEffort bounds one search, in members laid out. The real types that
	// need most use a hundredth of it.
	searchEffort = 2_000_000
	// lightEffort bounds the detours of a search that may only choose among the
	// readings of parts. Most such searches must fail; those that succeed do so early.
	lightEffort = 100_000
	// effortPerRun is what a run of the engine costs beside its members.
	effortPerRun = 50
	// maxDetour is how many assumptions in a row may bring no progress.
	maxDetour = 2
)

// state is a reading that does not match yet.
type state struct {
	*Reading
	miss     *mismatch
	furthest *mismatch // of it and the states that it came from
	cost     int
	detour   int
	settled  int // how many of its stand-ins came before the detour
}

// outlook is all about a state that its future depends on, near enough.
type outlook struct {
	miss    mismatch
	traits  rules.Traits
	dialect rules.Dialect
	pack    model.Bytes
	detour  int
}

// search repairs readings, from their first mismatch on, with assumptions of
// at most the given weight. It returns those that match with the fewest, the
// likeliest first.
func (s *Solver) search(limit Weight, starts ...*Reading) []*Reading {
	if len(starts) == 1 && s.mismatch(starts[0]) == nil {
		return starts
	}
	if limit < Assumed && !starts[0].scalarsFollowOn() {
		return nil
	}
	// Detours multiply the work, and few layouts need one.
	for _, detours := range []int{0, maxDetour} {
		r := run{Solver: s, limit: limit, detours: detours, effort: searchEffort, seen: map[outlook]int{}, spare: &edit{}}
		if detours > 0 && limit < Assumed {
			r.effort = lightEffort
		}
		if found := r.from(starts); found != nil || !r.declinedDetour {
			return found
		}
	}
	return nil
}

type run struct {
	*Solver
	limit          Weight
	detours        int
	declinedDetour bool
	effort         int
	spare          *edit
	open           []*state        // the most promising last
	seen           map[outlook]int // the least cost at which each was met
}

func (r *run) from(starts []*Reading) (found []*Reading) {
	for _, start := range starts {
		r.add(start, nil)
	}
	for len(r.open) > 0 {
		next := r.open[len(r.open)-1]
		r.open = r.open[:len(r.open)-1]
		switch {
		case len(found) > 0 && (next.miss != nil || next.cost > found[0].cost()):
			return found
		case next.miss != nil && r.effort > 0:
			(&repairs{run: r, from: next}).offer()
		case next.miss == nil && !slices.ContainsFunc(found, func(known *Reading) bool { return known.Shape.Traits == next.Shape.Traits }):
			found = append(found, next.Reading)
		}
	}
	return found
}

// add keeps a reading, unless one as good is known.
func (r *run) add(reading *Reading, parent *state) (kept bool) {
	st := state{Reading: reading, miss: r.mismatch(reading), cost: reading.cost(), settled: len(reading.Trial.StandIns)}
	if st.furthest = st.miss; st.miss != nil {
		if parent != nil && !parent.furthest.isBefore(st.miss) {
			st.furthest, st.detour, st.settled = parent.furthest, parent.detour+1, parent.settled
		}
		if st.detour > r.detours {
			r.declinedDetour = true
			return false
		}
		key := outlook{*st.miss, st.Shape.Traits, st.Trial.Dialect, st.Trial.Decl.Pack, 0}
		if st.detour > 0 {
			key.detour = detourKey(reading)
		}
		key.miss.member = 0
		if cost, met := r.seen[key]; met && cost <= st.cost {
			return false
		}
		r.seen[key] = st.cost
	}
	// Among equals the earlier stays ahead, so repairs are offered likeliest first.
	opened := new(st)
	at, _ := slices.BinarySearchFunc(r.open, opened, r.comparePromise)
	r.open = slices.Insert(r.open, at, opened)
	return true
}

// detourKey tells apart the detours that have had no visible effect yet.
func detourKey(r *Reading) (key int) {
	for _, standIn := range r.Trial.StandIns {
		// A sum, as their order does not matter.
		key += int(standIn.BaseSize*7+standIn.BaseAlign*3+standIn.Size*11) * (2*int(standIn.Class.Number) + 1) * 0x9e3779b1
	}
	for i := range r.Trial.Decl.Members {
		if m := &r.Trial.Decl.Members[i]; m.NoUniqueAddress || m.Packed {
			key = key*31 + i + 1
		}
	}
	return key + 1
}

// comparePromise orders by cost. With detours there are too many states for
// that, and the one that has come furthest goes first.
func (r *run) comparePromise(a, b *state) int {
	progress := 0
	switch {
	case a.miss == nil && b.miss == nil:
	case b.miss == nil || a.miss != nil && a.furthest.isBefore(b.furthest):
		progress = -1
	case a.miss == nil || b.furthest.isBefore(a.furthest):
		progress = 1
	}
	if r.detours > 0 {
		return cmp.Or(progress, b.detour-a.detour, b.cost-a.cost)
	}
	return cmp.Or(b.cost-a.cost, progress)
}
