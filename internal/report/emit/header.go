package emit

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/restate"
	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// Selection is what to write source for.
type Selection struct {
	// Input names what was read.
	Input   string
	Auditor *compare.Auditor
	Records []*model.Record
	// Entities are typedefs and enums.
	Entities []*model.Entity
}

// language returns C++ if anything that is chosen comes from that.
func (s Selection) language() model.Language {
	isCPlusPlus := func(r *model.Record) bool { return r.Decl.Language == model.CPlusPlus }
	if slices.ContainsFunc(s.Records, isCPlusPlus) || slices.ContainsFunc(s.Entities, isFromCPlusPlus) {
		return model.CPlusPlus
	}
	return model.C
}

func isFromCPlusPlus(e *model.Entity) bool {
	unit := e.Units.First()
	return unit != nil && unit.Language == model.CPlusPlus
}

// header writes the items that have been gathered, ordered and named.
type header struct {
	*gatherer
	// checker is the class that holds the assertions, where they need a friend.
	checker string
}

// Header writes declarations that compile to the layouts of a selection. It returns the
// records that it had to place by explicit padding.
func Header(out io.Writer, chosen Selection) (padded []*model.Record, err error) {
	g := newGatherer(chosen.Auditor.Program, restate.Program(chosen.Auditor, chosen.language()))
	g.gather(chosen)
	steps := g.order()
	g.nameAll()
	g.spellVirtuals(steps)

	names := make([]string, len(g.items))
	for i, it := range g.items {
		names[i] = it.original
	}
	h, key := header{gatherer: g}, keyOf(names)
	for _, it := range g.waiting {
		if it.class.Form != restate.Declared {
			padded = append(padded, it.record)
		}
		if g.isCPlusPlus && slices.ContainsFunc(it.class.decl.Members, isHidden) {
			h.checker = "structlens_layout_" + key
		}
	}
	guard := macroPrefix + strings.ToUpper(key) + "_H"
	w := &writer{target: g.Target}
	w.line(comment(fmt.Sprintf("Types of %s, in %s for %s. Written by structlens emit.", chosen.Input, strings.ToUpper(g.Language.String()), g.Target.Name)))
	w.line("#ifndef ", guard)
	w.line("#define ", guard)
	if g.hasBool && !g.isCPlusPlus {
		w.line("\n#if defined __cplusplus && !defined _Bool\n#define _Bool bool\n#endif")
	}
	middle, end := "\n"+assertionMacros+"\n\n", "\n"+assertionsEnd+"\n\n#endif\n"
	if h.checker != "" {
		w.line("\nstruct ", h.checker, ";")
		middle += "struct " + h.checker + " {\n"
		end = "};\n" + end
	}
	pieces := slices.Concat(verbatim(string(w.text)), inChunks(steps, h.declareAll), verbatim(middle), inChunks(steps, h.assertAll), verbatim(end))
	return padded, writePieces(out, g.Target, pieces)
}

func isHidden(m model.Member) bool { return m.Access != model.Public }

// keyOf tells a file with some names from others that a program may include beside it.
func keyOf(names []string) string {
	return fmt.Sprintf("%08x", uint32(xxh3.HashString(strings.Join(names, " "))))
}

// declareAll writes the steps of one scope, and opens the namespaces that they lie in.
func (h *header) declareAll(w *writer, steps []step) {
	namespace, wasShort := "", false
	enter := func(next string) {
		if namespace != "" {
			w.line("\n", strings.Repeat("}", strings.Count(namespace, "::")), " ", comment("namespace "+strings.TrimSuffix(namespace, "::")))
		}
		if next != "" {
			w.line("\nnamespace ", strings.ReplaceAll(strings.TrimSuffix(next, "::"), "::", " { namespace "), " {")
		}
		namespace, wasShort = next, false
	}
	for _, s := range steps {
		if s.enum != nil && s.enum.isInline {
			continue
		}
		if s.namespace != namespace {
			enter(s.namespace)
		}
		isShort := s.isForward || s.target != nil && s.inline == nil
		if w.depth == 0 && (!isShort || !wasShort) {
			w.line()
		}
		wasShort = isShort
		h.declare(w, s)
	}
	enter("")
}

func (h *header) declare(w *writer, s step) {
	name := strings.TrimRight(h.inheritance(s.item)+" "+s.name, " ")
	if !s.isForward || s.class == nil {
		h.describe(w, s.item)
	}
	var tagged definition = s.enum
	switch {
	case s.isForward && s.tagless:
		w.line("typedef ", s.keyword(), name, name, ";")
		return
	case s.isForward:
		w.line(s.keyword(), name, ";")
		return
	case s.target != nil:
		before, after := w.attributes(s.align)
		w.declare("typedef "+before, s.target.Source(s.name), after+";", s.inline)
		return
	case s.class != nil:
		s.class.preface = func(w *writer, access model.Access) model.Access { return h.writePreface(w, s.item, access) }
		tagged = s.class
	}
	if s.tagless && !s.isDeclaredAhead {
		tagged.define(w, "typedef ", "", name+";")
	} else {
		tagged.define(w, "", name, ";")
	}
}

// inheritance returns the keyword that fixes the size of pointers to the members of a class.
// Without it, Microsoft's compiler decides by what it has seen of the class so far.
func (h *header) inheritance(it *item) string {
	if !it.isPointedInto || !h.Target.Microsoft() || it.class != nil && it.class.Form == restate.Flattened {
		return ""
	}
	return [...]string{" __single_inheritance", " __multiple_inheritance", " __virtual_inheritance", ""}[rules.InheritanceModel(it.record)]
}

// describe says what a stand-in stands for, and where a record comes from.
func (h *header) describe(w *writer, it *item) {
	var facts []string
	isUnnamedEnum := it.enum != nil && it.enum.of.Name == ""
	if it.name != model.Unqualified(it.original) && !isUnnamedEnum {
		facts = append(facts, it.original)
	}
	if it.class != nil && it.parent == nil && len(it.record.Sites) > 0 {
		facts = append(facts, it.record.Site().String())
	}
	if facts != nil {
		w.line(comment(strings.Join(facts, ", at ")))
	}
}
