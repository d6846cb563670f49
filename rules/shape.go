package rules

import "github.com/structlens/structlens/model"

// Shape is the predicted layout of a record, with the facts that the layout of
// other records needs when they hold it or derive from it. Shapes are shared:
// change only a copy.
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

// reset empties a shape for a declaration, and reuses the memory of its lists.
func (s *Shape) reset(decl *model.Declaration) {
	layout := model.Layout{
		Members:      sized(s.Layout.Members, len(decl.Members)),
		Bases:        sized(s.Layout.Bases, len(decl.Bases)),
		VirtualBases: s.Layout.VirtualBases[:0],
		Pointers:     s.Layout.Pointers[:0],
	}
	bases, virtualBases, withEmpties := sized(s.bases, len(decl.Bases)), s.virtualBases[:0], s.withEmpties[:0]
	*s = Shape{Layout: layout, bases: bases, virtualBases: virtualBases}
	s.withEmpties = withEmpties
}

// sized returns a list of length n, in room if that is large enough. The caller
// must set every element.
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
	POD          bool // "POD for the purpose of layout" in the Itanium ABI
	Empty        bool // a C++ class with no data and no hidden pointer
	Packed       bool // has the packed attribute

	nearlyEmpty bool // its non-virtual part holds only a vptr
	// MSVC does not track where empty objects lie. It pads between two bases if the
	// first ends with one and the second leads with one.
	leadsWithEmpty, endsWithEmpty bool
}

// Step is one decision of the engine, worded as a tutorial would.
type Step struct {
	Subject string // a member's name, "base B", "size" and the like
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

// EndDataAt changes where the non-virtual part of s ends, to allow for members
// that its declaration lacks, such as a trailing unnamed bit-field.
func (s *Shape) EndDataAt(end model.Bytes, target *model.Target) {
	s.BaseSize = end
	s.nearlyEmpty = s.dynamic && end == target.Pointer
	if len(s.virtualBases) == 0 {
		s.DataSize = end
	}
}

// Require changes s to what it would be if attributes on its members demanded an
// alignment, and the record had no such attribute of its own.
func (s *Shape) Require(align model.Bytes) {
	s.Required, s.ownAlignment = align, false
	s.Align, s.BaseAlign = max(s.Align, align), max(s.BaseAlign, align)
}

// settleTail decides whether others may use the tail padding.
func (s *Shape) settleTail() {
	s.BaseSize, s.DataSize = s.usedAsBase, s.used
	if s.keepsTail {
		s.BaseSize, s.DataSize = s.Size, s.Size
	}
	s.Layout.BaseSize = s.BaseSize
	if s.Empty {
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

// VirtualBaseShapes returns the shape of each of Layout.VirtualBases. The list is shared.
func (s *Shape) VirtualBaseShapes() []*Shape { return s.virtualBases }
