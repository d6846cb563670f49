package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/structlens/structlens/internal/compare/check"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

func violationText(name string, v check.Violation) string {
	if v.Target != "" {
		name += " on " + v.Target
	}
	if v.Predicted {
		name += ", if its virtual bases lie where the rules put them,"
	}
	return fmt.Sprintf("%s %s, but %v requires %s", name, breachText(v), v.Policy, requirementText(v.Requirement))
}

func requirementText(r check.Requirement) string {
	switch r.Key {
	case check.KeyNoPadding, check.KeyNoVPtr:
		return string(r.Key)
	case check.KeyOffsets:
		return fmt.Sprintf("%s at %d", prose.Printable(r.Member), r.Value)
	case check.KeyBitOffsets:
		return fmt.Sprintf("%s at bit %d", prose.Printable(r.Member), r.Value)
	case check.KeyTypes:
		return prose.Printable(r.Member + " to be " + r.Spelling)
	case check.KeyWidths:
		return prose.Printable(r.Member) + " to take " + prose.Count(r.Value, "byte")
	case check.KeyBitWidths:
		return prose.Printable(r.Member) + " to take " + prose.Count(r.Value, "bit")
	case check.KeySameLine:
		return fmt.Sprintf("%s in one cache line of %d bytes", prose.Printable(prose.Join(r.Members, "and")), r.Value)
	case check.KeyOtherLines:
		return fmt.Sprintf("%s in separate cache lines of %d bytes", prose.Printable(prose.Join(r.Members, "and")), r.Value)
	case check.KeySameOn:
		return "the same layout on " + prose.Join(r.Targets, "and")
	default:
		return fmt.Sprintf("%s = %d", r.Key, r.Value)
	}
}

var plainBreaches = map[check.PlainBreach]string{
	check.PaddingUnseen:  "holds a type that is only declared, so that its padding cannot be told",
	check.VPtrUnseen:     "holds a type that is only declared, which may have a vptr",
	check.HasVirtualBase: "has a hidden pointer for a virtual base",
}

func breachText(v check.Violation) string {
	switch b := v.Breach.(type) {
	case check.PlainBreach:
		if b == check.NoSuchMember {
			return fmt.Sprintf("has no member %q", v.Member)
		}
		if b == check.WidthUnseen {
			return "has " + v.Member + " of a type that is only declared, so that its width cannot be told"
		}
		return plainBreaches[b]
	case check.HasWidth:
		return "has " + v.Member + " in " + prose.Bits(model.Bits(b))
	case check.HasType:
		if b.Portable != "" && !strings.HasSuffix(b.Declared, b.Portable) {
			return "has " + v.Member + " as " + b.Declared + " (" + b.Portable + ")"
		}
		return "has " + v.Member + " as " + b.Declared
	case check.DeclaresPack:
		if b == 0 {
			return "is not packed in its source, which raises its alignment though no offset moves"
		}
		return "is packed to " + digits(b) + " in its source"
	case check.WrongLines:
		return wrongLinesText(v.Key, b)
	case check.Unwritten:
		return unwrittenText(b)
	case check.HasSize:
		return "is " + prose.Bytes(model.Bytes(b))
	case check.HasPacking:
		return "is " + b.Verdict.String() + ", " + fitsText(b)
	case check.HasPadding:
		return "has " + prose.Bits(model.Bits(b)) + " of padding"
	case check.HasNestedPadding:
		where := "inside " + cmp.Or(b.Member, "a member of a base")
		if b.FirstHole != model.Unknown {
			where = "the first at " + digits(b.FirstHole)
		}
		return "has " + prose.Bits(b.Total) + " of padding, " + where
	case check.HasOffset:
		if b%8 != 0 {
			return fmt.Sprintf("has %s at bit %d", v.Member, b)
		}
		return fmt.Sprintf("has %s at %d", v.Member, b/8)
	case check.HasVPtr:
		return "has a vptr at " + digits(b)
	case check.HoldsVPtr:
		return "holds " + b.Part + ", which has a vptr"
	case check.BitOrderDiffers:
		return "has bit-fields, whose order differs between " + b.First + " and " + b.Other
	case check.LayoutDiffers:
		causes := firstOf(2, Reasons(b.Reasons), Details(b.Details), differingParts(b.CausedBy))
		return fmt.Sprintf("is %s on %s and %s on %s (%s)", prose.Bytes(b.Sizes[0]), b.Targets[0], prose.Bytes(b.Sizes[1]), b.Targets[1], causes)
	case check.UnknownOn:
		return unknownOnText(b)
	default:
		panic(fmt.Sprintf("no words for %T", b))
	}
}

func wrongLinesText(key check.Key, b check.WrongLines) string {
	words := "has " + b.First + " and " + b.Second + " in one cache line"
	if b.First == b.Second {
		words = "has " + b.First + " across two cache lines"
	} else if key == check.KeySameLine {
		words = "has " + b.First + " and " + b.Second + " in different cache lines"
	}
	if b.Start == 0 {
		return words
	}
	return fmt.Sprintf("%s when an object starts %s into one, as its alignment of %d allows", words, prose.Bytes(b.Start), b.Alignment)
}

func unwrittenText(b check.Unwritten) string {
	member := b.Member
	if b.Holder != "" {
		member += " of " + b.Holder
	}
	switch b.Kind {
	case check.InBranch:
		return "has " + prose.Bits(b.Bits) + " of padding inside the union branch " + member
	case check.AfterBranch:
		return "has " + prose.Bits(b.Bits) + " that the union branch " + member + " leaves unwritten"
	default:
		return "has " + prose.Bits(b.Bits) + " that the long double " + member + " does not use"
	}
}

func fitsText(b check.HasPacking) string {
	switch {
	case !b.Verdict.IsExplained():
		return "so that its packing cannot be told"
	case len(b.Pack) == 0:
		return "and no pack value gives its layout"
	default:
		return "and fits pack " + numbers(b.Pack, "or")
	}
}

func unknownOnText(b check.UnknownOn) string {
	switch {
	case b.Obstacle != nil:
		return "cannot be predicted for " + b.Target + " (" + ObstacleText(b.Obstacle) + ")"
	case b.Doubt != nil:
		return "is uncertain on " + b.Target + " (" + doubtText(*b.Doubt) + ")"
	default:
		return "is incomplete on " + b.Target
	}
}

// unmatchedHint says why a rule may have matched nothing.
func unmatchedHint(p check.Unmatched) string {
	const unused = "; compilers leave out unused types unless given -fno-eliminate-unused-debug-types"
	switch {
	case p.Match == "":
		return "; none is declared under that path" + unused
	case p.Elsewhere != "":
		return fmt.Sprintf(" in %q; %s is declared at %s", p.DeclaredIn, p.Elsewhere, cmp.Or(p.Place, "no recorded place"))
	case p.OnlyDeclared != "":
		return "; " + p.OnlyDeclared + " is only declared: give the binary that defines it, or " + defineAllClasses
	case p.Near != "":
		return "; did you mean " + p.Near + "?"
	default:
		return unused
	}
}
