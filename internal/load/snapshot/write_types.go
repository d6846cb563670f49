package snapshot

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/model"
)

func (w *writer) byValue(t *model.Type) string { return w.spell(t, true) }

// spell writes a type from the outside in: "[4] * const char". Behind a pointer
// only names count.
func (w *writer) spell(t *model.Type, byValue bool) string {
	var words []string
	budget := 1 << 12 // function types share parts, so their text could be exponential
	var add func(t *model.Type, byValue bool)
	add = func(t *model.Type, byValue bool) {
		for ; ; t = t.Elem {
			switch t.Kind {
			case model.KindPointer, model.KindReference, model.KindRValueReference:
				words, byValue = append(words, indirections[t.Kind], when(t.Size != w.program.Target.Pointer, setting("size", t.Size))), false
			case model.KindMemberPointer:
				words, byValue = append(words, "member", setting("size", t.Size), word(t.Class.Name)), false
			case model.KindArray:
				words = append(words, "["+when(t.Count != model.Flexible, strconv.FormatInt(t.Count, 10))+"]")
			case model.KindVector:
				words = append(words, "vector", setting("count", t.Count), setting("size", t.Size))
			case model.KindQualified:
				words = append(words, t.Name)
			case model.KindAtomic:
				words = append(words, "atomic")
			case model.KindFunction:
				words, byValue = append(words, when(t.Const, "const-")+"func", "("), false
				for _, param := range t.Params {
					if budget--; budget > 0 {
						add(param, false)
						words = append(words, ",")
					}
				}
				words = append(words, when(t.Variadic, "..."), ")")
			default:
				words = append(words, w.leaf(t, byValue))
				return
			}
		}
	}
	add(t, byValue)
	return strings.ReplaceAll(strings.Join(slices.DeleteFunc(words, func(s string) bool { return s == "" }), " "), " , )", " )")
}

func (w *writer) leaf(t *model.Type, byValue bool) string {
	name := strings.TrimSpace(t.Keyword + " " + word(t.Name))
	switch {
	case t.Kind == model.KindVoid:
		return "void"
	case !byValue:
		return name
	case t.Record != nil:
		return cmp.Or(t.Keyword, "record") + " " + w.labels[t.Record]
	case t.Kind == model.KindRecord:
		return "declared " + name
	}
	known, ok := w.named[t]
	if !ok {
		definition := w.define(t)
		key := strings.TrimSpace(t.Keyword + " " + t.Name)
		if !slices.Contains(w.definitions[key], definition) {
			w.definitions[key] = append(w.definitions[key], definition)
		}
		known = word(label(key, slices.Index(w.definitions[key], definition)+1))
		w.named[t] = known
	}
	return known
}

// define describes a typedef, a scalar, an enum or an opaque type.
func (w *writer) define(t *model.Type) string {
	words := []string{"opaque"}
	switch t.Kind {
	case model.KindTypedef:
		words[0] = "typedef"
	case model.KindScalar:
		words[0] = scalarWords[t.Scalar]
	case model.KindComplex:
		words[0] = "complex"
	case model.KindEnum:
		words = []string{"enum", setting("needs", t.Count), when(t.Keyword != "", "tagged")}
	default:
	}
	words = append(words, setting("size", t.Size), setting("aligned", t.Align))
	if t.Elem != nil && t.Kind != model.KindOpaque && t.Kind != model.KindScalar {
		words = append(words, ":", w.byValue(t.Elem))
	}
	return strings.Join(slices.DeleteFunc(words, func(s string) bool { return s == "" }), " ")
}
