package decode

import (
	"bytes"
	"encoding/binary"
	"math/big"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/structlens/structlens/model"
)

// The methods here take the data from the start of the record. For an element of an array,
// it starts as many bytes later as that lies after the first.

// Bytes returns those that hold the value.
func (n *Node) Bytes(data []byte) []byte { return data[n.Offset.Floor():n.End().Ceil()] }

// Word returns an integer of up to 64 bits, extended by its sign if it has one.
func (n *Node) Word(data []byte) uint64 {
	word := bitsAt(data, n.Span, n.BigEndian)
	if unused := 64 - uint(n.Size); n.Signed {
		return uint64(int64(word<<unused) >> unused)
	}
	return word
}

// bitsAt reads up to 64 bits, which lie in up to nine bytes.
func bitsAt(data []byte, span model.Span, bigEndian bool) uint64 {
	const most = 9
	held := data[span.Offset.Floor():]
	if cap(held) < most {
		held = append(make([]byte, 0, most), held...)
	}
	held = held[:most] // what lies after the span is shifted out
	skipped, unused := uint(span.Offset%8), 64-uint(span.Size)
	if bigEndian {
		return (binary.BigEndian.Uint64(held)<<skipped | uint64(held[8])>>(8-skipped)) >> unused
	}
	return (binary.LittleEndian.Uint64(held)>>skipped | uint64(held[8])<<(64-skipped)) << unused >> unused
}

// wideBits reads any number of bits, as a number that is not negative.
func (n *Node) wideBits(data []byte) *big.Int {
	value := new(big.Int)
	for left := n.Size; left > 0; { // from the most significant bits
		piece := model.Span{Offset: n.End() - left, Size: min(left, 64)}
		left -= piece.Size
		if !n.BigEndian {
			piece.Offset = n.Offset + left
		}
		value.Lsh(value, uint(piece.Size)).Or(value, new(big.Int).SetUint64(bitsAt(data, piece, n.BigEndian)))
	}
	return value
}

// AppendDecimal writes an integer of any width.
func (n *Node) AppendDecimal(out, data []byte) []byte {
	switch {
	case n.Size <= 64 && n.Signed:
		return strconv.AppendInt(out, int64(n.Word(data)), 10)
	case n.Size <= 64:
		return strconv.AppendUint(out, n.Word(data), 10)
	}
	value := n.wideBits(data)
	if n.Signed && value.Bit(int(n.Size)-1) == 1 {
		value.Sub(value, new(big.Int).Lsh(big.NewInt(1), uint(n.Size)))
	}
	return value.Append(out, 10)
}

// AppendHex writes the bits of an integer of any width.
func (n *Node) AppendHex(out, data []byte) []byte {
	out = append(out, "0x"...)
	if n.Size <= 64 {
		return strconv.AppendUint(out, bitsAt(data, n.Span, n.BigEndian), 16)
	}
	return n.wideBits(data).Append(out, 16)
}

// Text returns the characters up to the first zero, in UTF-8 unless a narrow string is in
// another encoding. Stale is what follows that zero, and is not zero itself.
func (n *Node) Text(data []byte) (text []byte, stale Stretch) {
	held := n.Bytes(data)
	var length int
	if n.Stride == 1 {
		text, _, _ = bytes.Cut(held, []byte{0})
		length = len(text)
	} else {
		text, length = n.wideText(data)
	}
	rest := bytes.TrimLeft(held[length:], "\x00")
	return text, Stretch{int(n.End().Floor()) - len(rest), bytes.TrimRight(rest, "\x00")}
}

// wideText reads UTF-16 or UTF-32, and tells how many bytes that took.
func (n *Node) wideText(data []byte) (text []byte, length int) {
	unit := func(i int) rune { return rune(bitsAt(data[i*n.Stride:], n.Elem.Span, n.Elem.BigEndian)) }
	i := 0
	for ; i < n.Count && unit(i) != 0; i++ {
		r := unit(i)
		if n.Stride == 2 && i+1 < n.Count && utf16.DecodeRune(r, unit(i+1)) != utf8.RuneError {
			r = utf16.DecodeRune(r, unit(i+1))
			i++
		}
		text = utf8.AppendRune(text, r)
	}
	return text, i * n.Stride
}

// Stretch is some bytes, and their offset in the data that they were taken from.
type Stretch struct {
	Offset int
	Bytes  []byte
}
