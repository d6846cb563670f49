package report

import (
	"cmp"
	"fmt"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// ObstacleText words why a type cannot be predicted.
func ObstacleText(o *compare.Obstacle) string {
	switch {
	case o.Foreign:
		return "there are no rules for its language"
	case o.Machine != nil:
		return "there are no rules for " + o.Machine.Name + ", which the binary is built for"
	case o.Undefined != nil:
		return "the source does not define it for " + prose.Join(each(o.Undefined, func(t *model.Target) string { return t.Name }), "or")
	case o.Part != "":
		return "it holds " + o.Part + ", which cannot be predicted"
	default:
		return remarksText(o.Remarks)
	}
}

// Doubts words what could change a prediction.
func Doubts(doubts []compare.Doubt) []string { return each(doubts, doubtText) }

func doubtText(d compare.Doubt) string {
	const mayBeTypedef = ", which in the source may be a typedef such as size_t or int64_t"
	member := d.Type + "::" + d.Part
	switch d.Kind {
	case compare.NotExplained:
		return "the rules do not explain the layout of " + d.Type + " in the binary"
	case compare.SystemType:
		return d.Type + " is a system type, which " + d.Target + " may define otherwise"
	case compare.PartlyAssumed:
		return "the declaration of " + d.Type + " is partly assumed: " + claimText(d.Claim)
	case compare.PackingAmbiguous:
		return fmt.Sprintf("%s fits both %s, taken here, and %s, which gives other offsets and size %d", d.Type, packedText(d.Taken), packedText(d.Other), d.Size)
	case compare.PackingInvisible:
		return fmt.Sprintf("%s is taken as not packed, which a binary for %s cannot show; packed, its size is %d", d.Type, d.Target, d.Size)
	case compare.BaseMayNotBePOD:
		return fmt.Sprintf("%s is taken as POD; a member initialiser, which the binary does not show, would free its tail and give %s size %d", d.Part, d.Type, d.Size)
	case compare.BitFieldTooWide:
		return member + " is wider than its type on " + d.Target
	case compare.TypedefNotKept:
		return member + " is recorded as " + d.Scalar + ", which may stand for a typedef such as size_t or DWORD: a PDB keeps none"
	case compare.TypedefLostInTrait:
		return member + " gets " + d.Scalar + " through a template" + mayBeTypedef
	case compare.TypedefLostInArgument:
		return cmp.Or(d.Type, "a template") + " is instantiated with " + d.Scalar + mayBeTypedef
	case compare.VtordispUnsure:
		return d.Type + " is taken to need a vtordisp; it needs none for an override that is pure, which GCC does not record"
	case compare.AlignmentClipped:
		return "GCC records an alignment in " + d.Type + " only as packing leaves it; on " + d.Target + " its attribute may ask for more"
	case compare.AlignmentMayBeLess:
		return fmt.Sprintf("the alignment attribute of %s moves nothing in the binary, which does not show how much it asks for; "+
			"if less, the size is %d and the alignment %d", d.Type, d.Size, d.Align)
	case compare.AlignmentLowered:
		return "the type of " + member + " lowers its alignment, which " + d.Target + " ignores; there the source may pack it instead"
	default:
		return d.Text
	}
}

func packedText(p compare.Packed) string {
	switch {
	case p.Attribute:
		return "the packed attribute"
	case p.Value == 0:
		return "a packed member type"
	default:
		return packText(p.Value)
	}
}
