package model

import (
	"cmp"
	"slices"
	"sync/atomic"
)

// Object is a complete object with all its bases flattened into it.
type Object struct {
	// Holes are the bits that no member or hidden pointer covers, tail
	// padding included.
	Holes []Span
	// Unknown are the bits that a type which is only declared may cover.
	Unknown []Span
	VPtrs   []VPtr // ascending
	// Nested is Padding plus the padding inside members and array elements. If
	// NestedPartial is set, some of that cannot be seen and it is a lower bound.
	Nested        Bits
	NestedPartial bool

	size, padding Bits
	// subobject is gathered once some class has the record as a base.
	subobject atomic.Pointer[contents]
}

// VPtr is a pointer to a vtable.
type VPtr struct {
	Offset Bytes
	Owner  *Record // the class that introduces it
}

// Padding returns the size of all holes.
func (o *Object) Padding() Bits { return o.padding }

// Tail returns the padding after the last data.
func (o *Object) Tail() Bits {
	if n := len(o.Holes); n > 0 && o.Holes[n-1].End() == o.size {
		return o.Holes[n-1].Size
	}
	return 0
}

// Flattener builds complete objects, and remembers the classes that it has
// met.
type Flattener struct {
	Layouts
	objects PerRecord[*Object]
}

// NewFlattener returns an empty Flattener. Given a program's records, it can
// flatten several of them at once, each after its parts.
func NewFlattener(layouts Layouts, listed ...*Record) *Flattener {
	return &Flattener{Layouts: layouts, objects: NewPerRecord[*Object](listed)}
}

// contents is what lies in some part of an object.
type contents struct {
	data     []Span
	unsized  []Bits // where things of unknown size start
	vptrs    []VPtr
	inner    Bits // padding inside members, if none overlap
	dataBits Bits // the sum of all sizes, to tell whether any overlap
	partial  bool // some member holds unknown bytes
	openBase bool // a base is only declared, and may bring virtual bases
}

func (c *contents) cover(s Span) {
	c.data = extend(c.data, s)
	c.dataBits += s.Size
}

func (c *contents) addBase(f *Flattener, base *Record, at Bytes) {
	if base == nil {
		c.unsized, c.openBase = append(c.unsized, at.Bits()), true
		return
	}
	sub := f.subobject(base)
	c.data = appendShifted(c.data, sub.data, at.Bits())
	for _, start := range sub.unsized {
		c.unsized = append(c.unsized, start+at.Bits())
	}
	for _, vptr := range sub.vptrs {
		c.vptrs = append(c.vptrs, VPtr{vptr.Offset + at, vptr.Owner})
	}
	c.inner += sub.inner
	c.dataBits += sub.dataBits
	c.partial = c.partial || sub.partial
	c.openBase = c.openBase || sub.openBase
}

// subobject returns the contents of r without its virtual bases.
func (f *Flattener) subobject(r *Record) *contents {
	known := &f.Object(r).subobject
	if known.Load() == nil {
		c := new(contents)
		c.addNonVirtualPart(f, r)
		known.Store(c)
	}
	return known.Load()
}

func (c *contents) addNonVirtualPart(f *Flattener, r *Record) {
	layout := f.Layouts(r)
	for _, p := range layout.Pointers {
		c.cover(p.Span())
		if p.Kind == FieldVPtr {
			c.vptrs = append(c.vptrs, VPtr{p.Offset, r})
		}
	}
	for i, base := range r.Decl.Bases {
		if !base.Virtual {
			c.addBase(f, base.Type.Record, layout.Bases[i])
		}
	}
	for i := range r.Decl.Members {
		member, place := &r.Decl.Members[i], layout.Members[i]
		if place.Size == Unknown {
			c.unsized = append(c.unsized, place.Offset)
			continue
		}
		if !member.IsUnnamedBitField() {
			c.cover(place.Span)
		}
		if elem, count := member.Type.Element(); elem.Record != nil && count > 0 {
			object := f.Object(elem.Record)
			c.inner += object.Nested * Bits(count)
			c.partial = c.partial || object.NestedPartial
		}
	}
	c.tidy()
}

// tidy sorts the contents, and joins what lies together.
func (c *contents) tidy() {
	slices.Sort(c.unsized)
	c.data, c.unsized, c.vptrs = union(c.data), slices.Compact(c.unsized), distinctVPtrs(c.vptrs)
}

// Object returns the complete object of r.
func (f *Flattener) Object(r *Record) *Object {
	if object := f.objects.Get(r); object != nil {
		return object
	}
	c := new(contents)
	c.addNonVirtualPart(f, r)
	layout := f.Layouts(r)
	var nonVirtualEnd Bits
	if n := len(c.data); n > 0 {
		nonVirtualEnd = c.data[n-1].End()
	}
	hasHiddenBases := c.addVirtualBases(f, layout)
	hasHiddenBases = hasHiddenBases || c.openBase && !layout.NoVirtualBases
	object := &Object{size: layout.Size.Bits(), VPtrs: c.vptrs}
	object.Holes = gaps(c.data, object.size)
	if hasHiddenBases || len(c.unsized) > 0 {
		object.setApartUnknown(c.unsized, hasHiddenBases, nonVirtualEnd)
	}
	object.padding = Total(object.Holes)
	object.Nested, object.NestedPartial = object.Padding()+c.inner, c.partial || len(object.Unknown) > 0
	if c.inner > 0 && c.dataBits != Total(c.data) {
		f.recountOverlapping(r, object)
	}
	f.objects.Set(r, object)
	return object
}

// addVirtualBases reports whether some of them have no known place.
func (c *contents) addVirtualBases(f *Flattener, layout *Layout) (unplaced bool) {
	if len(layout.VirtualBases) == 0 {
		return false
	}
	for _, base := range layout.VirtualBases {
		if base.Offset == Unknown {
			unplaced = true
			continue
		}
		if base.Vtordisp {
			c.cover(base.vtordispSpan())
		}
		c.addBase(f, base.Type.Record, base.Offset)
	}
	c.tidy()
	return unplaced
}

// setApartUnknown moves out of Holes what something of unknown size may fill:
// all from its start to the next known data. Virtual bases whose places are
// hidden may fill any hole after the non-virtual part.
func (o *Object) setApartUnknown(starts []Bits, hidden bool, nonVirtualEnd Bits) {
	holes := o.Holes
	o.Holes = nil
	var dataStart Bits
	for _, hole := range holes {
		from := hole.End()
		// A start under the data just before the hole counts too: it may be an
		// empty base, or a member of a union.
		if i, _ := slices.BinarySearch(starts, dataStart); i < len(starts) && starts[i] < hole.End() {
			from = max(starts[i], hole.Offset)
		}
		if hidden && hole.Offset >= nonVirtualEnd {
			from = min(from, AlignUp(hole.Offset, 8))
		}
		if from > hole.Offset {
			o.Holes = append(o.Holes, Span{hole.Offset, from - hole.Offset})
		}
		if from < hole.End() {
			o.Unknown = append(o.Unknown, Span{from, hole.End() - from})
		}
		dataStart = hole.End()
	}
}

// distinctVPtrs sorts vptrs. Of those at one offset it keeps the last, as a
// virtual primary base comes after the class that borrows its vptr.
func distinctVPtrs(vptrs []VPtr) []VPtr {
	slices.Reverse(vptrs)
	slices.SortStableFunc(vptrs, func(a, b VPtr) int { return cmp.Compare(a.Offset, b.Offset) })
	return slices.CompactFunc(vptrs, func(a, b VPtr) bool { return a.Offset == b.Offset })
}
