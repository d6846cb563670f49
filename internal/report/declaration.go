package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
)

// Declaration writes a reordered type as source.
func Declaration(d *Detail) string {
	w := &declarationWriter{scope: d.Name + "::", unnamed: d.Reordered.Unnamed}
	decl := &d.Reordered.Decl
	name, _, isInstance := strings.Cut(model.Unqualified(d.Name), "<")
	if isInstance {
		w.line(0, "/* one instance: give its template this order */")
	}
	switch {
	case d.Anonymous:
		w.record(0, "", "", decl, d.Reordered.Moved, ";")
	case d.NamedByTypedef:
		w.record(0, "typedef ", "", decl, d.Reordered.Moved, " "+name+";")
	default:
		w.record(0, "", " "+name, decl, d.Reordered.Moved, ";")
	}
	return strings.Join(w.lines, "\n")
}

type declarationWriter struct {
	scope   string // of the types nested in the record
	unnamed map[*model.Record]model.Declaration
	pack    model.Bytes // in force
	lines   []string
}

func (w *declarationWriter) line(depth int, s string) { w.lines = append(w.lines, spaces(4*depth)+s) }

func (w *declarationWriter) pushPack(pack model.Bytes) (pop func()) {
	if pack == 0 {
		w.lines = append(w.lines, "#pragma pack(push)", "#pragma pack()")
	} else {
		w.line(0, fmt.Sprintf("#pragma pack(push, %d)", pack))
	}
	outer := w.pack
	w.pack = pack
	return func() {
		w.line(0, "#pragma pack(pop)")
		w.pack = outer
	}
}

func attributes(packed bool, align model.Bytes) string {
	var list []string
	if packed {
		list = append(list, "packed")
	}
	if align != 0 {
		list = append(list, fmt.Sprintf("aligned(%d)", align))
	}
	if list == nil {
		return ""
	}
	return " __attribute__((" + strings.Join(list, ", ") + "))"
}

func (w *declarationWriter) record(depth int, lead, name string, decl *model.Declaration, moved []bool, trail string) {
	var bases []string
	for _, base := range decl.Bases {
		virtual := ""
		if base.Virtual {
			virtual = "virtual "
		}
		bases = append(bases, base.Access.String()+" "+virtual+base.Type.Name)
	}
	if bases != nil {
		name += " : " + strings.Join(bases, ", ")
	}
	if decl.Pack != w.pack {
		defer w.pushPack(decl.Pack)()
	}
	w.line(depth, lead+decl.Kind.String()+attributes(decl.Packed, decl.Align)+name+" {")
	if len(decl.Virtuals) > 0 || decl.Special != 0 {
		w.line(depth+1, "/* member functions as before */")
	}
	if depth == 0 && slices.ContainsFunc(decl.Members, func(m model.Member) bool { return strings.Contains(m.Type.String(), w.scope) }) {
		w.line(depth+1, "/* nested types as before */")
	}
	if depth == 0 && decl.Language == model.CPlusPlus {
		w.line(depth+1, "/* keep any initialiser, mutable or noexcept: debug info has none */")
	}
	access := model.Public
	if decl.Kind == model.Class {
		access = model.Private
	}
	for i := range decl.Members {
		m := &decl.Members[i]
		if m.Access != access && decl.Language == model.CPlusPlus {
			access = m.Access
			w.line(depth, access.String()+":")
		}
		w.member(depth+1, m, moved != nil && moved[i])
	}
	w.line(depth, "}"+trail)
}

// restrict matches the keyword of C, which C++ spells otherwise.
var restrict = regexp.MustCompile(`\*restrict\b`)

func (w *declarationWriter) member(depth int, m *model.Member, moved bool) {
	const maxLines = 1 << 16
	lead, trail := "", attributes(m.Packed, m.Align)+";"
	if m.NoUniqueAddress {
		lead = "[[no_unique_address]] "
	}
	if m.BitField {
		trail = fmt.Sprintf(" : %d%s", m.Width, trail)
	}
	if moved {
		trail += " /* moved */"
	}
	// A struct or union with no name has to be written out where it is used.
	declared, inner := restrict.ReplaceAllString(m.Type.Declare(m.Name), "*__restrict"), m.Type.Stored()
	if decl, ok := w.unnamed[inner]; ok && len(w.lines) < maxLines {
		if before, after, ok := strings.Cut(declared, decl.Kind.String()+" {...}"); ok {
			w.record(depth, lead+before, "", &decl, nil, after+trail)
			return
		}
	}
	if elem, _ := m.Type.Element(); elem.Kind == model.KindEnum && elem.Name == "" {
		trail += " /* its enumerators as before */"
	} else if strings.Contains(declared, "{...}") {
		trail += " /* its definition as before */"
	}
	w.line(depth, lead+declared+trail)
}
