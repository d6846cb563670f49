package restate

import (
	"cmp"
	"slices"

	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// paddingName is the name of every member that is explicit padding.
const paddingName = "padding"

var (
	byteType    = model.IntegerNamed("unsigned char", 1, model.Unsigned)
	voidPointer = &model.Type{Kind: model.KindPointer, Elem: model.Void}
)

func bytesType(n model.Bytes) *model.Type {
	return &model.Type{Kind: model.KindArray, Elem: byteType, Count: int64(n)}
}

// detail is how much of its members' types a definition with explicit padding keeps.
type detail uint8

const (
	allTypes detail = iota
	onlyScalars
	onlyBytes
)

// spellOut places the fields of a record by explicit padding, in the closest form
// that gives its layout.
func (d *Definitions) spellOut(r *model.Record, form Form) Definition {
	f := d.fitOf(r)
	isClass := len(r.Decl.Bases)+len(r.Decl.Virtuals) > 0
	var last *Definition
	for ; form <= Flattened; form++ {
		fields := d.fieldsOf(r, form)
		for kept := allTypes; kept <= onlyBytes; kept++ {
			for _, trial := range d.packings(r, f, form) {
				p := placer{Definitions: d, record: r, kept: kept, Definition: Definition{Form: form, Verdict: f.Verdict, isAdjusted: true, Trial: &trial}}
				if !isClass {
					p.Form = Padded
				}
				last = &p.Definition
				if d.Target.NoRules {
					p.placeAll(fields, 0)
					p.padTo(r.Layout.Size)
					p.shape = rules.Opaque(r, r.Layout.Size, 1)
					return *last
				}
				p.shape = p.attempt(fields)
				if p.shape != nil {
					d.engine.Adopt(p.shape)
					return *last
				}
			}
		}
	}
	// Only a size that the language cannot give comes here, and its assertion will say so.
	last.shape = rules.Opaque(r, r.Layout.Size, 1)
	d.engine.Adopt(last.shape)
	return *last
}

// packings returns trials with no members, from the least packed to the most.
func (d *Definitions) packings(r *model.Record, f *fit.Fit, form Form) (trials []rules.Trial) {
	trial := *d.engine.TrialOf(r)
	trial.Decl = model.Declaration{Kind: r.Decl.Kind, Producer: r.Decl.Producer}
	if form == Padded {
		trial.Decl.Bases, trial.Decl.Virtuals, trial.Decl.Special = r.Decl.Bases, r.Decl.Virtuals, r.Decl.Special
	}
	align := r.Layout.Align
	if f.Verdict.IsExplained() {
		reading := choice{&f.Best.Trial, f.Best.Shape}
		if c := d.chosen.Get(r); c != nil {
			reading = *c
		}
		align, trial.Dialect = reading.shape.Align, reading.trial.Dialect
		trial.Decl.EmptyBases, trial.Decl.Special = reading.trial.Decl.EmptyBases, reading.trial.Decl.Special
	}
	d.makeWritable(&trial)
	packs := []model.Bytes{0, 8, 4, 2, 1}
	if d.Target.NoRules {
		packs = []model.Bytes{1}
	}
	for _, align := range slices.Compact([]model.Bytes{align, 0}) {
		for _, pack := range packs {
			trial.Decl.Pack, trial.Decl.Align = pack, align
			trials = append(trials, trial)
		}
	}
	return trials
}

// maxOpened bounds the fields that come from bases, of which a class can have
// exponentially many. Those beyond it stay padding.
const maxOpened = 1 << 14

// fieldsOf lists what is to be written as members, by offset.
func (d *Definitions) fieldsOf(r *model.Record, form Form) (fields []model.Field) {
	layouts, opened := model.Layouts(d.solver.Layout), 0
	var add func(class *model.Record, at model.Bits)
	add = func(class *model.Record, at model.Bits) {
		for field := range layouts.EachField(class, class == r) {
			if field.Offset == model.Unknown || form == Padded && field.Kind != model.FieldMember {
				continue
			}
			field.Offset += at
			if class != r {
				opened++
			}
			switch {
			case class != r && opened > maxOpened:
			case field.Kind.IsBase() && field.Type.Record != nil:
				add(field.Type.Record, field.Offset)
			case field.Kind.IsBase():
				field.Name = "base_" + model.Unqualified(field.Name)
				fields = append(fields, field)
			case field.Kind == model.FieldVPtr || field.Kind == model.FieldVBPtr:
				field.Type = voidPointer
				fields = append(fields, field)
			default:
				fields = append(fields, field)
			}
		}
	}
	add(r, 0)
	// Of those at one offset, what takes no room comes first, and what may take none last.
	slices.SortStableFunc(fields, func(a, b model.Field) int {
		return cmp.Or(model.CompareOffsets(a, b), cmp.Compare(rank(a), rank(b)))
	})
	return fields
}

func rank(f model.Field) int {
	switch {
	case f.Size == 0:
		return 0
	case f.Size == model.Unknown:
		return 2
	case f.Type != nil && f.Type.Stored() != nil && len(f.Type.Stored().Decl.Members) == 0:
		return 3
	default:
		return 1
	}
}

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
