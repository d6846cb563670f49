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
	// Origin is the place of the #pragma pack behind such a header, unless that is the system's.
	Origin string
}

// Victim is a type that is packed though its own file does not ask for it.
type Victim struct {
	Type, Place string
	Site        model.Site
	System      bool
	// Unit is set if the type is packed in a unit that does not show it: one that only
	// declares the type, or one whose types were Merged with those of others.
	Unit   string
	Merged bool
	// Conflict is set if other units have the type without the packing. Rivals are
	// the records of its sides.
	Conflict *Conflict
	Rivals   []*model.Record
}

// Leak is a directive that packs the types of other files, or is left open and may come to.
type Leak struct {
	Directive Directive
	// Unrestored is set if its file does not undo the directive. Otherwise it stands
	// around an #include, which may be meant.
	Unrestored bool
	// SkipsUndoing is set if the binary shows that what would undo it was not compiled.
	SkipsUndoing bool
	// Macro is set if the directive lies in a macro that wraps a declaration.
	Macro string
	// IdleEnd is a header that should undo the directive, and does not.
	IdleEnd string
	Doubt   source.Doubt
	Victims []Victim
}

// PackedByFlag is a compiler's option that packs types.
type PackedByFlag struct {
	Flag    string // empty if only its effect is known
	Victims []Victim
}

// Unasked is a type that is packed, though nothing was found that packs it.
type Unasked struct{ Place string }

// NotApplied is a type that its own file asks in vain to pack.
type NotApplied struct {
	Place        string
	Directive    Directive
	IgnoredByGCC bool
}

func (Leak) Rule() compare.Rule         { return PackLeak }
func (PackedByFlag) Rule() compare.Rule { return PackLeak }
func (Unasked) Rule() compare.Rule      { return PackLeak }
func (NotApplied) Rule() compare.Rule   { return PackNotApplied }
