package fit

import (
	"iter"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// guess changes one trait of a class that its own layout does not show.
type guess struct {
	kind  guessKind
	value model.Bytes
}

type guessKind uint8

const (
	guessAlignment guessKind = iota
	// guessAttribute is how much of the alignment an attribute requires. Under
	// Microsoft's ABI, packing cannot lower that much.
	guessAttribute
	// guessEnd is where the data of a base ends.
	guessEnd
	// guessMemberEnd is the same for a member that is [[no_unique_address]], where
	// its virtual bases count too.
	guessMemberEnd
)

// guessesAbout yields all guesses of one kind that can be made about a solved class.
func (s *Solver) guessesAbout(class *model.Record, kind guessKind) iter.Seq[guess] {
	return func(yield func(guess) bool) {
		shape, target := s.fits.Get(class).shape, s.Engine.Target()
		switch {
		case kind == guessAlignment, kind == guessAttribute && target.Microsoft():
			for align := model.Bytes(1); align <= alignmentBound(shape.Size, shape, target) && yield(guess{kind, align}); {
				align *= 2
			}
		case kind == guessEnd, kind == guessMemberEnd && !target.Microsoft():
			known := &s.alternatives(class).visibleEnds[kind-guessEnd]
			if known.Load() == 0 {
				known.Store(int64(s.visibleEnd(class, kind == guessMemberEnd)) + 1)
			}
			least := model.Bytes(known.Load() - 1)
			for end := max(least, 1); end <= min(shape.Size, least+maxFiller) && yield(guess{kind, end}); {
				end++
			}
		}
	}
}

// applyGuess returns a stand-in for a class that lasts as long as the latest edit.
func (w *workspace) applyGuess(g guess, class *rules.Shape) alternative {
	shape := w.standIn(class)
	return alternative{shape, Assumption{g.apply(shape, w.Engine.Target()), Assumed, class.Class}}
}

func (g guess) apply(shape *rules.Shape, target *model.Target) Claim {
	switch name := shape.Class.Name; {
	case g.kind == guessAlignment:
		if shape.Required = min(shape.Required, g.value); g.value > shape.Align {
			shape.Required = g.value
		}
		shape.Align, shape.BaseAlign = g.value, g.value
		return alignedTo(name, g.value)
	case g.kind == guessAttribute && g.value == 1:
		shape.Require(0)
		return Claim{Kind: PartAlignedByTypes, Subject: name}
	case g.kind == guessAttribute:
		shape.Require(g.value)
		return Claim{PartAlignedByAttribute, name, g.value}
	case g.kind == guessEnd:
		if !shape.Empty {
			shape.EndDataAt(g.value, target)
		}
		return Claim{BaseDataEnds, name, g.value}
	default:
		if !shape.Empty {
			shape.DataSize = g.value
		}
		return Claim{MemberDataEnds, name, g.value}
	}
}

// alignmentBound returns the highest alignment that a class of some size can
// have. Microsoft's ABI does not always round the size up after virtual bases.
func alignmentBound(size model.Bytes, class *rules.Shape, target *model.Target) model.Bytes {
	if target.Microsoft() && len(class.Layout.VirtualBases) > 0 {
		return min(size, maxAlignment)
	}
	return min(size&-size, maxAlignment)
}

// visibleEnd returns where the last recorded data of a class ends: that of a
// complete object, or of its non-virtual part.
func (s *Solver) visibleEnd(class *model.Record, complete bool) (end model.Bytes) {
	fields := model.Layouts(s.Layout).Fields(class, complete)
	for i := len(fields) - 1; i >= 0 && end == 0; i-- {
		switch field := fields[i]; {
		case field.Offset == model.Unknown:
		case field.Type == nil || field.Type.Underlying().Record == nil:
			end = field.End().Ceil()
		default:
			if inner := s.visibleEnd(field.Type.Underlying().Record, field.Member != nil); inner > 0 || i < len(fields)-lookBack {
				end = field.Offset.Floor() + max(inner, 1)
			}
		}
	}
	return end
}
