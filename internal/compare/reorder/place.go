package reorder

import (
	"slices"

	"github.com/structlens/structlens/model"
)

var byteType = &model.Type{Kind: model.KindScalar, Scalar: model.Char, Name: "char"}

// reach returns where some units end if they follow data that ends at a bit.
func (p *planner) reach(order []*unit, start model.Bits) model.Bits {
	for _, u := range order {
		start = p.place(u, start)
	}
	return start
}

// place is reach for one unit.
func (p *planner) place(u *unit, start model.Bits) model.Bits {
	if !u.isRun {
		return model.AlignUp(start, u.align) + u.size
	}
	// The length of a run depends only on where it starts in the widest storage unit.
	const widest = 16 * 8
	phase := start % widest
	length, known := u.lengths[phase]
	if !known {
		length = p.runEnd(u, phase) - phase
		if u.lengths == nil {
			u.lengths = map[model.Bits]model.Bits{}
		}
		u.lengths[phase] = length
	}
	return start + length
}

// runEnd asks the engine where a run of bit-fields ends, by putting it in a record
// after members that fill all up to the start.
func (p *planner) runEnd(u *unit, start model.Bits) model.Bits {
	bytes := &model.Type{Kind: model.KindArray, Elem: byteType, Count: int64(start.Floor())}
	lead := []model.Member{{Name: "before", Type: bytes}}
	if start%8 != 0 {
		lead = append(lead, model.Member{Type: byteType, BitField: true, Width: start % 8})
	}
	members := slices.Concat(lead, p.membersAt(u.members))
	decl := model.Declaration{Language: p.trial.Decl.Language, Pack: p.trial.Decl.Pack, Packed: p.trial.Decl.Packed}
	if p.trial.Dialect.MicrosoftBitFields {
		return p.nextFreeByte(decl, members) // nothing else can use the rest of the storage unit
	}
	return p.endOf(decl, members)
}

// nextFreeByte returns where a char would lie after some members in a record like decl.
func (p *planner) nextFreeByte(decl model.Declaration, members []model.Member) model.Bits {
	return p.endOf(decl, append(members, model.Member{Name: "after", Type: byteType})) - 8
}

// endOf returns where the last of some members ends in a record like decl.
func (p *planner) endOf(decl model.Declaration, members []model.Member) model.Bits {
	trial := *p.trial
	trial.Decl = decl
	trial.Decl.Members = members
	shape, err := p.engine.Try(&trial)
	if err != nil {
		return model.MaxSize.Bits()
	}
	return shape.Layout.Members[len(members)-1].End()
}
