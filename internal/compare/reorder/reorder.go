// Package reorder finds the smallest order of a record's members. It searches
// with a simple model of placement, and lets the engine confirm the result.
package reorder

import (
	"slices"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// Options say what may move.
type Options struct {
	// AcrossAligned lets members pass one with an explicit alignment. The holes
	// before those usually keep two threads off one cache line.
	AcrossAligned bool
	// FewestMoves spends time on keeping the order as it is.
	FewestMoves bool
}

// Result is a smaller order.
type Result struct {
	Decl  model.Declaration // with its members in the new order
	Moved []bool            // for each of those
	Shape *rules.Shape
	// Unnamed is for the caller to fill with the declarations of the records in it
	// that have no name, and so must be written out with it.
	Unnamed map[*model.Record]model.Declaration
}

// Smallest returns the smallest order that it finds, or nil if that saves nothing.
// The shape is the trial's own.
func Smallest(engine *rules.Engine, trial *rules.Trial, shape *rules.Shape, options Options) *Result {
	p := openPlanner(engine, trial, shape, options)
	defer p.close()
	best, segments, size := p.smallest()
	if best == nil {
		return nil
	}
	if options.FewestMoves {
		if gentler := p.moveFewest(segments, size); p.sizeOf(gentler) == size {
			best = gentler
		}
	}
	return p.result(best)
}

// Saving returns what the order that Smallest finds by default would save.
func Saving(engine *rules.Engine, trial *rules.Trial, shape *rules.Shape) model.Bytes {
	p := openPlanner(engine, trial, shape, Options{})
	defer p.close()
	_, _, size := p.smallest()
	return shape.Size - size
}

// smallest returns no order if none is smaller than the declared one.
func (p *planner) smallest() (best []*unit, bestSegments []segment, least model.Bytes) {
	if least = p.shape.Size; p.trial.Decl.Kind == model.Union || len(p.trial.Decl.Members) < 2 {
		return nil, nil, least
	}
	if p.start = 0; len(p.trial.Decl.Bases)+len(p.shape.Layout.Pointers) > 0 {
		p.start = p.endOf(&p.trial.Decl, probe) - 8
	}
	floor := p.floor()
	for _, way := range [...]grouping{{}, {joinRuns: true}, {freeLast: true}, {joinRuns: true, freeLast: true}} {
		if least <= floor {
			break
		}
		if segments := p.segments(way); segments != nil {
			order := p.shrink(segments)
			if size := p.sizeOf(order); size < least {
				best, bestSegments, least = order, segments, size
			}
		}
	}
	return best, bestSegments, least
}

// floor returns a size that no order can beat.
func (p *planner) floor() model.Bytes {
	end := p.start
	for i, place := range p.shape.Layout.Members {
		if m := &p.trial.Decl.Members[i]; m.NoUniqueAddress || m.BitField && p.trial.Dialect.MicrosoftBitFields {
			return 0 // the first may overlap, and where the second stands may change the alignment
		}
		end += place.Size
	}
	if len(p.shape.Layout.VirtualBases) > 0 || slices.ContainsFunc(p.trial.Decl.Members, func(m model.Member) bool { return m.IsUnnamedBitField() }) {
		return end.Ceil()
	}
	return model.AlignUp(end.Ceil(), p.shape.Align)
}

type planner struct {
	room
	Options
	engine *rules.Engine
	trial  *rules.Trial
	shape  *rules.Shape
	start  model.Bits // the first free bit after bases and vptr
}

// unit is what moves as one: a member, or a run of bit-fields.
type unit struct {
	members []int
	size    model.Bits
	align   model.Bits
	isRun   bool
	// ends caches, for a run, how far it reaches from some starts.
	ends []model.Span
}

// segment is the units that may change places, and the fixed one after them.
type segment struct {
	free  []*unit
	fixed *unit // nil at the end
}

// grouping is a way to cut members into units. The plain way is tried first.
type grouping struct {
	joinRuns bool // all bit-fields of a segment form one run
	// freeLast lets a final array of one element move. Old code uses it as a
	// flexible array, so it stays last wherever that costs nothing.
	freeLast bool
}

// segments returns nil if a way of grouping changes nothing.
func (p *planner) segments(way grouping) []segment {
	members, places := p.trial.Decl.Members, p.shape.Layout.Members
	last := len(members) - 1
	count, endsInArray := finalArray(members[last].Type)
	isBitField := func(m model.Member) bool { return m.BitField }
	if way.freeLast && (!endsInArray || count != 1) || way.joinRuns && !slices.ContainsFunc(members, isBitField) {
		return nil
	}
	staysLast := endsInArray && count <= 1 && !way.freeLast
	segments := append(p.room.segments.empty(2), segment{free: p.orders.empty(len(members))})
	units, numbers := p.units.take(len(members)), p.numbers.take(len(members))
	var run *unit
	joined, reserved := false, false
	for i := range members {
		if i == 0 || members[i].BitField != members[i-1].BitField {
			reserved = startsReservedRun(members[i:])
		}
		current := &segments[len(segments)-1]
		u := &units[i]
		numbers[i], *u = i, unit{members: numbers[i : i+1 : i+1], size: places[i].Size, align: max(places[i].Align, 1).Bits()}
		if u.isRun = members[i].BitField; i+1 < len(places) && members[i].NoUniqueAddress {
			u.size = min(u.size, max(places[i+1].Offset-places[i].Offset, 0))
		}
		switch {
		case p.isFixed(i) || reserved || i == last && staysLast:
			current.fixed, run = u, nil
			segments = append(segments, segment{})
		case members[i].BitField && run != nil && (way.joinRuns || members[i-1].BitField):
			if run.size += u.size; members[i-1].BitField && !joined {
				run.members = numbers[run.members[0] : i+1 : i+1]
			} else {
				run.members, joined = append(run.members, i), true
			}
		default:
			if current.free = append(current.free, u); members[i].BitField {
				run = u
			}
		}
	}
	if way.joinRuns && !joined {
		return nil
	}
	return segments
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

// isFixed reports whether nothing may move past a member.
func (p *planner) isFixed(i int) bool {
	m := &p.trial.Decl.Members[i]
	if m.Type.IsFlexible() {
		return true // the mark of a place
	}
	if p.AcrossAligned {
		return false
	}
	x, _ := p.engine.Measure(p.trial, m.Type) // the trial has been laid out
	return p.shape.Layout.Members[i].Align > x.Natural
}

// finalArray returns the length of the array that a type is or ends in.
func finalArray(t *model.Type) (count int64, ok bool) {
	for t = t.Underlying(); t.Record != nil && len(t.Record.Decl.Members) > 0; {
		t = t.Record.Decl.Members[len(t.Record.Decl.Members)-1].Type.Underlying()
	}
	return t.Count, t.Kind == model.KindArray
}

var (
	byteType = &model.Type{Kind: model.KindScalar, Scalar: model.Char, Name: "char"}
	probe    = []model.Member{{Name: "probe", Type: byteType}}
)

// layOut asks the engine about a record like decl, with other members. The shape
// lasts until the next question, and is nil if the engine refuses.
func (p *planner) layOut(decl *model.Declaration, members []model.Member) *rules.Shape {
	p.asked = *p.trial
	p.asked.Decl, p.asked.Explain = *decl, false
	if p.asked.Decl.Members = members; p.engine.TryInto(&p.answer, &p.asked) != nil {
		return nil
	}
	return &p.answer
}

// endOf returns where the last of the members ends in a record like decl.
func (p *planner) endOf(decl *model.Declaration, members []model.Member) model.Bits {
	if shape := p.layOut(decl, members); shape != nil {
		return shape.Layout.Members[len(members)-1].End()
	}
	return model.MaxSize.Bits()
}

// place returns where a unit ends if it follows data that ends at a bit.
func (p *planner) place(u *unit, start model.Bits) model.Bits {
	if !u.isRun {
		return model.AlignUp(start, u.align) + u.size
	}
	const period = 16 * 8 // the widest storage unit
	phase := start % period
	for _, known := range u.ends {
		if known.Offset == phase {
			return start + known.Size
		}
	}
	if u.ends == nil {
		u.ends = p.ends.empty(8)
	}
	size := p.runEnd(u, phase) - phase
	u.ends = append(u.ends, model.Span{Offset: phase, Size: size})
	return start + size
}

// runEnd asks the engine where a run of bit-fields ends.
func (p *planner) runEnd(u *unit, start model.Bits) model.Bits {
	p.lead = model.Type{Kind: model.KindArray, Elem: byteType, Count: int64(start.Floor())}
	members := append(p.members[:0], model.Member{Name: "before", Type: &p.lead})
	if start%8 != 0 {
		members = append(members, model.Member{Type: byteType, BitField: true, Width: start % 8})
	}
	for _, i := range u.members {
		members = append(members, p.trial.Decl.Members[i])
	}
	decl := &model.Declaration{Language: p.trial.Decl.Language, Pack: p.trial.Decl.Pack, Packed: p.trial.Decl.Packed}
	if p.members = members; p.trial.Dialect.MicrosoftBitFields { // nothing else can use the rest of the unit
		p.members = append(members, model.Member{Name: "after", Type: byteType})
		return p.endOf(decl, p.members) - 8
	}
	return p.endOf(decl, members)
}

func (p *planner) reach(order []*unit, start model.Bits) model.Bits {
	for _, u := range order {
		start = p.place(u, start)
	}
	return start
}

func (p *planner) appendMembers(members []model.Member, order []*unit) []model.Member {
	for _, u := range order {
		for _, i := range u.members {
			members = append(members, p.trial.Decl.Members[i])
		}
	}
	return members
}

func (p *planner) sizeOf(order []*unit) model.Bytes {
	if p.members = p.appendMembers(p.members[:0], order); slices.Equal(p.members, p.trial.Decl.Members) {
		return p.shape.Size
	}
	if shape := p.layOut(&p.trial.Decl, p.members); shape != nil {
		return shape.Size
	}
	return model.MaxSize
}

func (p *planner) result(order []*unit) *Result {
	trial := *p.trial
	trial.Decl.Members = p.appendMembers(nil, order)
	result := &Result{Decl: trial.Decl}
	if result.Shape, _ = p.engine.Try(&trial); p.FewestMoves { // sizeOf has laid it out
		var origins []int
		for _, u := range order {
			origins = append(origins, u.members...)
		}
		result.Moved = movedAmong(origins)
	}
	return result
}

// movedAmong marks all but a longest increasing subsequence.
func movedAmong(origins []int) []bool {
	var tails []int // for each length, the position that ends the lowest such subsequence
	previous := make([]int, len(origins))
	for at, origin := range origins {
		length, _ := slices.BinarySearchFunc(tails, origin, func(tail, origin int) int { return origins[tail] - origin })
		if previous[at] = -1; length > 0 {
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
