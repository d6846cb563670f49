package decode

import (
	"math"
	"math/big"
	"strconv"

	"github.com/structlens/structlens/model"
)

// x87Bits is how much of its 12 or 16 bytes an x87 number uses.
const x87Bits = 80

func isReadableFloat(format model.FloatFormat, size model.Bits) bool {
	switch format {
	case model.IEEE:
		return size == 16 || size == 32 || size == 64 || size == 128
	case model.BFloat:
		return size == 16
	case model.X87:
		return size >= x87Bits && size <= 128
	case model.DoubleDouble:
		return size == 128
	case model.UnknownFormat:
		return size == 32 || size == 64
	default:
		return false
	}
}

// AppendFloat writes the shortest decimal that reads back as the same number. What is not
// finite is written as nan, inf or -inf.
func (n *Node) AppendFloat(out, data []byte) (_ []byte, finite bool) {
	const halfExponent, wideExponent = 5, 15
	word := func(i model.Bits) uint64 {
		return bitsAt(data, model.Span{Offset: n.Offset + 64*i, Size: min(n.Size, 64)}, n.BigEndian)
	}
	switch {
	case n.Size == 64:
		return appendFloat(out, math.Float64frombits(word(0)), 64)
	case n.Size == 32:
		return appendFloat(out, float64(math.Float32frombits(uint32(word(0)))), 32)
	case n.Format == model.BFloat:
		return appendFloat(out, float64(math.Float32frombits(uint32(word(0))<<16)), 32)
	case n.Format == model.DoubleDouble:
		return appendSum(out, math.Float64frombits(word(0)), math.Float64frombits(word(1)))
	case n.Format == model.X87:
		return appendBinary(out, n.wideBits(data), wideExponent, 64, true)
	case n.Size == 16:
		return appendBinary(out, n.wideBits(data), halfExponent, 10, false)
	default:
		return appendBinary(out, n.wideBits(data), wideExponent, 112, false)
	}
}

func appendFloat(out []byte, value float64, size int) (_ []byte, finite bool) {
	switch magnitude := math.Abs(value); {
	case math.IsNaN(value):
		return append(out, "nan"...), false
	case math.IsInf(value, 1):
		return append(out, "inf"...), false
	case math.IsInf(value, -1):
		return append(out, "-inf"...), false
	case magnitude >= 1e-4 && magnitude < 1e16: // where 'g' would write 1e+06
		return strconv.AppendFloat(out, value, 'f', -1, size), true
	default:
		return strconv.AppendFloat(out, value, 'g', -1, size), true
	}
}

func appendSum(out []byte, high, low float64) (_ []byte, finite bool) {
	const precision = 106
	if sum := high + low; math.IsNaN(sum) || math.IsInf(sum, 0) {
		return appendFloat(out, sum, 64)
	}
	return new(big.Float).SetPrec(precision).Add(big.NewFloat(high), big.NewFloat(low)).Append(out, 'g', -1), true
}

// appendBinary serves a format with a sign, an exponent and a significand, in that order
// from the top. Only x87 stores the significand's leading bit.
func appendBinary(out []byte, all *big.Int, exponentBits, storedBits int, storesLead bool) (_ []byte, finite bool) {
	top := new(big.Int).Rsh(all, uint(storedBits))
	significand := new(big.Int).Sub(all, new(big.Int).Lsh(top, uint(storedBits)))
	highest := 1<<exponentBits - 1
	exponent := int(top.Uint64() & uint64(highest))
	sign := 1 - 2*int(top.Bit(exponentBits)) // 1 or -1
	fractionBits := storedBits
	if storesLead {
		fractionBits--
	}
	if exponent == highest {
		if significand.SetBit(significand, fractionBits, 0).Sign() != 0 {
			return appendFloat(out, math.NaN(), 64)
		}
		return appendFloat(out, math.Inf(sign), 64)
	}
	if exponent > 0 && !storesLead {
		significand.SetBit(significand, fractionBits, 1)
	}
	value := new(big.Float).SetPrec(uint(fractionBits + 1)).SetInt(significand)
	value.SetMantExp(value, max(exponent, 1)-highest/2-fractionBits)
	if sign < 0 {
		value.Neg(value)
	}
	return value.Append(out, 'g', -1), true
}
