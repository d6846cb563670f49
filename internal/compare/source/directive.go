package source

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/model"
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
	// isOption is set for #pragma options align, and fromArgument if the value is
	// a parameter of the macro that has the directive.
	isOption, fromArgument bool
}

// mayBeACall reports whether a function named pack could be meant, as in pack(x).
func (d directive) mayBeACall() bool { return d.action == Set && d.label != "" }

func (d *directive) takeParameter(isParameter func(string) bool) {
	switch {
	case isParameter(d.valueMacro):
		d.valueMacro = ""
	case isParameter(d.label) && !d.hasValue && d.action != Pop:
		d.label = ""
	default:
		return
	}
	d.fromArgument, d.hasValue, d.value = true, true, hiddenValue
}

// withArgument fills in the value that a macro was given, unless that is zero.
func withArgument(directives []directive, value int) []directive {
	directives = slices.Clone(directives)
	for i, d := range directives {
		if d.fromArgument && value != 0 {
			directives[i].value = value
		}
	}
	return directives
}

func number(word string) (uint64, bool) {
	if word == "" || !isDigit(word[0]) {
		return 0, false
	}
	n, err := strconv.ParseUint(strings.TrimRight(word, "uUlL"), 0, 64)
	return n, err == nil
}

// isPackValue takes a power of two, or zero for the default.
func isPackValue(n uint64) bool { return n <= 16 && n&(n-1) == 0 }

// alignOptions gives the value that each mode of #pragma options align pushes.
var alignOptions = map[string]int{"packed": 1, "mac68k": 2, "natural": 0, "native": 0, "power": 0}

// parseAlignOption reads "options align=MODE" and "align=MODE".
func parseAlignOption(words []string) []directive {
	if len(words) > 0 && words[0] == "options" {
		words = words[1:]
	}
	if len(words) < 3 || words[0] != "align" || words[1] != "=" {
		return nil
	}
	if words[2] == "reset" {
		return []directive{{action: Pop, isOption: true}}
	}
	if value, ok := alignOptions[words[2]]; ok {
		return []directive{{action: Push, value: value, hasValue: true, isOption: true}}
	}
	return nil
}

// parseDirective reads the words after "#pragma". It returns none for another
// pragma, for pack(show), and for one that compilers reject.
func parseDirective(words []string) []directive {
	end := slices.Index(words, ")")
	if len(words) < 3 || words[0] != "pack" || words[1] != "(" || end < 0 {
		return parseAlignOption(words)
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
		switch {
		case isNumber && !isPackValue(n), !model.IsWordByte(argument[0]):
			return nil
		case isNumber:
			d.value, d.hasValue = int(n), true
		case d.label == "":
			d.label = strings.Clone(argument)
		default:
			d.valueMacro = strings.Clone(argument)
		}
	}
	return []directive{d}
}

// longestOperator is the most words that an operator with a directive in it has.
const longestOperator = 16

// operatorAt reads _Pragma("pack(...)") or __pragma(pack(...)) at the start of some
// words, or PRAGMA(pack(...)) for any name. It returns how many it takes.
func operatorAt(words []string) (found []directive, length int) {
	if len(words) < 3 || words[1] != "(" {
		return nil, 0
	}
	switch argument := words[2]; {
	case words[0] == "_Pragma" && len(argument) > 1 && argument[0] == '"':
		return parseDirective(newLexer([]byte(argument[1 : len(argument)-1])).words()), 3
	case isName(words[0]):
		words = words[:min(longestOperator, len(words))]
		found = parseDirective(words[2:])
		if found != nil {
			length = slices.Index(words, ")") + 1
		}
	}
	return found, length
}

// packHeader knows the Windows headers that stand for a directive.
func packHeader(include string) (directive, bool) {
	name := strings.ToLower(path.Base(include))
	if name == "poppack.h" {
		return directive{action: Pop, header: name}, true
	}
	digits := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(name, "pshpack"), "pshpck"), ".h")
	n, ok := number(digits)
	return directive{action: Push, value: int(min(n, 16)), hasValue: true, header: name}, ok && strings.HasPrefix(name, "pshp") && n <= 16
}
