package check

import (
	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
)

// Key is a key of a policy's [[type]] that requires something.
type Key string

// The keys.
const (
	KeySize       Key = "size"
	KeyMaxSize    Key = "max_size"
	KeyPack       Key = "pack"
	KeyNoPadding  Key = "no_padding"
	KeyMaxPadding Key = "max_padding"
	KeyNoVPtr     Key = "no_vptr"
	KeyOffsets    Key = "offsets"
	KeyBitOffsets Key = "bit_offsets"
	KeyTypes      Key = "types"
	KeyWidths     Key = "widths"
	KeyBitWidths  Key = "bit_widths"
	KeySameOn     Key = "same_on"
	KeySameLine   Key = "same_cache_line"
	KeyOtherLines Key = "separate_cache_lines"
)

var keyRules = map[Key]compare.Rule{
	KeySize: PolicySize, KeyMaxSize: PolicySize, KeyPack: PolicyPack, KeyNoPadding: PolicyPadding, KeyMaxPadding: PolicyPadding,
	KeyNoVPtr: PolicyVPtr, KeyOffsets: PolicyOffset, KeyBitOffsets: PolicyOffset, KeySameOn: PolicySameOn,
	KeyTypes: PolicyMember, KeyWidths: PolicyMember, KeyBitWidths: PolicyMember, KeySameLine: PolicyCacheLine, KeyOtherLines: PolicyCacheLine,
}

// Requirement is one thing that a policy asks of a type.
type Requirement struct {
	Key      Key
	Value    int64    // in the key's own unit, if it takes a number
	Member   string   // the path of the member, if it is about one
	Spelling string   // the member's type, for KeyTypes
	Members  []string // for a key about cache lines, whose size is the Value
	Targets  []string // for KeySameOn, as the policy spells them
}

// Rule returns the rule under which the requirement is reported.
func (r Requirement) Rule() compare.Rule { return keyRules[r.Key] }

// Held is a requirement that a type meets.
type Held struct {
	Requirement
	Type     string
	Evidence Evidence // empty if the binary simply shows it
}

// Evidence is how sure it is that a requirement is met.
type Evidence string

// The kinds of evidence.
const (
	Proven     Evidence = "proven"     // no other pack value gives the layout
	Consistent Evidence = "consistent" // others do too, or no packing at all
	Declared   Evidence = "declared"   // others do too, but the source asks for this one
	Predicted  Evidence = "predicted"  // the rules give it, and no binary shows it
)

// Violation is a requirement that a type does not meet.
type Violation struct {
	Requirement
	Policy model.Site
	Target string // set if the inputs have several ABIs
	Breach Breach
	// Predicted is set if the figure in the breach comes from the rules.
	Predicted bool
}

// Breach is what a type has in place of what is required: one of the types below.
type Breach interface{ isBreach() }

// PlainBreach is a breach that needs no figures.
type PlainBreach uint8

// The plain breaches.
const (
	PaddingUnseen PlainBreach = iota // a part that is only declared may have padding
	VPtrUnseen                       // or a vptr
	WidthUnseen                      // the member's type is only declared
	HasVirtualBase
	NoSuchMember
)

type (
	// HasSize is the type's size.
	HasSize model.Bytes
	// HasPadding is the type's own padding.
	HasPadding model.Bits
	// HasOffset is where the member lies.
	HasOffset model.Bits
	// HasWidth is how much room the member takes.
	HasWidth model.Bits
	// HasType is the member's type, as it is declared and portably.
	HasType struct{ Declared, Portable string }
	// DeclaresPack is the pack value that the type's source asks for, or zero.
	DeclaresPack model.Bytes
	// HasVPtr is the offset of the type's first vptr.
	HasVPtr model.Bytes
	// HoldsVPtr names a part that has a vptr.
	HoldsVPtr struct{ Part string }
	// BitOrderDiffers names two targets of different byte order, for a type with bit-fields.
	BitOrderDiffers struct{ First, Other string }
)

// HasPacking is the type's verdict, and the pack values that fit it.
type HasPacking struct {
	Verdict fit.Verdict
	Pack    []model.Bytes
}

// HasNestedPadding is the padding at any depth, and where some of it lies.
type HasNestedPadding struct {
	Total     model.Bits
	FirstHole model.Bytes // Unknown if the type has none of its own
	Member    string      // one with padding inside; empty if that is in a base
}

// Unwritten is a member that leaves bits unwritten, though those are no padding of the type.
type Unwritten struct {
	Kind   UnwrittenKind
	Holder string // the member that holds Member, if that has a name
	Member string
	Bits   model.Bits
}

// UnwrittenKind tells where such bits lie.
type UnwrittenKind uint8

// The kinds.
const (
	InBranch     UnwrittenKind = iota // holes in a branch of a union
	AfterBranch                       // the rest of a union, after a short branch
	InLongDouble                      // beyond the 80 bits of the x87 format
)

// WrongLines is two members that lie in one cache line and should not, or the reverse.
type WrongLines struct {
	First, Second string // the same, if one member lies in two lines
	// Start is how far into a line the object has to start for that, which its Alignment allows.
	Start, Alignment model.Bytes
}

// LayoutDiffers is a layout that is not the same on two targets.
type LayoutDiffers struct {
	Targets  [2]string
	Sizes    [2]model.Bytes
	Reasons  []diff.Reason
	Details  []diff.Detail
	CausedBy []string
}

// UnknownOn is a target on which the layout cannot be told. With neither an obstacle
// nor a doubt, an input has that target, and the type is incomplete there.
type UnknownOn struct {
	Target   string
	Obstacle *compare.Obstacle
	Doubt    *compare.Doubt
}

func (PlainBreach) isBreach()      {}
func (WrongLines) isBreach()       {}
func (HasSize) isBreach()          {}
func (HasPadding) isBreach()       {}
func (HasOffset) isBreach()        {}
func (HasWidth) isBreach()         {}
func (HasType) isBreach()          {}
func (DeclaresPack) isBreach()     {}
func (Unwritten) isBreach()        {}
func (HasVPtr) isBreach()          {}
func (HoldsVPtr) isBreach()        {}
func (BitOrderDiffers) isBreach()  {}
func (HasPacking) isBreach()       {}
func (HasNestedPadding) isBreach() {}
func (LayoutDiffers) isBreach()    {}
func (UnknownOn) isBreach()        {}
