package rules

import (
	"sync"

	"github.com/structlens/structlens/model"
)

// Shape is a predicted layout, with what the record shows to those that hold
// it or derive from it. Shapes are shared: change only a copy.
type Shape struct {
	Class  *model.Record
	Layout model.Layout
	Traits
	Steps []Step // if the trial asked for them

	declaredBases []model.Base
	virtuals      []model.Virtual
	bases         []*Shape // one for each of declaredBases
	virtualBases  []*Shape // one for each of Layout.VirtualBases
	dynamic       bool     // has a vptr or vbptr somewhere
	polymorphic   bool     // has a virtual function somewhere

	itaniumFacts
	microsoftFacts
}

// discarded holds shapes for reuse. Most trials are looked at once.
var discarded sync.Pool

func newShape(decl *model.Declaration) *Shape {
	s, _ := discarded.Get().(*Shape)
	if s == nil {
		s = &Shape{}
	}
	room, bases, virtualBases := s.Layout, s.bases, s.virtualBases
	*s = Shape{bases: zeroed(bases, len(decl.Bases)), virtualBases: virtualBases[:0]}
	s.Layout.Members, s.Layout.Bases = zeroed(room.Members, len(decl.Members)), zeroed(room.Bases, len(decl.Bases))
	s.Layout.VirtualBases, s.Layout.Pointers = room.VirtualBases[:0], room.Pointers[:0]
	return s
}

func zeroed[T any](room []T, n int) []T {
	if cap(room) < n {
		return make([]T, n)
	}
	clear(room[:n])
	return room[:n]
}

// Discard lets the engine reuse a result of Try, of which nothing may be kept.
func (s *Shape) Discard() { discarded.Put(s) }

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

// WithDataEnd returns s as it would be if its non-virtual part ended elsewhere,
// through members that debug info leaves out.
func (s *Shape) WithDataEnd(end model.Bytes, target *model.Target) *Shape {
	changed := *s
	if changed.BaseSize, changed.nearlyEmpty = end, s.dynamic && end == target.Pointer; len(s.virtualBases) == 0 {
		changed.DataSize = end
	}
	return &changed
}

// WithMemberEnd returns s as it would be if its data ended elsewhere in a member
// that is [[no_unique_address]].
func (s *Shape) WithMemberEnd(end model.Bytes) *Shape {
	changed := *s
	changed.DataSize = end
	return &changed
}

// WithRequired returns s as it would be if attributes on its members demanded
// that alignment, and it had none of its own.
func (s *Shape) WithRequired(align model.Bytes) *Shape {
	changed := *s
	changed.Required, changed.ownAlignment = align, false
	changed.Align, changed.BaseAlign = max(s.Align, align), max(s.BaseAlign, align)
	return &changed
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
