package fit

import (
	"slices"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// maxAlignment is the largest unrecorded alignment that is assumed.
const maxAlignment = 1 << 16

// guesses returns other shapes that a part could have, through claims of some kinds.
// Unlike its alternatives, they are not backed by a declaration that gives its layout.
func (s *Solver) guesses(part *rules.Shape, kinds ...Kind) (all []alternative) {
	for _, kind := range kinds {
		for _, claim := range s.claimsAbout(part, kind) {
			if guess := s.suppose(part, claim); guess.shape.Traits != part.Traits {
				all = append(all, guess)
			}
		}
	}
	return all
}

// claimsAbout returns the claims of one kind that could be true of a solved part.
func (s *Solver) claimsAbout(part *rules.Shape, kind Kind) (claims []Claim) {
	name, microsoft := part.Class.Name, s.Engine.Target().Microsoft()
	switch {
	// Only under Microsoft's rules does it matter where an alignment comes from:
	// packing cannot lower what an attribute requires.
	case kind == Aligned, kind == PartAlignedByAttribute && microsoft:
		for align := model.Bytes(1); align <= s.alignmentBound(part); align *= 2 {
			if kind == PartAlignedByAttribute && align == 1 {
				claims = append(claims, Claim{Kind: PartAlignedByTypes, Subject: name})
			} else {
				claims = append(claims, Claim{kind, name, align})
			}
		}
	case kind == BaseDataEnds, kind == MemberDataEnds && !microsoft:
		visible := s.visibleEnd(part.Class, kind == MemberDataEnds)
		for end := max(visible, 1); end <= min(part.Size, visible+maxFiller); end++ {
			claims = append(claims, Claim{kind, name, end})
		}
	}
	return claims
}

// suppose returns the shape that a part has if a guess is true.
func (s *Solver) suppose(part *rules.Shape, guess Claim) alternative {
	shape := *part
	switch {
	case guess.Kind == Aligned:
		shape.Required = min(shape.Required, guess.Number)
		if guess.Number > shape.Align {
			shape.Required = guess.Number
		}
		shape.Align, shape.BaseAlign = guess.Number, guess.Number
	case guess.Kind == PartAlignedByAttribute, guess.Kind == PartAlignedByTypes:
		shape.Require(guess.Number)
	case guess.Kind == BaseDataEnds && !shape.Empty:
		shape.EndDataAt(guess.Number, s.Engine.Target())
	case guess.Kind == MemberDataEnds && !shape.Empty:
		shape.DataSize = guess.Number
	}
	return alternative{shape: &shape, Assumption: Assumption{guess, Assumed, part.Class}}
}

// alignmentBound returns the highest alignment that a class of its observed size can
// have. Microsoft's ABI does not always round the size up after virtual bases.
func (s *Solver) alignmentBound(class *rules.Shape) model.Bytes {
	size := class.Class.Layout.Size
	if s.Engine.Target().Microsoft() && len(class.Layout.VirtualBases) > 0 {
		return min(size, maxAlignment)
	}
	return min(size.MostAlignment(), maxAlignment)
}

// visibleEnd returns where the last recorded data of a class ends: that of a
// complete object, or of its non-virtual part.
func (s *Solver) visibleEnd(class *model.Record, complete bool) model.Bytes {
	fields := model.Layouts(s.Layout).Fields(class, complete)
	for i, field := range slices.Backward(fields) {
		if field.Offset == model.Unknown {
			continue
		}
		if field.Type == nil || field.Type.Underlying().Record == nil {
			return field.End().Ceil()
		}
		// One of the last fields that holds no data may overlap those before it.
		inner := s.visibleEnd(field.Type.Underlying().Record, field.Member != nil)
		if inner > 0 || i < len(fields)-lookBack {
			return field.Offset.Floor() + max(inner, 1)
		}
	}
	return 0
}
