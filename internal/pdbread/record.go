package pdbread

import (
	"bytes"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// recordBuilder reads one definition.
type recordBuilder struct {
	*builder
	index         typeIndex
	record        *model.Record
	className     string // as its constructors have it
	members       []member
	virtualBases  []virtualBase
	made, nesting int // of anonymous records
}

// member is a data member as CodeView lists it, perhaps from an anonymous union.
type member struct {
	model.Member
	offset model.Bits
	unit   model.Bytes // where it, or a bit-field's storage unit, starts
	size   model.Bytes // of that; zero if it is not known
}

func (r *builder) record(i typeIndex, head *tagged, name string) *model.Record {
	place := r.placeOf(i)
	site, unit := place.site, place.unit
	record := &model.Record{
		Name: name, Anonymous: isAnonymous(name), Units: place.units,
		Local:  head.properties&propertyScoped != 0 || model.IsLocalName(name),
		Decl:   model.Declaration{Kind: recordKind(head.kind), Language: r.languageOf(head, unit, site), Producer: unit.Producer},
		Layout: model.Layout{Size: model.Bytes(head.size), Packed: head.properties&propertyPacked != 0},
	}
	if record.Anonymous {
		record.Name = model.Scope(name) + "(anonymous " + record.Decl.Kind.String() + ")"
	}
	if strings.Contains(name, "<") && !bytes.Equal(head.key, head.name) {
		record.LinkName = uint32(xxh3.Hash(head.key))
	}
	if site.File != "" {
		record.Sites = []model.Site{site}
	}

	failures := r.failures
	b := recordBuilder{builder: r, index: i, record: record, className: model.BareName(name), members: r.spare[:0]}
	r.spare = nil // a member's own record may be read meanwhile
	defer func() { r.spare = b.members }()
	b.inRange(head.size)
	r.eachField(head.fields, b.addField)
	if r.failures > failures {
		return nil
	}
	b.addVirtualBases(head)
	// This is an empty class, whichever unit it was first met in. In C it would have 4 bytes,
	// unless it holds an unnamed bit-field.
	if len(b.members) == 0 && head.size == 1 && record.Decl.Language == model.C && !strings.HasSuffix(site.File, ".c") {
		record.Decl.Language = model.CPlusPlus
	}
	b.rebuild(record, b.members, 0)
	record.NoteUnlistedVirtuals()
	// Clang lists a destructor that is "= default" too, but then sets no property.
	if record.Decl.Special&model.ProvidedDestructor != 0 && head.properties&propertyConstructs == 0 && record.Decl.Producer.Compiler == model.Clang {
		record.Decl.Passing = model.ByValue
	}
	r.found.Records = append(r.found.Records, record)
	return record
}

// languageOf tells Rust's types, in a PDB that has some, by their unique names:
// those are hashes, where C++ has mangled names.
func (r *builder) languageOf(head *tagged, unit *model.Unit, site model.Site) model.Language {
	isHash := func() bool { return len(head.key) >= 16 && strings.Trim(string(head.key), "0123456789abcdef") == "" }
	if r.hasRust && (isHash() || strings.HasSuffix(site.File, ".rs")) {
		return model.OtherLanguage
	}
	// The unit may be only the first of those that share a compiler's PDB.
	if strings.HasSuffix(site.File, ".c") {
		return model.C
	}
	if unit.Language == model.OtherLanguage {
		return model.CPlusPlus
	}
	return unit.Language
}

func (b *recordBuilder) inRange(n int64) model.Bytes {
	if n < 0 || n > int64(model.MaxSize) {
		b.fail(b.index, "a size or offset is out of range")
		return 0
	}
	return model.Bytes(n)
}

func access(f *field) model.Access {
	return [4]model.Access{model.Public, model.Private, model.Protected, model.Public}[f.attributes&3]
}

func (b *recordBuilder) addField(f field) {
	r := b.record
	switch f.kind {
	case fieldMember:
		b.addMember(&f)
	case fieldMethod:
		b.addMethod(&f)
	case fieldVFPtr:
		r.Layout.Pointers = append(r.Layout.Pointers, model.Pointer{Kind: model.FieldVPtr, Size: b.Pointer})
	case fieldBase, fieldInterfaceBase:
		r.Decl.Bases = append(r.Decl.Bases, model.Base{Type: b.baseType(&f), Access: access(&f)})
		r.Layout.Bases = append(r.Layout.Bases, b.inRange(f.offset))
	case fieldVirtualBase, fieldIndirectVirtualBase:
		base := virtualBase{b.baseType(&f), f.offset, f.slot}
		b.listVirtualBase(base)
		if f.kind == fieldVirtualBase {
			r.Decl.Bases = append(r.Decl.Bases, model.Base{Type: base.class, Virtual: true, Access: access(&f)})
			r.Layout.Bases = append(r.Layout.Bases, model.Unknown)
		}
	}
	// Only C++ has bases and methods, whichever unit the type was first met in.
	if f.kind != fieldMember && f.kind != fieldNestedType && r.Decl.Language == model.C {
		r.Decl.Language = model.CPlusPlus
	}
}

func (b *recordBuilder) baseType(f *field) *model.Type {
	t := b.typeOf(f.index, byValue).Underlying()
	if t.Kind != model.KindRecord {
		b.fail(b.index, "a base is no class")
	}
	return t
}

func (b *recordBuilder) addMember(f *field) {
	m := member{Member: model.Member{Name: prose.Printable(string(f.name)), Access: access(f)}, unit: b.inRange(f.offset)}
	index := f.index
	if kind, c := b.types.record(index); kind == leafBitField {
		index = c.index()
		m.BitField, m.Width, m.offset = true, model.Bits(c.uint(1)), model.Bits(c.uint(1))
	}
	size, _ := b.sizeOf(index) // too small a size invents no overlap
	m.Type, m.size = b.typeOf(index, byValue), max(size, 0)
	m.offset += m.unit.Bits()
	b.members = append(b.members, m)
}

// addMethod notes what a member function means for layout.
func (b *recordBuilder) addMethod(f *field) {
	decl, kind := &b.record.Decl, f.methodKind()
	isVirtual := kind == methodVirtual || kind >= methodNewVirtual
	if f.attributes&attributeGenerated != 0 || len(f.name) == 0 {
		return
	}
	switch name, _, _ := strings.Cut(string(f.name), "<"); {
	case name == b.className:
		decl.Special |= model.ProvidedConstructor
		if b.takesOwnClass(f.index) {
			decl.Special |= model.ProvidedDefaultOrCopy | model.ProvidedCopyOrMove
		} else if len(b.typeOf(f.index, byReference).Params) == 0 {
			decl.Special |= model.ProvidedDefaultOrCopy
		}
	case f.name[0] == '~':
		decl.Special |= model.ProvidedDestructor
	case name == "operator=":
		decl.Special |= model.ProvidedCopyAssignment
	}
	if isVirtual && !slices.Contains([]string{"__vecDelDtor", "__delDtor"}, string(f.name)) {
		v := model.Virtual{Name: prose.Printable(string(f.name)), Slot: model.Unknown, Pure: kind == methodPure || kind == methodNewPure}
		if t := b.typeOf(f.index, byReference); t.Kind == model.KindFunction {
			v.Type = t
		}
		if f.isNewVirtual() && !v.IsDestructor() {
			v.Slot = int(f.offset / int64(b.Pointer))
		}
		decl.Virtuals = append(decl.Virtuals, v)
	}
}

// takesOwnClass reports whether a member function's only parameter is a reference to
// its class. It builds no type, as constructors are many.
func (b *recordBuilder) takesOwnClass(function typeIndex) bool {
	_, c := b.types.record(function)
	c.take(4) // its result
	class := c.index()
	c.take(8) // "this", calling convention, attributes and count
	_, list := b.types.record(c.index())
	count := list.u32()
	kind, pointer := b.types.record(list.index())
	target, mode := pointer.index(), pointerKind(pointer.u32())
	if inner, modifier := b.types.record(target); inner == leafModifier {
		target = modifier.index()
	}
	return count == 1 && kind == leafPointer && (mode == model.KindReference || mode == model.KindRValueReference) && target == class
}
