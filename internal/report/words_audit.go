package report

import (
	"fmt"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// AuditMessage words a finding of an audit, to follow the name of its type.
func AuditMessage(f compare.Finding) string {
	switch p := f.Problem.(type) {
	case compare.NoLayout:
		return "the rules cannot lay it out: " + remarksText(p.Remarks)
	case compare.OtherLayout:
		return "no rule or assumption gives this layout: " + differenceText(p.Difference)
	case compare.MisplacedVPtr:
		return "a vptr is not where the ABI puts it: " + differenceText(p.Difference)
	case compare.Misaligned:
		return misalignedText(p)
	case compare.SharedLine:
		return sharedLineText(p)
	case compare.Reorderable:
		return "reordering the members would save " + prose.Bytes(p.Saving) + " of " + digits(p.Size)
	default:
		panic(fmt.Sprintf("no words for %T", p))
	}
}

func misalignedText(p compare.Misaligned) string {
	const listed = 3
	lead := "packing misaligns what a pointer cannot safely reach on " + p.Target
	switch p.Kind {
	case compare.MisalignedVPtr:
		lead = "packing misaligns a vptr"
	case compare.MisalignedAtomic:
		lead = "packing misaligns an atomic"
	}
	if p.Lock {
		lead = "packing misaligns a lock"
	}
	if len(p.Parts) == 0 {
		return fmt.Sprintf("%s in an array: size %d is no multiple of %d", lead, p.Size, p.Needs)
	}
	places := each(p.Parts[:min(len(p.Parts), listed)], func(part compare.MisalignedPart) string {
		return fmt.Sprintf("%s at %d (needs %d)", partText(part.Part), part.Offset, part.Needs)
	})
	return lead + ": " + andMore(places, len(p.Parts))
}

func sharedLineText(p compare.SharedLine) string {
	const listed = 4
	places := each(p.Members[:min(len(p.Members), listed)], func(m compare.Contender) string { return m.Name + " at " + digits(m.Offset) })
	message := fmt.Sprintf("%s share a cache line of %d bytes", andMore(places, len(p.Members)), p.Line)
	if p.Lines > 1 {
		message += ", and others share " + prose.Count(p.Lines-1, "more line")
	}
	return message + "; threads that use different ones slow each other down"
}

func partText(p compare.Part) string {
	if p.Kind.IsBase() {
		return "base " + p.Name
	}
	return p.Name
}

var quantities = map[compare.Quantity]string{compare.Offset: "offset", compare.Size: "size", compare.Alignment: "alignment"}

// differenceSubject names a figure in a sentence: "the offset of base Device".
func differenceSubject(d compare.Difference) string {
	quantity := "the " + quantities[d.Quantity]
	switch {
	case d.Of == compare.Part{}:
		return quantity
	case d.Of.Kind == model.FieldVPtr || d.Of.Kind == model.FieldVBPtr:
		return quantity + " of the " + d.Of.Name
	default:
		return quantity + " of " + partText(d.Of)
	}
}

// differenceLabel names a figure in a table, where most rows are offsets.
func differenceLabel(d compare.Difference) string {
	switch {
	case d.Of == compare.Part{}:
		return quantities[d.Quantity]
	case d.Quantity == compare.Offset:
		return partText(d.Of)
	default:
		return quantities[d.Quantity] + " of " + partText(d.Of)
	}
}

func differenceText(d compare.Difference) string {
	position := func(bits model.Bits) string {
		switch {
		case bits == model.Unknown:
			return "absent"
		case bits%8 != 0:
			return fmt.Sprintf("%d bit %d", bits/8, bits%8)
		default:
			return digits(bits / 8)
		}
	}
	return fmt.Sprintf("%s is %s, predicted %s", differenceSubject(d), position(d.Observed), position(d.Predicted))
}
