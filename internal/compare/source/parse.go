package source

import (
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
)

// maxConditionalDepth is far beyond the 63 levels that C asks compilers to take.
const maxConditionalDepth = 256

type parser struct {
	*lexer
	file    *File
	ahead   token
	classes classFinder
	callEnd int // where the arguments of the last macro call end
	// These recognise an include guard that is not defined right after its #ifndef.
	begun   bool     // anything but a pragma has come
	tested  []string // the names that the file's first condition wants undefined
	defined string   // the one of those that has been defined
}

func parse(path string, data []byte) *File {
	p := &parser{lexer: newLexer(data), file: &File{Path: path, system: model.IsSystemPath(path)}}
	for p.ahead = p.next(); p.ahead.text != ""; {
		events, _ := p.group(0) // a stray #endif ends a group early
		p.file.events = append(p.file.events, events...)
	}
	return p.file
}

// Prelude returns a file that stands for lines of #define and #undef.
func Prelude(lines []string) *File { return parse("", []byte(strings.Join(lines, "\n"))) }

func (p *parser) take() token {
	t := p.ahead
	p.ahead = p.next()
	return t
}

// restOfLine joins the characters of an operator such as &&, and a bracket to the
// name of the macro whose parameters it opens.
func (p *parser) restOfLine() (words []string) {
	for !p.ahead.first {
		t, n := p.take(), len(words)
		opensParameters := n == 2 && t.text == "(" && words[0] == "define"
		if t.joined && n > 0 && (opensParameters || isOperator(words[n-1], t.text)) {
			words[n-1] += t.text
		} else {
			words = append(words, t.text)
		}
	}
	return words
}

func isOperator(first, second string) bool {
	return len(first) == 1 && (first == second && strings.Contains("&|<>", first) || second == "=" && strings.Contains("=!<>", first))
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
	c, statement := &conditional{}, p.file.firstStatement
	matters := false
	for end := start; len(end.words) > 0 && end.words[0] != "endif"; {
		b := branch{line: end.line, condition: conditionOf(end.words)}
		b.choice = Choice(strings.Join(b.condition, " "))
		if b.condition == nil {
			b.choice = "else " + c.branches[0].choice
		}
		tested := undefinedNames(b.condition)
		b.guard = p.guardAhead(tested)
		isFirst := !p.begun
		p.begun = true
		if isFirst {
			p.tested = tested
		}
		b.events, end = p.group(depth + 1)
		b.lastLine = end.line
		// Around a whole file, a guard may be defined anywhere and as anything.
		if isFirst && p.defined != "" && p.ahead.text == "" {
			b.guard = p.defined
		}
		p.file.guarded = p.file.guarded || isFirst && b.guard != ""
		c.branches = append(c.branches, b)
		matters = matters || len(b.events) > 0 || statement != p.file.firstStatement
	}
	if matters {
		events = append(events, event{start.line, c})
	}
	return events
}

var notDefined = []string{"!", "defined"}

// conditionOf writes every conditional as the expression of an #if, with no brackets
// after "defined".
func conditionOf(words []string) (condition []string) {
	switch words[0] {
	case "else":
		return nil
	case "ifdef", "elifdef":
		condition = []string{"defined"}
	case "ifndef", "elifndef":
		condition = slices.Clone(notDefined)
	default:
		condition = []string{}
	}
	for rest := words[1:]; len(rest) > 0; rest = rest[1:] {
		condition = append(condition, strings.Clone(rest[0]))
		if len(rest) >= 4 && rest[0] == "defined" && rest[1] == "(" && rest[3] == ")" {
			condition = append(condition, strings.Clone(rest[2]))
			rest = rest[3:]
		}
	}
	return condition
}

// undefinedNames returns each X of "!defined X" in a condition.
func undefinedNames(condition []string) (names []string) {
	for i := len(notDefined); i < len(condition); i++ {
		if slices.Equal(condition[i-len(notDefined):i], notDefined) {
			names = append(names, condition[i])
		}
	}
	return names
}

// guardAhead returns the one of some names that the next line defines, or "".
func (p *parser) guardAhead(names []string) string {
	peek := *p.lexer
	if len(names) == 0 || p.ahead.text != "#" || peek.next().text != "define" {
		return ""
	}
	i, value := slices.Index(names, peek.next().text), peek.next()
	// "#define X 4" gives a default to an option that the build may set. So does "#define X"
	// with nothing after it in the branch.
	isEmptyDefault := value.text == "#" && peek.next().text == "endif"
	if i < 0 || isEmptyDefault || !value.first && (value.text != "1" || p.begun) {
		return ""
	}
	return names[i]
}

