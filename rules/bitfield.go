package rules

import "github.com/structlens/structlens/model"

// bitField is one bit-field while it is being placed.
type bitField struct {
	width   model.Bits
	request model.Bits // from its own alignment attribute
	pack    model.Bits
	named   bool
	packed  bool
	last    bool // no member follows it

	// These describe its declared type.
	unit        model.Bits // the size
	typeAlign   model.Bits
	natural     model.Bytes // the alignment without attributes
	typeAligned bool        // an attribute sets typeAlign
}

func (b *itanium) placeBitField(i int, m *model.Member, x *Extent) {
	f := bitField{
		width: m.Width, request: m.Align.Bits(), pack: b.pack.Bits(),
		named: m.Name != "", packed: m.Packed || b.Decl.Packed, last: i == len(b.Decl.Members)-1,
		unit: x.Size.Bits(), typeAlign: x.Align.Bits(), natural: x.Natural, typeAligned: x.Required != 0,
	}
	if b.isUnion() {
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
		// GCC 12 counts whole bytes from the byte in which the field starts.
		storage := max(x.Size, b.widestInteger(f.width))
		b.reach = max(b.reach, offset.Floor()+min(f.width.Ceil(), storage))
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
	ignoresType := b.Dialect.BitFieldsIgnoreType
	if ignoresType {
		typeAlign = 1
	}
	alignsRecord := f.named || b.Dialect.UnnamedBitFieldsAlign || ignoresType
	if f.width == 0 {
		// It ends the unit whatever the packing.
		align := max(typeAlign, f.request, 8)
		if ignoresType {
			align = max(align, b.target.ZeroWidthAlign.Bits())
		}
		if b.Dialect.GCC {
			align = capped(align, b.Dialect.PackStruct.Bits())
		}
		if alignsRecord {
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
	switch {
	case b.Dialect.GCC:
		offset = model.AlignUp(offset, capped(f.request, f.pack))
		if !mayStraddle && f.straddlesForGCC(offset) {
			offset = model.AlignUp(offset, typeAlign)
		}
	case !mayStraddle && offset%align+f.width > f.unit:
		offset = model.AlignUp(offset, align)
	case f.request == capped(f.request, f.pack): // clang ignores a request above the pack value
		offset = model.AlignUp(offset, f.request)
	}
	if alignsRecord {
		b.raiseBits(align, f)
	}
	b.occupy(offset + f.width)
	return offset
}

// straddlesForGCC reports whether the bit-field, at an offset, would touch more
// blocks of its type's alignment than the type itself does. One that is as wide
// as an integer and aligned like it never straddles: GCC treats it as that integer.
func (f bitField) straddlesForGCC(offset model.Bits) bool {
	isWholeInteger := f.width%8 == 0 && f.width.Floor().IsAlignment() && offset%f.width == 0
	blocks := (offset%f.typeAlign + f.width + f.typeAlign - 1) / f.typeAlign
	return !isWholeInteger && blocks > f.unit/f.typeAlign
}

// placeWideBitField places a bit-field that is wider than its type like the
// largest integer that fits in its width.
func (b *itanium) placeWideBitField(f bitField) model.Bits {
	largest := b.widestInteger(f.width)
	align := b.integerAlignment(largest)
	if b.Dialect.GCC {
		return b.placeGCCWideBitField(f, largest, align)
	}
	b.closeRun()
	offset := model.AlignUp(b.nextBit(), align.Bits())
	b.raise(align, align)
	b.occupy(offset + f.width)
	return offset
}

// placeGCCWideBitField places a bit-field as wide as an integer of the given size
// and alignment, and then the remaining bits as padding.
func (b *itanium) placeGCCWideBitField(f bitField, size, align model.Bytes) (offset model.Bits) {
	width := f.width
	f.named, f.width, f.request = true, size.Bits(), align.Bits()
	if f.packed {
		f.request = 8
	}
	switch {
	case !b.Dialect.MicrosoftBitFields:
		f.typeAlign, f.natural, f.unit = align.Bits(), align, f.width
		offset = b.placeSystemVBitField(f)
	case b.isUnion():
		offset = b.placeGCCMicrosoftBitField(f)
	default:
		return b.placeGCCMicrosoftWideBitField(f, width-f.width)
	}
	b.occupy(offset + width)
	return offset
}

// widestInteger returns the size of the largest integer that fits in a width.
func (b *itanium) widestInteger(width model.Bits) model.Bytes {
	largest := model.Bytes(8)
	if b.Dialect.GCC && b.target.Int128 {
		largest = 16
	}
	for largest > 1 && largest.Bits() > width {
		largest /= 2
	}
	return largest
}
