package diff

import (
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// Reason says why a layout changed, or why it cannot be compared. It is one of
// the types in this file. They hold plain values and no records, so that reasons
// from different programs can be compared.
type Reason interface{ isReason() }

// PlainReason is a reason that needs no figures.
type PlainReason uint8

// The plain reasons.
const (
	MembersReordered PlainReason = iota
	NowUnion                     // the record, or an anonymous one in it
	NoLongerUnion
	PackedNonPODRule       // the compilers differ on packing members that are not POD
	ClangABICompat         // -fclang-abi-compat may differ, which is not recorded
	OtherClassABI          // one side follows Itanium, and the other Microsoft
	MicrosoftBitFieldsOn   // only the new side lays out bit-fields as Microsoft does
	MicrosoftBitFieldsOff  // only the old side does
	OtherRules             // the compiler or target differs, and no single rule stands out
	NoVisibleReason        // the declarations look the same
	OnlyDeclaredInOldBuild // so the type cannot be compared
	OnlyDeclaredInNewBuild
)

// EnumsResized lists enum types whose width changed.
type EnumsResized struct {
	Types      []string
	ShortEnums bool // -fshort-enums on one side would explain it
}

// BuiltIn is a type that is not a record. All pointers count as one.
type BuiltIn struct {
	Name    string
	Pointer bool
}

// BuiltInResized is a type whose size differs between the targets.
type BuiltInResized struct {
	Type     BuiltIn
	Old, New model.Bits
}

// BuiltInRealigned is a type whose alignment differs between the targets.
type BuiltInRealigned struct {
	Type                 BuiltIn
	Old, New             model.Bytes
	OldTarget, NewTarget string
}

// Packing is how one side is packed: by any of Values or, with none, by the attribute.
type Packing struct{ Values []model.Bytes }

// Repacked is a change of packing. A side that is not packed is nil.
type Repacked struct{ Old, New *Packing }

// PackingSuspect is a part whose packing would explain a change just as well.
type PackingSuspect struct{ Type string }

// Realigned is a changed alignment attribute. Zero stands for none.
type Realigned struct {
	Member   string // empty for the record itself
	Old, New model.Bytes
}

// TailReuse is a base whose tail padding only one side fills.
type TailReuse struct {
	Base      string
	ReusedNow bool
	// ByRule is set if the base is the same, and the compilers disagree on whether
	// it is POD. Dialect and Special then tell which rule the new one applies.
	ByRule  bool
	Dialect rules.Dialect
	Special model.Special
}

// SlotRule is the function for which the two C++ ABIs first count slots otherwise: a
// destructor, or else an overload.
type SlotRule struct {
	Function   string
	Destructor bool
}

// Assumed is something that the fit has to assume on one side only.
type Assumed struct {
	Claim     fit.Claim
	OnNewSide bool
}

// DeclaredSuspects are parts that are only declared, and so may have changed unseen.
type DeclaredSuspects struct{ Types []string }

// UnseenParts are those that only one side defines.
type UnseenParts struct{ Parts []Unseen }

// Unseen names what is only declared. One field is set.
type Unseen struct {
	Type     string // this type
	Inside   string // a part of this type
	Member   string // the type of this member
	Override string // the base that would tell whether this virtual function has a slot of its own
}

func (PlainReason) isReason()      {}
func (EnumsResized) isReason()     {}
func (BuiltInResized) isReason()   {}
func (BuiltInRealigned) isReason() {}
func (Repacked) isReason()         {}
func (PackingSuspect) isReason()   {}
func (Realigned) isReason()        {}
func (TailReuse) isReason()        {}
func (SlotRule) isReason()         {}
func (Assumed) isReason()          {}
func (DeclaredSuspects) isReason() {}
func (UnseenParts) isReason()      {}
