package check

import (
	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/source"
	"github.com/structlens/structlens/model"
)

// Directive is a #pragma pack, or the #include of a Header that stands for one.
type Directive struct {
	Place  string
	Action source.Action
	Value  model.Bytes // zero if a macro hides it
	Header string
}

// Leak is a type that another file's directive packs.
type Leak struct {
	Place     string
	Directive Directive
	// Unrestored is set if nothing undoes the directive. Otherwise it stands around
	// an #include, which may be meant.
	Unrestored bool
	Doubt      source.Doubt
	// DeclaringUnit is set if the type is packed only in a unit that has no definition of it.
	DeclaringUnit string
	// MoreSystemTypes counts further types of system headers that the directive packs.
	MoreSystemTypes int
}

// Unasked is a type that is packed, though no directive for it was found.
type Unasked struct {
	Place string
	Flag  string // the compiler's option that packs it, if there is one
}

// NotApplied is a type that its own file asks in vain to pack.
type NotApplied struct {
	Place        string
	Directive    Directive
	IgnoredByGCC bool
}

func (Leak) Rule() compare.Rule       { return PackLeak }
func (Unasked) Rule() compare.Rule    { return PackLeak }
func (NotApplied) Rule() compare.Rule { return PackNotApplied }
