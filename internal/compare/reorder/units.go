package reorder

import (
	"slices"

	"github.com/structlens/structlens/model"
)

// unit is what moves as one: a member, or a run of bit-fields.
type unit struct {
	members []int // indexes into the declaration
	size    model.Bits
	align   model.Bits
	isRun   bool
	isBlock bool // it is many members that stay together, and so is not worth moving
	// lengths holds, for a run, how far it reaches from each start that was asked about.
	lengths map[model.Bits]model.Bits
}

// isLike reports whether two units take the same room wherever they lie.
func (u *unit) isLike(other *unit) bool {
	return !u.isRun && !other.isRun && !other.isBlock && u.size == other.size && u.align == other.align
}

// segment is the units that may change places, and the fixed one after them.
type segment struct {
	free  []*unit
	fixed *unit // nil at the end
}

// withFixed completes an order of the segment's free units.
func (s segment) withFixed(order []*unit) []*unit {
	if s.fixed == nil {
		return order
	}
	return append(slices.Clip(order), s.fixed)
}

// grouping is a way to cut members into units.
type grouping struct {
	joinRuns bool // all bit-fields of a segment form one run
	freeLast bool // a final array of one element moves
}

// groupings lists all, the one that disturbs least first.
var groupings = []grouping{{}, {joinRuns: true}, {freeLast: true}, {joinRuns: true, freeLast: true}}

// segments cuts the members up. It returns nil if a simpler grouping gives the same.
func (p *planner) segments(way grouping) []segment {
	members := p.trial.Decl.Members
	last := len(members) - 1
	count, endsInArray := finalArray(members[last].Type)
	if way.freeLast && (!p.FreeLast || !EndsInArrayOfOne(members)) || way.joinRuns && countRuns(members) < 2 {
		return nil
	}
	staysLast := endsInArray && count <= 1 && !way.freeLast

	segments, units := []segment{{}}, p.units()
	var run *unit // the latest in the current segment
	runStays := false
	for i, m := range members {
		if i == 0 || m.BitField != members[i-1].BitField {
			runStays = startsReservedRun(members[i:]) || m.BitField && p.isInHead(i)
		}
		current, u := &segments[len(segments)-1], &units[i]
		switch {
		case p.isInHead(i) || p.isFixed(i) || runStays || i == last && staysLast:
			current.fixed = u
			segments = append(segments, segment{})
			run = nil
		case m.BitField && run != nil && (way.joinRuns || members[i-1].BitField):
			run.members = append(run.members, i)
			run.size += u.size
		default:
			current.free = append(current.free, u)
			if m.BitField {
				run = u
			}
		}
	}
	return segments
}

// units returns one for each member.
func (p *planner) units() []unit {
	members, places := p.trial.Decl.Members, p.shape.Layout.Members
	units, indexes := make([]unit, len(members)), make([]int, len(members))
	for i := range members {
		indexes[i] = i
		u := &units[i]
		u.members = indexes[i : i+1 : i+1] // one allocation serves all
		u.size, u.align = places[i].Size, max(places[i].Align, 1).Bits()
		u.isRun = members[i].BitField
		if members[i].NoUniqueAddress && i+1 < len(places) {
			// It takes only the room that the next member leaves it.
			u.size = min(u.size, max(places[i+1].Offset-places[i].Offset, 0))
		}
	}
	return units
}

func countRuns(members []model.Member) (n int) {
	for i := range members {
		if members[i].BitField && (i == 0 || !members[i-1].BitField) {
			n++
		}
	}
	return n
}

// startsReservedRun reports whether members start with a run of bit-fields that has
// an unnamed one. Such a run maps a register or a wire format, and stays as it is.
func startsReservedRun(members []model.Member) bool {
	for i := 0; i < len(members) && members[i].BitField; i++ {
		if members[i].IsUnnamedBitField() {
			return true
		}
	}
	return false
}

func (p *planner) isInHead(i int) bool { return p.shape.Layout.Members[i].Offset < p.Head }

// isFixed reports whether nothing may move past a member.
func (p *planner) isFixed(i int) bool {
	m := &p.trial.Decl.Members[i]
	if m.Type.IsFlexible() {
		return true // an array without a length marks a place in the record
	}
	if p.AcrossAligned {
		return false
	}
	extent, _ := p.engine.Measure(p.trial, m.Type) // the trial has been laid out
	return p.shape.Layout.Members[i].Align > extent.Natural
}

// finalArray returns the length of the array that a type is or ends in.
func finalArray(t *model.Type) (count int64, ok bool) {
	for t = t.Underlying(); t.Record != nil && len(t.Record.Decl.Members) > 0; {
		t = t.Record.Decl.Members[len(t.Record.Decl.Members)-1].Type.Underlying()
	}
	return t.Count, t.Kind == model.KindArray
}

// EndsInArrayOfOne reports whether the last member stays last unless FreeLast is set.
func EndsInArrayOfOne(members []model.Member) bool {
	if len(members) == 0 {
		return false
	}
	count, endsInArray := finalArray(members[len(members)-1].Type)
	return endsInArray && count == 1
}
