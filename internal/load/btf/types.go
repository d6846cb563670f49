package btf

import (
	"strings"

	"github.com/cilium/ebpf/btf"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// view is how a type is reached.
type view bool

const (
	byValue     view = false
	byReference view = true
)

var opaque = &model.Type{Kind: model.KindOpaque, Name: "?"}

// typeOf returns the model's type for one of the table's. The members of its records are
// filled in later, so only a damaged table can make it run in a circle.
func (r *reader) typeOf(t btf.Type, v view) *model.Type {
	known := r.types
	if v == byReference && r.isInBase(t) {
		known = r.borrowed
	} else {
		v = byValue
	}
	built := known[t]
	if built == nil {
		built = r.build(t, v, func(inner btf.Type) *model.Type { return r.typeOf(inner, v) })
		known[t] = built
	}
	return built
}

// build makes a type anew, and asks held for one that it holds by value.
func (r *reader) build(t btf.Type, v view, held func(btf.Type) *model.Type) *model.Type {
	r.depth++
	defer func() { r.depth-- }()
	if r.depth > model.MaxNesting {
		r.fail("a type leads back to itself, or nests deeper than the limit of %d", model.MaxNesting)
	}
	if r.err != nil {
		return opaque
	}
	switch t := t.(type) {
	case *btf.Void:
		return model.Void
	case *btf.Int:
		return unordered(r.integer(t))
	case *btf.Float:
		return unordered(r.float(t.Name, t.Size))
	case *btf.Pointer:
		return &model.Type{Kind: model.KindPointer, Size: r.Target.Pointer, Elem: r.typeOf(t.Target, byReference)}
	case *btf.Array:
		return r.array(held(t.Type), int64(t.Nelems))
	case *btf.Struct, *btf.Union, *btf.Enum:
		return r.tagged(t, r.typedefs[t], v)
	case *btf.Fwd:
		return r.declared(prose.Printable(t.Name), t.Kind.String())
	case *btf.Typedef:
		return r.typedef(t, v)
	case *btf.Const:
		return qualified("const", held(t.Type))
	case *btf.Volatile:
		return qualified("volatile", held(t.Type))
	case *btf.Restrict:
		return qualified("restrict", held(t.Type))
	case *btf.TypeTag:
		return held(t.Type)
	case *btf.FuncProto:
		return r.prototype(t)
	default:
		r.fail("%q is used as a type, and is none", t.TypeName())
		return opaque
	}
}

func qualified(by string, t *model.Type) *model.Type {
	return &model.Type{Kind: model.KindQualified, Name: by, Elem: t}
}

// unordered serves a scalar, whose byte order BTF does not record.
func unordered(t *model.Type) *model.Type {
	t.Order = model.UnknownOrder
	return t
}

func (r *reader) float(recorded string, bytes uint32) *model.Type {
	name, size := model.PlainScalarName(prose.Printable(recorded)), model.Bytes(bytes)
	if size == 0 {
		return &model.Type{Kind: model.KindOpaque, Name: name}
	}
	if part, isComplex := strings.CutPrefix(name, "complex "); isComplex {
		return model.ComplexOf(model.FloatNamed(part, size/2, r.longDoubleFormat(size/2)))
	}
	return model.FloatNamed(name, size, r.longDoubleFormat(size))
}

// longDoubleFormat is unknown for another size than the target's: that target was a guess.
func (r *reader) longDoubleFormat(size model.Bytes) model.FloatFormat {
	if size != r.Target.LongDouble {
		return model.UnknownFormat
	}
	return r.Target.LongDoubleFormat
}

func (r *reader) integer(from *btf.Int) *model.Type {
	name := model.PlainScalarName(prose.Printable(from.Name))
	if from.Size == 0 {
		return &model.Type{Kind: model.KindOpaque, Name: name}
	}
	// An encoder that knows no floats writes them as integers.
	if isFloatName(name) {
		return r.float(from.Name, from.Size)
	}
	t := model.IntegerNamed(name, model.Bytes(from.Size), model.Unsigned)
	switch {
	case from.Encoding&btf.Signed != 0, name == "signed char":
		t.Sign = model.Signed
	case name == "char":
		t.Sign = model.UnknownSign // pahole 1.24 marks no character as signed
	case from.Encoding&btf.Bool != 0 && from.Size == 1:
		t.Scalar = model.Bool
	}
	return t
}

func isFloatName(name string) bool {
	name = strings.TrimPrefix(name, "complex ")
	return model.ScalarNamed(name, true) != model.FixedFloat || strings.HasPrefix(name, "_Float") || name == "__float128"
}

func (r *reader) array(elem *model.Type, count int64) *model.Type {
	if size := elem.RecordedSize(); size != model.Unknown && size.Times(count) == model.Unknown {
		r.fail("an array is larger than the limit of %d bytes", int64(model.MaxSize))
	}
	return &model.Type{Kind: model.KindArray, Count: count, Elem: elem}
}

// typedef gives each name for an anonymous type its own copy of that. Encoders merge
// those that look alike, which the source declared apart.
func (r *reader) typedef(from *btf.Typedef, v view) *model.Type {
	t := &model.Type{Kind: model.KindTypedef, Name: prose.Printable(from.Name)}
	if isAnonymous(from.Type) && r.typedefs[from.Type] != from {
		t.Elem = r.tagged(from.Type, from, v)
	} else {
		t.Elem = r.typeOf(from.Type, v)
	}
	return t
}

// tagged builds a record or an enum, which takes the name of a typedef if one is given.
func (r *reader) tagged(from btf.Type, typedef *btf.Typedef, v view) *model.Type {
	t := &model.Type{Kind: model.KindRecord, Name: prose.Printable(from.TypeName()), Keyword: keywordOf(from)}
	if typedef != nil {
		t.Name, t.Keyword = prose.Printable(typedef.Name), ""
	}
	switch enum, isEnum := from.(*btf.Enum); {
	case isEnum:
		t.Kind = model.KindEnum
		return r.completeEnum(enum, t, v)
	case t.Name != "" && (v == byReference || r.isOutline(from)):
		return r.declared(t.Name, t.Keyword)
	case t.Name == "":
		return r.startRecord(from, t, "(anonymous "+keywordOf(from)+")")
	default:
		return r.startRecord(from, t, t.Name)
	}
}

func keywordOf(t btf.Type) string {
	switch t.(type) {
	case *btf.Struct:
		return "struct"
	case *btf.Union:
		return "union"
	default:
		return "enum"
	}
}

// isOutline reports whether a record's members were left out. In a table that has any,
// one without is made of unnamed bit-fields, as the kernel's bpf_timer is.
func (r *reader) isOutline(record btf.Type) bool {
	home := r.Table
	if r.isInBase(record) {
		home = r.base
	}
	size, _, _ := recordOf(record)
	return !home.hasMembers && size > 0
}

func (r *reader) declared(name, keyword string) *model.Type {
	r.found.Declared = append(r.found.Declared, model.Declared{Name: name})
	return &model.Type{Kind: model.KindRecord, Name: name, Keyword: keyword}
}

func (r *reader) completeEnum(from *btf.Enum, t *model.Type, v view) *model.Type {
	t.Size = model.Bytes(from.Size)
	if len(from.Values) == 0 {
		r.found.DeclaredEnums = append(r.found.DeclaredEnums, t)
		return t
	}
	if from.Signed {
		t.Sign = model.Signed
	} else if r.modernEnums {
		t.Sign = model.Unsigned
	}
	enumerators := make([]model.Enumerator, len(from.Values))
	for i, e := range from.Values {
		enumerators[i] = model.Enumerator{Name: prose.Printable(e.Name), Value: int64(e.Value)}
		if !r.modernEnums {
			enumerators[i].Value = int64(int32(e.Value))
		}
	}
	t.DefineEnum(enumerators, false)
	if !r.modernEnums && t.Size > 4 {
		t.Enum = &model.Enum{Unlisted: true, Least: t.Size} // its values may be cut to 32 bits
	}
	if v == byValue {
		r.addEntity(model.Enumeration, t)
	}
	return t
}

func (r *reader) prototype(from *btf.FuncProto) *model.Type {
	t := &model.Type{Kind: model.KindFunction, Elem: r.typeOf(from.Return, byReference)}
	for _, parameter := range from.Params {
		if _, isEllipsis := parameter.Type.(*btf.Void); isEllipsis {
			t.Variadic = len(t.Params) > 0 // alone, it only says that C gave no prototype
		} else {
			t.Params = append(t.Params, r.typeOf(parameter.Type, byReference))
		}
	}
	return t
}
