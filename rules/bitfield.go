package rules

import "github.com/structlens/structlens/model"

// bitField is one bit-field while it is being placed.
type bitField struct {
	named bool
	width model.Bits
	// Of its declared type: the alignment, the same less attributes, and whether it has one.
	typeAlign model.Bits
	natural   model.Bytes
	aligned   bool
	unit      model.Bits // the size of its declared type
	packed    bool
	request   model.Bits // from an alignment attribute
	pack      model.Bits
	last      bool // of the members
}

func (b *itanium) placeBitField(i int, m *model.Member, x *Extent) {
	f := bitField{
		named: m.Name != "", width: m.Width, typeAlign: x.Align.Bits(), natural: x.Natural, aligned: x.Required != 0,
		unit: x.Size.Bits(), packed: m.Packed || b.Decl.Packed, request: m.Align.Bits(), pack: b.pack.Bits(),
	}
	if f.last = i == len(b.Decl.Members)-1; b.isUnion() {
		b.run = bitFieldRun{}
	}
	start, opens := b.nextBit(), b.run.opens(f.unit, f.width)
	var offset model.Bits
	switch {
	case f.width > f.unit && b.Decl.Language == model.CPlusPlus:
		offset = b.placeWideBitField(f)
	case !b.Dialect.MicrosoftBitFields:
		offset = b.placeSystemVBitField(f)
	case b.Dialect.GCC:
		offset = b.placeGCCMicrosoftBitField(f)
	default:
		offset = b.placeClangMicrosoftBitField(f)
	}
	// The bits of an over-wide field beyond its type are padding.
	b.placeMember(i, offset, min(f.width, f.unit), 0)
	if b.Dialect.ShortBitFieldTail {
		b.reach = max(b.reach, offset.Floor()+min(f.width.Ceil(), max(x.Size, b.widestInteger(f.width))))
	} else {
		b.reach = max(b.reach, (offset + min(f.width, f.unit)).Ceil())
	}
	if b.Explain {
		b.explainBitField(m, x, start, offset, b.Dialect.MicrosoftBitFields, opens, f.packed || f.pack != 0)
	}
}

func (b *itanium) nextBit() model.Bits {
	if b.isUnion() {
		return 0
	}
	return b.end
}

func (b *itanium) raiseBits(align model.Bits, f bitField) { b.raise(align.Ceil(), f.natural) }

// placeSystemVBitField puts a bit-field at the next free bit, unless it would
// then straddle an aligned unit of its type. Any packing lifts that rule.
func (b *itanium) placeSystemVBitField(f bitField) model.Bits {
	offset, typeAlign := b.nextBit(), f.typeAlign
	ignoresType := b.target.BitFieldsIgnoreType && b.Dialect.GCC
	if ignoresType {
		typeAlign = 1
	}
	counts := f.named || b.target.UnnamedBitFieldsAlign || ignoresType
	if f.width == 0 {
		// It ends the unit whatever the packing.
		align := max(typeAlign, f.request, 8)
		if b.Dialect.GCC {
			align = capped(align, b.Dialect.PackStruct.Bits())
		}
		if counts {
			b.raiseBits(align, f)
		}
		offset = model.AlignUp(offset, align)
		b.occupy(offset)
		return offset
	}

	mayStraddle := f.packed || f.pack != 0 || ignoresType
	align := capped(max(typeAlign, f.request), f.pack)
	if f.packed && f.pack == 0 {
		align = max(f.request, 1)
	}
	if b.Dialect.GCC {
		offset = model.AlignUp(offset, capped(f.request, f.pack))
		// GCC counts in units of alignment, which differs for an aligned typedef.
		if units := (offset%typeAlign + f.width + typeAlign - 1) / typeAlign; !mayStraddle && units > f.unit/typeAlign && !b.isWholeInteger(f, offset) {
			offset = model.AlignUp(offset, typeAlign)
		}
	} else if !mayStraddle && offset%align+f.width > f.unit {
		offset = model.AlignUp(offset, align)
	} else if f.request == capped(f.request, f.pack) {
		offset = model.AlignUp(offset, f.request)
	}
	if counts {
		b.raiseBits(align, f)
	}
	b.occupy(offset + f.width)
	return offset
}

// isWholeInteger reports whether GCC treats a bit-field as a plain integer: it
// is as wide as one and aligned like one.
func (b *itanium) isWholeInteger(f bitField, offset model.Bits) bool {
	return f.width%8 == 0 && f.width.Floor().IsAlignment() && offset%f.width == 0
}

// placeWideBitField places a bit-field that is wider than its type like the
// largest integer that fits in its width.
func (b *itanium) placeWideBitField(f bitField) model.Bits {
	largest := b.widestInteger(f.width)
	align := b.integerAlignment(largest)
	if b.Dialect.GCC {
		// GCC declares a bit-field of that integer, and then bits of padding.
		width := f.width
		f.named, f.width, f.request = true, largest.Bits(), align.Bits()
		if f.packed {
			f.request = 8
		}
		if b.Dialect.MicrosoftBitFields && !b.isUnion() {
			return b.placeGCCMicrosoftWideBitField(f, width-f.width)
		}
		var offset model.Bits
		if b.Dialect.MicrosoftBitFields {
			offset = b.placeGCCMicrosoftBitField(f)
		} else {
			f.typeAlign, f.natural, f.unit = align.Bits(), align, f.width
			offset = b.placeSystemVBitField(f)
		}
		b.occupy(offset + width)
		return offset
	}
	b.closeRun()
	offset := model.AlignUp(b.nextBit(), align.Bits())
	b.raise(align, align)
	b.occupy(offset + f.width)
	return offset
}

// widestInteger returns the size of the largest integer that fits in a width.
func (b *itanium) widestInteger(width model.Bits) model.Bytes {
	largest := model.Bytes(8)
	if b.Dialect.GCC && (b.target.Pointer == 8 || b.target.Arch == "x32") {
		largest = 16
	}
	for largest > 1 && largest.Bits() > width {
		largest /= 2
	}
	return largest
}
