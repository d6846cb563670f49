package fit

import (
	"fmt"
	"strings"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

const hiddenCause = ", through an unnamed bit-field or [[no_unique_address]] in it"

// In these formats, %[1]s is the subject and %[2]d the number.
var claimFormats = [kindCount]string{
	RecordPacked:           "the type is packed",
	MemberPacked:           "%[1]s is packed",
	MemberOrTypePacked:     "%[1]s, or its type, is packed",
	PartPackedUnseen:       "%[1]s is packed, to alignment %[2]d, which its own layout does not show",
	RecordAligned:          "the type is aligned to %[2]d, which is not recorded",
	Aligned:                "%[1]s is aligned to %[2]d, which is not recorded",
	MemberIsVector:         "%[1]s is a vector, or aligned to %[2]d, which is not recorded",
	PartAlignedByTypes:     "%[1]s owes its alignment to its types, not to an attribute",
	PartAlignedByAttribute: "an attribute in %[1]s requires alignment %[2]d, which is not recorded",
	BitFieldBefore:         "an unnamed bit-field comes before %[1]s",
	BitFieldAtEnd:          "an unnamed bit-field follows the last member",
	BitFieldInPart:         "%[1]s holds an unnamed bit-field",
	FullWidthBitField:      "%[1]s is a bit-field as wide as its type",
	MemberOverlaps:         "%[1]s is [[no_unique_address]]",
	AllMembersOverlap:      "the members of %[1]s are [[no_unique_address]]",
	BaseDataEnds:           "the data of %[1]s ends at byte %[2]d" + hiddenCause,
	MemberDataEnds:         "the data of %[1]s ends at byte %[2]d of a member" + hiddenCause,
	RecordEmptyBases:       "the class is __declspec(empty_bases)",
	PartEmptyBases:         "%[1]s is __declspec(empty_bases)",
	PartAndBasesEmptyBases: "%[1]s and its bases are __declspec(empty_bases)",
	PartIsPOD:              `%[1]s is POD: its special members are "= default", and its compiler allows that in a POD`,
	PartNotPOD:             "%[1]s is not POD, for a reason that debug info does not record, such as a member initialiser",
	PartNotPODUnderGCC:     notPODFormat(true),
	PartNotPODUnderClang:   notPODFormat(false),
	VtordispNever:          "it gets no vtordisp (/vd0, #pragma vtordisp, or its constructors are implicit)",
	VtordispAlways:         "every virtual base with a vfptr gets a vtordisp (/vd2 or #pragma vtordisp)",
	MicrosoftBitFields:     "Microsoft's bit-field convention applies (-mms-bitfields or ms_struct)",
	GCCBitFields:           "GCC's bit-field convention applies (-mno-ms-bitfields or gcc_struct)",
	AlignDouble:            "double and long long align to 8 (-malign-double)",
}

func notPODFormat(gcc bool) string {
	const special = model.DefaultedConstructor
	rule := rules.PODRule(rules.Dialect{GCC: gcc, NonPOD: special}, special)
	return "%[1]s is not POD: " + rule + "; or it has a member initialiser"
}

// Text is empty if a claim is not worth a mention.
func (c Claim) Text() string {
	format := claimFormats[c.Kind]
	if (c.Kind == MemberPacked || c.Kind == MemberOrTypePacked) && c.Number > 1 {
		format += ", with alignment %[2]d"
	}
	if !strings.Contains(format, "%[") {
		return format
	}
	return fmt.Sprintf(format, c.Subject, c.Number)
}

// Text words a remark.
func (r Remark) Text() string {
	const noTable = ", and the binary holds no table that gives it"
	switch r.Kind {
	case BaseOnlyDeclared:
		return "base " + r.Subject + " is only declared"
	case BaseIncomplete:
		return "base " + r.Subject + " is incomplete"
	case MemberTypeOnlyDeclared:
		return r.Subject + " has type " + r.Detail + ", which is only declared"
	case MembersUndescribed:
		return "the debug info does not describe its members"
	case MemberSizeUnknown:
		return "the debug info does not give the size of " + r.Subject
	case VirtualBaseDependsOnPack:
		return "the offset of virtual base " + r.Subject + " depends on the pack value" + noTable
	case VirtualBaseDependsOnAssumption:
		return "the offset of virtual base " + r.Subject + " depends on what is assumed" + noTable
	default:
		return r.Detail
	}
}

func notesOf(remarks []Remark) (notes []string) {
	for _, remark := range remarks {
		notes = append(notes, remark.Text())
	}
	return notes
}
