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

	bare  model.Bytes // Align, less the attributes of the outermost typedefs
	shape *Shape      // of the record, or of the elements of an array
	count int64       // of those
	// scalarSize is the size of a built-in type or of an array's built-in
	// elements, which is their alignment under Microsoft's bit-field convention.
	scalarSize model.Bytes
}

func plain(size, align model.Bytes) Extent {
	return Extent{Size: size, Align: align, Natural: align, bare: align}
}

// measure returns the extent of a type. A size that the type records wins over
// the target's, which covers options such as -fshort-enums.
func (b *builder) measure(t *model.Type) Extent {
	x := b.measureKind(t)
	if t.Align != 0 {
		x.Align, x.Required = t.Align, t.Align
	}
	return x
}

func (b *builder) measureKind(t *model.Type) Extent {
	switch t.Kind {
	case model.KindScalar:
		if t.Size == 0 {
			return b.scalar(t.Scalar, ScalarSize(t.Scalar, b.target))
		}
		return b.scalar(t.Scalar, t.Size)
	case model.KindEnum:
		if t.Size == 0 && t.Elem != nil {
			return b.measure(t.Elem)
		}
		return b.scalar(model.FixedInt, cmp.Or(t.Size, b.target.Int))
	case model.KindPointer, model.KindReference, model.KindRValueReference:
		return b.scalar(model.FixedInt, cmp.Or(t.Size, b.target.Pointer))
	case model.KindComplex:
		part := b.measure(t.Elem)
		return plain(2*part.Size, part.Align)
	case model.KindMemberPointer:
		return b.memberPointer(t)
	case model.KindArray:
		return b.array(t)
	case model.KindVector:
		return b.vector(t)
	case model.KindAtomic:
		return b.atomic(t)
	case model.KindRecord:
		if s := b.shapeOf(t); s != nil {
			x := Extent{Size: s.Size, Align: s.Align, Natural: s.NaturalAlign, bare: s.Align, shape: s, count: 1}
			if s.ownAlignment && s.Required != 0 {
				x.Required = s.Align
			}
			// On i386, GCC aligns a struct that fits a long long as it does that.
			if b.Dialect.GCC && s.Size == 8 && s.Align == 8 && s.Required == 0 && !b.Dialect.MicrosoftBitFields && b.target.Arch == "i386" && !s.holdsFloatVector {
				x.Align = b.scalar(model.FixedInt, s.Size).Align
			}
			return x
		}
	case model.KindTypedef, model.KindQualified:
		if t.Elem != nil {
			return b.measure(t.Elem)
		}
	case model.KindVoid, model.KindFunction, model.KindOpaque:
	}
	b.fail(fmt.Errorf("%s is %w", t, ErrIncomplete))
	return plain(0, 1)
}

// holdsFloatVector reports whether GCC without SSE has no register for a type.
func (b *builder) holdsFloatVector(t *model.Type) bool {
	elem, _ := t.Element()
	if elem.Record != nil {
		return b.shapeOf(elem).holdsFloatVector
	}
	return elem.Kind == model.KindVector && elem.Elem.Underlying().Scalar.IsFloat()
}

// ScalarSize returns the size of an arithmetic type on a target, or zero for
// one whose size is its own.
func ScalarSize(s model.Scalar, t *model.Target) model.Bytes {
	return [...]model.Bytes{
		model.Bool: 1, model.Char: 1, model.Short: 2, model.Int: t.Int, model.Long: t.Long, model.LongLong: 8,
		model.WChar: t.WChar, model.Float: 4, model.Double: t.Double, model.LongDouble: t.LongDouble,
	}[s]
}

func (b *builder) scalar(s model.Scalar, size model.Bytes) Extent {
	t := b.target
	align := min(max(size&-size, 1), t.MaxScalarAlign)
	switch {
	case s == model.BitInt:
		align = min(align, t.MaxBitIntAlign)
	case s == model.LongDouble && size == t.LongDouble:
		align = t.LongDoubleAlign
	case s == model.Short && t.Arch == "avr" && !b.Dialect.GCC:
		align = size // clang 19 forgets that AVR aligns nothing
	case size == 8 && !b.Dialect.AlignDouble:
		align = t.Align64
	}
	x := plain(size, align)
	x.scalarSize = size
	return x
}

func (b *builder) memberPointer(t *model.Type) Extent {
	isFunction := t.Elem.Underlying().Kind == model.KindFunction
	if b.target.Microsoft() {
		return b.microsoftMemberPointer(t, isFunction)
	}
	word := b.scalar(model.FixedInt, b.target.Pointer)
	if isFunction {
		return plain(2*word.Size, word.Align) // the function and an adjustment of "this"
	}
	return plain(word.Size, word.Align)
}

func (b *builder) array(t *model.Type) Extent {
	elem := t.Elem
	// GCC makes an array of the plain struct, and only then makes it atomic.
	if atomic := elem.Underlying(); b.Dialect.GCC && atomic.Kind == model.KindAtomic && atomic.Stored() != nil {
		elem = atomic.Elem
	}
	x, count := b.measure(elem), max(t.Count, 0)
	if x.Size = x.Size.Times(count); x.Size == model.Unknown {
		b.checkSize(x.Size)
		x.Size = 0
	}
	x.bare, x.count = x.Align, int64(model.Bytes(x.count).Times(count))
	return x
}

func roundUpToPowerOfTwo(n model.Bytes) model.Bytes { return 1 << bits.Len64(uint64(max(n, 1)-1)) }

func (b *builder) vector(t *model.Type) Extent {
	elem := b.measure(t.Elem)
	size := roundUpToPowerOfTwo(cmp.Or(t.Size, elem.Size.Times(t.Count)))
	b.checkSize(size)
	align := capped(size, b.target.MaxVectorAlign)
	// Without MMX, GCC treats eight bytes of integers as one long long.
	if b.Dialect.GCC && b.target.Arch == "i386" && size == 8 && !t.Elem.Underlying().Scalar.IsFloat() {
		align = b.scalar(model.FixedInt, size).Align
	}
	return plain(size, align)
}

// atomic aligns a type so that one instruction can reach it. Clang also pads it.
func (b *builder) atomic(t *model.Type) Extent {
	x := b.measure(t.Elem)
	const largestForGCC = 16
	switch {
	case b.Dialect.GCC && x.Size.IsAlignment() && x.Size <= largestForGCC:
		x.Align = max(x.Align, min(x.Size, capped(b.target.MaxScalarAlign, b.target.MaxVectorAlign)))
	case !b.Dialect.GCC && x.Size == 0:
		x.Size = 1
	case !b.Dialect.GCC && x.Size <= b.target.MaxAtomicSize:
		x.Size = roundUpToPowerOfTwo(x.Size)
		x.Align = x.Size
	}
	return plain(x.Size, x.Align)
}
