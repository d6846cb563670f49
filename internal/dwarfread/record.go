package dwarfread

import (
	"debug/dwarf"
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
)

// alignmentMeaning is what a compiler writes as DW_AT_alignment.
type alignmentMeaning uint8

const (
	// The value in the source's attribute, or that of a member's type.
	alignmentsRequested alignmentMeaning = iota
	// Clang 19 and later: the same, but on a record the alignment it ends up with.
	recordAlignmentFinal
	// GCC: always the alignment that the record or member ends up with.
	alignmentsFinal
)

func alignmentMeaningOf(p *model.Producer) alignmentMeaning {
	switch {
	case p.Compiler == model.GCC:
		return alignmentsFinal
	case p.Compiler == model.Clang && p.Major >= 19:
		return recordAlignmentFinal
	default:
		return alignmentsRequested
	}
}

// builtRecord is the record with some fingerprint.
type builtRecord struct {
	// Record is the copy that was built first in time. Types refer to it, so in the end it
	// takes over the contents of the best.
	*model.Record
	// best is the copy from the first unit in input order, and from is that unit.
	best *model.Record
	from *model.Unit
}

// recordCopy is one building of a record.
type recordCopy struct {
	*model.Record
	key uint64
}

// buildRecord returns no record for a declaration. Workers share the others, so that each is
// built about once.
func (w *worker) buildRecord(r ref, e *entry) builtRecord {
	// A record of variable size is as good as declared.
	_, sized := e.constant(slotByteSize)
	if e.flag(slotDeclaration) || !sized {
		return builtRecord{}
	}
	key := r.fingerprint(byValue)
	if known := w.scanner.records.get(key); stands(known.from, r.origin) {
		return known
	}
	b := recordBuilder{ref: r}
	record := b.build(e)
	if record == nil || w.err != nil {
		return builtRecord{}
	}
	return w.scanner.publish(recordCopy{record, key}, r.origin)
}

type recordBuilder struct {
	ref
	record   *model.Record
	variable bool // an offset is known only at run time
}

func (b *recordBuilder) build(e *entry) *model.Record {
	r := &model.Record{}
	b.record = r
	r.Name, r.Anonymous = b.qualifiedName()
	r.Local, r.NamedByTypedef = b.isLocal(r.Name), b.node().typedef != noNode
	if site := b.site(); site.file != noFile {
		r.Sites = []model.Site{site.model()}
	}
	r.Decl = model.Declaration{Language: b.origin.Language, Producer: b.origin.Producer, Align: b.alignment(e)}
	switch e.tag {
	case dwarf.TagClassType:
		r.Decl.Kind = model.Class
	case dwarf.TagUnionType:
		r.Decl.Kind = model.Union
	default:
	}
	r.Layout.Size = b.size(e, slotByteSize)
	if alignmentMeaningOf(b.origin.Producer) >= recordAlignmentFinal {
		r.Layout.Align = r.Decl.Align
	}

	class := classInfo{ref: b.ref}
	w, first := b.worker, len(b.worker.members)
	var child children
	for child.start(b.unit, e); child.advanceToPartOrMethod(); {
		switch {
		case child.tag == dwarf.TagSubprogram && class.addMethod(&child.entry):
			r.Decl.Virtuals = append(r.Decl.Virtuals, b.virtual(&child.entry))
		case child.tag == dwarf.TagTemplateValueParameter:
			b.addEnumerator(&child.entry)
		case child.tag == dwarf.TagInheritance:
			b.addBase(&child.entry)
		case child.tag == dwarf.TagMember && !isStaticMember(&child.entry):
			b.addMember(&child.entry)
		}
	}
	r.Decl.Members, r.Layout.Members = slices.Clone(w.members[first:]), slices.Clone(w.places[first:])
	w.members, w.places = w.members[:first], w.places[:first]
	if b.variable {
		return nil
	}
	r.Decl.Special, r.Decl.Passing = class.special, class.passing(e)
	r.NoteUnlistedVirtuals()
	allowForProducer(r, e)
	return r
}

