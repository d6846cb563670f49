package emit

import (
	"strconv"
	"strings"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// body is a record between its braces. Its members and their types have the names that
// are to be written.
type body struct {
	decl    model.Declaration
	dialect rules.Dialect
	// preface writes what comes before the members, if anything does. It returns the
	// access that is in force afterwards.
	preface func(w *writer, access model.Access) model.Access
	// extras has one entry for each member, or none.
	extras []extra
}

// extra is what a member has beside its declarator.
type extra struct {
	note string
	// inline is the definition of a type that has no name, and is spelled with a gap.
	inline definition
}

// definition is a record or enum that can be written out within a declaration.
type definition interface {
	define(w *writer, lead, name, trail string)
}

// gap is how the model spells a type that has no name.
const gap = "{...}"

// writer spells declarations.
type writer struct {
	target *model.Target
	text   []byte
	depth  int
	pack   model.Bytes // the #pragma pack that is in force
}

// deepestIndent keeps the text of a deep nest from growing with the square of its depth.
const deepestIndent = 32

func (w *writer) indented(depth int, parts ...string) {
	for range min(depth, deepestIndent) {
		w.text = append(w.text, "    "...)
	}
	for _, part := range parts {
		w.text = append(w.text, part...)
	}
	w.text = append(w.text, '\n')
}

func (w *writer) line(parts ...string) { w.indented(w.depth, parts...) }

// margin writes a line with no indent, such as a directive.
func (w *writer) margin(parts ...string) { w.indented(0, parts...) }

// label puts an access in force, where another is.
func (w *writer) label(from, to model.Access) model.Access {
	if from != to {
		w.indented(w.depth-1, to.String(), ":")
	}
	return to
}

func number[T ~int | ~int64](n T) string { return strconv.FormatInt(int64(n), 10) }

// attributes returns the text that goes before and after a declaration.
func (w *writer) attributes(align model.Bytes, list ...string) (before, after string) {
	switch {
	case align != 0 && w.target.Microsoft():
		before = "__declspec(align(" + number(align) + ")) "
	case align != 0:
		list = append(list, "aligned("+number(align)+")")
	}
	if len(list) > 0 {
		after = " __attribute__((" + strings.Join(list, ", ") + "))"
	}
	return before, after
}

func packed(isPacked bool) []string {
	if isPacked {
		return []string{"packed"}
	}
	return nil
}

func (w *writer) pushPack(pack model.Bytes) (pop func()) {
	if pack == 0 {
		w.margin("#pragma pack(push)")
		w.margin("#pragma pack()")
	} else {
		w.margin("#pragma pack(push, ", number(pack), ")")
	}
	outer := w.pack
	w.pack = pack
	return func() {
		w.margin("#pragma pack(pop)")
		w.pack = outer
	}
}

func (b *body) define(w *writer, lead, name, trail string) {
	if b.decl.Pack != w.pack {
		defer w.pushPack(b.decl.Pack)()
	}
	if b.dialect.Vtordisp != rules.VtordispIfNeeded {
		w.margin("#pragma vtordisp(push, ", [...]string{rules.VtordispNever: "0", rules.VtordispAlways: "2"}[b.dialect.Vtordisp], ")")
		defer w.margin("#pragma vtordisp(pop)")
	}
	// Clang refuses ms_struct on a class with a base or a vptr, unless told otherwise.
	if b.dialect.MicrosoftBitFields && !w.target.MicrosoftBitFields && !b.dialect.GCC && b.decl.Language == model.CPlusPlus {
		w.margin("#pragma clang diagnostic push")
		w.margin(`#pragma clang diagnostic ignored "-Wincompatible-ms-struct"`)
		defer w.margin("#pragma clang diagnostic pop")
	}
	w.line(lead, b.decl.Kind.String(), b.attributes(w), name, b.bases(), " {")
	w.depth++
	access := model.Public
	if b.decl.Kind == model.Class {
		access = model.Private
	}
	if b.preface != nil {
		access = b.preface(w, access)
	}
	for i := range b.decl.Members {
		var more extra
		if b.extras != nil {
			more = b.extras[i]
		}
		if b.decl.Language == model.CPlusPlus {
			access = w.label(access, b.decl.Members[i].Access)
		}
		w.member(&b.decl.Members[i], more)
	}
	w.depth--
	w.line("}", trail)
}

func (b *body) attributes(w *writer) string {
	list := packed(b.decl.Packed)
	switch {
	case b.dialect.MicrosoftBitFields == w.target.MicrosoftBitFields:
	case b.dialect.MicrosoftBitFields:
		list = append(list, "ms_struct")
	default:
		list = append(list, "gcc_struct")
	}
	if b.decl.Language == model.C && hasReversedMember(&b.decl) {
		order := `"big-endian"`
		if w.target.BigEndian {
			order = `"little-endian"`
		}
		list = append(list, "scalar_storage_order("+order+")")
	}
	before, after := w.attributes(b.decl.Align, list...)
	if b.decl.EmptyBases {
		before += "__declspec(empty_bases)"
	}
	return strings.TrimRight(" "+before, " ") + after
}

func hasReversedMember(decl *model.Declaration) bool {
	for i := range decl.Members {
		if elem, _ := decl.Members[i].Type.Element(); elem.Order == model.ReversedOrder {
			return true
		}
	}
	return false
}

func (b *body) bases() string {
	var list []string
	for _, base := range b.decl.Bases {
		virtual := ""
		if base.Virtual {
			virtual = "virtual "
		}
		list = append(list, base.Access.String()+" "+virtual+base.Type.Name)
	}
	if list == nil {
		return ""
	}
	return " : " + strings.Join(list, ", ")
}

func (w *writer) member(m *model.Member, more extra) {
	lead, trail := w.attributes(m.Align, packed(m.Packed)...)
	if m.NoUniqueAddress {
		lead = "[[no_unique_address]] " + lead
	}
	if m.BitField {
		trail = " : " + number(m.Width) + trail
	}
	w.declare(lead, m.Type.Source(m.Name), trail+";"+more.note, more.inline)
}

// declare writes one declaration, with the definition that fills its gap, if any.
func (w *writer) declare(lead, declared, trail string, inline definition) {
	if inline != nil {
		if before, after, hasGap := strings.Cut(declared, gap); hasGap {
			inline.define(w, lead+before, "", after+trail)
			return
		}
	}
	w.line(lead, declared, trail)
}
