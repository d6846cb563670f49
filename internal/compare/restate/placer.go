package restate

import (
	"cmp"

	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// placer builds one definition with explicit padding.
type placer struct {
	*Definitions
	Definition
	record *model.Record
	kept   detail
	end    model.Bits // of what has been placed
	// unit is the storage of the last bit-fields, under Microsoft's convention.
	unit model.Span
}

// attempt places the fields, and returns the shape if the rules leave them there.
func (p *placer) attempt(fields []model.Field) *rules.Shape {
	size := p.record.Layout.Size
	p.placeAll(fields, p.firstFreeByte())
	shape := p.check()
	if shape == nil && len(p.Decl.VirtualBaseTypes()) == 0 {
		p.padTo(size)
		return p.check()
	}
	// Where the members end is not recorded if virtual bases follow them.
	const longestTail = 256
	members, places, end := len(p.Decl.Members), len(p.Places), p.closedEnd()
	for tail := model.Bytes(1); shape == nil && tail <= min(longestTail, size-end.Floor()); tail++ {
		p.Decl.Members, p.Places, p.end = p.Decl.Members[:members], p.Places[:places], end
		p.padTo(end.Floor() + tail)
		shape = p.check()
	}
	return shape
}

// firstFreeByte returns where the bases and hidden pointers leave room for a member.
func (p *placer) firstFreeByte() model.Bytes {
	probe := rules.Trial{Class: p.record, Decl: p.Decl, Dialect: p.Dialect}
	probe.Decl.Members = []model.Member{{Name: paddingName, Type: byteType}}
	shape, err := p.engine.Try(&probe)
	if err != nil {
		return 0
	}
	return shape.Layout.Members[0].Offset.Floor()
}

// check holds the definition against a copy of the record that has the padding as members.
func (p *placer) check() *rules.Shape {
	expected := model.Record{Name: p.record.Name, Decl: p.Decl, Layout: model.Layout{Size: p.record.Layout.Size, Members: p.Places}}
	if p.Form == Padded {
		observed := &p.record.Layout
		expected.Layout.Bases, expected.Layout.Pointers, expected.Layout.VirtualBases = observed.Bases, observed.Pointers, observed.VirtualBases
	}
	trial := rules.Trial{Class: &expected, Decl: p.Decl, Dialect: p.Dialect}
	if fit.Match(p.engine, &trial) == nil {
		return nil
	}
	trial.Class = p.record
	shape, _ := p.engine.Try(&trial) // it has just been laid out
	return shape
}

func (p *placer) placeAll(fields []model.Field, start model.Bytes) {
	p.end = start.Bits()
	size := p.record.Layout.Size.Bits()
	for i, field := range fields {
		if p.Decl.Kind == model.Union {
			p.end, p.unit = 0, model.Span{}
		}
		if field.Size == model.Unknown {
			field.Size = roomOf(fields[i:], size)
		}
		if field.End() > size || p.Decl.Kind == model.Union && field.Offset != 0 || !p.place(field) {
			p.Omitted = append(p.Omitted, field.Name)
		}
	}
	if p.Decl.Kind == model.Union {
		p.end, p.unit = 0, model.Span{}
	}
}

// roomOf returns the distance from the first of some fields to the next, or to the end.
func roomOf(fields []model.Field, size model.Bits) model.Bits {
	for _, next := range fields[1:] {
		if next.Offset > fields[0].Offset {
			return max(next.Offset.Floor().Bits()-fields[0].Offset, 0)
		}
	}
	return max(size-fields[0].Offset, 0)
}

func (p *placer) place(field model.Field) bool {
	m := model.Member{Name: field.Name, Type: field.Type}
	if m.Type != nil && p.Language == model.CPlusPlus {
		m.Type = withoutAtomic(m.Type)
	}
	if field.Member != nil && field.Member.BitField {
		m.BitField, m.Width = true, field.Size
		return p.kept != onlyBytes && !p.isUnwritable(m) && p.placeBitField(m, field.Offset)
	}
	if field.Offset < p.closedEnd() || field.Offset%8 != 0 {
		return false
	}
	if m.Type == nil || !p.keepsType(m, field.Size) {
		m.Name, m.Type = cmp.Or(m.Name, "unknown"), bytesType(field.Size.Ceil())
	}
	p.padTo(field.Offset.Floor())
	p.add(m, field.Size)
	return true
}

func (p *placer) keepsType(m model.Member, size model.Bits) bool {
	recorded := m.Type.RecordedSize()
	switch {
	case p.kept == onlyBytes, p.isUnwritable(m), recorded != model.Unknown && recorded.Bits() != size:
		return false
	default:
		return p.kept == allTypes || m.Type.Stored() == nil && m.Type.Align == 0
	}
}

func (p *placer) placeBitField(m model.Member, offset model.Bits) bool {
	unit := m.Type.RecordedSize().Bits()
	if offset < p.end || m.Width > unit {
		return false
	}
	filler := model.Member{Type: m.Type, BitField: true}
	switch {
	case !p.Dialect.MicrosoftBitFields:
		if offset.Floor() > p.end.Ceil() {
			p.padTo(offset.Floor())
		}
		filler.Type = byteType
	case p.unit.Size != unit || offset+m.Width > p.unit.End():
		start := max(offset/unit*unit, p.closedEnd(), (offset+m.Width).Ceil().Bits()-unit)
		if start > offset {
			return false
		}
		p.padTo(start.Floor())
		p.unit = model.Span{Offset: start, Size: unit}
	}
	for p.end < offset {
		filler.Width = min(offset-p.end, 8-p.end%8)
		p.add(filler, filler.Width)
	}
	p.add(m, m.Width)
	return true
}

// closedEnd returns where the next member can start, if that is no bit-field.
func (p *placer) closedEnd() model.Bits { return max(p.end.Ceil().Bits(), p.unit.End()) }

func (p *placer) padTo(offset model.Bytes) {
	p.end, p.unit = p.closedEnd(), model.Span{}
	// C++ gives a byte to a class with no member at all.
	if gap := offset - p.end.Floor(); gap > 0 || p.record.Layout.Size == 0 && len(p.Decl.Members) == 0 && p.Language == model.CPlusPlus {
		p.add(model.Member{Name: paddingName, Type: bytesType(gap)}, gap.Bits())
	}
}

func (p *placer) add(m model.Member, size model.Bits) {
	p.Decl.Members = append(p.Decl.Members, m)
	p.Places = append(p.Places, model.Placement{Span: model.Span{Offset: p.end, Size: size}})
	p.end += size
}
