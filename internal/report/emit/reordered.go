package emit

import (
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare/reorder"
	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// Reordered writes the declaration of a type in another order, to be pasted over the one
// in its source. The types of its members keep the names that they have there.
func Reordered(r *model.Record, target *model.Target, order *reorder.Result) string {
	p := paster{target: target, unnamed: order.Unnamed, pasted: map[*model.Type]*model.Type{}}
	b := p.body(order.Decl, order.Moved)
	b.preface = reminders(r, &order.Decl, true)
	w := &writer{target: target}
	name, _, isInstance := strings.Cut(model.Unqualified(r.Name), "<")
	if isInstance {
		w.line("/* one instance: give its template this order */")
	}
	switch {
	case r.Anonymous:
		b.define(w, "", "", ";")
	case r.NamedByTypedef:
		b.define(w, "typedef ", "", " "+inert(name)+";")
	default:
		b.define(w, "", " "+inert(name), ";")
	}
	return strings.TrimSuffix(string(w.text), "\n")
}

// reminders returns a preface that tells what the reader has to carry over.
func reminders(r *model.Record, decl *model.Declaration, isOutermost bool) func(*writer, model.Access) model.Access {
	return func(w *writer, access model.Access) model.Access {
		if len(decl.Virtuals) > 0 || decl.Special != 0 {
			w.line("/* member functions as before */")
		}
		hasNestedType := func(m model.Member) bool { return strings.Contains(m.Type.String(), r.Name+"::") }
		if isOutermost && slices.ContainsFunc(decl.Members, hasNestedType) {
			w.line("/* nested types as before */")
		}
		if isOutermost && decl.Language == model.CPlusPlus {
			w.line("/* keep any initialiser, mutable or noexcept: debug info has none */")
		}
		return access
	}
}

// paster turns declarations into bodies.
type paster struct {
	target  *model.Target
	unnamed map[*model.Record]model.Declaration
	pasted  map[*model.Type]*model.Type
	members int // how many have been pasted
}

// maxPastedMembers bounds the text of unnamed records that hold each other many times.
const maxPastedMembers = 1 << 16

func (p *paster) body(decl model.Declaration, moved []bool) *body {
	b := &body{decl: decl, dialect: rules.Dialect{MicrosoftBitFields: p.target.MicrosoftBitFields}, extras: make([]extra, len(decl.Members))}
	b.decl.Bases, b.decl.Members = nil, nil
	for _, base := range decl.Bases {
		base.Type = p.paste(base.Type)
		b.decl.Bases = append(b.decl.Bases, base)
	}
	p.members += len(decl.Members)
	for i, m := range decl.Members {
		m.Name, m.Type = inert(m.Name), p.paste(m.Type)
		b.extras[i] = p.extra(&m)
		if moved != nil && moved[i] {
			b.extras[i].note = " /* moved */" + b.extras[i].note
		}
		b.decl.Members = append(b.decl.Members, m)
	}
	return b
}

// extra writes out a struct or union with no name where it is used.
func (p *paster) extra(m *model.Member) extra {
	elem, _ := m.Type.Element()
	decl, isKnown := p.unnamed[elem.Record]
	switch {
	case !strings.Contains(m.Type.String(), gap):
		return extra{}
	case elem.Kind == model.KindEnum:
		return extra{note: " /* its enumerators as before */"}
	case !isKnown || p.members > maxPastedMembers:
		return extra{note: " /* its definition as before */"}
	}
	m.Type = withoutKeyword(m.Type)
	inner := p.body(decl, nil)
	inner.preface = reminders(elem.Record, &decl, false)
	return extra{inline: inner}
}

// withoutKeyword leaves the keyword of an unnamed record to its definition.
func withoutKeyword(t *model.Type) *model.Type {
	copied := *t
	copied.Keyword = ""
	if t.Elem != nil {
		copied.Elem = withoutKeyword(t.Elem)
	}
	return &copied
}

// paste copies a type, with nothing in its names that could be more than a name.
func (p *paster) paste(t *model.Type) *model.Type {
	if t == nil || p.pasted[t] != nil {
		return p.pasted[t]
	}
	copied := *t
	p.pasted[t] = &copied
	copied.Name, copied.Keyword = inert(t.Name), inert(t.Keyword)
	copied.Elem, copied.Class = p.paste(t.Elem), p.paste(t.Class)
	copied.Params = nil
	for _, param := range t.Params {
		copied.Params = append(copied.Params, p.paste(param))
	}
	return &copied
}
