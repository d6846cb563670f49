package rules

import (
	"fmt"

	"github.com/structlens/structlens/model"
)

// maxEmptySteps bounds the search for clashes of empty subobjects in one
// record: repeated inheritance can double their number at every level.
const maxEmptySteps = 1 << 20

// subobject is a base, a member or an array of members, of class type.
type subobject struct {
	shape    *Shape // nil for any other type
	offset   model.Bytes
	count    int64
	complete bool // with its virtual bases, as a member is
}

// emptyFacts tell where a class holds empty classes.
type emptyFacts struct {
	withEmpties          []subobject // its non-virtual parts that are or hold one
	primariesWithEmpties []subobject // the primary virtual bases in its non-virtual part that are or hold one
	largestEmpty         model.Bytes // the size of the largest
	holdsEmpty           bool
	displacesEmpty       bool // one of the empty classes in it is not at offset zero
}

// emptySubobjects keeps two subobjects of one type from sharing an address.
// Only empty ones could.
type emptySubobjects struct {
	taken   map[placedClass]bool
	highest model.Bytes
	needed  bool // at least two parts hold empty classes
	steps   int
}

type placedClass struct {
	class  *model.Record
	offset model.Bytes
}

func (b *itanium) measureEmptySubobjects() {
	s, holders := b.shape, 0
	note := func(part *Shape) {
		if part != nil && part.holdsEmpty {
			holders++
			s.largestEmpty = max(s.largestEmpty, part.largestEmpty)
			if part.Empty {
				s.largestEmpty = max(s.largestEmpty, part.Size)
			}
		}
	}
	for _, base := range s.bases {
		note(base)
	}
	for _, base := range s.virtualBases {
		note(base)
	}
	if b.Decl.Language == model.CPlusPlus {
		for i := range b.Decl.Members {
			if elem, _ := b.Decl.Members[i].Type.Element(); elem.Record != nil {
				note(b.shapeOf(elem))
			}
		}
	}
	s.holdsEmpty = holders > 0
	b.empties.needed = holders > 1 && !b.isUnion()
}

func (b *itanium) finishEmptySubobjects() {
	s := b.shape
	s.holdsEmpty = s.holdsEmpty || s.Empty
	for _, part := range s.withEmpties {
		s.displacesEmpty = s.displacesEmpty || part.offset > 0 || part.shape.displacesEmpty
	}
}

// eachEmpty calls visit for the empty classes in a part that start below
// limit, for as long as it returns true.
func (b *itanium) eachEmpty(part subobject, at, limit model.Bytes, visit func(placedClass) bool) bool {
	s := part.shape
	if s == nil || !s.holdsEmpty {
		return true
	}
	at += part.offset
	for n := int64(0); n < part.count && at < limit; n, at = n+1, at+s.Size {
		b.empties.steps++
		if b.empties.steps > maxEmptySteps {
			b.fail(fmt.Errorf("%s is %w: it has over %d empty subobjects", b.Class.Name, ErrTooLarge, maxEmptySteps))
			return false
		}
		if s.Empty && !visit(placedClass{s.Class, at}) {
			return false
		}
		for _, inner := range s.withEmpties {
			if !b.eachEmpty(inner, at, limit, visit) {
				return false
			}
		}
		for i := 0; part.complete && i < len(s.virtualBases); i++ {
			base := subobject{shape: s.virtualBases[i], offset: s.Layout.VirtualBases[i].Offset, count: 1}
			if !b.eachEmpty(base, at, limit, visit) {
				return false
			}
		}
	}
	return true
}

func (b *itanium) clashes(parts []subobject, offset model.Bytes) bool {
	if len(b.empties.taken) == 0 {
		return false
	}
	free := func(p placedClass) bool { return !b.empties.taken[p] }
	for _, part := range parts {
		if !b.eachEmpty(part, offset, b.empties.highest+1, free) {
			return b.err == nil
		}
	}
	return false
}

// recordEmpties notes where the empty classes of a placed part lie. A later part
// either starts beyond the data, or is empty and starts at zero. So unless this part
// can be overlapped, only offsets up to the size of the largest empty class matter.
func (b *itanium) recordEmpties(part subobject, offset model.Bytes, overlappable bool) {
	if !b.empties.needed {
		return
	}
	limit := b.shape.largestEmpty + 1
	if overlappable {
		limit = model.MaxSize
	}
	b.eachEmpty(part, offset, limit, func(p placedClass) bool {
		if b.empties.taken == nil {
			b.empties.taken = map[placedClass]bool{}
		}
		b.empties.taken[p] = true
		b.empties.highest = max(b.empties.highest, p.offset)
		return true
	})
}

// keepSubobject remembers a non-virtual part for the classes that hold this one.
func (b *itanium) keepSubobject(part subobject, offset model.Bytes) {
	if part.shape != nil && part.shape.holdsEmpty {
		part.offset = offset
		b.shape.withEmpties = append(b.shape.withEmpties, part)
	}
}

// offsetForEmpty tries offset zero, and then those from the end of the data.
func (b *itanium) offsetForEmpty(part subobject, align, step model.Bytes) model.Bytes {
	parts := []subobject{part}
	if !b.clashes(parts, 0) {
		return 0
	}
	start := b.dataSize()
	if b.Dialect.GCC {
		start = b.end.Floor()
	}
	return b.firstFreeOffset(parts, model.AlignUp(start, align), 1, step)
}

// offsetForData returns the first aligned offset after the data at which parts
// clash with nothing. GCC steps by the unpacked alignment.
func (b *itanium) offsetForData(parts []subobject, align, unpacked model.Bytes) model.Bytes {
	if b.Dialect.GCC {
		return b.firstFreeOffset(parts, b.dataSize(), align, unpacked)
	}
	return b.firstFreeOffset(parts, b.dataSize(), align, align)
}

func (b *itanium) firstFreeOffset(parts []subobject, start, align, step model.Bytes) model.Bytes {
	for b.clashes(parts, model.AlignUp(start, align)) {
		start += step
	}
	return model.AlignUp(start, align)
}
