package rules

import "github.com/structlens/structlens/model"

// bitFieldRun is the open storage unit under Microsoft's convention, in which
// bit-fields share a unit only while their types have one size. GCC and clang
// each imitate it in their own way, and differ from MSVC and from each other
// on packing, unions and zero widths.
type bitFieldRun struct {
	unit      model.Bits // zero if there is none
	remaining model.Bits
	zeroWidth bool // GCC lets a zero-width bit-field open a run
}

// opens reports whether a bit-field needs a new unit.
func (r bitFieldRun) opens(unit, width model.Bits) bool {
	return r.unit != unit || r.zeroWidth || r.remaining < width
}

// closeRun gives up what is left of the open unit.
func (b *itanium) closeRun() {
	if b.Dialect.GCC && b.run.unit != 0 && !b.run.zeroWidth && !b.isUnion() {
		b.occupy(b.end + b.run.remaining)
	}
	b.run = bitFieldRun{}
}

// fillLastUnit is what GCC does after a bit-field that no member follows. It
// leaves the unit open, so that a virtual base skips the same bits once more.
func (b *itanium) fillLastUnit() {
	open := b.run
	b.closeRun()
	b.run = open
}

// endBitFields moves on to a whole byte after the last member. GCC leaves its
// unit open; see fillLastUnit.
func (b *itanium) endBitFields() {
	if !b.Dialect.GCC {
		b.closeRun()
	}
	b.end = b.dataSize().Bits()
}

// placeClangMicrosoftBitField takes a whole unit at once, so that b.end lies
// beyond the bits that remain in it.
func (b *itanium) placeClangMicrosoftBitField(f bitField) model.Bits {
	if b.isUnion() {
		b.occupy(8) // even a zero width takes a byte
		if f.width != 0 {
			b.occupy(f.unit)
		}
		return 0
	}
	align := max(f.unit, f.request)
	if f.width == 0 {
		offset := b.end
		switch b.run.unit {
		case 0:
			align = max(f.request, 1) // it has no effect after other members
		case f.unit:
			offset -= b.run.remaining
		}
		offset = model.AlignUp(offset, align)
		b.run = bitFieldRun{}
		b.raiseBits(align, f)
		b.occupy(offset)
		return offset
	}
	align = capped(align, f.pack)
	if f.packed && f.pack == 0 && !b.Dialect.UnpackedUnits {
		align = max(f.request, 8)
	}
	b.raiseBits(align, f)
	if b.run.opens(f.unit, f.width) {
		b.occupy(model.AlignUp(b.end, align) + f.unit)
		b.run = bitFieldRun{unit: f.unit, remaining: f.unit}
	}
	offset := b.end - b.run.remaining
	b.run.remaining -= f.width
	return offset
}

// placeGCCMicrosoftBitField advances bit by bit, and skips the rest of a unit
// when it closes.
func (b *itanium) placeGCCMicrosoftBitField(f bitField) model.Bits {
	before := b.run
	afterBits := before.unit != 0 && !before.zeroWidth
	typeAlign := f.typeAlign
	if !f.typeAligned {
		typeAlign = max(typeAlign, f.unit)
	}
	alignsRecord := !f.packed
	if f.width == 0 {
		alignsRecord = afterBits
	}
	if alignsRecord {
		b.raiseBits(capped(max(typeAlign, f.request), f.pack), f)
	}
	if b.isUnion() {
		b.occupy(f.width)
		return 0
	}

	sameUnit := afterBits && before.unit == f.unit
	if f.width == 0 || before.opens(f.unit, f.width) {
		b.closeRun()
		b.end = model.AlignUp(b.end, capped(f.request, f.pack))
		if f.packed {
			typeAlign = 8
		}
		if !sameUnit && (afterBits || f.width != 0) {
			b.end = model.AlignUp(b.end, capped(typeAlign, f.pack))
		}
		b.run = bitFieldRun{unit: f.unit, remaining: f.unit, zeroWidth: f.width == 0}
	}
	offset := b.end
	b.run.remaining = max(b.run.remaining-f.width, 0)
	b.occupy(offset + f.width)
	if f.last {
		b.fillLastUnit()
	}
	return offset
}

// placeGCCMicrosoftWideBitField adds the bits beyond the integer as a bit-field
// of char, which GCC takes for the last member.
func (b *itanium) placeGCCMicrosoftWideBitField(f bitField, padding model.Bits) model.Bits {
	offset := b.placeGCCMicrosoftBitField(f)
	b.placeGCCMicrosoftBitField(bitField{width: padding, typeAlign: 8, natural: 1, unit: 8, pack: f.pack, last: true})
	return offset
}
