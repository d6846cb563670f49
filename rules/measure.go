package rules

import (
	"cmp"
	"fmt"
	"math/bits"

	"github.com/structlens/structlens/model"
)

// Extent is the room that a type takes as a member.
type Extent struct {
	Size, Align model.Bytes
	// Natural is what Align would be with no alignment attribute anywhere.
	Natural model.Bytes
	// Required is Align if an attribute on the type sets it, and else zero.
	Required model.Bytes

	bare  model.Bytes // what Align would be without the attributes of the outermost typedefs
	shape *Shape      // of the record, or of the elements of an array
	count int64       // how many records that makes
	// scalarSize is the size of a built-in type or of an array's built-in
	// elements, which is their alignment under Microsoft's bit-field convention.
	scalarSize model.Bytes
}

// setPlain makes x the extent of a type that has no attribute and holds no record.
func (x *Extent) setPlain(size, align model.Bytes) {
	*x = Extent{}
	x.Size, x.Align, x.Natural, x.bare = size, align, align, align
}

// measure sets x to the extent of a type; returning the struct would be slower.
// A size that the type records wins over the target's, which covers options such
// as -fshort-enums.
func (b *builder) measure(x *Extent, t *model.Type) {
	switch t.Kind {
	case model.KindScalar:
		size := t.Size
		if size == 0 {
			size = ScalarSize(t.Scalar, b.target)
		}
		b.measureScalar(x, t.Scalar, size)
	case model.KindEnum:
		if t.Size == 0 && t.Elem != nil {
			b.measure(x, t.Elem)
		} else {
			b.measureScalar(x, model.FixedInt, cmp.Or(t.Size, b.target.Int))
		}
	case model.KindPointer, model.KindReference, model.KindRValueReference:
		b.measureScalar(x, model.FixedInt, cmp.Or(t.Size, b.target.Pointer))
	case model.KindComplex:
		b.measure(x, t.Elem)
		x.setPlain(2*x.Size, x.Align)
	case model.KindMemberPointer:
		x.setPlain(b.memberPointer(t))
	case model.KindArray:
		b.measureArray(x, t)
	case model.KindVector:
		b.measureVector(x, t)
	case model.KindAtomic:
		b.measureAtomic(x, t)
	case model.KindRecord:
		b.measureRecord(x, t)
	case model.KindTypedef, model.KindQualified:
		if t.Elem != nil {
			b.measure(x, t.Elem)
			break
		}
		fallthrough
	case model.KindVoid, model.KindFunction, model.KindOpaque:
		b.fail(fmt.Errorf("%s is %w", t, ErrIncomplete))
		x.setPlain(0, 1)
	}
	if t.Align != 0 {
		x.Align, x.Required = t.Align, t.Align
	}
}

func (b *builder) measureRecord(x *Extent, t *model.Type) {
	s := b.shapeOf(t)
	if s == nil {
		x.setPlain(0, 1)
		return
	}
	x.setPlain(s.Size, s.Align)
	x.Natural, x.shape, x.count = s.NaturalAlign, s, 1
	if s.ownAlignment && s.Required != 0 {
		x.Required = s.Align
	}
	// On i386, GCC treats a struct with the size and alignment of a long long as
	// one, and so aligns it to 4 as a member.
	likeLongLong := s.Size == 8 && s.Align == 8 && s.Required == 0 && s.vectorMode == asLongLong
	if likeLongLong && b.Dialect.GCC && !b.Dialect.MicrosoftBitFields && b.target.Arch == "i386" {
		x.Align = b.integerAlignment(s.Size)
	}
}

// vectorMode is how GCC on i386 keeps a record of eight bytes that holds a vector.
type vectorMode uint8

const (
	asLongLong vectorMode = iota
	inMMX                 // a union around it is a long long again
	inMemory              // there is no register for floats, whatever holds them
)

// vectorModeOf returns the mode that a member of a type gives its holder.
func (b *builder) vectorModeOf(t *model.Type) (mode vectorMode) {
	switch elem, _ := t.Element(); {
	case elem.Record != nil:
		mode = b.shapeOf(elem).vectorMode
	case elem.Kind != model.KindVector:
	case elem.Elem.Underlying().Scalar.IsFloat():
		mode = inMemory
	case b.Dialect.VectorUnit:
		mode = inMMX
	}
	if mode == inMMX && b.isUnion() {
		return asLongLong
	}
	return mode
}

