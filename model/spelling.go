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
	budget := maxSpelledParams
	return t.declare(name, &budget)
}

// parameterList spells the parameter list of a function type, in parentheses.
func (t *Type) parameterList() string {
	budget := maxSpelledParams
	return t.parameters(&budget)
}

func (t *Type) declare(inner string, budget *int) string {
	switch t.Kind {
	case KindPointer:
		return t.Elem.declareIndirect("*"+inner, budget)
	case KindReference:
		return t.Elem.declareIndirect("&"+inner, budget)
	case KindRValueReference:
		return t.Elem.declareIndirect("&&"+inner, budget)
	case KindMemberPointer:
		return t.Elem.declareIndirect(t.Class.Name+"::*"+inner, budget)
	case KindArray:
		bound := ""
		if t.Count != Flexible {
			bound = strconv.FormatInt(t.Count, 10)
		}
		return t.Elem.declare(inner+"["+bound+"]", budget)
	case KindVector:
		size := strconv.FormatInt(int64(t.RecordedSize()), 10)
		return t.Elem.declare(spaced("__attribute__((vector_size("+size+")))", inner), budget)
	case KindFunction:
		return t.Elem.declare(inner+t.parameters(budget), budget)
	case KindQualified:
		return t.Elem.declareQualified(t.Name, inner, budget)
	case KindAtomic:
		return t.Elem.declareQualified("_Atomic", inner, budget)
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

func (t *Type) declareIndirect(inner string, budget *int) string {
	if bare := t.unqualified(); bare.Kind == KindArray || bare.Kind == KindFunction {
		inner = "(" + inner + ")"
	}
	return t.declare(inner, budget)
}

func (t *Type) declareQualified(qualifier, inner string, budget *int) string {
	switch t.unqualified().Kind {
	case KindPointer, KindMemberPointer, KindReference, KindRValueReference:
		return t.declare(spaced(qualifier, inner), budget)
	case KindArray:
		// GCC qualifies both an array and its elements.
		if elem := t.unqualified().Elem; elem.Kind == KindQualified || elem.Kind == KindArray {
			return t.declare(inner, budget)
		}
	default:
	}
	return qualifier + " " + t.declare(inner, budget)
}

func (t *Type) unqualified() *Type {
	for t.Kind == KindQualified {
		t = t.Elem
	}
	return t
}

func (t *Type) parameters(budget *int) string {
	if len(t.Params) == 0 && !t.Variadic && !t.Const {
		return "()"
	}
	var list []string
	for _, param := range t.Params {
		if *budget--; *budget < 0 {
			list = append(list, "…")
			break
		}
		list = append(list, param.declare("", budget))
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
