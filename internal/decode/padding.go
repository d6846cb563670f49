package decode

import (
	"bytes"

	"github.com/structlens/structlens/model"
)

// padding holds the runs of bytes in a record that have bits which no value covers, in any
// branch of a union. Their Bytes are masks of those bits.
type padding []Stretch

func paddingOf(plan *Plan) (runs padding) {
	mask := bytes.Repeat([]byte{0xff}, plan.Size)
	uncover(plan.Root, mask)
	for at := 0; at < len(mask); at++ {
		start := at
		for at < len(mask) && mask[at] != 0 {
			at++
		}
		if at > start {
			runs = append(runs, Stretch{start, mask[start:at]})
		}
	}
	return runs
}

// uncover takes the bits of a value out of the mask.
func uncover(n *Node, mask []byte) {
	span := n.Span
	switch {
	case n.Kind == Record || n.Kind == Inlined:
		for _, field := range n.Fields {
			uncover(field, mask)
		}
		return
	case n.Kind == Array:
		for i := range n.Count {
			uncover(n.Elem, mask[i*n.Stride:])
		}
		return
	case n.Kind == Float && n.Format == model.X87 && n.BigEndian:
		span = model.Span{Offset: span.End() - x87Bits, Size: x87Bits}
	case n.Kind == Float && n.Format == model.X87:
		span.Size = x87Bits
	}
	if !n.BitField {
		clear(mask[span.Offset.Floor():span.End().Ceil()])
		return
	}
	for bit := span.Offset; bit < span.End(); bit++ {
		if n.BigEndian {
			mask[bit/8] &^= 0x80 >> (bit % 8)
		} else {
			mask[bit/8] &^= 1 << (bit % 8)
		}
	}
}

// appendDirty adds the runs that are not zero in a record, with only their padding bits.
// Those are written to scratch, which is as long as the record.
func (p padding) appendDirty(dirty []Stretch, data, scratch []byte) []Stretch {
	for _, run := range p {
		masked, set := scratch[run.Offset:][:len(run.Bytes)], byte(0)
		for i, mask := range run.Bytes {
			masked[i] = data[run.Offset+i] & mask
			set |= masked[i]
		}
		if set != 0 {
			dirty = append(dirty, Stretch{run.Offset, masked})
		}
	}
	return dirty
}
