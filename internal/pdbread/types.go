package pdbread

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// view is how much of a type matters where it is used.
type view uint8

const (
	byValue view = iota
	// byReference is the view behind a pointer. It ends at the name of a record, which
	// breaks cycles; package link later finds the definition.
	byReference
	viewCount
)

// primitiveInt is the underlying type that MSVC leaves out of an enum's forward declaration.
const primitiveInt = 0x74

var (
	opaque = &model.Type{Kind: model.KindOpaque, Name: "?"}
	// underway marks a type while it is being built.
	underway = &model.Type{Kind: model.KindOpaque}
)

func (r *builder) typeOf(i typeIndex, v view) *model.Type {
	if i < firstIndex {
		return primitive(i, r.Pointer)
	}
	if !r.types.holds(i) {
		r.fail(i, "there is no such type")
		return opaque
	}
	slot := &r.slots[v][i-firstIndex]
	t := r.built[*slot]
	if t == underway || t == nil && r.depth > 4*model.MaxNesting {
		r.fail(i, "it holds itself, or types nest deeper than the limit")
		return opaque
	}
	if t == nil {
		*slot = uint32(len(r.built))
		r.built = append(r.built, underway)
		r.depth++
		kind, c := r.types.record(i)
		t = r.build(i, kind, &c, v)
		if c.bad {
			r.fail(i, "the record is cut short")
			t = opaque
		}
		r.built[*slot] = t
		r.depth--
	}
	return t
}

func (r *builder) build(i typeIndex, kind uint16, c *cursor, v view) *model.Type {
	if t, ok := readTagged(kind, c); ok {
		return r.taggedType(i, &t, v)
	}
	switch kind {
	case leafModifier:
		const isConst, isVolatile = 1, 2
		t := r.typeOf(c.index(), v)
		modifiers := c.u16()
		return qualified(t, modifiers&isConst != 0, modifiers&isVolatile != 0)
	case leafPointer:
		return r.pointer(c)
	case leafArray:
		return r.array(i, c, v)
	case leafProcedure, leafMemberFunction:
		return r.function(kind, c)
	default:
		return opaque
	}
}

func qualified(t *model.Type, isConst, isVolatile bool) *model.Type {
	if isVolatile {
		t = &model.Type{Kind: model.KindQualified, Name: "volatile", Elem: t}
	}
	if isConst {
		t = &model.Type{Kind: model.KindQualified, Name: "const", Elem: t}
	}
	return t
}

// pointerKinds are by the mode of a pointer record.
var pointerKinds = [8]model.Kind{
	model.KindPointer, model.KindReference, model.KindMemberPointer, model.KindMemberPointer, model.KindRValueReference,
	model.KindPointer, model.KindPointer, model.KindPointer, // not in use
}

func pointerKind(attributes uint32) model.Kind { return pointerKinds[attributes>>5&7] }

func (r *builder) pointer(c *cursor) *model.Type {
	const kind32, kind64 = 0x0a, 0x0c
	const isVolatile, isConst = 0x200, 0x400
	t := &model.Type{Elem: r.typeOf(c.index(), byReference)}
	attributes := c.u32()
	t.Kind = pointerKind(attributes)
	t.Size = model.Bytes(attributes >> 13 & 0x3f)
	switch {
	case t.Kind == model.KindMemberPointer:
		t.Class = r.typeOf(c.index(), byReference)
	case attributes&0x1f == kind32:
		t.Size = 4
	case attributes&0x1f == kind64:
		t.Size = 8
	case t.Size == 0:
		t.Size = r.Pointer
	}
	return qualified(t, attributes&isConst != 0, attributes&isVolatile != 0)
}

// array works out the number of elements, as CodeView gives the size in bytes.
func (r *builder) array(i typeIndex, c *cursor, v view) *model.Type {
	index := c.index()
	c.take(4) // the type of the subscript
	t, size := &model.Type{Kind: model.KindArray, Elem: r.typeOf(index, v)}, model.Bytes(c.numeric())
	switch each, sure := r.sizeOf(index); {
	case size < 0 || size > model.MaxSize:
		r.fail(i, "the array's size is out of range")
	case size == 0:
		t.Count = model.Flexible
	case each > 0 && size%each == 0 && (sure || size < 2*each):
		t.Count = int64(size / each)
	default:
		return &model.Type{Kind: model.KindOpaque, Name: t.Elem.String() + "[?]", Size: size, Elem: t.Elem}
	}
	return t
}

// sizeOf returns a type's size without building a record, which an array behind
// a pointer must not do. It is zero or less if the size is not known, and the
// least if a reference could mean records of several sizes.
func (r *builder) sizeOf(i typeIndex) (size model.Bytes, sure bool) {
	for range model.MaxNesting {
		kind, c := r.types.record(i)
		switch t, ok := readTagged(kind, &c); {
		case ok && t.kind == leafEnum:
			i = cmp.Or(t.underlying, primitiveInt)
		case ok && t.isForward() && r.definitions.first[i-firstIndex] != 0:
			first := r.definitions.first[i-firstIndex]
			least, differ := r.definitions.smallest[first]
			if differ {
				return least, false
			}
			i = first
		case ok:
			return model.Bytes(t.size), true
		case kind == leafModifier:
			i = c.index()
		case kind == leafArray:
			c.take(8) // the types of its elements and its subscript
			return model.Bytes(c.numeric()), true
		default:
			return r.typeOf(i, byReference).RecordedSize(), true
		}
	}
	return model.Unknown, false
}