func (p *parser) directive(events []event, line int, words []string) []event {
	switch rest := words[1:]; {
	case len(rest) == 0:
	case words[0] == "pragma" && rest[0] == "once":
		p.file.once, p.file.guarded = true, true
	case words[0] == "pragma":
		return p.addDirectives(events, line, parseDirective(rest))
	case words[0] == "include" || words[0] == "include_next" || words[0] == "import":
		e := parseInclude(rest)
		e.next, e.once = words[0] == "include_next", words[0] == "import"
		if d, ok := packHeader(e.name); ok {
			return p.addDirectives(events, line, []directive{d})
		}
		return append(events, event{line, e})
	case words[0] == "define":
		return append(events, event{line, p.define(line, rest[0], rest[1:])})
	case words[0] == "undef":
		return append(events, event{line, &macro{name: strings.Clone(rest[0]), undefined: true}})
	}
	return events
}

func parseInclude(words []string) *include {
	name := strings.Join(words, "")
	end := strings.IndexAny(name[1:], `">`)
	if end <= 0 || name[0] != '"' && name[0] != '<' {
		return &include{name: strings.Clone(words[0]), computed: true}
	}
	return &include{name: strings.Clone(model.WithSlashes(name[1 : 1+end])), quoted: name[0] == '"'}
}

func (p *parser) define(line int, head string, body []string) *macro {
	name, hasParameters := strings.CutSuffix(head, "(")
	var parameters []string
	if end := slices.Index(body, ")"); hasParameters && end >= 0 {
		parameters, body = body[:end+1], body[end+1:]
	}
	m := parseMacro(Place{p.file, line}, name, parameters, body)
	p.file.hasPacks = p.file.hasPacks || m.hasDirectives()
	if p.defined == "" && slices.Contains(p.tested, name) {
		p.defined = m.name
	}
	return m
}

func (p *parser) addDirectives(events []event, line int, directives []directive) []event {
	if directives == nil {
		return events
	}
	if p.file.directiveLines == nil {
		p.file.directiveLines = map[int]bool{}
	}
	p.file.hasPacks, p.file.directiveLines[line] = true, true
	return append(events, event{line, &pragma{directives}})
}

// code handles a token outside directives.
func (p *parser) code(t token, events []event) []event {
	if t.text == "_Pragma" || t.text == "__pragma" {
		return p.addDirectives(events, t.line, p.takeOperator(t))
	}
	// A macro that stands for a directive may have any name, but it starts a statement.
	previous := p.classes.previous
	startsStatement := t.first && previous != "," || previous == ";" || previous == "}"
	if (t.text == ";" || t.text == "}") && p.file.firstStatement == 0 {
		p.file.firstStatement = t.line
	}
	if class := p.classes.add(t); class != nil {
		p.file.Classes = append(p.file.Classes, class)
		return append(events, event{t.line, class})
	}
	if p.markers || !looksLikePacking(t.text) && (!startsStatement || !p.mayStandAlone(t.text)) {
		return events
	}
	return append(events, event{t.line, p.macroUse(t)})
}

// mayStandAlone reports whether the word that starts a statement could be all of it. One
// that does not look like a macro must end its line, or have no argument but a number.
func (p *parser) mayStandAlone(word string) bool {
	switch {
	case !isName(word):
		return false
	case mayBeMacro(word) || p.ahead.first:
		return true
	case p.ahead.text != "(":
		return false
	}
	peek := *p.lexer
	argument := peek.next().text
	_, isNumber := number(argument)
	return isNumber || argument == ")" || argument == "pack" || strings.Contains(strings.ToLower(word), "pack")
}

func (p *parser) macroUse(t token) *macroUse {
	use := &macroUse{name: strings.Clone(t.text), line: t.line, lastLine: t.line, isCall: p.ahead.text == "("}
	if !use.isCall {
		return use
	}
	peek := *p.lexer
	argument := peek.next()
	if n, ok := number(argument.text); ok && isPackValue(n) {
		use.argument = int(n)
	}
	if argument.text == "pack" {
		use.directives = p.takeOperator(t)
		p.file.hasPacks = p.file.hasPacks || use.directives != nil
		return use
	}
	// Looking ahead from each call inside another would take quadratic time.
	if p.pos < p.callEnd {
		return use
	}
	for depth := 1; argument.text != ""; argument = peek.next() {
		depth += nesting(argument.text)
		if depth == 0 {
			use.lastLine = argument.line
			break
		}
	}
	p.callEnd = peek.pos
	p.file.calls = append(p.file.calls, use)
	return use
}

// nesting returns how a word changes the depth of parentheses.
func nesting(word string) int {
	switch word {
	case "(":
		return 1
	case ")":
		return -1
	default:
		return 0
	}
}

// takeOperator reads the parenthesis after _Pragma or the like.
func (p *parser) takeOperator(operator token) []directive {
	words := []string{operator.text}
	for depth := 0; len(words) < longestOperator && (depth > 0 || p.ahead.text == "(" && len(words) == 1); {
		word := p.take().text
		depth += nesting(word)
		words = append(words, word)
	}
	found, _ := operatorAt(words)
	return found
}
