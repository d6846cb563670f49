package snapshot

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/model"
)

// definition is the block of a typedef, an enum or an opaque type, or the one that
// says that a record has no definition.
type definition struct {
	label, heading string
	values         []string      // the lines of an enum
	mentioned      []*definition // by the heading
	entity         *model.Entity // if the program lists it
	written        bool
}

func (w *writer) writeDefinition(d *definition) {
	if d.written {
		return
	}
	d.written = true
	w.heading(d.heading)
	for _, value := range d.values {
		w.line(value)
	}
	if e := d.entity; e != nil {
		w.line("in", word(e.Site.File))
		w.from(e.Units, e.Kind == model.Enumeration && e.Name != "" && len(w.program.Lookup(e.Kind, e.Name)) > 1)
	}
	w.mentioned = d.mentioned
	w.endBlock()
}

// defineEntities labels the typedefs and enums that the program lists, and returns
// those that name each record.
func (w *writer) defineEntities() map[*model.Record][]*definition {
	aliases := map[*model.Record][]*definition{}
	for _, e := range slices.Concat(w.program.All(model.Typedef), w.program.All(model.Enumeration)) {
		d := w.define(e.Type)
		d.entity = cmp.Or(d.entity, e)
		if r := e.Type.Underlying().Record; r != nil {
			aliases[r] = append(aliases[r], d)
		}
	}
	return aliases
}

// spell writes a type from the outside in: "[4] * const char signed=1".
func (w *writer) spell(t *model.Type, byValue bool) string {
	budget := 1 << 12 // function types share parts, so their text could be exponential
	return joinWords(w.appendType(make([]string, 0, 32), t, byValue, &budget)...)
}

func (w *writer) appendType(words []string, t *model.Type, byValue bool, budget *int) []string {
	for ; ; t, byValue = t.Elem, byValue && !t.Refers() {
		switch t.Kind {
		case model.KindPointer, model.KindReference, model.KindRValueReference:
			words = append(words, indirections[t.Kind])
			if t.Size != w.program.Target.Pointer {
				words = append(words, setting("size", t.Size))
			}
		case model.KindMemberPointer:
			words = append(words, "member", setting("size", t.Size), word(t.Class.Name))
		case model.KindArray:
			words = append(words, "["+when(t.Count != model.Flexible, strconv.FormatInt(t.Count, 10))+"]")
		case model.KindVector:
			words = append(words, "vector", setting("count", t.Count), setting("size", t.Size))
		case model.KindQualified:
			words = append(words, t.Name)
		case model.KindAtomic:
			words = append(words, "atomic")
		case model.KindComplex:
			words = append(words, "complex=2")
		case model.KindFunction:
			words = w.appendParameters(words, t, budget)
		case model.KindVoid:
			return append(words, "void")
		case model.KindScalar:
			return append(words, scalar(t))
		case model.KindRecord:
			return append(words, w.recordUse(t, byValue))
		default:
			d := w.define(t)
			w.mentioned = append(w.mentioned, d)
			return append(words, word(d.label))
		}
	}
}

func (w *writer) appendParameters(words []string, t *model.Type, budget *int) []string {
	words = append(words, when(t.Const, "const-")+"func", when(t.Convention != model.UsualCall, "call="+t.Convention.String()), "(")
	for i, parameter := range t.Params {
		*budget--
		if *budget > 0 {
			words = w.appendType(append(words, when(i > 0, ",")), parameter, false, budget)
		}
	}
	return append(words, when(t.Variadic, ", ..."), ")")
}

// scalar is written in full at each use. A list of them would be one more place for
// two changes to conflict.
func scalar(t *model.Type) string {
	kind := signWords[t.Sign]
	if t.Scalar.IsFloat() {
		kind = formatWords[t.Format]
	}
	return joinWords(word(t.Name), kind+"="+strconv.FormatInt(int64(t.Size), 10),
		when(t.Scalar != model.ScalarNamed(t.Name, t.Scalar.IsFloat()), "means="+scalarWords[t.Scalar]), order(t), setting("aligned", t.Align))
}

func order(t *model.Type) string {
	return when(t.Order != model.TargetOrder, "order="+orderWords[t.Order])
}

// recordUse writes a pointer's target the same whether or not the snapshot defines it,
// unless that would pass for a namesake.
func (w *writer) recordUse(t *model.Type, byValue bool) string {
	keyword := cmp.Or(t.Keyword, "record") + " "
	if label, known := w.labels[t.Record]; known {
		return keyword + word(label)
	}
	if d := w.undefined[t.Name]; d != nil {
		w.mentioned = append(w.mentioned, d)
	}
	return when(byValue || w.taken[t.Name], "declared ") + keyword + word(t.Name)
}

// define labels a typedef, an enum or an opaque type.
func (w *writer) define(t *model.Type) *definition {
	if d := w.byType[t]; d != nil {
		return d
	}
	outer := w.mentioned
	w.mentioned = nil
	body, d := w.describe(t), &definition{}
	d.mentioned, w.mentioned = w.mentioned, outer
	trait := body
	if t.Enum != nil && len(t.Enum.Enumerators) > 0 {
		trait = t.Enum.Enumerators[0].Name
		for _, e := range t.Enum.Enumerators {
			d.values = append(d.values, "value "+word(e.Name)+" "+strconv.FormatInt(e.Value, 10))
		}
	}
	heading := func(label string) string { return "type " + word(label) + " " + body }
	name := strings.TrimSpace(t.Keyword + " " + t.Name)
	d.label = freeLabel(name, trait, func(label string) bool {
		other := w.byLabel[label]
		return t.Name == "" && label == name || other != nil && (other.heading != heading(label) || !slices.Equal(other.values, d.values))
	})
	d.heading = heading(d.label)
	d = cmp.Or(w.byLabel[d.label], d)
	w.byLabel[d.label], w.byType[t] = d, d
	return d
}

func (w *writer) describe(t *model.Type) string {
	words := []string{"opaque"}
	switch t.Kind {
	case model.KindTypedef:
		words[0] = "typedef"
	case model.KindEnum:
		words = []string{
			"enum", setting("needs", t.LeastSize()), when(t.Keyword != "", "tagged"), when(t.Sign != model.UnknownSign, signWords[t.Sign]), order(t),
			when(t.Enum == nil, "declared"), when(t.Enum != nil && t.Enum.Unlisted, "unlisted"),
		}
	default:
	}
	words = append(words, setting("size", t.Size), setting("aligned", t.Align))
	if t.Elem != nil && t.Kind != model.KindOpaque {
		words = append(words, ":", w.spell(t.Elem, false))
	}
	return joinWords(words...)
}
