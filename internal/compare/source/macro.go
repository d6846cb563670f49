package source

import (
	"slices"
	"strings"
)

// macro is a #define or an #undef, cut down to what bears on packing.
type macro struct {
	Place
	name      string
	undefined bool
	value     string // the body, if that is one word
	pragma    bool   // the body has _Pragma or __pragma
	packed    bool   // the body has the packed attribute
	// before and after are the directives on either side of the argument, if it wraps one.
	before, after []directive
	wraps         bool
	names         []string // the first few in the body that may be macros
}

// macroUse is a name that could stand for a directive.
type macroUse struct {
	name     string
	isCall   bool
	line     int
	lastLine int // of its arguments
	argument int // if the first is a pack value
	// directives are set if they are its argument, as in PRAGMA(pack(1)).
	directives []directive
}

const (
	// maxNames and maxMacroDepth bound how far one macro is followed into others.
	maxNames      = 4
	maxMacroDepth = 4
)

// parseMacro reads the body of a #define.
func parseMacro(at Place, name string, parameters, body []string) *macro {
	m := &macro{Place: at, name: strings.Clone(name)}
	if len(body) == 3 && body[0] == "(" && body[2] == ")" {
		body = body[1:2]
	}
	if len(body) == 1 && parameters == nil {
		m.value = strings.Clone(body[0])
	}
	isParameter := func(word string) bool {
		return word == "__VA_ARGS__" || isName(word) && slices.Contains(parameters, word)
	}
	for i := 0; i < len(body); i++ {
		word := body[i]
		m.pragma = m.pragma || word == "_Pragma" || word == "__pragma"
		found, length := operatorAt(body[i:])
		if !m.pragma && !strings.Contains(strings.ToLower(word), "pragma") && slices.ContainsFunc(found, directive.mayBeACall) {
			found, length = nil, 0
		}
		for j := range found {
			found[j].takeParameter(isParameter)
		}
		switch {
		case found != nil && m.wraps:
			m.after = append(m.after, found...)
		case found != nil:
			m.before = append(m.before, found...)
		case isParameter(word):
			m.wraps = m.before != nil
		case isPackedAttribute(word, body[max(i-1, 0)]):
			m.packed = true
		case (mayBeMacro(word) || i == 0 && isName(word)) && word != name && len(m.names) < maxNames:
			m.names = append(m.names, strings.Clone(word))
		}
		i += max(length-1, 0)
	}
	return m
}

func (m *macro) hasDirectives() bool { return m.before != nil || m.after != nil }
