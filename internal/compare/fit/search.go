package fit

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

const (
	// searchEffort bounds one search, in members laid out. The real types that
	// need most use a hundredth of it.
	searchEffort = 2_000_000
	// lightEffort bounds the detours of a search that may only choose among the
	// alternatives of parts. Most such searches must fail; those that succeed do so early.
	lightEffort = 100_000
	// effortPerRun is what a run of the engine costs beside its members.
	effortPerRun = 50
	// maxDetour is how many assumptions in a row may bring no progress.
	maxDetour = 2
)

// search mends readings, one mismatch at a time, with assumptions of at most the given
// weight. It returns those that match at the least cost, the likeliest first.
func (s *Solver) search(limit Weight, starts ...*Reading) []*Reading {
	if len(starts) == 1 && starts[0].matches() {
		return []*Reading{starts[0]}
	}
	run := func(detours, effort int, starts ...*Reading) []*Reading {
		pass := searcher{Solver: s, limit: limit, detours: detours, effort: effort}
		return pass.run(starts)
	}
	// Detours multiply the work, and few layouts need one.
	if found := run(0, searchEffort, starts...); len(found) > 0 {
		return found
	}
	if limit != Assumed {
		return run(maxDetour, lightEffort, starts...)
	}
	if found := run(maxDetour, searchEffort, starts...); len(found) > 0 {
		return found
	}
	// A wrong start that gets far may have used up the effort, so each gets a share.
	for _, start := range starts {
		if found := run(maxDetour, searchEffort/len(starts), start); len(found) > 0 {
			return found
		}
	}
	return nil
}

// searcher is a best-first search over readings.
type searcher struct {
	*Solver
	limit   Weight
	detours int // how many assumptions in a row may bring no progress
	effort  int // what is left

	open []*step         // yet to be mended, the most promising last
	seen map[outlook]int // the least cost at which each was met
	from *step           // the one being mended
}

// step is a reading, and how far the search has come with it.
type step struct {
	*Reading
	miss     mismatch
	spent    int      // the reading's cost
	furthest mismatch // of this step and those that led to it
	detour   int      // how many steps in a row have brought no progress
	settled  int      // how many of its stand-ins were chosen before that detour
}

func (s *searcher) run(starts []*Reading) (found []*Reading) {
	s.seen = map[outlook]int{}
	for _, start := range starts {
		s.admit(start)
	}
	drop := func(done *step) {
		if !slices.Contains(starts, done.Reading) { // those belong to the caller
			done.discard()
		}
	}
	for len(s.open) > 0 {
		last := len(s.open) - 1
		s.from, s.open = s.open[last], s.open[:last]
		matched := s.from.miss.isNone()
		switch {
		case len(found) > 0 && (!matched || s.from.spent > found[0].cost()):
			for _, unused := range s.open {
				drop(unused)
			}
			return found
		case matched && !slices.ContainsFunc(found, s.from.isLike):
			found = append(found, s.from.Reading)
		case !matched && s.effort > 0:
			s.propose()
			drop(s.from)
		}
	}
	return found
}

// isLike reports whether two readings that match look the same from outside.
func (r *Reading) isLike(other *Reading) bool {
	return r.Shape.Traits == other.Shape.Traits && r.Shape.Layout.SameVirtualBasePlaces(&other.Shape.Layout)
}

// try makes assumptions on top of the reading being mended, and offers the result
// to the search.
func (s *searcher) try(change func(*Reading)) {
	if s.effort <= 0 {
		return
	}
	r := s.from.clone()
	change(r)
	added := r.Assumptions[len(s.from.Assumptions):]
	tooHeavy := func(a Assumption) bool { return a.Weight > s.limit }
	if len(added) == 0 || slices.ContainsFunc(added, tooHeavy) || s.settled && len(r.Trial.StandIns) > 0 {
		r.discard()
		return
	}
	s.effort -= effortPerRun + len(r.Trial.Decl.Members)
	if !s.layOut(r) || !s.admit(r) {
		r.discard()
	}
}

// admit opens a reading, unless it strays too far or one as good is known.
func (s *searcher) admit(r *Reading) bool {
	miss := r.firstMismatch()
	next := step{Reading: r, miss: miss, spent: r.cost(), furthest: miss, settled: len(r.Trial.StandIns)}
	if !miss.isNone() {
		if s.from != nil && miss.compare(s.from.furthest) <= 0 {
			next.furthest = s.from.furthest
			next.detour = s.from.detour + 1
			next.settled = s.from.settled
		}
		if next.detour > s.detours {
			return false
		}
		ahead := next.outlook()
		if cost, met := s.seen[ahead]; met && cost <= next.spent {
			return false
		}
		s.seen[ahead] = next.spent
	}
	// Among equals the earlier stays ahead, so the likeliest is proposed first.
	opened := new(next)
	at, _ := slices.BinarySearchFunc(s.open, opened, s.comparePromise)
	s.open = slices.Insert(s.open, at, opened)
	return true
}

// comparePromise favours the cheaper step. With detours there are too many for
// that, and it favours the one that has come furthest.
func (s *searcher) comparePromise(a, b *step) int {
	further := a.furthest.compare(b.furthest)
	cheaper := cmp.Compare(b.spent, a.spent)
	if s.detours > 0 {
		return cmp.Or(further, cmp.Compare(b.detour, a.detour), cheaper)
	}
	return cmp.Or(cheaper, further)
}

// outlook is what the future of a step mostly depends on. Of the steps that have
// the same, only the cheapest is followed.
type outlook struct {
	miss    mismatch
	traits  rules.Traits
	dialect rules.Dialect
	pack    model.Bytes
	choices string // empty unless on a detour
}

func (s *step) outlook() outlook {
	ahead := outlook{miss: s.miss, traits: s.Shape.Traits, dialect: s.Trial.Dialect, pack: s.Trial.Decl.Pack}
	ahead.miss.member = 0 // it depends on the number of fillers, which is of no matter
	if s.detour > 0 {
		ahead.choices = s.choices()
	}
	return ahead
}

// choices encodes the stand-ins of a reading, in any order, and its members that are
// packed or overlap. That tells apart detours that have had no visible effect yet.
func (r *Reading) choices() string {
	standIns := slices.Clone(r.Trial.StandIns)
	slices.SortStableFunc(standIns, func(a, b *rules.Shape) int { return cmp.Compare(a.Class.Number, b.Class.Number) })
	key := binary.AppendVarint(nil, int64(len(standIns)))
	for _, shape := range standIns {
		key = binary.AppendVarint(key, int64(shape.Class.Number))
		key = binary.AppendVarint(key, int64(shape.BaseSize))
		key = binary.AppendVarint(key, int64(shape.BaseAlign))
	}
	for i, m := range r.Trial.Decl.Members {
		if m.NoUniqueAddress || m.Packed {
			key = binary.AppendVarint(key, int64(i))
		}
	}
	return string(key)
}
