package btf

import (
	"strconv"

	"github.com/structlens/structlens/model"
)

// body is where a record's members are to be found, and how far they have been read.
type body struct {
	id               typeID
	underway, filled bool
}

// startRecord makes a record that has no members yet.
func (r *reader) startRecord(id typeID, t model.Type, name string) *model.Type {
	e := r.entry(id)
	t.Record = &model.Record{
		Name: name, Anonymous: t.Name == "", NamedByTypedef: t.Keyword == "", Number: uint32(len(r.bodies)), Units: r.units,
		Decl: model.Declaration{Language: model.C, Producer: r.Unit.Producer}, Layout: model.Layout{Size: model.Bytes(e.size())},
	}
	if e.kind() == kindUnion {
		t.Record.Decl.Kind = model.Union
	}
	r.used[id] = true
	r.bodies, r.found.Records = append(r.bodies, body{id: id}), append(r.found.Records, t.Record)
	return r.place(t)
}

// fillRecords fills in every record that has been started, or is started meanwhile.
func (r *reader) fillRecords() {
	for ; r.filled < len(r.bodies) && r.err == nil; r.filled++ {
		r.fill(r.found.Records[r.filled])
	}
}

// fill reads the members of a record, and of those that it holds.
func (r *reader) fill(record *model.Record) {
	b := r.bodies[record.Number]
	if b.filled {
		return
	}
	e := r.entry(b.id)
	r.membersLeft -= e.count()
	switch {
	case b.underway:
		r.fail(b.id, "%s holds itself", record.Name)
	case r.depth >= model.MaxNesting:
		r.fail(b.id, "it holds itself, or nests deeper than the limit of %d", model.MaxNesting)
	case r.membersLeft < 0:
		r.fail(b.id, "its anonymous members repeat more than %d times", copiedMembers)
	}
	if r.err != nil {
		return
	}
	r.bodies[record.Number].underway = true
	r.depth++
	record.Decl.Members, record.Layout.Members = make([]model.Member, e.count()), make([]model.Placement, e.count())
	for i := 0; i < e.count() && r.err == nil; i++ {
		r.readMember(record, b.id, i)
		if part := record.Decl.Members[i].Type.Stored(); part != nil {
			r.fill(part)
		}
	}
	r.depth--
	r.bodies[record.Number].filled = true
}

func (r *reader) readMember(record *model.Record, id typeID, i int) {
	e := r.entry(id)
	item, m, place := e.item(i), &record.Decl.Members[i], &record.Layout.Members[i]
	m.Name, m.Type = r.text(id, item[0]), r.memberType(record, i, typeID(item[1]))
	place.Offset, place.Size = model.Bits(item[2]), model.Unknown
	if e.flag() {
		place.Offset, m.Width = place.Offset&0xffffff, place.Offset>>24
	} else if offset, width := r.bitsOfInteger(typeID(item[1])); width > 0 {
		place.Offset, m.Width = place.Offset+offset, width
	}
	size := m.Type.RecordedSize().Bits()
	if m.Width > 0 {
		m.BitField, place.Size, size = true, m.Width, m.Width
	}
	if place.Offset+max(size, 0) > record.Layout.Size.Bits() {
		r.fail(id, "%s lies outside %s", m.Label(), record.Name)
	}
}

// memberType gives each member its own copy of an anonymous record, as the source did.
func (r *reader) memberType(holder *model.Record, i int, id typeID) *model.Type {
	if !r.isAnonymousRecord(r.through(kindArray, id)) {
		return r.typeOf(id, byValue)
	}
	if members := holder.Decl.Members; i > 0 && typeID(r.entry(r.bodies[holder.Number].id).item(i - 1)[1]) == id {
		return members[i-1].Type // as in "struct { ... } a, b"
	}
	var copyOf func(typeID) *model.Type
	copyOf = func(id typeID) *model.Type {
		if !r.isAnonymousRecord(id) {
			return r.build(id, byValue, copyOf)
		}
		// A name after its place keeps it from being merged with its like elsewhere.
		const longestScope = 4096
		name := holder.Name[:min(len(holder.Name), longestScope)] + "::(type of member " + strconv.Itoa(i+1) + ")"
		return r.startRecord(id, model.Type{Kind: model.KindRecord, Keyword: keywordOf(r.entry(id))}, name)
	}
	return copyOf(id)
}

func (r *reader) isAnonymousRecord(id typeID) bool {
	return r.head(id).isRecord() && !r.head(id).named
}

// longestChain bounds the qualifiers, dimensions or typedefs that are looked through.
const longestChain = 64

// through looks through qualifiers, tags and one other kind.
func (r *reader) through(other kind, id typeID) typeID {
	for range longestChain {
		if k := r.head(id).kind; qualifiers[k] == "" && k != kindTypeTag && k != other {
			break
		}
		id = r.entry(id).target()
	}
	return id
}

// bitsOfInteger serves the older form of a bit-field, whose place is part of its type.
// The width is zero for any other member.
func (r *reader) bitsOfInteger(id typeID) (offset, width model.Bits) {
	id = r.through(kindTypedef, id)
	if r.head(id).kind != kindInt {
		return 0, 0
	}
	e := r.entry(id)
	offset, width = model.Bits(e.item(0)[0]>>16&0xff), model.Bits(e.item(0)[0]&0xff)
	if width >= model.Bytes(e.size()).Bits() {
		return 0, 0
	}
	return offset, width
}
