package model

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// Program is everything read from the inputs of one ABI.
type Program struct {
	Target  *Target
	Files   []File
	Sources []Source  // the Files that were compiled
	Units   []*Unit   // in input order
	Records []*Record // by name, then by site and layout
	// Entities are by kind and name. Functions and variables are read only on request,
	// and so are Exports, which are by name.
	Entities []*Entity
	Exports  []Symbol
	// Statics are read only on request, each once. See [File.HasStatics].
	Statics []*Static
	// Undefined lists, by name, the records that are declared and nowhere defined.
	Undefined []Declared
}

// Declared is a record that some units declare.
type Declared struct {
	Name  string
	Units UnitSet // the C++ ones, where known
}

// Named returns the records with a qualified name: more than one if copies differ.
func (p *Program) Named(name string) []*Record {
	return EqualRange(p.Records, func(r *Record) int { return strings.Compare(r.Name, name) })
}

// HasClass reports whether the program defines or declares a record with a qualified name.
func (p *Program) HasClass(name string) bool {
	return len(p.Named(name)) > 0 || len(EqualRange(p.Undefined, func(d Declared) int { return strings.Compare(d.Name, name) })) > 0
}

// All returns the entities of one kind, by name.
func (p *Program) All(kind EntityKind) []*Entity {
	return EqualRange(p.Entities, func(e *Entity) int { return cmp.Compare(e.Kind, kind) })
}

// Lookup returns the entities of one kind that have a qualified name.
func (p *Program) Lookup(kind EntityKind, name string) []*Entity {
	return EqualRange(p.All(kind), func(e *Entity) int { return strings.Compare(e.Name, name) })
}

// EqualRange returns the stretch of a sorted list for which compare gives zero.
func EqualRange[T any](sorted []T, compare func(T) int) []T {
	rest := sorted[sort.Search(len(sorted), func(i int) bool { return compare(sorted[i]) >= 0 }):]
	return slices.Clip(rest[:sort.Search(len(rest), func(i int) bool { return compare(rest[i]) > 0 })])
}

// Namesakes counts the records that have the name of r, which is one of them.
func (p *Program) Namesakes(r *Record) int {
	isNamesake := func(i int) bool { return i >= 0 && i < len(p.Records) && p.Records[i].Name == r.Name }
	if n := int(r.Number); r.IsListed(p.Records) && !isNamesake(n-1) && !isNamesake(n+1) {
		return 1
	}
	return len(p.Named(r.Name))
}

// File is one input that was read.
type File struct {
	Path string // "libfoo.a(bar.o)" for a member of an archive
	// Archive and Member are the two parts of such a path, and otherwise empty.
	Archive, Member string
	Format          string // for a reader: "ELF, DWARF 5"
	DebugFile       string // where the debug info was found, if elsewhere
	Command         string // that compiled it, if it is a source
	Snapshot        bool
	Linked          bool // not an object
	// Executable is set for a linked file that is known to be a program, not a library.
	Executable bool
	// Code is measured on request.
	Code Code
	// HasStatics is set if its statics were asked for, and its format lists them.
	HasStatics bool
	// LayoutsOnly is set for a snapshot of format 1, which says nothing of calls.
	LayoutsOnly bool
}

// Code tells how much of a linked file's machine code has debug info. The toolchain's
// runtime counts on neither side.
type Code struct {
	Described, Undescribed Bytes
	// Missing names what is not described, the largest first: functions or, in a PDB, objects.
	Missing []string
}

// Harvest is what a reader finds, before copies are merged.
type Harvest struct {
	Records  []*Record
	Entities []*Entity
	Statics  []*Static
	Declared []Declared
	// DeclaredEnums are the enum types that wait for a definition from another unit.
	DeclaredEnums []*Type
}

// Add takes over what another harvest holds.
func (h *Harvest) Add(other Harvest) {
	h.Records = append(h.Records, other.Records...)
	h.Entities = append(h.Entities, other.Entities...)
	h.Statics = append(h.Statics, other.Statics...)
	h.DeclaredEnums = append(h.DeclaredEnums, other.DeclaredEnums...)
	h.Declared = append(h.Declared, other.Declared...)
}