// ScalarSize returns the size of an arithmetic type on a target. It returns zero
// for the types, such as __int128, whose size does not depend on the target.
func ScalarSize(s model.Scalar, t *model.Target) model.Bytes {
	return [...]model.Bytes{
		model.Bool: 1, model.Char: 1, model.Short: 2, model.Int: t.Int, model.Long: t.Long, model.LongLong: 8,
		model.WChar: t.WChar, model.Float: 4, model.Double: t.Double, model.LongDouble: t.LongDouble,
	}[s]
}

func (b *builder) measureScalar(x *Extent, s model.Scalar, size model.Bytes) {
	x.setPlain(size, b.scalarAlignment(s, size))
	x.scalarSize = size
}

func (b *builder) scalarAlignment(s model.Scalar, size model.Bytes) model.Bytes {
	t := b.target
	align := min(max(size.MostAlignment(), 1), t.MaxScalarAlign)
	switch {
	case s == model.BitInt:
		return min(align, t.MaxBitIntAlign)
	case s == model.LongDouble && size == t.LongDouble:
		return t.LongDoubleAlign
	case s == model.Short && b.Dialect.AlignedShort:
		return size
	case size == 8 && !b.Dialect.AlignDouble:
		return t.Align64
	default:
		return align
	}
}

func (b *builder) integerAlignment(size model.Bytes) model.Bytes {
	return b.scalarAlignment(model.FixedInt, size)
}

func (b *builder) memberPointer(t *model.Type) (size, align model.Bytes) {
	isFunction := t.Elem.Underlying().Kind == model.KindFunction
	word := b.target.Pointer
	switch {
	case b.target.Microsoft():
		return b.microsoftMemberPointer(t, isFunction)
	case isFunction:
		return 2 * word, b.integerAlignment(word) // the function and an adjustment of "this"
	default:
		return word, b.integerAlignment(word)
	}
}

func (b *builder) measureArray(x *Extent, t *model.Type) {
	elem, count := t.Elem, max(t.Count, 0)
	// GCC makes an array of the plain struct, and only then makes it atomic.
	if atomic := elem.Underlying(); b.Dialect.GCC && atomic.Kind == model.KindAtomic && atomic.Stored() != nil {
		elem = atomic.Elem
	}
	b.measure(x, elem)
	x.Size = x.Size.Times(count)
	if x.Size == model.Unknown {
		b.failTooLarge()
		x.Size = 0
	}
	x.bare = x.Align
	x.count = int64(model.Bytes(x.count).Times(count)) // Times guards against overflow
}

func roundUpToPowerOfTwo(n model.Bytes) model.Bytes { return 1 << bits.Len64(uint64(max(n, 1)-1)) }

func (b *builder) measureVector(x *Extent, t *model.Type) {
	b.measure(x, t.Elem)
	size := roundUpToPowerOfTwo(cmp.Or(t.Size, x.Size.Times(t.Count)))
	b.checkSize(size)
	align := capped(size, b.target.MaxVectorAlign)
	switch {
	case b.Dialect.VectorUnit && b.target.Arch == "s390x":
		align = min(align, b.target.MaxScalarAlign)
	case b.Dialect.GCC && b.target.Arch == "i386" && size == 8 && !b.Dialect.VectorUnit && !t.Elem.Underlying().Scalar.IsFloat():
		align = b.integerAlignment(size) // without MMX, GCC treats these as one long long
	}
	x.setPlain(size, align)
}

// measureAtomic aligns a type so that one instruction can reach it. Clang also pads it.
func (b *builder) measureAtomic(x *Extent, t *model.Type) {
	const largestForGCC = 16
	b.measure(x, t.Elem)
	switch {
	case b.Dialect.GCC && x.Size.IsAlignment() && x.Size <= largestForGCC:
		limit := capped(b.target.MaxScalarAlign, b.target.MaxVectorAlign)
		x.Align = max(x.Align, min(x.Size, limit))
	case !b.Dialect.GCC && x.Size == 0:
		x.Size = 1
	case !b.Dialect.GCC && x.Size <= b.target.MaxAtomicSize:
		x.Size = roundUpToPowerOfTwo(x.Size)
		x.Align = x.Size
	}
	x.setPlain(x.Size, x.Align)
}
