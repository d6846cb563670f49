package diff

import "github.com/structlens/structlens/model"

// Detail says what changed in a layout. It is one of the types in this file, which
// hold plain values as a [Reason] does.
type Detail interface{ isDetail() }

// Member is a member as one side has it.
type Member struct {
	Declared string // as source, with its path for a name: "int peer.port : 3"
	model.Span
}

type (
	// MemberAdded is a member that only the new side has.
	MemberAdded Member
	// MemberRemoved is a member that only the old side has.
	MemberRemoved Member
	// MemberRenamed gives the two paths of a member that kept its place.
	MemberRenamed struct{ Old, New string }
	// MemberRetyped is a member that is declared with another type.
	MemberRetyped struct{ Old, New Member }
	// MemberResized is a member whose type has another size.
	MemberResized struct{ Old, New Member }
	// BasesReordered says that the same bases come in another order.
	BasesReordered struct{}
	// VPtrsChanged gives the offsets of all vptrs.
	VPtrsChanged struct{ Old, New []model.Bytes }
	// AlignmentChanged gives the likely alignments of the record.
	AlignmentChanged struct{ Old, New []model.Bytes }
	// PaddingChanged gives the total padding.
	PaddingChanged struct{ Old, New model.Bits }
)

// MemberReinterpreted is a member that has kept its size, and means something else.
type MemberReinterpreted struct {
	Old, New Member
	Mismatch Mismatch
}

type (
	// EnumeratorAdded is an enumerator that only the new side has.
	EnumeratorAdded model.Enumerator
	// EnumeratorRemoved is an enumerator whose value has no name now, or means something else.
	EnumeratorRemoved model.Enumerator
	// EnumResized is an enum with another size.
	EnumResized struct{ Old, New model.Bytes }
	// ReserveUsed is a new member in the place of a reserved one.
	ReserveUsed Member
	// OtherRecord gives the names of two records that their use has paired.
	OtherRecord struct{ Old, New string }
	// VirtualNowPure is a virtual function that has lost its body.
	VirtualNowPure struct{ Signature string }
	// PassingChanged is a class that has become trivial for calls, or has ceased to be.
	PassingChanged struct{ ByAddress, Microsoft bool }
)

// EnumeratorRenumbered is an enumerator with another value.
type EnumeratorRenumbered struct {
	Name     string
	Old, New int64
}

// EnumChanged gives the changes in an enum that a member holds.
type EnumChanged struct {
	Name    string
	Details []Detail
}

// VirtualUnpaired is a virtual function with a slot of its own, which only one side has.
type VirtualUnpaired struct {
	Signature string
	Slot      int // may be unknown
	Added     bool
}

// VirtualReplaced is a slot whose function has another type.
type VirtualReplaced struct {
	Old, New string // as declared
	Slot     int    // may be unknown
	Mismatch Mismatch
}

// MembersMoved is a run of members that move by the same amount.
type MembersMoved struct {
	First, Last string
	Count       int
	Old, New    model.Bits // the offsets of the first
}

// BaseMoved is a base at another offset.
type BaseMoved struct {
	Name     string
	Old, New model.Bits
}

// BaseUnpaired is a base that only one side has.
type BaseUnpaired struct {
	Name           string
	Added, Virtual bool
	Empty          bool // it takes no room and moves nothing
}

// SlotMoved is a virtual function in another slot.
type SlotMoved struct {
	Signature string
	Old, New  int
}

// SlotsMoved lists all such functions of a class.
type SlotsMoved []SlotMoved

func (MemberAdded) isDetail()          {}
func (MemberRemoved) isDetail()        {}
func (MemberRenamed) isDetail()        {}
func (MemberRetyped) isDetail()        {}
func (MemberResized) isDetail()        {}
func (MembersMoved) isDetail()         {}
func (BaseMoved) isDetail()            {}
func (BaseUnpaired) isDetail()         {}
func (BasesReordered) isDetail()       {}
func (VPtrsChanged) isDetail()         {}
func (SlotsMoved) isDetail()           {}
func (AlignmentChanged) isDetail()     {}
func (PaddingChanged) isDetail()       {}
func (MemberReinterpreted) isDetail()  {}
func (EnumeratorAdded) isDetail()      {}
func (EnumeratorRemoved) isDetail()    {}
func (EnumeratorRenumbered) isDetail() {}
func (EnumChanged) isDetail()          {}
func (PassingChanged) isDetail()       {}
func (VirtualUnpaired) isDetail()      {}
func (VirtualReplaced) isDetail()      {}
func (EnumResized) isDetail()          {}
func (ReserveUsed) isDetail()          {}
func (OtherRecord) isDetail()          {}
func (VirtualNowPure) isDetail()       {}