var conventions = map[uint64]model.Convention{
	0x00: model.UsualCall, 0x04: model.FastCall, 0x07: model.StdCall, 0x0b: model.ThisCall, 0x18: model.VectorCall,
}

func (r *builder) function(kind uint16, c *cursor) *model.Type {
	t := &model.Type{Kind: model.KindFunction, Elem: r.typeOf(c.index(), byReference)}
	if kind == leafMemberFunction {
		c.take(4) // its class
		t.Const = r.typeOf(c.index(), byReference).PointsToConst()
	}
	convention, known := conventions[c.uint(1)]
	if !known {
		convention = model.OtherCall
	}
	if kind != leafMemberFunction || convention != model.ThisCall {
		t.Convention = convention
	}
	c.take(3) // attributes and count
	listKind, list := r.types.record(c.index())
	list.take(4) // their count
	for listKind == leafArguments && len(list.rest) >= 4 {
		if argument := list.index(); argument == 0 {
			t.Variadic = len(t.Params) > 0
		} else {
			t.Params = append(t.Params, r.typeOf(argument, byReference))
		}
	}
	return t
}

func (r *builder) taggedType(i typeIndex, head *tagged, v view) *model.Type {
	definition, only := r.definitions.of(i)
	if v == byValue && head.isForward() && only {
		return r.typeOf(definition, v)
	}
	name := head.fullName()
	// An anonymous record has no name to be found by, so it is taken whole.
	if v == byReference && (head.kind == leafEnum || isAnonymous(name) && !r.isUnderway(definition) && !r.isUnderway(r.definitions.after(i))) {
		return r.typeOf(i, byValue)
	}
	t := &model.Type{Kind: model.KindRecord, Name: name}
	keyword := recordKind(head.kind).String()
	if head.kind == leafEnum {
		t.Kind, keyword = model.KindEnum, "enum"
	}
	if isAnonymous(name) {
		t.Name, t.Keyword = "", keyword
	} else if r.usual.Language == model.C {
		t.Keyword = keyword
	}
	switch {
	case v == byReference:
	case head.kind == leafEnum:
		r.completeEnum(t, head)
	case !head.isForward():
		t.Record = r.record(i, head, name)
	case isAnonymous(name):
		// Nothing else could find its definition. A compiler writes that next, but a
		// linker merges the references to all of one name.
		_, differ := r.definitions.smallest[definition]
		if next := r.definitions.after(i); next != 0 && !differ {
			t.Record = r.typeOf(next, byValue).Record
		}
	}
	return t
}

func (r *builder) isUnderway(i typeIndex) bool {
	return i != 0 && r.built[r.slots[byValue][i-firstIndex]] == underway
}

func recordKind(leaf uint16) model.RecordKind {
	switch leaf {
	case leafClass:
		return model.Class
	case leafUnion:
		return model.Union
	default:
		return model.Struct
	}
}

func (r *builder) completeEnum(t *model.Type, head *tagged) {
	t.Elem = r.typeOf(cmp.Or(head.underlying, primitiveInt), byValue)
	t.Size, t.Sign, t.Order = max(t.Elem.RecordedSize(), 0), t.Elem.Sign, model.TargetOrder
	if head.isForward() {
		r.found.DeclaredEnums = append(r.found.DeclaredEnums, t)
		return
	}
	var enumerators []model.Enumerator
	r.eachField(head.fields, func(f field) {
		if f.kind == fieldEnumerator {
			enumerators = append(enumerators, model.Enumerator{Name: prose.Printable(string(f.name)), Value: f.offset})
		}
	})
	t.DefineEnum(slices.Clone(enumerators), t.Elem.Scalar != model.Int)
}

var anonymousNamespace = strings.NewReplacer("`anonymous namespace'", "(anonymous namespace)", "`anonymous-namespace'", "(anonymous namespace)")

// fullName keeps a template's instances apart where -gsimple-template-names has
// dropped their arguments: it gives the mangled name in their place.
func (t *tagged) fullName() string {
	if t.properties&propertyScoped == 0 && bytes.IndexByte(t.name, '<') < 0 && bytes.Contains(t.key, []byte("?$")) {
		return plainName(t.name) + "<" + prose.Printable(string(t.key)) + ">"
	}
	return plainName(t.name)
}

func plainName(name []byte) string {
	text := prose.Printable(string(name))
	if strings.Contains(text, "`") {
		return model.WithoutFolders(anonymousNamespace.Replace(text))
	}
	return text
}

func isAnonymous(name string) bool {
	if name != "" && !strings.HasSuffix(name, ">") && !strings.HasSuffix(name, "__unnamed") {
		return false
	}
	last := model.Unqualified(name)
	return last == "" || last == "__unnamed" || strings.HasPrefix(last, "<unnamed-") || strings.HasPrefix(last, "<anonymous-")
}
