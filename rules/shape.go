package rules

import "github.com/structlens/structlens/model"

// Shape is a predicted layout, with what the record shows to those that hold
// it or derive from it. Shapes are shared: change only a copy.
type Shape struct {
	Class  *model.Record
	Layout model.Layout
	Traits
	Steps []Step // if the trial asked for them

	bases        []*Shape // one for each of the class's; none if it is opaque
	virtualBases []*Shape // one for each of Layout.VirtualBases

	itaniumFacts
	microsoftFacts
	dynamic     bool // has a vptr or vbptr somewhere
	polymorphic bool // has a virtual function somewhere
}

// reset empties a shape, and keeps the room in its lists.
func (s *Shape) reset(decl *model.Declaration) {
	members, offsets, places, pointers := s.Layout.Members, s.Layout.Bases, s.Layout.VirtualBases, s.Layout.Pointers
	bases, virtualBases, withEmpties := s.bases, s.virtualBases, s.withEmpties
	*s = Shape{}
	s.Layout.Members, s.Layout.Bases, s.bases = sized(members, len(decl.Members)), sized(offsets, len(decl.Bases)), sized(bases, len(decl.Bases))
	s.Layout.VirtualBases, s.Layout.Pointers, s.virtualBases, s.withEmpties = places[:0], pointers[:0], virtualBases[:0], withEmpties[:0]
}

// sized returns a list whose values are yet to be set.
func sized[T any](room []T, n int) []T {
	if cap(room) < n {
		return make([]T, n)
	}
	return room[:n]
}

// Traits are the facts about a record that move things in other records.
type Traits struct {
	Size, Align model.Bytes
	// BaseSize and BaseAlign hold for the record as a base: the Itanium ABI's
	// nvsize and nvalign.
	BaseSize, BaseAlign model.Bytes
	// DataSize is Size less the tail padding that others may reuse: dsize.
	DataSize model.Bytes
	// Required is the alignment that attributes demand, here or in a part.
	Required model.Bytes
	// NaturalAlign is what Align would be with no such attribute.
	NaturalAlign model.Bytes
	POD          bool // for the purpose of layout
	Empty        bool
	Packed       bool // has the packed attribute

	nearlyEmpty bool
	// MSVC keeps two empty objects apart by these two marks alone.
	leadsWithEmpty, endsWithEmpty bool
}

// Step is one decision of the engine, worded as a tutorial would.
type Step struct {
	Subject string
	Text    string
}

// WithPOD returns s as it would be if it were, or were not, POD for layout.
// Debug info shows only part of what decides that.
func (s *Shape) WithPOD(pod bool) *Shape {
	changed := *s
	changed.POD, changed.keepsTail = pod, pod
	changed.settleTail()
	return &changed
}

// EndDataAt makes the non-virtual part end elsewhere, as members that debug info
// leaves out would.
func (s *Shape) EndDataAt(end model.Bytes, target *model.Target) {
	if s.BaseSize, s.nearlyEmpty = end, s.dynamic && end == target.Pointer; len(s.virtualBases) == 0 {
		s.DataSize = end
	}
}

// Require makes s as it would be if attributes on its members demanded an
// alignment, and it had none of its own.
func (s *Shape) Require(align model.Bytes) {
	s.Required, s.ownAlignment = align, false
	s.Align, s.BaseAlign = max(s.Align, align), max(s.BaseAlign, align)
}

// Tighten makes s take no more room, in any respect, than another shape of its class.
func (s *Shape) Tighten(other *Shape) {
	s.Align, s.BaseAlign, s.Required = min(s.Align, other.Align), min(s.BaseAlign, other.BaseAlign), min(s.Required, other.Required)
	s.BaseSize, s.DataSize = min(s.BaseSize, other.BaseSize), min(s.DataSize, other.DataSize)
	s.POD, s.Packed = s.POD || other.POD, s.Packed || other.Packed // the packed attribute reaches those
	s.ownAlignment = s.ownAlignment && other.ownAlignment
	s.leadsWithEmpty, s.endsWithEmpty = s.leadsWithEmpty && other.leadsWithEmpty, s.endsWithEmpty && other.endsWithEmpty
}

// Loosen makes s take no less room, in any respect, than another shape of its class.
func (s *Shape) Loosen(other *Shape) {
	s.Align, s.BaseAlign, s.Required = max(s.Align, other.Align), max(s.BaseAlign, other.BaseAlign), max(s.Required, other.Required)
	s.BaseSize, s.DataSize = max(s.BaseSize, other.BaseSize), max(s.DataSize, other.DataSize)
	s.POD, s.Packed = s.POD && other.POD, s.Packed && other.Packed
	s.ownAlignment = s.ownAlignment || other.ownAlignment
	s.leadsWithEmpty, s.endsWithEmpty = s.leadsWithEmpty || other.leadsWithEmpty, s.endsWithEmpty || other.endsWithEmpty
}

// settleTail decides whether others may use the tail padding.
func (s *Shape) settleTail() {
	if s.BaseSize, s.DataSize = s.usedAsBase, s.used; s.keepsTail {
		s.BaseSize, s.DataSize = s.Size, s.Size
	}
	if s.Layout.BaseSize = s.BaseSize; s.Empty {
		s.Layout.BaseSize = 0
	}
}

// Opaque returns the shape of a record of which only size and alignment are
// known, such as one with a base that is only declared.
func Opaque(class *model.Record, size, align model.Bytes) *Shape {
	s := &Shape{Class: class, Traits: Traits{Size: size, Align: align, BaseAlign: align, NaturalAlign: align}}
	s.used, s.usedAsBase = size, size
	s.settleTail()
	return s
}

// Dynamic reports whether the record has a vptr or vbptr.
func (s *Shape) Dynamic() bool { return s.dynamic }

// VirtualBaseShapes returns the shape that each of Layout.VirtualBases had.
func (s *Shape) VirtualBaseShapes() []*Shape { return s.virtualBases }
