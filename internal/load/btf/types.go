package btf

import (
	"strings"

	"github.com/structlens/structlens/model"
)

// view is how a type is reached.
type view bool

const (
	byValue     view = false
	byReference view = true
)

var opaque = &model.Type{Kind: model.KindOpaque, Name: "?"}

var qualifiers = [len(shapes)]string{kindConst: "const", kindVolatile: "volatile", kindRestrict: "restrict"}

// place stores a type. They are many, and all live as long as each other.
func (r *reader) place(t model.Type) *model.Type {
	const batch = 256
	if len(r.spare) == 0 {
		r.spare = make([]model.Type, batch)
	}
	placed := &r.spare[0]
	*placed, r.spare = t, r.spare[1:]
	return placed
}

// typeOf returns the type with an ID. The members of its records are filled in later,
// so only a damaged table can make it run in a circle.
func (r *reader) typeOf(id typeID, v view) *model.Type {
	if id == 0 {
		return model.Void
	}
	if id >= r.end() {
		r.fail(id, "there is none")
		return opaque
	}
	known := r.types
	if v == byReference && id < r.first() {
		known = r.borrowed
	} else {
		v = byValue
	}
	if known[id] == nil {
		known[id] = r.build(id, v, func(inner typeID) *model.Type { return r.typeOf(inner, v) })
	}
	return known[id]
}

// build makes a type anew, and asks held for one that it holds by value.
func (r *reader) build(id typeID, v view, held func(typeID) *model.Type) *model.Type {
	r.depth++
	defer func() { r.depth-- }()
	if r.depth > model.MaxNesting {
		r.fail(id, "it leads back to itself, or nests deeper than the limit of %d", model.MaxNesting)
	}
	if r.err != nil {
		return opaque
	}
	switch e := r.entry(id); e.kind() {
	case kindInt, kindFloat:
		t := r.scalar(id, e)
		t.Order = model.UnknownOrder
		return t
	case kindPointer:
		return r.place(model.Type{Kind: model.KindPointer, Size: r.Target.Pointer, Elem: r.typeOf(e.target(), byReference)})
	case kindArray:
		return r.array(id, held(e.target()), int64(e.item(0)[2]))
	case kindStruct, kindUnion, kindEnum, kindEnum64:
		return r.tagged(id, r.typedefs[id], v)
	case kindForward:
		if e.flag() {
			return r.declared(r.text(id, e.name()), "union")
		}
		return r.declared(r.text(id, e.name()), "struct")
	case kindTypedef:
		return r.typedef(id, e, v)
	case kindConst, kindVolatile, kindRestrict:
		return r.place(model.Type{Kind: model.KindQualified, Name: qualifiers[e.kind()], Elem: held(e.target())})
	case kindTypeTag:
		return held(e.target())
	case kindPrototype:
		return r.prototype(e)
	default:
		r.fail(id, "it is used as a type, and is none")
		return opaque
	}
}

// The flags of an integer.
const (
	intSigned = 1 << 24
	intBool   = 4 << 24
)

func (r *reader) scalar(id typeID, e entry) *model.Type {
	name, size := model.PlainScalarName(r.text(id, e.name())), model.Bytes(e.size())
	if size == 0 {
		return &model.Type{Kind: model.KindOpaque, Name: name}
	}
	// An encoder that knows no floats writes them as integers.
	if e.kind() == kindFloat || model.ScalarNamed(name, true) != model.FixedFloat {
		longDouble := model.LongDoubleFormat(r.Target, r.Unit.Producer)
		if part, isComplex := strings.CutPrefix(name, "complex "); isComplex {
			return model.ComplexOf(model.FloatNamed(part, size/2, longDouble))
		}
		return model.FloatNamed(name, size, longDouble)
	}
	t := model.IntegerNamed(name, size, model.Unsigned)
	switch flags := e.item(0)[0]; {
	case flags&intSigned != 0, name == "signed char":
		t.Sign = model.Signed
	case name == "char":
		t.Sign = model.UnknownSign // pahole 1.24 marks no character as signed
	case flags&intBool != 0 && size == 1:
		t.Scalar = model.Bool
	}
	return t
}

