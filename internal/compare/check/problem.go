package check

import (
	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/model"
)

// These are the problems that check reports, beside those of an audit. A Place in
// them is a file and line as the user should see it.

// Conflict is a type with two layouts.
type Conflict struct {
	// Sides has the packed layout second, if only one is packed.
	Sides   [2]Side
	Cause   diff.Cause
	Reasons []diff.Reason
	Details []diff.Detail
	// CausedBy names the types of its parts that differ.
	CausedBy []string
	Meeting  Meeting
	// Enum is set if the type is an enum, and the sides differ in its enumerators.
	Enum bool
}

// Side is one layout of a conflict.
type Side struct {
	Size      model.Bytes
	Units     []UnitName // the first few that have it
	MoreUnits int
	Place     string // empty if both sides are declared at the same one
}

// UnitName names a unit by its main file, which a PDB may lack, and by the input
// that holds it. The input is left out where the file is enough.
type UnitName struct{ File, Input string }

// NoDebugInfo is a binary of which nothing could be checked.
type NoDebugInfo struct {
	OnlyRuntime bool   // the toolchain's own code has debug info
	Form        string // of the objects in a library, if they are of one that is not read
}

// Unmatched is a policy rule that selects no type, with at most one hint.
type Unmatched struct {
	Match, DeclaredIn string
	// Elsewhere is a type that matches, but is declared at Place.
	Elsewhere, Place string
	OnlyDeclared     string // a type that matches, but has no definition
	Near             string // a name like Match
}

// NothingToIgnore is an [[ignore]] that accepts no finding.
type NothingToIgnore struct {
	Ignored compare.Rule
	Type    string
}

func (NoDebugInfo) Rule() compare.Rule     { return MissingDebugInfo }
func (Gap) Rule() compare.Rule             { return CoverageGap }
func (Unmatched) Rule() compare.Rule       { return PolicyUnmatched }
func (NothingToIgnore) Rule() compare.Rule { return UnusedIgnore }

func (c Conflict) Rule() compare.Rule {
	if c.Cause == diff.CausePacking {
		return PackMismatch
	}
	return LayoutConflict
}
