package fit

import (
	"slices"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// edit is a reading in a workspace. Its methods are the assumptions that a search
// can make.
type edit struct {
	Reading
	miss mismatch // once it has been run
	progress

	ownMembers bool
	memberRoom []model.Member
	shapeRoom  rules.Shape
}

func (e *edit) members() []model.Member {
	if !e.ownMembers {
		e.memberRoom = append(e.memberRoom[:0], e.Trial.Decl.Members...)
		e.Trial.Decl.Members, e.ownMembers = e.memberRoom, true
	}
	return e.Trial.Decl.Members
}

func (e *edit) assume(weight Weight, claim Claim) {
	e.Assumptions = append(e.Assumptions, Assumption{Weight: weight, Claim: claim})
}

func (e *edit) use(alt alternative) {
	e.Trial.StandIns = append(e.Trial.StandIns, alt.shape)
	e.Assumptions = append(e.Assumptions, alt.Assumption)
}

func (e *edit) insert(i int, fillers ...model.Member) {
	e.memberRoom = slices.Insert(e.members(), i, fillers...)
	e.Trial.Decl.Members = e.memberRoom
}

// fill puts unnamed bit-fields before member i, or after the last one.
func (e *edit) fill(i int, fillers ...model.Member) {
	if members := e.members(); i < len(members) && !isFiller(&members[i]) {
		e.assume(Assumed, Claim{Kind: BitFieldBefore, Subject: members[i].Label()})
	} else {
		e.assume(Assumed, Claim{Kind: BitFieldAtEnd})
	}
	e.insert(i, fillers...)
}

func (e *edit) overlapMember(i int) {
	if m := &e.members()[i]; !m.NoUniqueAddress {
		m.NoUniqueAddress = true
		e.assume(Assumed, Claim{Kind: MemberOverlaps, Subject: m.Label()})
	}
}

func (e *edit) alignRecord(align model.Bytes) {
	e.Trial.Decl.Align = align
	e.assume(Assumed, Claim{Kind: RecordAligned, Number: align})
}

func alignedTo(subject string, align model.Bytes) Claim {
	return Claim{Aligned, subject, align}
}

func (e *edit) alignMember(i int, align model.Bytes) {
	m := &e.members()[i]
	m.Align = align
	e.assume(Assumed, alignedTo(m.Label(), align))
}

func (e *edit) packMember(i int, align model.Bytes) {
	m := &e.members()[i]
	kind := MemberPacked
	if m.Type.Stored() != nil {
		kind = MemberOrTypePacked
	}
	m.Packed = true
	if align > 1 {
		m.Align = align
	}
	e.assume(Assumed, Claim{kind, m.Label(), align})
}

// asVector returns a member's type with its innermost array as the vector that
// CodeView would write so, or nil if it can be none.
func asVector(t *model.Type, target *model.Target) *model.Type {
	const smallest = 8
	array := t.Underlying()
	if !target.Microsoft() || array.Kind != model.KindArray {
		return nil
	}
	kind, elem := model.KindVector, array.Elem
	if size := array.RecordedSize(); elem.Underlying().Kind != model.KindScalar || size < smallest || !size.IsAlignment() {
		if kind, elem = model.KindArray, asVector(elem, target); elem == nil {
			return nil
		}
	}
	changed := *array
	changed.Kind, changed.Elem = kind, elem
	return &changed
}

// makeVector gives a member a type from asVector. Unlike an attribute, that
// demands nothing of the classes that hold it.
func (e *edit) makeVector(i int, t *model.Type) {
	m := &e.members()[i]
	m.Type = t
	vector, _ := t.Element()
	e.assume(Assumed, Claim{MemberIsVector, m.Label(), vector.RecordedSize()})
}

// restoreAlignment takes a member's recorded alignment as an attribute after all.
func (e *edit) restoreAlignment(i int, recorded model.Bytes) {
	e.members()[i].Align = recorded
	e.assume(Free, Claim{})
}
