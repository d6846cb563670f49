package compat

import (
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/model"
)

// Detail says what changed in an export, or in the way that a type is used. It is one of
// the types in this file.
type Detail interface{ isDetail() }

type (
	// TargetGone is an ABI for which the new release is not built.
	TargetGone struct{ Target string }
	// SONameChanged gives both names. One may be empty.
	SONameChanged struct{ Old, New string }
	// ExportAdded is an export that only the new release has.
	ExportAdded struct{}
	// CodeChanged is a function that is now a variable, or the reverse.
	CodeChanged struct{ IsCode bool }
	// ThisChanged is a method that has become static, or has ceased to be.
	ThisChanged struct{ IsStatic bool }
	// ConstChanged is a variable that has become const, or has ceased to be.
	ConstChanged struct{ IsConst bool }
	// StorageChanged is a variable that has become thread-local, or has ceased to be.
	StorageChanged struct{ IsThreadLocal bool }
	// Resized gives the sizes in the symbol tables.
	Resized struct{ Old, New model.Bytes }
	// Realigned gives the alignments of a variable.
	Realigned struct{ Old, New model.Bytes }
	// NowPure is a function that a vtable no longer has a body for.
	NowPure struct{ Function string }
	// PassingChanged is a class that is now passed by its address, or no longer.
	PassingChanged diff.PassingChanged
	// ReturnChanged is a small class that Microsoft's ABI now returns in memory, or no longer.
	ReturnChanged struct{ InMemory bool }
)

// ExportGone is an export that the new release lacks.
type ExportGone struct {
	Declared string // as source, if that is known
	// Successors are the new exports with its name: other overloads or versions.
	Successors []string
}

// VersionGone is a symbol version that the new release does not define.
type VersionGone struct{ Exports []string }

// TypeInfoGone lists the classes that keep their vtable and lose their type info.
type TypeInfoGone struct{ Classes []string }

// Retyped is a function or variable that is declared with another type.
type Retyped struct {
	Old, New string
	Mismatch diff.Mismatch // zero if callers do not notice
}

// AccessNarrowed is a member that less code may name.
type AccessNarrowed struct {
	Member   string
	Old, New model.Access
}

// RegistersChanged gives where each word of a value goes in a call.
type RegistersChanged struct{ Old, New []Register }

func (TargetGone) isDetail()       {}
func (SONameChanged) isDetail()    {}
func (ExportAdded) isDetail()      {}
func (ExportGone) isDetail()       {}
func (VersionGone) isDetail()      {}
func (TypeInfoGone) isDetail()     {}
func (CodeChanged) isDetail()      {}
func (ThisChanged) isDetail()      {}
func (ConstChanged) isDetail()     {}
func (StorageChanged) isDetail()   {}
func (Resized) isDetail()          {}
func (Realigned) isDetail()        {}
func (NowPure) isDetail()          {}
func (PassingChanged) isDetail()   {}
func (ReturnChanged) isDetail()    {}
func (Retyped) isDetail()          {}
func (AccessNarrowed) isDetail()   {}
func (RegistersChanged) isDetail() {}
