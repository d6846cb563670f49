package model

import (
	"cmp"
	"slices"
)

// Unit is a translation unit.
type Unit struct {
	Name     string // its main source file
	Dir      string // its compilation directory
	Input    string // the binary that holds it
	Language Language
	// FirstIndex is where its language starts an array by default.
	FirstIndex int64
	Producer   *Producer
	Position   int64 // orders the units of one input
	// Folders are those that its headers came from, as far as they are recorded.
	Folders []string
	// HasTypes is set if it describes any type, as it does not under -g1.
	HasTypes bool
	// Merged is set if its types may have been merged with those of other units
	// by name, through type units or link-time optimisation.
	Merged bool
}

// MainFile returns the start of the source file that was compiled. It is the same for a
// unit in an object, in an archive and in what they are linked into.
func (u *Unit) MainFile() Site { return Site{File: u.Name, Dir: u.Dir} }

// CompareUnits orders units by input and by position within it.
func CompareUnits(a, b *Unit) int {
	if a.Input != b.Input {
		return cmp.Compare(a.Input, b.Input)
	}
	return cmp.Compare(a.Position, b.Position)
}

// UnitSet is a set of units. A kernel's types name a million between them, so
// the lists that it is given are only joined and sorted on demand.
type UnitSet struct {
	lists [][]*Unit
	first *Unit
}

// Add adds units, and keeps the slice.
func (s *UnitSet) Add(units ...*Unit) {
	if len(units) > 0 {
		s.Join(UnitSet{[][]*Unit{units}, slices.MinFunc(units, CompareUnits)})
	}
}

// Join adds the units of another set.
func (s *UnitSet) Join(other UnitSet) {
	if other.first != nil && (s.first == nil || CompareUnits(other.first, s.first) < 0) {
		s.first = other.first
	}
	if len(s.lists) == 0 {
		s.lists = slices.Clip(other.lists)
	} else {
		s.lists = append(s.lists, other.lists...)
	}
}

// First returns the first unit in input order, or nil.
func (s *UnitSet) First() *Unit { return s.first }

// Any reports whether a unit in the set passes a test.
func (s *UnitSet) Any(test func(*Unit) bool) bool {
	return slices.ContainsFunc(s.lists, func(list []*Unit) bool { return slices.ContainsFunc(list, test) })
}

// Has reports whether a unit is in the set.
func (s *UnitSet) Has(u *Unit) bool {
	return s.Any(func(other *Unit) bool { return other == u })
}

// Sorted returns the units in input order.
func (s *UnitSet) Sorted() []*Unit {
	units := slices.Concat(s.lists...)
	slices.SortFunc(units, CompareUnits)
	return slices.Compact(units)
}
