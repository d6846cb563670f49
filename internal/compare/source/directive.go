package source

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// Action is what a directive does to the stack of pack values.
type Action uint8

// The actions.
const (
	Set Action = iota
	Push
	Pop
)

// directive is one #pragma pack.
type directive struct {
	action Action
	// label is an identifier among the arguments. Clang and MSVC take it as a
	// value if it is a macro; GCC never does.
	label    string
	value    int
	hasValue bool
	// valueMacro follows a label where the value should be.
	valueMacro string
	header     string // if the directive is the #include of pshpackN.h or poppack.h
}

func number(word string) (int, bool) {
	n, err := strconv.ParseUint(strings.TrimRight(word, "uUlL"), 0, 16)
	return int(n), err == nil
}

// parseDirective reads the words after "#pragma". It returns none for another
// pragma, for pack(show), and for one that compilers reject.
func parseDirective(words []string) []directive {
	end := slices.Index(words, ")")
	if len(words) < 3 || words[0] != "pack" || words[1] != "(" || end < 0 {
		return nil
	}
	arguments := slices.DeleteFunc(slices.Clone(words[2:end]), func(word string) bool { return word == "," })
	d := directive{hasValue: len(arguments) == 0}
	if len(arguments) > 0 {
		switch arguments[0] {
		case "show":
			return nil
		case "push":
			d.action, arguments = Push, arguments[1:]
		case "pop":
			d.action, arguments = Pop, arguments[1:]
		}
	}
	for _, argument := range arguments {
		n, isNumber := number(argument)
		isPackValue := n <= 16 && n&(n-1) == 0 // a power of two, or zero for the default
		switch {
		case isNumber && !isPackValue, !isWordByte(argument[0]):
			return nil
		case isNumber:
			d.value, d.hasValue = n, true
		case d.label == "":
			d.label = strings.Clone(argument)
		default:
			d.valueMacro = strings.Clone(argument)
		}
	}
	return []directive{d}
}

// operatorDirectives finds _Pragma("pack(...)") and __pragma(pack(...)) among
// words, and PRAGMA(pack(...)) for any macro in capitals that wraps them.
func operatorDirectives(words []string) (found []directive) {
	for i := 0; i+2 < len(words); i++ {
		switch argument := words[i+2]; {
		case words[i] == "__pragma" || looksLikeMacro(words[i]) && words[i+1] == "(":
			found = append(found, parseDirective(words[i+2:min(i+12, len(words))])...)
		case words[i] == "_Pragma" && len(argument) > 1 && argument[0] == '"':
			var inner []string
			l := newLexer([]byte(argument[1 : len(argument)-1]))
			for t := l.next(); t.text != ""; t = l.next() {
				inner = append(inner, t.text)
			}
			found = append(found, parseDirective(inner)...)
		}
	}
	return found
}

// packHeader knows the Windows headers that stand for a directive.
func packHeader(include string) (directive, bool) {
	name := strings.ToLower(path.Base(include))
	if name == "poppack.h" {
		return directive{action: Pop, header: name}, true
	}
	digits := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(name, "pshpack"), "pshpck"), ".h")
	n, ok := number(digits)
	return directive{action: Push, value: n, hasValue: true, header: name}, ok && strings.HasPrefix(name, "pshp") && n <= 16
}
