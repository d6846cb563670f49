package source

import (
	"slices"
	"strings"
	"unicode"
)

// File is what one source file has to say about packing.
type File struct {
	Path    string
	Classes []Class // by line
	// Stale is set if the file is not the one that was compiled.
	Stale bool

	events     []event
	once       bool
	hasPacks   bool
	solo       []Span
	attributes []string // the macros that it defines as a packed attribute
}

type eventKind uint8

const (
	eventPack eventKind = iota
	eventInclude
	eventDefine   // of a guard, a small number or a pack directive
	eventMacroUse // of a name that could stand for a pack directive
	eventIf
)

type event struct {
	kind      eventKind
	line      int
	name      string      // of a macro or an included file
	quoted    bool        // an include's name is in quotes
	hasValue  bool        // a macro stands for a number
	computed  bool        // an include's name is a macro
	value     int         // of a macro
	packs     []directive // one, or all that a macro stands for
	branches  []branch
	lastLine  int // of a conditional
	guardedBy string
}

type branch struct {
	line      int
	condition []string // none for #else
	events    []event
}

// maxConditionalDepth is far beyond the 63 levels that C asks compilers to take.
const maxConditionalDepth = 256

type parser struct {
	*lexer
	file    *File
	ahead   token
	classes classFinder
	// These recognise an include guard that is not defined right after its #ifndef.
	begun   bool   // anything but a pragma has come
	wrapper string // the name that an #ifndef tests at the start of the file
	wrapped bool   // that name has been defined
}

func parse(path string, data []byte) *File {
	p := &parser{lexer: newLexer(data), file: &File{Path: path}}
	for p.ahead = p.next(); p.ahead.text != ""; {
		events, _ := p.group(0) // a stray #endif ends a group early
		p.file.events = append(p.file.events, events...)
	}
	p.file.Classes = p.classes.found
	return p.file
}

func (p *parser) take() token {
	t := p.ahead
	p.ahead = p.next()
	return t
}

func (p *parser) restOfLine() (words []string) {
	for !p.ahead.first {
		words = append(words, p.take().text)
	}
	return words
}

// ending is the #elif, #else or #endif that ends a group.
type ending struct {
	line  int
	words []string
}

func (p *parser) group(depth int) (events []event, end ending) {
	for p.ahead.text != "" {
		t := p.take()
		if t.text != "#" || !t.first {
			events = p.code(t, events)
			p.begun = true
			continue
		}
		words := p.restOfLine()
		if len(words) == 0 {
			continue
		}
		switch words[0] {
		case "elif", "elifdef", "elifndef", "else", "endif":
			return events, ending{t.line, words}
		case "if", "ifdef", "ifndef":
			if depth < maxConditionalDepth {
				events = p.conditional(events, ending{t.line, words}, depth)
			}
		default:
			events = p.directive(events, t.line, words)
			p.begun = p.begun || words[0] != "pragma"
		}
	}
	return events, ending{line: p.ahead.line}
}

func (p *parser) conditional(events []event, start ending, depth int) []event {
	e := event{kind: eventIf, line: start.line}
	matters := false
	for end := start; len(end.words) > 0 && end.words[0] != "endif"; e.lastLine = end.line {
		b := branch{line: end.line, condition: conditionOf(end.words)}
		tested := undefinedName(b.condition)
		guard := len(e.branches) == 0 && p.guardFollows(tested)
		wraps := !p.begun
		p.begun = true
		if wraps {
			p.wrapper = tested
		}
		b.events, end = p.group(depth + 1)
		// Around a whole file, a guard may be defined anywhere and as anything.
		guard = guard || wraps && p.wrapped && p.ahead.text == ""
		if guard {
			e.guardedBy = tested
		}
		e.branches = append(e.branches, b)
		matters = matters || guard || len(b.events) > 0
	}
	if matters {
		events = append(events, e)
	}
	return events
}

// conditionOf writes every conditional as the expression of an #if.
func conditionOf(words []string) []string {
	switch words[0] {
	case "else":
		return nil
	case "ifdef", "elifdef":
		return append([]string{"defined"}, words[1:]...)
	case "ifndef", "elifndef":
		return append([]string{"!", "defined"}, words[1:]...)
	default:
		if len(words) == 6 && words[1] == "!" && words[2] == "defined" && words[3] == "(" {
			return []string{"!", "defined", words[4]}
		}
		return append([]string{}, words[1:]...)
	}
}