func (r *reader) array(id typeID, elem *model.Type, count int64) *model.Type {
	if size := elem.RecordedSize(); size != model.Unknown && size.Times(count) == model.Unknown {
		r.fail(id, "an array is larger than the limit of %d bytes", int64(model.MaxSize))
	}
	return r.place(model.Type{Kind: model.KindArray, Count: count, Elem: elem})
}

// typedef gives each name for an anonymous type its own copy of that. Encoders merge
// those that look alike, which the source declared apart.
func (r *reader) typedef(id typeID, e entry, v view) *model.Type {
	t := r.place(model.Type{Kind: model.KindTypedef, Name: r.text(id, e.name())})
	if target := e.target(); r.isAnonymous(target) && r.typedefs[target] != id {
		t.Elem = r.tagged(target, id, v)
	} else {
		t.Elem = r.typeOf(target, v)
	}
	return t
}

// tagged builds a record or an enum, which takes the name of a typedef if one is given.
func (r *reader) tagged(id, typedef typeID, v view) *model.Type {
	e := r.entry(id)
	t := model.Type{Kind: model.KindRecord, Name: r.text(id, e.name()), Keyword: keywordOf(e)}
	if typedef != 0 {
		t.Name, t.Keyword = r.text(typedef, r.entry(typedef).name()), ""
	}
	switch {
	case e.kind().isEnum():
		t.Kind = model.KindEnum
		return r.completeEnum(id, e, r.place(t), v)
	case t.Name != "" && (v == byReference || r.isOutline(id, e)):
		return r.declared(t.Name, t.Keyword)
	case t.Name == "":
		return r.startRecord(id, t, "(anonymous "+keywordOf(e)+")")
	default:
		return r.startRecord(id, t, t.Name)
	}
}

func keywordOf(e entry) string {
	switch e.kind() {
	case kindStruct:
		return "struct"
	case kindUnion:
		return "union"
	default:
		return "enum"
	}
}

// isOutline reports whether a record's members were left out. In a table that has any,
// one without is made of unnamed bit-fields, as the kernel's bpf_timer is.
func (r *reader) isOutline(id typeID, e entry) bool {
	home := r.Table
	if id < r.first() {
		home = r.base
	}
	return !home.hasMembers && e.size() > 0
}

func (r *reader) declared(name, keyword string) *model.Type {
	r.found.Declared = append(r.found.Declared, model.Declared{Name: name})
	return r.place(model.Type{Kind: model.KindRecord, Name: name, Keyword: keyword})
}

func (r *reader) completeEnum(id typeID, e entry, t *model.Type, v view) *model.Type {
	t.Size = model.Bytes(e.size())
	if e.count() == 0 {
		r.found.DeclaredEnums = append(r.found.DeclaredEnums, t)
		return t
	}
	if e.flag() {
		t.Sign = model.Signed
	} else if r.modernEnums {
		t.Sign = model.Unsigned
	}
	enumerators := make([]model.Enumerator, e.count())
	for i := range enumerators {
		item := e.item(i)
		value := int64(int32(item[1]))
		if e.kind() == kindEnum64 {
			value = int64(item[2])<<32 | int64(item[1])
		} else if t.Sign == model.Unsigned {
			value = int64(item[1])
		}
		enumerators[i] = model.Enumerator{Name: r.text(id, item[0]), Value: value}
	}
	t.DefineEnum(enumerators, false)
	if e.kind() == kindEnum && t.Size > wordSize {
		t.Enum = &model.Enum{Unlisted: true, Least: t.Size} // its values are cut to 32 bits
	}
	if v == byValue {
		r.addEntity(model.Enumeration, t)
	}
	return t
}

func (r *reader) prototype(e entry) *model.Type {
	t := r.place(model.Type{Kind: model.KindFunction, Elem: r.typeOf(e.target(), byReference)})
	count := e.count()
	if count > 0 && e.item(count - 1)[1] == 0 {
		t.Variadic = true
		count--
	}
	t.Params = make([]*model.Type, count)
	for i := range t.Params {
		t.Params[i] = r.typeOf(typeID(e.item(i)[1]), byReference)
	}
	return t
}