// isStaticMember serves DWARF up to version 4, which gives those the tag of other members.
func isStaticMember(e *entry) bool { return e.flag(slotDeclaration) && e.tag == dwarf.TagMember }

func (b *recordBuilder) access(e *entry) model.Access {
	if value := e.number(slotAccess); value >= 1 && value <= 3 {
		return model.Access(value - 1)
	}
	// DWARF 2 has other defaults: members are public and bases private.
	if b.version == 2 && e.tag == dwarf.TagInheritance || b.version > 2 && b.record.Decl.Kind == model.Class {
		return model.Private
	}
	return model.Public
}

func (b *recordBuilder) addBase(e *entry) {
	base := model.Base{
		Type:    b.worker.typeOf(b.follow(e, slotType), byValue).Underlying(),
		Virtual: e.flag(slotVirtual), Access: b.access(e),
	}
	if base.Type.Kind != model.KindRecord {
		b.fail(e.offset, "a base is no class")
	}
	offset := model.Bytes(model.Unknown)
	if base.Virtual {
		base.Slot = b.virtualBaseSlot(e)
	} else {
		offset = b.location(e)
	}
	b.record.Decl.Bases = append(b.record.Decl.Bases, base)
	b.record.Layout.Bases = append(b.record.Layout.Bases, offset)
}

// location returns a member's byte offset. That of a union's member is absent.
func (b *recordBuilder) location(e *entry) model.Bytes {
	if !e.holds(slotLocation) {
		return 0
	}
	offset, ok := b.evaluate(e, slotLocation)
	b.variable = b.variable || !ok
	return b.inRange(e, model.Bytes(offset))
}

func (b *recordBuilder) addMember(e *entry) {
	r := b.record
	m := model.Member{Name: printable(b.text(e, slotName)), Access: b.access(e), Align: b.alignment(e)}
	m.Type = b.worker.typeOf(b.follow(e, slotType), byValue)
	if e.flag(slotArtificial) && strings.HasPrefix(strings.TrimLeft(m.Name, "_"), "vptr") {
		vptr := model.Pointer{Kind: model.FieldVPtr, Offset: b.location(e), Size: max(m.Type.RecordedSize(), 1)}
		r.Layout.Pointers = append(r.Layout.Pointers, vptr)
		return
	}
	place := model.Placement{Span: model.Span{Size: model.Unknown}}
	if alignmentMeaningOf(b.origin.Producer) == alignmentsFinal {
		place.Align = m.Align
	}
	if e.holds(slotBitSize) {
		m.BitField, m.Width = true, model.Bits(b.size(e, slotBitSize))
		place.Size = m.Width
	}
	place.Offset = b.bitOffset(e, &m)
	if place.Offset < 0 || place.Offset > model.MaxSize.Bits() {
		b.fail(e.offset, "a member's offset of %d bits is out of range", int64(place.Offset))
	}
	b.worker.members, b.worker.places = append(b.worker.members, m), append(b.worker.places, place)
}

func (b *recordBuilder) bitOffset(e *entry, m *model.Member) model.Bits {
	if e.holds(slotDataBitOffset) {
		return model.Bits(e.number(slotDataBitOffset))
	}
	if !e.holds(slotBitOffset) {
		return b.location(e).Bits()
	}
	// The older form counts from the most significant bit of a storage unit. It
	// is negative where a packed field sticks out of that unit.
	// Clang 14 can put the unit before the record, as an offset that has wrapped round.
	location, _ := b.evaluate(e, slotLocation)
	unit, fromTop := model.Bits(location<<3), model.Bits(e.number(slotBitOffset))
	if b.record.Decl.Kind == model.Union && b.record.Decl.Language != model.OtherLanguage {
		return 0 // GCC may count from a unit that starts before the union, and does not say so
	}
	if b.source.BigEndian {
		return unit + fromTop
	}
	unitSize := b.size(e, slotByteSize)
	if unitSize == 0 {
		unitSize = m.Type.RecordedSize()
	}
	return unit + unitSize.Bits() - fromTop - m.Width
}
