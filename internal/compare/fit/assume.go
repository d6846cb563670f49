package fit

import (
	"slices"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// assume notes that a reading takes something for granted that is not recorded.
// The other functions in this file also change the reading to match.
func (r *Reading) assume(claim Claim) {
	r.Assumptions = append(r.Assumptions, Assumption{Claim: claim, Weight: Assumed})
}

// use gives a part one of its other shapes.
func (r *Reading) use(alt alternative) {
	r.Trial.StandIns = append(r.Trial.StandIns, alt.shape)
	r.Assumptions = append(r.Assumptions, alt.Assumption)
}

// useDialect switches to a dialect that differs from the reading's in one rule.
func (r *Reading) useDialect(dialect rules.Dialect) {
	kind := GCCBitFields
	switch {
	case dialect.Vtordisp == rules.VtordispNever:
		kind = VtordispNever
	case dialect.Vtordisp == rules.VtordispAlways:
		kind = VtordispAlways
	case dialect.AlignDouble != r.Trial.Dialect.AlignDouble:
		kind = AlignDouble
	case dialect.MicrosoftBitFields:
		kind = MicrosoftBitFields
	}
	r.Trial.Dialect = dialect
	r.assume(Claim{Kind: kind})
}

func (r *Reading) alignRecord(align model.Bytes) {
	r.Trial.Decl.Align = align
	r.assume(Claim{Kind: RecordAligned, Number: align})
}

func (r *Reading) alignMember(i int, align model.Bytes) {
	m := &r.members()[i]
	m.Align = align
	r.assume(Claim{Aligned, m.Label(), align})
}

// restoreAlignment takes a member's recorded alignment as an attribute after all.
func (r *Reading) restoreAlignment(i int, recorded model.Bytes) {
	r.members()[i].Align = recorded
	r.Assumptions = append(r.Assumptions, Assumption{Weight: Free})
}

func (r *Reading) packMember(i int, align model.Bytes) {
	m := &r.members()[i]
	m.Packed = true
	// Before DWARF 5, clang records a typedef's alignment only on the members of that type.
	if m.Type.Kind == model.KindTypedef {
		m.Align = 0
	}
	if align > 1 {
		m.Align = align
	}
	kind := MemberPacked
	if m.Type.Stored() != nil {
		kind = MemberOrTypePacked
	}
	r.assume(Claim{kind, m.Label(), align})
}

func (r *Reading) overlapMember(i int) {
	if m := &r.members()[i]; !m.NoUniqueAddress {
		m.NoUniqueAddress = true
		r.assume(Claim{Kind: MemberOverlaps, Subject: m.Label()})
	}
}

func (r *Reading) makeBitField(i int) {
	m := &r.members()[i]
	m.BitField = true
	m.Width = m.Type.Underlying().Size.Bits()
	r.assume(Claim{Kind: FullWidthBitField, Subject: m.Label()})
}

// fill puts unnamed bit-fields before member i, or after the last one.
func (r *Reading) fill(i int, fillers ...model.Member) {
	members := r.members()
	if i < len(members) && !isFiller(&members[i]) {
		r.assume(Claim{Kind: BitFieldBefore, Subject: members[i].Label()})
	} else {
		r.assume(Claim{Kind: BitFieldAtEnd})
	}
	r.Trial.Decl.Members = slices.Insert(members, i, fillers...)
}

// makeVector gives a member a type from asVector. Unlike an attribute, that
// demands nothing of the classes that hold it.
func (r *Reading) makeVector(i int, t *model.Type) {
	m := &r.members()[i]
	m.Type = t
	vector, _ := t.Element()
	r.assume(Claim{MemberIsVector, m.Label(), vector.RecordedSize()})
}

// asVector returns a type with its innermost array turned into a vector, or nil if
// that array cannot be one.
func asVector(t *model.Type) *model.Type {
	const smallest = 8
	array := *t.Underlying()
	if array.Kind != model.KindArray {
		return nil
	}
	size := array.RecordedSize()
	if array.Elem.Underlying().Kind == model.KindScalar && size >= smallest && size.IsAlignment() {
		array.Kind = model.KindVector
		return &array
	}
	array.Elem = asVector(array.Elem)
	if array.Elem == nil {
		return nil
	}
	return &array
}
