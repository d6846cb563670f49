package emit

import (
	"slices"

	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/internal/compare/restate"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// writePreface writes the nested types and the functions of a class.
func (h *header) writePreface(w *writer, it *item, access model.Access) model.Access {
	c := it.class
	c.writeCaveat(w, access)
	if h.checker != "" && slices.ContainsFunc(c.decl.Members, isHidden) {
		w.line("friend struct ::", h.checker, ";")
	}
	specials := c.specialMembers(it.name)
	if len(it.steps)+len(specials)+len(c.virtuals) == 0 {
		return access
	}
	w.label(access, model.Public)
	h.declareAll(w, it.steps)
	for _, text := range specials {
		w.line(text, ";")
	}
	for _, text := range c.virtuals {
		w.line("virtual ", text, ";")
	}
	return model.Public
}

// writeCaveat says why a record has explicit padding.
func (c *class) writeCaveat(w *writer, access model.Access) model.Access {
	if c.Form == restate.Declared {
		return access
	}
	why := "no declaration gives this layout from the types above"
	switch c.Verdict {
	case fit.Unexplained:
		why = "this layout is unexplained"
	case fit.Incomplete:
		why = "the debug info leaves out a part of this type"
	case fit.Foreign:
		why = "there are no rules for this language or target"
	default:
	}
	w.line(comment("Explicit padding: " + why + "."))
	if c.Form == restate.Flattened {
		w.line("/* Its bases and hidden pointers are written as members. */")
	}
	if len(c.Omitted) > 0 {
		w.line(comment("Left out, as they overlap others: " + prose.Join(c.Omitted, "and") + "."))
	}
	return access
}

// specialMembers declares those that decide how a class is laid out and passed.
func (c *class) specialMembers(name string) (list []string) {
	has := func(special model.Special) bool { return c.decl.Special&special != 0 }
	isDeleted := c.decl.Passing == model.ByAddress && !has(model.ProvidedCopyOrMove|model.ProvidedDestructor)
	if c.decl.Language != model.CPlusPlus || c.decl.Special == 0 && !isDeleted {
		return nil
	}
	switch {
	case has(model.ProvidedConstructor):
		list = append(list, name+"()")
	case isDeleted:
		list = append(list, name+"() = default")
	}
	switch {
	case has(model.ProvidedCopyOrMove):
		list = append(list, name+"(const "+name+" &)")
	case isDeleted:
		list = append(list, name+"(const "+name+" &) = delete")
	}
	isAssignment := func(v model.Virtual) bool { return v.Name == "operator=" }
	if has(model.ProvidedCopyAssignment) && !slices.ContainsFunc(c.decl.Virtuals, isAssignment) {
		list = append(list, name+" &operator=(const "+name+" &)")
	}
	isDestructor := func(v model.Virtual) bool { return v.IsDestructor() }
	if has(model.ProvidedDestructor) && !slices.ContainsFunc(c.decl.Virtuals, isDestructor) {
		list = append(list, "~"+name+"()")
	}
	return list
}
