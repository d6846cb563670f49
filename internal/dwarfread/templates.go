package dwarfread

import (
	"bytes"
	"debug/dwarf"
	"strconv"
	"strings"

	"github.com/structlens/structlens/model"
)

func isTemplateParameter(tag dwarf.Tag) bool {
	return tag == dwarf.TagTemplateTypeParameter || tag == dwarf.TagTemplateValueParameter ||
		tag == tagGNUTemplateTemplateParam || tag == tagGNUTemplateParamPack
}

// isTemplate reports whether an entry is an instance of a template, by its first child.
func (u *unit) isTemplate(e *entry) bool {
	if !e.children {
		return false
	}
	first, _ := u.abbrevAt(e.next)
	return first != nil && isTemplateParameter(first.tag)
}

// omittedArguments returns the template arguments that a class's name lacks, as it does
// under -gsimple-template-names.
func (r ref) omittedArguments(bearer ref) string {
	if r.origin.Language != model.CPlusPlus || r.origin.Producer.Compiler == model.GCC || r.node().role != roleRecord {
		return ""
	}
	if r.node().is(isStub) {
		r = r.completed()
	}
	if r.isVoid() || !r.node().is(isTemplate) || bytes.HasSuffix(bearer.ownName().bytes(), []byte(">")) {
		return ""
	}
	return r.worker.templateArguments(r)
}

// templateArguments spells the arguments of a class template as clang would
// have in its name: "<int, 4UL>". Clang leaves them out only where they can be
// rebuilt like this.
func (w *worker) templateArguments(r ref) string {
	var e entry
	r.read(&e)
	var arguments []string
	var child children
	for child.start(r.unit, &e); child.advance() && isTemplateParameter(child.tag); {
		switch child.tag {
		case dwarf.TagTemplateTypeParameter:
			arguments = append(arguments, w.typeOf(r.follow(&child.entry, slotType), byReference).String())
		case dwarf.TagTemplateValueParameter:
			arguments = append(arguments, literal(w.typeOf(r.follow(&child.entry, slotType), byValue), &child.entry))
		case tagGNUTemplateTemplateParam:
			arguments = append(arguments, printable(r.text(&child.entry, slotClass)))
		default:
		}
	}
	list := strings.Join(arguments, ", ")
	if strings.HasSuffix(list, ">") {
		list += " "
	}
	return "<" + list + ">"
}

var literalSuffixes = map[string]string{
	"int": "", "unsigned int": "U", "long": "L", "unsigned long": "UL", "long long": "LL", "unsigned long long": "ULL",
}

func literal(t *model.Type, e *entry) string {
	value, t := e.number(slotValue), t.Underlying()
	digits := strconv.FormatUint(uint64(value), 10)
	if e.class(slotValue) == classSigned {
		digits = strconv.FormatInt(value, 10)
	}
	if suffix, ok := literalSuffixes[t.Name]; ok {
		return digits + suffix
	}
	switch {
	case t.Kind == model.KindScalar && t.Scalar == model.Bool:
		return strconv.FormatBool(value != 0)
	case t.Name == "char":
		return strconv.QuoteRuneToASCII(rune(uint8(value)))
	default:
		return "(" + t.Name + ")" + digits
	}
}

// addEnumerator notes the name of a template argument that is an enumerator.
func (b *recordBuilder) addEnumerator(parameter *entry) {
	value, ok := parameter.constant(slotValue)
	var e entry
	enum := b.follow(parameter, slotType).underlying(&e)
	if !ok || enum.isVoid() || e.tag != dwarf.TagEnumerationType {
		return
	}
	scope, _ := enum.qualifiedName()
	if !e.flag(slotVariety) { // the enumerators of a plain enum lie beside it
		scope = model.Scope(scope)
	} else {
		scope += "::"
	}
	var child children
	for child.start(enum.unit, &e); child.advance(); {
		if child.number(slotValue) == value {
			b.record.Enumerators = append(b.record.Enumerators, model.Enumerator{Name: scope + printable(enum.text(&child.entry, slotName)), Value: value})
			return
		}
	}
}
