package fit

import (
	"fmt"
	"slices"

	"github.com/structlens/structlens/model"
)

// edit is a reading that is being changed. Its methods are the assumptions that
// a search can make.
type edit struct {
	Reading
	ownMembers bool
}

func editOf(r *Reading) *edit { return new(edit).restart(r) }

// restart makes e a copy of r, in the room that it has. Most edits are dropped.
func (e *edit) restart(r *Reading) *edit {
	assumptions, standIns := append(e.Assumptions[:0], r.Assumptions...), append(e.Trial.StandIns[:0], r.Trial.StandIns...)
	*e = edit{Reading: Reading{Trial: r.Trial, Assumptions: assumptions}}
	e.Trial.StandIns = standIns
	return e
}

func (e *edit) members() []model.Member {
	if !e.ownMembers {
		e.Trial.Decl.Members, e.ownMembers = slices.Clone(e.Trial.Decl.Members), true
	}
	return e.Trial.Decl.Members
}

func (e *edit) assume(weight Weight, text string) {
	e.Assumptions = append(e.Assumptions, Assumption{Weight: weight, Text: text})
}

func (e *edit) use(alt alternative) {
	e.Trial.StandIns = append(e.Trial.StandIns, alt.shape)
	e.Assumptions = append(e.Assumptions, alt.Assumption)
}

func (e *edit) insert(i int, fillers ...model.Member) {
	e.Trial.Decl.Members = slices.Insert(e.members(), i, fillers...)
}

// fill puts unnamed bit-fields before member i, or after the last one.
func (e *edit) fill(i int, fillers ...model.Member) {
	if members := e.members(); i < len(members) && !isFiller(&members[i]) {
		e.assume(Assumed, "an unnamed bit-field comes before "+members[i].Label())
	} else {
		e.assume(Assumed, "an unnamed bit-field follows the last member")
	}
	e.insert(i, fillers...)
}

func (e *edit) overlapMember(i int) {
	if m := &e.members()[i]; !m.NoUniqueAddress {
		m.NoUniqueAddress = true
		e.assume(Assumed, m.Label()+" is [[no_unique_address]]")
	}
}

func (e *edit) alignRecord(align model.Bytes) {
	e.Trial.Decl.Align = align
	e.assume(Assumed, fmt.Sprintf("the type is aligned to %d, which is not recorded", align))
}

func (e *edit) alignMember(i int, align model.Bytes) {
	m := &e.members()[i]
	m.Align = align
	e.assume(Assumed, fmt.Sprintf("%s is aligned to %d, which is not recorded", m.Label(), align))
}

func (e *edit) packMember(i int, align model.Bytes) {
	m := &e.members()[i]
	text := m.Label() + " is packed"
	if m.Type.Stored() != nil {
		text = m.Label() + ", or its type, is packed"
	}
	if m.Packed = true; align > 1 {
		m.Align, text = align, fmt.Sprintf("%s, with alignment %d", text, align)
	}
	e.assume(Assumed, text)
}

// asVector returns a member's type with its innermost array as the vector that
// CodeView would write so, or nil if it can be none.
func asVector(t *model.Type, target *model.Target) *model.Type {
	const smallest = 8
	array := *t.Underlying()
	if !target.Microsoft() || array.Kind != model.KindArray {
		return nil
	}
	if size := array.RecordedSize(); array.Elem.Underlying().Kind == model.KindScalar && size >= smallest && size.IsAlignment() {
		array.Kind = model.KindVector
	} else if array.Elem = asVector(array.Elem, target); array.Elem == nil {
		return nil
	}
	return &array
}

// makeVector gives a member a type from asVector. Unlike an attribute, that
// demands nothing of the classes that hold it.
func (e *edit) makeVector(i int, t *model.Type) {
	m := &e.members()[i]
	m.Type = t
	vector, _ := t.Element()
	e.assume(Assumed, fmt.Sprintf("%s is a vector, or aligned to %d, which is not recorded", m.Label(), vector.RecordedSize()))
}

// restoreAlignment takes a member's recorded alignment as an attribute after all.
func (e *edit) restoreAlignment(i int, recorded model.Bytes) {
	e.members()[i].Align = recorded
	e.assume(Free, "")
}
