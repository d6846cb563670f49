package fit

import (
	"cmp"
	"hash/maphash"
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

// progress is how far a search has come with a reading.
type progress struct {
	furthest mismatch // of it and the readings that it came from
	spent    int      // its cost
	detour   int
	settled  int // how many of its stand-ins came before the detour
}

// outlook is all about a reading that its future depends on, near enough.
type outlook struct {
	miss    mismatch
	traits  rules.Traits
	dialect rules.Dialect
	pack    model.Bytes
	detour  int
}

var outlookSeed = maphash.MakeSeed()

// search repairs readings, from their first mismatch on, with assumptions of
// at most the given weight. It appends those that match with the fewest, the
// likeliest first.
func (w *workspace) search(found []*edit, limit Weight, starts ...*edit) []*edit {
	if len(starts) == 1 && starts[0].miss.isNone() {
		return append(found, starts[0])
	}
	if limit < Assumed && !starts[0].scalarsFollowOn() {
		return found
	}
	// Detours multiply the work, and few layouts need one.
	for _, detours := range []int{0, maxDetour} {
		r := searcher{workspace: w, limit: limit, detours: detours, effort: searchEffort}
		if detours > 0 && limit < Assumed {
			if r.effort = lightEffort; !w.isWithinReach(starts[0], limit) {
				break
			}
		}
		before := w.mark()
		if more := r.from(found, starts); len(more) > len(found) {
			return more
		}
		if w.rewind(before); !r.declinedDetour {
			break
		}
	}
	return found
}

// searcher keeps the workspace's open readings with the most promising last, and
// in seen the least cost at which each outlook was met.
type searcher struct {
	*workspace
	limit          Weight
	detours        int
	declinedDetour bool
	effort         int
}

func (r *searcher) from(found, starts []*edit) []*edit {
	const cheapToClear = 64
	if r.open = r.open[:0]; r.seen == nil || len(r.seen) > cheapToClear {
		r.seen = map[uint64]int{}
	}
	clear(r.seen)
	for _, start := range starts {
		r.add(start, nil)
	}
	for first := len(found); len(r.open) > 0; {
		next := r.open[len(r.open)-1]
		r.open = r.open[:len(r.open)-1]
		switch matches := next.miss.isNone(); {
		case len(found) > first && (!matches || next.spent > found[first].spent):
			return found
		case !matches && r.effort > 0:
			(&repairs{searcher: r, from: next}).offer()
		case matches && !slices.ContainsFunc(found[first:], next.isLike):
			found = append(found, next)
		}
	}
	return found
}

// isLike reports whether two readings that match are as good as one.
func (e *edit) isLike(other *edit) bool {
	samePlace := func(a, b model.VirtualBase) bool { return a.Offset == b.Offset }
	return e.Shape.Traits == other.Shape.Traits && slices.EqualFunc(e.Shape.Layout.VirtualBases, other.Shape.Layout.VirtualBases, samePlace)
}

// add opens a reading, unless one as good is known.
func (r *searcher) add(e, parent *edit) (opened bool) {
	if e.progress = (progress{furthest: e.miss, spent: e.cost(), settled: len(e.Trial.StandIns)}); !e.miss.isNone() {
		if parent != nil && !parent.furthest.isBefore(&e.miss) {
			e.furthest, e.detour, e.settled = parent.furthest, parent.detour+1, parent.settled
		}
		if e.detour > r.detours {
			r.declinedDetour = true
			return false
		}
		ahead := outlook{e.miss, e.Shape.Traits, e.Trial.Dialect, e.Trial.Decl.Pack, 0}
		if ahead.miss.member = 0; e.detour > 0 {
			ahead.detour = detourKey(&e.Reading)
		}
		key := maphash.Comparable(outlookSeed, ahead)
		if cost, met := r.seen[key]; met && cost <= e.spent {
			return false
		}
		r.seen[key] = e.spent
	}
	// Among equals the earlier stays ahead, so repairs are offered likeliest first.
	at, _ := slices.BinarySearchFunc(r.open, e, r.comparePromise)
	r.open = slices.Insert(r.open, at, e)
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
func (r *searcher) comparePromise(a, b *edit) int {
	progress := cmp.Or(int(a.furthest.place)-int(b.furthest.place), a.furthest.agreed-b.furthest.agreed)
	if r.detours > 0 {
		return cmp.Or(progress, b.detour-a.detour, b.spent-a.spent)
	}
	return cmp.Or(b.spent-a.spent, progress)
}
