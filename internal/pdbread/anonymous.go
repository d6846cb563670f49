package pdbread

import (
	"strconv"

	"github.com/structlens/structlens/model"
)

// maxAnonymousDepth bounds unions within structs within unions.
const maxAnonymousDepth = 64

func (m *member) end() model.Bits {
	if m.BitField {
		return m.offset + m.Width
	}
	return m.offset + m.size.Bits()
}

// rewinds reports whether members[i] starts before the one before it ends, so
// that the two must be in different branches of a union.
func rewinds(members []member, i int) bool {
	m, before := &members[i], &members[i-1]
	sharesUnit := m.BitField && before.BitField && m.unit == before.unit && m.size == before.size
	return m.offset < before.end() || !sharesUnit && m.unit < before.unit+before.size
}

// rebuild gives a record, which starts at an offset in the one being read, its
// members. Those that overlap go into anonymous unions, and those that share a
// branch of a union into anonymous structs.
func (b *recordBuilder) rebuild(r *model.Record, members []member, start model.Bytes) {
	r.Decl.Members, r.Layout.Members = make([]model.Member, 0, len(members)), make([]model.Placement, 0, len(members))
	add := func(m *member) {
		place := model.Placement{Span: model.Span{Offset: max(m.offset-start.Bits(), 0), Size: model.Unknown}}
		if m.BitField {
			place.Size = m.Width
		}
		r.Decl.Members = append(r.Decl.Members, m.Member)
		r.Layout.Members = append(r.Layout.Members, place)
	}
	// Rust's enums overlap in ways of their own.
	flat := r.Decl.Language == model.OtherLanguage || b.nesting >= maxAnonymousDepth
	var lastRewind map[model.Bytes]int
	for i := 1; i < len(members) && !flat; i++ {
		if rewinds(members, i) {
			if lastRewind == nil {
				lastRewind = map[model.Bytes]int{}
			}
			lastRewind[members[i].unit] = i
		}
	}
	for i := 0; i < len(members); {
		if union, count := b.flexibleUnion(r, members[i:], start); union != nil {
			add(union)
			i += count
			continue
		}
		end, kind := i+1, model.Struct
		switch last := lastRewind[members[i].unit]; {
		case flat:
		case r.Decl.Kind == model.Union:
			for end < len(members) && (members[end].unit > start || !rewinds(members, end) && members[end].offset > start.Bits()) {
				end++
			}
		case last > i && (members[i].size > 0 || last == i+1):
			end, kind = b.unionEnd(members, i, last), model.Union
		}
		if group := members[i:end]; len(group) > 1 || r.Decl.Kind == model.Union && !flat && group[0].offset > start.Bits() {
			limit := start + r.Layout.Size
			if end < len(members) && r.Decl.Kind != model.Union {
				limit = members[end].unit
			}
			from := members[i].unit
			if kind == model.Struct {
				from = start
			}
			add(b.anonymous(r, kind, group, from, limit))
		} else {
			add(&members[i])
		}
		i = end
	}
}

// flexibleUnion returns the union that the first few members of a struct form, if they
// are flexible arrays in one place, and the room after them shows it. Each has no size,
// but their union does.
func (b *recordBuilder) flexibleUnion(r *model.Record, members []member, start model.Bytes) (_ *member, count int) {
	const most = 64
	at, size := members[0].unit, model.Bytes(1)
	for count < min(len(members), most) && members[count].unit == at && members[count].Type.IsFlexible() {
		size = max(size, members[count].Type.Underlying().Elem.RecordedSize())
		count++
	}
	if count < 2 || r.Decl.Kind == model.Union || r.Decl.Language == model.OtherLanguage {
		return nil, 0
	}
	// MSVC gives it room for the largest element, and clang that of an empty record.
	_, align := b.extent(members[:count], at)
	switch {
	case r.Decl.Producer.Compiler != model.Clang:
		size = model.AlignUp(size, align)
	case r.Decl.Language == model.C:
		size = 4
	case b.Pointer == 8:
		size = align
	default:
		size = 1
	}
	limit := start + r.Layout.Size
	if count < len(members) {
		limit = members[count].unit
	}
	if at+size > limit {
		return nil, 0
	}
	union := b.anonymous(r, model.Union, members[:count], at, limit)
	union.Type.Record.Layout.Size = size
	return union, count
}

