package report

import (
	"fmt"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

const hiddenCause = ", through an unnamed bit-field or [[no_unique_address]] in it"

// In these formats, %[1]s is the subject and %[2]d the number.
var claimFormats = map[fit.Kind]string{
	fit.RecordPacked:           "the type is packed",
	fit.MemberPacked:           "%[1]s is packed",
	fit.MemberOrTypePacked:     "%[1]s, or its type, is packed",
	fit.PartPackedUnseen:       "%[1]s is packed, to alignment %[2]d, which its own layout does not show",
	fit.RecordAligned:          "the type is aligned to %[2]d, which is not recorded",
	fit.Aligned:                "%[1]s is aligned to %[2]d, which is not recorded",
	fit.MemberIsVector:         "%[1]s is a vector, or aligned to %[2]d, which is not recorded",
	fit.MemberIsAtomic:         "%[1]s is _Atomic, which DWARF before version 5 cannot say",
	fit.PartAlignedByTypes:     "%[1]s owes its alignment to its types, not to an attribute",
	fit.PartAlignedByAttribute: "an attribute in %[1]s requires alignment %[2]d, which is not recorded",
	fit.BitFieldBefore:         "an unnamed bit-field comes before %[1]s",
	fit.BitFieldAtEnd:          "an unnamed bit-field follows the last member",
	fit.BitFieldInPart:         "%[1]s holds an unnamed bit-field",
	fit.FullWidthBitField:      "%[1]s is a bit-field as wide as its type",
	fit.MemberOverlaps:         "%[1]s is [[no_unique_address]]",
	fit.AllMembersOverlap:      "the members of %[1]s are [[no_unique_address]]",
	fit.BaseDataEnds:           "the data of %[1]s ends at byte %[2]d" + hiddenCause,
	fit.MemberDataEnds:         "the data of %[1]s ends at byte %[2]d of a member" + hiddenCause,
	fit.RecordEmptyBases:       "the class is __declspec(empty_bases)",
	fit.PartEmptyBases:         "%[1]s is __declspec(empty_bases)",
	fit.PartAndBasesEmptyBases: "%[1]s and its bases are __declspec(empty_bases)",
	fit.PartIsPOD:              `%[1]s is POD: its special members are "= default", and its compiler allows that in a POD`,
	fit.PartNotPOD:             "%[1]s is not POD, for a reason that debug info does not record, such as a member initialiser",
	fit.PartNotPODUnderGCC:     notPODFormat(true),
	fit.PartNotPODUnderClang:   notPODFormat(false),
	fit.VtordispNever:          "it gets no vtordisp (/vd0, #pragma vtordisp, or its constructors are implicit)",
	fit.VtordispAlways:         "every virtual base with a vfptr gets a vtordisp (/vd2 or #pragma vtordisp)",
	fit.MicrosoftBitFields:     "Microsoft's bit-field convention applies (-mms-bitfields or ms_struct)",
	fit.GCCBitFields:           "GCC's bit-field convention applies (-mno-ms-bitfields or gcc_struct)",
	fit.AlignDouble:            "double and long long align to 8 (-malign-double)",
}

func notPODFormat(gcc bool) string {
	const special = model.DefaultedConstructor
	rule := rules.PODRule(rules.Dialect{GCC: gcc, NonPOD: special}, special)
	return "%[1]s is not POD: " + rule + "; or it has a member initialiser"
}

func claimText(c fit.Claim) string {
	format := claimFormats[c.Kind]
	if (c.Kind == fit.MemberPacked || c.Kind == fit.MemberOrTypePacked) && c.Number > 1 {
		format += ", with alignment %[2]d"
	}
	if !strings.Contains(format, "%[") {
		return format
	}
	return fmt.Sprintf(format, c.Subject, c.Number)
}

func remarkText(r fit.Remark) string {
	const noTable = ", and the binary holds no table that gives it"
	switch r.Kind {
	case fit.BaseOnlyDeclared:
		return "base " + r.Subject + " is only declared"
	case fit.BaseIncomplete:
		return "base " + r.Subject + " is incomplete"
	case fit.MemberTypeOnlyDeclared:
		return r.Subject + " has type " + r.Detail + ", which is only declared"
	case fit.MembersUndescribed:
		return "the debug info does not describe its members"
	case fit.MemberSizeUnknown:
		return "the debug info does not give the size of " + r.Subject
	case fit.VirtualBaseDependsOnPack:
		return "the offset of virtual base " + r.Subject + " depends on the pack value" + noTable
	case fit.VirtualBaseDependsOnAssumption:
		return "the offset of virtual base " + r.Subject + " depends on what is assumed" + noTable
	case fit.PackedOrNoVtordisp:
		return "it is packed, or gets no vtordisp (/vd0 or #pragma vtordisp): the debug info cannot tell which"
	default:
		return r.Detail
	}
}

func remarksText(remarks []fit.Remark) string { return strings.Join(each(remarks, remarkText), "; ") }

// Assumptions words what a verdict assumes.
func Assumptions(c compare.Caveats) []string { return each(c.Assumptions, claimText) }

// Notes words the other caveats of a verdict.
func Notes(c compare.Caveats) []string {
	notes := append(each(c.Remarks, remarkText), each(c.Choices, claimText)...)
	if len(c.Suspects) > 0 {
		names := each(c.Suspects, func(r *model.Record) string { return r.Name })
		notes = append(notes, "either this type or "+prose.Join(names, "and")+" is packed: the debug info cannot tell which")
	}
	for _, part := range c.Undefined {
		if part.Definitions > 1 {
			notes = lists.AppendOnce(notes, fmt.Sprintf("%d types are named %s, and the debug info does not say which is meant", part.Definitions, part.Name))
		}
	}
	return notes
}
