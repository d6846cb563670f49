package fit

import "github.com/structlens/structlens/model"

// Assumption is something that a reading takes for granted.
type Assumption struct {
	Claim
	Weight Weight
	// Part is the base or member type that is read in another way, if any. The
	// claim may be about a type that lies deeper inside it.
	Part *model.Record
}

// Claim is what an assumption says. It holds no pointer, so claims from two
// programs can be compared with ==.
type Claim struct {
	Kind Kind
	// Subject is the label of a member or the name of a type, as the kind says.
	Subject string
	// Number is an alignment or an offset, for the kinds that have one.
	Number model.Bytes
}

// Weight is how much an assumption asks.
type Weight uint8

// The weights, from the lightest.
const (
	// Free picks one of the equally likely meanings of what is recorded.
	Free Weight = iota
	// PartPacked takes a part's type as packed, which its own layout allows.
	PartPacked
	// Assumed supplies something that debug info leaves out.
	Assumed
)

// Kind is an entry in the catalogue of assumptions. "The record" is the one being
// fitted, and a "part" is the type of one of its bases or members, at any depth.
type Kind uint8

// The catalogue, by topic.
const (
	// Unremarkable is a choice that is not worth a mention.
	Unremarkable Kind = iota

	// RecordPacked says that the record is packed.
	RecordPacked
	// MemberPacked says that the member Subject is packed, to alignment Number.
	MemberPacked
	// MemberOrTypePacked says that the member Subject, or the record that is its
	// type, is packed, to alignment Number.
	MemberOrTypePacked
	// PartPackedUnseen says that the part Subject is packed, to alignment Number,
	// though that moves nothing in its own layout.
	PartPackedUnseen

	// RecordAligned says that the record has the alignment Number.
	RecordAligned
	// Aligned says that the member or part Subject has the alignment Number.
	Aligned
	// MemberIsVector says that the member Subject, which CodeView writes as an
	// array, is a vector of Number bytes or is aligned like one.
	MemberIsVector
	// MemberIsAtomic says that the member Subject is _Atomic.
	MemberIsAtomic
	// PartAlignedByTypes says that no attribute causes the alignment of the part Subject.
	PartAlignedByTypes
	// PartAlignedByAttribute says that an attribute in the part Subject requires
	// the alignment Number.
	PartAlignedByAttribute

	// BitFieldBefore says that an unnamed bit-field comes before the member Subject.
	BitFieldBefore
	// BitFieldAtEnd says that an unnamed bit-field follows the last member.
	BitFieldAtEnd
	// BitFieldInPart says that the part Subject, which looks empty, holds an
	// unnamed bit-field.
	BitFieldInPart
	// FullWidthBitField says that the member Subject is a bit-field as wide as its type.
	FullWidthBitField
	// MemberOverlaps says that the member Subject is [[no_unique_address]]. A
	// member of a part is named as Part::member.
	MemberOverlaps
	// AllMembersOverlap says that every member of the union Subject is
	// [[no_unique_address]].
	AllMembersOverlap
	// BaseDataEnds says that, through members that debug info leaves out, the
	// data of the part Subject ends at byte Number when it is a base.
	BaseDataEnds
	// MemberDataEnds says the same of the part Subject when it is a member.
	MemberDataEnds

	// RecordEmptyBases says that the record is __declspec(empty_bases).
	RecordEmptyBases
	// PartEmptyBases says that the part Subject is __declspec(empty_bases).
	PartEmptyBases
	// PartAndBasesEmptyBases says the same of the part Subject and of its bases.
	PartAndBasesEmptyBases
	// PartIsPOD says that the special members of the part Subject are "= default",
	// and that its compiler allows that in a POD.
	PartIsPOD
	// PartNotPOD says that the part Subject is not POD for a reason that debug info
	// does not record, such as a member initialiser.
	PartNotPOD
	// PartNotPODUnderGCC is PartNotPOD where the reason may also be GCC's rule for
	// defaulted constructors.
	PartNotPODUnderGCC
	// PartNotPODUnderClang is PartNotPOD where the reason may also be clang's rule
	// for special members that are "= default".
	PartNotPODUnderClang
	// VtordispNever says that the record gets no vtordisp, as under /vd0.
	VtordispNever
	// VtordispAlways says that each virtual base with a vfptr gets a vtordisp, as under /vd2.
	VtordispAlways
	// MicrosoftBitFields says that -mms-bitfields or ms_struct applies.
	MicrosoftBitFields
	// GCCBitFields says that -mno-ms-bitfields or gcc_struct applies.
	GCCBitFields
	// AlignDouble says that -malign-double applies.
	AlignDouble

	kindCount
)

// Kinds lists the whole catalogue.
func Kinds() []Kind {
	kinds := make([]Kind, kindCount)
	for i := range kinds {
		kinds[i] = Kind(i)
	}
	return kinds
}

// Topic is what an assumption is about.
type Topic uint8

// The topics.
const (
	AboutABIRule Topic = iota
	AboutPacking
	AboutAlignment
	AboutHiddenMembers
)

// Topic returns what assumptions of this kind are about.
func (k Kind) Topic() Topic {
	switch k {
	case RecordPacked, MemberPacked, MemberOrTypePacked, PartPackedUnseen:
		return AboutPacking
	case RecordAligned, Aligned, MemberIsVector, MemberIsAtomic, PartAlignedByTypes, PartAlignedByAttribute:
		return AboutAlignment
	case BitFieldBefore, BitFieldAtEnd, BitFieldInPart, FullWidthBitField,
		MemberOverlaps, AllMembersOverlap, BaseDataEnds, MemberDataEnds:
		return AboutHiddenMembers
	default:
		return AboutABIRule
	}
}