// unionEnd returns the first member after a union whose last branch starts at
// members[last]. Where that branch ends is not recorded. It takes in all that
// starts within the union's size, and a member whose alignment alone explains a
// gap before the union.
func (b *recordBuilder) unionEnd(members []member, first, last int) int {
	const lookAhead = 8
	start, end := members[first].unit, last+1
	reach, align := b.extent(members[first:end], start)
	explains := func(align model.Bytes) bool {
		return first == 0 || model.AlignUp(members[first-1].unit+members[first-1].size, align) >= start
	}
	for next := end; next < min(len(members), last+lookAhead) && !explains(align); next++ {
		if moreReach, moreAlign := b.extent(members[first:next+1], start); explains(moreAlign) {
			reach, align, end = moreReach, moreAlign, next+1
		}
	}
	for ; end < len(members) && members[end].unit < start+model.AlignUp(reach, align); end++ {
		moreReach, moreAlign := b.extent(members[end:end+1], start)
		reach, align = max(reach, moreReach), max(align, moreAlign)
	}
	return end
}

// extent returns how far members reach from a start, and the most alignment that
// their types ask for and their offsets allow.
func (b *recordBuilder) extent(members []member, start model.Bytes) (reach, align model.Bytes) {
	align = 1
	for i := range members {
		m := &members[i]
		reach = max(reach, m.unit+m.size-start)
		align = max(align, dividing(b.naturalAlignment(m.Type), m.unit|b.record.Layout.Size|start))
	}
	return reach, align
}

// dividing lowers an alignment until it divides n.
func dividing(align, n model.Bytes) model.Bytes {
	if n == 0 {
		return align
	}
	return min(align, n&-n)
}

// naturalAlignment estimates a type's alignment, which CodeView does not record.
func (r *builder) naturalAlignment(t *model.Type) model.Bytes {
	elem, _ := t.Element()
	class := elem.Record
	switch size := elem.RecordedSize(); {
	case elem.Kind == model.KindComplex:
		return size / 2
	case class == nil && size <= 0:
		return r.Pointer
	case class == nil && elem.Kind == model.KindMemberPointer:
		return dividing(r.Pointer, size)
	case class == nil:
		return dividing(16, size)
	}
	align, known := r.alignments[class]
	if !known {
		align = 1
		if len(class.Layout.Pointers) > 0 {
			align = r.Pointer
		}
		for part := range class.Decl.PartTypes() {
			align = max(align, r.naturalAlignment(part))
		}
		align = dividing(align, class.Layout.Size)
		r.alignments[class] = align
	}
	return align
}

// anonymous makes a record of some members, and returns the member that holds it.
func (b *recordBuilder) anonymous(holder *model.Record, kind model.RecordKind, members []member, start, limit model.Bytes) *member {
	reach, align := b.extent(members, start)
	for align > 1 && start+model.AlignUp(reach, align) > limit {
		align /= 2
	}
	b.made++
	r := &model.Record{
		// The number keeps two such records apart until their holder names them.
		Name:      holder.Name + "::(anonymous " + kind.String() + " " + strconv.Itoa(b.made) + ")",
		Anonymous: true, Local: holder.Local, Sites: holder.Sites, Units: holder.Units,
		Decl:   model.Declaration{Kind: kind, Language: holder.Decl.Language, Producer: holder.Decl.Producer},
		Layout: model.Layout{Size: model.AlignUp(reach, align)},
	}
	b.nesting++
	b.rebuild(r, members, start)
	b.nesting--
	for i := range r.Decl.Members {
		r.Decl.Members[i].Access = model.Public
	}
	b.found.Records = append(b.found.Records, r)
	t := &model.Type{Kind: model.KindRecord, Keyword: kind.String(), Record: r}
	return &member{Member: model.Member{Type: t, Access: members[0].Access}, offset: start.Bits()}
}
