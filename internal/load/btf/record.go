package btf

import (
	"strconv"

	"github.com/cilium/ebpf/btf"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// body is where a record's members are to be found, and how far they have been read.
type body struct {
	of               btf.Type
	underway, filled bool
}

// startRecord makes a record that has no members yet.
func (r *reader) startRecord(of btf.Type, t *model.Type, name string) *model.Type {
	size, _, _ := recordOf(of)
	t.Record = &model.Record{
		Name: name, Anonymous: t.Name == "", NamedByTypedef: t.Keyword == "", Number: uint32(len(r.bodies)), Units: r.units,
		Decl: model.Declaration{Language: model.C, Producer: r.Unit.Producer}, Layout: model.Layout{Size: model.Bytes(size)},
	}
	if keywordOf(of) == "union" {
		t.Record.Decl.Kind = model.Union
	}
	r.used[of] = true
	r.bodies = append(r.bodies, body{of: of})
	r.found.Records = append(r.found.Records, t.Record)
	return t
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
	members := membersOf(b.of)
	r.membersLeft -= len(members)
	switch {
	case b.underway:
		r.fail("%s holds itself", record.Name)
	case r.depth >= model.MaxNesting:
		r.fail("a record holds itself, or nests deeper than the limit of %d", model.MaxNesting)
	case r.membersLeft < 0:
		r.fail("anonymous members repeat more than %d times", copiedMembers)
	}
	if r.err != nil {
		return
	}
	r.bodies[record.Number].underway = true
	r.depth++
	record.Decl.Members, record.Layout.Members = make([]model.Member, len(members)), make([]model.Placement, len(members))
	for i := 0; i < len(members) && r.err == nil; i++ {
		r.readMember(record, members, i)
		if part := record.Decl.Members[i].Type.Stored(); part != nil {
			r.fill(part)
		}
	}
	r.depth--
	r.bodies[record.Number].filled = true
}

func (r *reader) readMember(record *model.Record, members []btf.Member, i int) {
	from, m, place := members[i], &record.Decl.Members[i], &record.Layout.Members[i]
	m.Name, m.Width = prose.Printable(from.Name), model.Bits(from.BitfieldSize)
	switch {
	case !holdsAnonymousRecord(from.Type):
		m.Type = r.typeOf(from.Type, byValue)
	case i > 0 && members[i-1].Type == from.Type:
		m.Type = record.Decl.Members[i-1].Type // as in "struct { ... } a, b"
	default:
		// A name after its place keeps it from being merged with its like elsewhere.
		const longestScope = 4096
		m.Type = r.copyOf(from.Type, record.Name[:min(len(record.Name), longestScope)]+"::(type of member "+strconv.Itoa(i+1)+")")
	}
	// pahole writes void for a type that it does not know, such as an atomic one.
	if elem, _ := m.Type.Element(); elem.Kind == model.KindVoid {
		m.Type = opaque
	}
	place.Offset, place.Size = model.Bits(from.Offset), model.Unknown
	size := m.Type.RecordedSize().Bits()
	if m.Width > 0 {
		m.BitField, place.Size, size = true, m.Width, m.Width
	}
	if place.Offset+max(size, 0) > record.Layout.Size.Bits() {
		r.fail("%s lies outside %s", m.Label(), record.Name)
	}
}

// copyOf gives a member its own copy of an anonymous record, as the source did.
func (r *reader) copyOf(t btf.Type, name string) *model.Type {
	if isAnonymousRecord(t) {
		return r.startRecord(t, &model.Type{Kind: model.KindRecord, Keyword: keywordOf(t)}, name)
	}
	return r.build(t, byValue, func(inner btf.Type) *model.Type { return r.copyOf(inner, name) })
}

// holdsAnonymousRecord looks through qualifiers, tags and arrays.
func holdsAnonymousRecord(t btf.Type) bool {
	const mostDimensions = 64
	for range mostDimensions {
		t = btf.QualifiedType(t)
		array, ok := t.(*btf.Array)
		if !ok {
			break
		}
		t = array.Type
	}
	return isAnonymousRecord(t)
}
