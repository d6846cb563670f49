package compare

import (
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
)

// Doubt is something that the binary cannot tell, and that could change a prediction.
// Its kind says which fields are set.
type Doubt struct {
	Kind   DoubtKind
	Type   string // the record that it is about
	Part   string // one of its members, or a base
	Scalar string
	Target string
	Size   model.Bytes // that the record would have otherwise
	Align  model.Bytes // that the record would have otherwise
	Claim  fit.Claim
	// Taken and Other are two packings that both fit the binary.
	Taken, Other Packed
	Text         string
}

// DoubtKind is what a doubt says.
type DoubtKind uint8

// The kinds of doubt.
const (
	EngineDoubts          DoubtKind = iota // Text has the engine's own words
	NotExplained                           // the rules do not give Type's layout in the binary
	SystemType                             // Target may define Type otherwise
	PartlyAssumed                          // Type's declaration rests on Claim
	PackingAmbiguous                       // Type fits both Taken and Other, which gives Size
	PackingInvisible                       // Target aligns nothing, so Type may be packed, to Size
	BaseMayNotBePOD                        // if the base Part is not POD, Type has Size
	BitFieldTooWide                        // Part is wider than its type on Target
	TypedefNotKept                         // Part is recorded as Scalar by a PDB
	TypedefLostInTrait                     // Part gets Scalar through a template
	TypedefLostInArgument                  // the template Type is instantiated with Scalar
	VtordispUnsure                         // GCC does not record which overrides of Type are pure
	AlignmentClipped                       // GCC records Type's alignment as packed, and Target may honour more
	AlignmentMayBeLess                     // Type's attribute may ask for less than is recorded, which gives Size and Align
	AlignmentLowered                       // Part's typedef lowers its alignment, which Target does not allow
)

// Packed is how a reading packs a record. If it is zero, only a member's type is packed.
type Packed struct {
	Attribute bool
	Value     model.Bytes
}
