package model

import (
	"strconv"
	"strings"
)

// maxSpelledParams bounds the parameters spelled for one type: function types
// share parts, so their text can be exponentially longer than the input.
const maxSpelledParams = 256

// String spells t as C and C++ do.
func (t *Type) String() string { return t.Declare("") }

// Declare spells a declaration of name with type t: "int (*name)[4]".
func (t *Type) Declare(name string) string {
	return t.declare(name, &speller{budget: maxSpelledParams})
}

// Source is Declare for a compiler. It adds calling conventions, and spells restrict
// in the way that both languages know.
func (t *Type) Source(name string) string {
	return t.declare(name, &speller{budget: 16 * maxSpelledParams, isSource: true})
}

// speller is the state of spelling one type.
type speller struct {
	budget   int // the parameters that may yet be spelled
	isSource bool
}

var conventionKeywords = [OtherCall + 1]string{
	StdCall: "__stdcall ", FastCall: "__fastcall ", ThisCall: "__thiscall ", VectorCall: "__vectorcall ", RegCall: "__regcall ",
	MicrosoftCall: "__attribute__((ms_abi)) ", SystemVCall: "__attribute__((sysv_abi)) ",
}

// convention returns what stands before the declarator of t, if that is a function.
func (s *speller) convention(t *Type) string {
	if !s.isSource {
		return ""
	}
	return conventionKeywords[t.Convention]
}

// parameterList spells the parameter list of a function type, in parentheses.
func (t *Type) parameterList() string {
	return t.parameters(&speller{budget: maxSpelledParams})
}

func (t *Type) declare(inner string, s *speller) string {
	switch t.Kind {
	case KindPointer:
		return t.Elem.declareIndirect("*"+inner, s)
	case KindReference:
		return t.Elem.declareIndirect("&"+inner, s)
	case KindRValueReference:
		return t.Elem.declareIndirect("&&"+inner, s)
	case KindMemberPointer:
		inner = t.Class.Name + "::*" + inner
		// Without parentheses, a leading "::" would continue the name before it.
		if inner[0] == ':' && !t.Elem.needsParentheses() {
			inner = "(" + inner + ")"
		}
		return t.Elem.declareIndirect(inner, s)
	case KindArray:
		bound := ""
		if t.Count != Flexible {
			bound = strconv.FormatInt(t.Count, 10)
		}
		return t.Elem.declare(inner+"["+bound+"]", s)
	case KindVector:
		size := strconv.FormatInt(int64(t.RecordedSize()), 10)
		return t.Elem.declare(spaced("__attribute__((vector_size("+size+")))", inner), s)
	case KindFunction:
		return t.Elem.declare(s.convention(t)+inner+t.parameters(s), s)
	case KindQualified:
		if s.isSource && t.Name == "restrict" {
			return t.Elem.declareQualified("__restrict", inner, s)
		}
		return t.Elem.declareQualified(t.Name, inner, s)
	case KindAtomic:
		return t.Elem.declareQualified("_Atomic", inner, s)
	default:
		return spaced(t.specifier(), inner)
	}
}

func (t *Type) specifier() string {
	name := t.Name
	if name == "" {
		name = "{...}"
	}
	if t.Keyword == "" {
		return name
	}
	return t.Keyword + " " + name
}

func (t *Type) declareIndirect(inner string, s *speller) string {
	if t.Kind == KindFunction {
		return t.Elem.declare("("+s.convention(t)+inner+")"+t.parameters(s), s)
	}
	if t.needsParentheses() {
		inner = "(" + inner + ")"
	}
	return t.declare(inner, s)
}

// needsParentheses reports whether those go around the declarator of a pointer to t.
func (t *Type) needsParentheses() bool {
	bare := t.unqualified()
	return bare.Kind == KindArray || bare.Kind == KindFunction
}

func (t *Type) declareQualified(qualifier, inner string, s *speller) string {
	switch t.unqualified().Kind {
	case KindPointer, KindMemberPointer, KindReference, KindRValueReference:
		return t.declare(spaced(qualifier, inner), s)
	case KindArray:
		// GCC qualifies both an array and its elements.
		if elem := t.unqualified().Elem; elem.Kind == KindQualified || elem.Kind == KindArray {
			return t.declare(inner, s)
		}
	default:
	}
	return qualifier + " " + t.declare(inner, s)
}

func (t *Type) unqualified() *Type {
	for t.Kind == KindQualified {
		t = t.Elem
	}
	return t
}

func (t *Type) parameters(s *speller) string {
	if len(t.Params) == 0 && !t.Variadic && !t.Const {
		return "()"
	}
	var list []string
	for _, param := range t.Params {
		s.budget--
		if s.budget < 0 {
			list = append(list, "…")
			break
		}
		list = append(list, param.declare("", s))
	}
	if t.Variadic {
		list = append(list, "...")
	}
	if t.Const {
		return "(" + strings.Join(list, ", ") + ") const"
	}
	return "(" + strings.Join(list, ", ") + ")"
}

func spaced(left, right string) string {
	if right == "" || right[0] == '[' {
		return left + right
	}
	return left + " " + right
}
