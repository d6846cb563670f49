package fit

import (
	"fmt"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// guess changes one trait of a class that its own layout does not show.
type guess struct {
	text   string
	change func(*rules.Shape) *rules.Shape
}

func (g guess) about(class *rules.Shape) alternative {
	return alternative{shape: g.change(class), Assumption: Assumption{Assumed, g.text, class.Class}}
}

// guesses are all that can be made about one class, by what they change.
type guesses struct{ alignment, attribute, end, memberEnd []guess }

func (s *Solver) guessesAbout(class *model.Record) *guesses {
	f, target := s.fits.Get(class), s.Engine.Target()
	f.guess.Do(func() {
		f.guesses = &guesses{
			alignmentGuesses(f.shape, target), attributeGuesses(f.shape, target), endGuesses(f.shape, target, false), endGuesses(f.shape, target, true),
		}
	})
	return f.guesses
}

func alignmentGuess(class *model.Record, align model.Bytes) guess {
	return guess{fmt.Sprintf("%s is aligned to %d, which is not recorded", class.Name, align), func(class *rules.Shape) *rules.Shape {
		shape := *class
		shape.Align, shape.BaseAlign, shape.Required = align, align, min(shape.Required, align)
		if align > class.Align {
			shape.Required = align
		}
		return &shape
	}}
}

// alignmentBound returns the highest alignment that a class of some size can
// have. Microsoft's ABI does not always round the size up after virtual bases.
func alignmentBound(size model.Bytes, class *rules.Shape, target *model.Target) model.Bytes {
	if target.Microsoft() && len(class.Layout.VirtualBases) > 0 {
		return min(size, maxAlignment)
	}
	return min(size&-size, maxAlignment)
}

func alignmentGuesses(class *rules.Shape, target *model.Target) (guesses []guess) {
	for align := model.Bytes(1); align <= alignmentBound(class.Size, class, target); align *= 2 {
		guesses = append(guesses, alignmentGuess(class.Class, align))
	}
	return guesses
}

// attributeGuesses vary how much of a class's alignment an attribute requires.
// Under Microsoft's ABI, packing cannot lower that much.
func attributeGuesses(class *rules.Shape, target *model.Target) (guesses []guess) {
	for align := model.Bytes(1); target.Microsoft() && align <= alignmentBound(class.Size, class, target); align *= 2 {
		text, required := fmt.Sprintf("an attribute in %s requires alignment %d, which is not recorded", class.Class.Name, align), align
		if align == 1 {
			text, required = class.Class.Name+" owes its alignment to its types, not to an attribute", 0
		}
		guesses = append(guesses, guess{text, func(class *rules.Shape) *rules.Shape { return class.WithRequired(required) }})
	}
	return guesses
}

// endGuesses vary where the data of a class ends: as a base, or as a member that
// is [[no_unique_address]], where its virtual bases count too.
func endGuesses(class *rules.Shape, target *model.Target, asMember bool) (guesses []guess) {
	if asMember && target.Microsoft() {
		return nil
	}
	least, where := visibleEnd(class.Class, asMember), ""
	if asMember {
		where = " of a member"
	}
	// The name is cut short, as each guess keeps a copy.
	for end := max(least, 1); end <= min(class.Size, least+maxFiller); end++ {
		change := func(class *rules.Shape) *rules.Shape {
			switch {
			case class.Empty:
				return class
			case asMember:
				return class.WithMemberEnd(end)
			default:
				return class.WithDataEnd(end, target)
			}
		}
		text := fmt.Sprintf("the data of %.1000s ends at byte %d%s, through an unnamed bit-field or [[no_unique_address]] in it", class.Class.Name, end, where)
		guesses = append(guesses, guess{text, change})
	}
	return guesses
}

// visibleEnd returns where the last recorded data of a class ends: that of a
// complete object, or of its non-virtual part.
func visibleEnd(class *model.Record, complete bool) (end model.Bytes) {
	fields := class.Fields(complete)
	for i := len(fields) - 1; i >= 0 && end == 0; i-- {
		switch field := fields[i]; {
		case field.Offset == model.Unknown:
		case field.Type == nil || field.Type.Underlying().Record == nil:
			end = field.End().Ceil()
		default:
			if inner := visibleEnd(field.Type.Underlying().Record, field.Member != nil); inner > 0 || i < len(fields)-lookBack {
				end = field.Offset.Floor() + max(inner, 1)
			}
		}
	}
	return end
}
