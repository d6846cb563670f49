package fit

import (
	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// appendParts appends the shapes of a reading's bases and member types.
func (s *Solver) appendParts(shapes []*rules.Shape, r *edit) []*rules.Shape {
	shapes = s.appendBases(shapes, r)
	for i := range r.Trial.Decl.Members {
		if part := r.Trial.Decl.Members[i].Type.Stored(); part != nil {
			shape, _ := s.Engine.ShapeIn(&r.Trial, part) // the reading has been run
			shapes = append(shapes, shape)
		}
	}
	return shapes
}

// highestAlignment returns the most that any choice among the readings of its parts
// could give a record.
func (s *Solver) highestAlignment(r *edit, limit Weight) model.Bytes {
	align := r.Shape.Align
	for _, part := range s.appendParts(make([]*rules.Shape, 0, 16), r) {
		for _, alt := range s.alternatives(part.Class).upTo(limit) {
			align = max(align, alt.shape.Align)
			for _, base := range alt.shape.VirtualBaseShapes() {
				align = max(align, base.Align)
			}
		}
	}
	return align
}

// isWithinReach reports whether the observed layout lies between those with every
// part at its tightest and at its loosest. If not, choosing among the readings
// of parts is hopeless.
func (w *workspace) isWithinReach(r *edit, limit Weight) bool {
	defer w.rewind(w.mark())
	tight, loose := w.edit(&r.Reading), w.edit(&r.Reading)
	loose.Trial.Decl.Members = r.Trial.Class.Decl.Members // with each recorded alignment
	parts := w.appendParts(make([]*rules.Shape, 0, 16), r)
	if len(parts) > maxAlternatives {
		return true
	}
	first := len(r.Trial.StandIns)
	for _, part := range parts {
		tight.Trial.StandIns, loose.Trial.StandIns = append(tight.Trial.StandIns, w.standIn(part)), append(loose.Trial.StandIns, w.standIn(part))
	}
	allow := func(shape *rules.Shape) {
		for i, part := range parts {
			if part.Class == shape.Class {
				tight.Trial.StandIns[first+i].Tighten(shape)
				loose.Trial.StandIns[first+i].Loosen(shape)
			}
		}
	}
	for _, part := range parts {
		for _, alt := range w.alternatives(part.Class).upTo(limit) {
			allow(alt.shape)
			for _, base := range alt.shape.VirtualBaseShapes() {
				allow(base)
			}
		}
	}
	if !w.run(tight) || !w.run(loose) {
		return true
	}
	// A vbptr may take less room after a looser base than after a tighter one.
	var slack model.Bits
	if loose.Shape.Layout.OwnPointer(model.FieldVBPtr) > 0 {
		slack = loose.Shape.Align.Bits()
	}
	for observed, predicted := range tight.offsets {
		if observed < predicted-slack {
			return false
		}
	}
	for observed, predicted := range loose.offsets {
		if observed > predicted+slack {
			return false
		}
	}
	return true
}

// scalarsFollowOn reports whether each plain member that holds no record lies where
// its alignment puts it after the one before. No choice among the readings of
// parts can mend one that does not.
func (r *Reading) scalarsFollowOn() bool {
	class := r.Trial.Class
	members, observed, predicted := class.Decl.Members, class.Layout.Members, r.Shape.Layout.Members
	for i := 1; i < len(members) && class.Decl.Kind != model.Union; i++ {
		if m := &members[i]; m.BitField || members[i-1].BitField || m.Align != 0 || m.Type.Stored() != nil {
			continue
		}
		if observed[i].Offset != model.AlignUp(observed[i-1].Offset+predicted[i-1].Size, predicted[i].Align.Bits()) {
			return false
		}
	}
	return true
}