// undefinedName returns the X of "#ifndef X", and "" for any other condition.
func undefinedName(condition []string) string {
	if len(condition) == 3 && condition[0] == "!" && condition[1] == "defined" {
		return condition[2]
	}
	return ""
}

// guardFollows reports whether "#define name" comes next.
func (p *parser) guardFollows(name string) bool {
	if name == "" || p.ahead.text != "#" {
		return false
	}
	peek := *p.lexer
	if peek.next().text != "define" || peek.next().text != name {
		return false
	}
	// "#define X 4" gives a default to an option that the build may set.
	value := peek.next()
	return value.first || value.text == "1" && !looksLikePacking(name)
}

func (p *parser) directive(events []event, line int, words []string) []event {
	switch rest := words[1:]; {
	case len(rest) == 0:
	case words[0] == "pragma" && rest[0] == "once":
		p.file.once = true
	case words[0] == "pragma":
		return p.addPacks(events, line, parseDirective(rest))
	case words[0] == "include" || words[0] == "import":
		name := strings.Join(rest, "")
		if len(name) > 2 && (name[0] == '"' || name[0] == '<') {
			e := event{kind: eventInclude, line: line, name: strings.Clone(strings.ReplaceAll(name[1:len(name)-1], `\`, "/")), quoted: name[0] == '"'}
			if d, ok := packHeader(e.name); ok {
				return p.addPacks(events, line, []directive{d})
			}
			return append(events, e)
		}
		return append(events, event{kind: eventInclude, line: line, name: strings.Clone(rest[0]), computed: true})
	case words[0] == "define":
		p.wrapped = p.wrapped || rest[0] == p.wrapper
		e := event{kind: eventDefine, line: line, name: strings.Clone(rest[0]), packs: operatorDirectives(rest[1:])}
		if len(rest) == 2 && (looksLikePacking(e.name) || slices.Contains([]string{"1", "2", "4", "8", "16"}, rest[1])) {
			e.value, e.hasValue = number(rest[1])
		}
		if slices.ContainsFunc(rest[1:], func(word string) bool { return word == "packed" || word == "__packed__" || word == "__packed" }) {
			p.file.attributes = append(p.file.attributes, e.name)
		}
		if e.hasValue || e.packs != nil {
			return append(events, e)
		}
	}
	return events
}

func (p *parser) addPacks(events []event, line int, packs []directive) []event {
	if packs == nil {
		return events
	}
	p.file.hasPacks = true
	return append(events, event{kind: eventPack, line: line, packs: packs})
}

// code handles a token outside directives.
func (p *parser) code(t token, events []event) []event {
	if t.text == "_Pragma" || t.text == "__pragma" {
		return p.addPacks(events, t.line, p.takeOperator(t))
	}
	// A macro that stands for a directive may have any name, but it starts a statement.
	previous := p.classes.previous
	standsAlone := (t.first && previous != "," || previous == ";" || previous == "}") && looksLikeMacro(t.text)
	p.classes.add(t)
	if !standsAlone && !looksLikePacking(t.text) {
		return events
	}
	e := event{kind: eventMacroUse, line: t.line, name: strings.Clone(t.text)}
	if peek := *p.lexer; p.ahead.text == "(" && peek.next().text == "pack" {
		e.packs = p.takeOperator(t)
	}
	return append(events, e)
}

// takeOperator reads the parenthesis after _Pragma or the like.
func (p *parser) takeOperator(operator token) []directive {
	const longest = 16
	words := []string{operator.text}
	for depth := 0; len(words) < longest && (depth > 0 || p.ahead.text == "(" && len(words) == 1); {
		word := p.take().text
		depth += strings.Count("(", word) - strings.Count(")", word)
		words = append(words, word)
	}
	return operatorDirectives(words)
}

// looksLikeMacro reports whether a word is in capitals, and not one of the
// toolchain's, which start with an underscore.
func looksLikeMacro(word string) bool {
	return len(word) > 1 && word[0] >= 'A' && word[0] <= 'Z' && !strings.ContainsFunc(word, unicode.IsLower)
}

// looksLikePacking reports whether a word is probably a macro that packs.
func looksLikePacking(word string) bool {
	if len(word) < len("PACK") || !isWordByte(word[0]) {
		return false
	}
	if strings.HasPrefix(word, "__") && strings.Contains(word, "packed") {
		return true
	}
	_, after, found := strings.Cut(word, "PACK")
	return found && !slices.ContainsFunc([]string{"ET", "AGE"}, func(rest string) bool { return strings.HasPrefix(after, rest) })
}
