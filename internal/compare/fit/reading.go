package fit

import (
	"slices"
	"strings"
	"sync"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// Reading is one way to read a record's debug info as a declaration.
type Reading struct {
	Trial       rules.Trial
	Shape       *rules.Shape
	Assumptions []Assumption

	ownsMembers bool // the trial's list of members is not shared
}

// IsPacked reports whether the reading packs the record itself.
func (r *Reading) IsPacked() bool { return r.Trial.Decl.Pack != 0 || r.Trial.Decl.Packed }

// Placements returns where the reading puts each recorded member.
func (r *Reading) Placements() []model.Placement {
	all := r.Shape.Layout.Members
	if len(all) == len(r.Trial.Class.Decl.Members) {
		return all
	}
	var recorded []model.Placement
	for i, place := range all {
		if !isFiller(&r.Trial.Decl.Members[i]) {
			recorded = append(recorded, place)
		}
	}
	return recorded
}

// cost is higher for a less likely reading.
func (r *Reading) cost() (n int) {
	for _, a := range r.Assumptions {
		// Microsoft's library is known to declare its streams with #pragma vtordisp.
		isKnown := a.Kind == VtordispAlways && strings.HasPrefix(r.Trial.Class.Name, "std::basic_")
		if a.Weight != Free && !isKnown {
			n++
		}
	}
	return n
}

// discarded holds readings whose memory can be used again. Nearly all that are tried
// are dropped at once, and in a large program they would outweigh those that are kept.
var discarded = sync.Pool{New: func() any { return &Reading{Shape: new(rules.Shape)} }}

// clone returns a copy that can be changed, and is yet to be laid out.
func (r *Reading) clone() *Reading {
	other := discarded.Get().(*Reading)
	standIns := append(other.Trial.StandIns[:0], r.Trial.StandIns...)
	other.Trial = r.Trial
	other.Trial.StandIns = standIns
	other.Assumptions = append(other.Assumptions[:0], r.Assumptions...)
	other.ownsMembers = false
	return other
}

// discard gives up a clone. Nothing may refer to it or to its shape afterwards.
func (r *Reading) discard() { discarded.Put(r) }

// members returns the trial's members, to be changed.
func (r *Reading) members() []model.Member {
	if !r.ownsMembers {
		r.Trial.Decl.Members = slices.Clone(r.Trial.Decl.Members)
		r.ownsMembers = true
	}
	return r.Trial.Decl.Members
}

// vary lays out a changed copy of a reading. It returns nil if the engine refuses.
func (s *Solver) vary(r *Reading, change func(*Reading)) *Reading {
	other := r.clone()
	change(other)
	if !s.layOut(other) {
		return nil
	}
	return other
}

// varyIfMatching is like vary, but also returns nil if the layout is not the observed one.
func (s *Solver) varyIfMatching(r *Reading, change func(*Reading)) *Reading {
	other := s.vary(r, change)
	if other != nil && !other.matches() {
		other.discard()
		return nil
	}
	return other
}

// layOut sets the shape of a clone. It reports false if the engine refuses.
func (s *Solver) layOut(r *Reading) bool { return s.Engine.TryInto(r.Shape, &r.Trial) == nil }

// shapeIn returns the shape that a solved part has in a reading.
func (s *Solver) shapeIn(r *Reading, part *model.Record) *rules.Shape {
	shape, _ := s.Engine.ShapeIn(&r.Trial, part) // it cannot fail for a solved record
	return shape
}

// isRefused reports whether a result of vary is no reading.
func isRefused(r *Reading) bool { return r == nil }
