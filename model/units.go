package model

import "math/bits"

// Bytes is a size, offset or alignment in 8-bit bytes.
type Bytes int64

// Bits is a size or offset in bits. Offsets count in allocation order: from
// the least significant bit on little-endian targets, from the most
// significant on big-endian ones.
type Bits int64

// Unknown stands for a size or offset that the input does not give.
const Unknown = -1

// MaxSize is the largest size or offset accepted. It leaves room to add a few
// such values in bits without overflow.
const MaxSize Bytes = 1 << 56

// MaxNesting is how deeply types may contain or derive from one another.
const MaxNesting = 20000

// MaxVirtualBases is how many virtual bases a class may have. Laying them out
// takes time quadratic in their number; real classes have a dozen at most.
const MaxVirtualBases = 1024

// MaxNameLength is the longest qualified name accepted, in bytes.
const MaxNameLength = 4 << 20

// Bits converts b to bits, and keeps Unknown.
func (b Bytes) Bits() Bits {
	if b == Unknown {
		return Unknown
	}
	return Bits(b) * 8
}

// Times returns the size of n elements of size b, or Unknown if b is unknown
// or the product exceeds MaxSize.
func (b Bytes) Times(n int64) Bytes {
	high, product := bits.Mul64(uint64(b), uint64(n))
	if b < 0 || n < 0 || high != 0 || product > uint64(MaxSize) {
		return Unknown
	}
	return Bytes(product)
}

// IsAlignment reports whether b is a power of two.
func (b Bytes) IsAlignment() bool { return b > 0 && b&(b-1) == 0 }

// MostAlignment returns the largest power of two that divides a size or an offset, or
// zero for zero.
func (b Bytes) MostAlignment() Bytes { return b & -b }

// Floor returns the byte that holds bit b.
func (b Bits) Floor() Bytes { return Bytes(b >> 3) }

// Ceil returns how many bytes b bits need.
func (b Bits) Ceil() Bytes { return Bytes((b + 7) >> 3) }

// AlignUp rounds n up to a multiple of align.
func AlignUp[T Bits | Bytes](n, align T) T {
	if align&(align-1) == 0 {
		return (n + max(align, 1) - 1) &^ (max(align, 1) - 1)
	}
	return (n + align - 1) / align * align
}

// Span is a run of bits within an object.
type Span struct {
	Offset, Size Bits
}

// End returns the first bit after s.
func (s Span) End() Bits { return s.Offset + s.Size }

// Crosses reports whether s lies in more than one line of the given size.
func (s Span) Crosses(line Bytes) bool {
	return s.Size > 0 && s.Offset/line.Bits() != (s.End()-1)/line.Bits()
}
