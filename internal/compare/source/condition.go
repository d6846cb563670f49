package source

// Truth is yes, no or neither. In this order, "and" is min and "or" is max.
type Truth uint8

// The truths.
const (
	No Truth = iota
	Maybe
	Yes
)

func truthOf(b bool) Truth {
	if b {
		return Yes
	}
	return No
}

func (t Truth) value() value {
	if t == Yes {
		return value{1, true}
	}
	return value{known: t == No}
}

// value is a number in a condition.
type value struct {
	number uint64
	known  bool
}

func (v value) truth() Truth {
	if !v.known {
		return Maybe
	}
	return truthOf(v.number != 0)
}

var comparisons = map[string]func(a, b uint64) bool{
	"==": func(a, b uint64) bool { return a == b }, "!=": func(a, b uint64) bool { return a != b },
	"<": func(a, b uint64) bool { return a < b }, "<=": func(a, b uint64) bool { return a <= b },
	">": func(a, b uint64) bool { return a > b }, ">=": func(a, b uint64) bool { return a >= b },
}

// evaluator works out conditions that are made of names, numbers, "defined", !, &&, ||
// and single comparisons. Any other part of one is unknown.
type evaluator struct {
	words     []string
	valueOf   func(name string) value
	isDefined func(name string) Truth
	depth     int
	failed    bool
}

func evaluate(words []string, valueOf func(string) value, isDefined func(string) Truth) Truth {
	e := evaluator{words: words, valueOf: valueOf, isDefined: isDefined}
	if result := e.either(); !e.failed && len(e.words) == 0 {
		return result.truth()
	}
	return Maybe
}

func (e *evaluator) peek() string {
	if len(e.words) == 0 {
		return ""
	}
	return e.words[0]
}

func (e *evaluator) take() string {
	word := e.peek()
	e.words = e.words[min(1, len(e.words)):]
	return word
}

func (e *evaluator) skip(word string) bool {
	found := e.peek() == word
	if found {
		e.take()
	}
	return found
}

func (e *evaluator) expect(word string) {
	if !e.skip(word) {
		e.failed = true
	}
}

func (e *evaluator) either() value {
	result := e.both()
	for e.skip("||") {
		result = max(result.truth(), e.both().truth()).value()
	}
	return result
}

func (e *evaluator) both() value {
	result := e.comparison()
	for e.skip("&&") {
		result = min(result.truth(), e.comparison().truth()).value()
	}
	return result
}

func (e *evaluator) comparison() value {
	result := e.operand()
	if holds := comparisons[e.peek()]; holds != nil {
		e.take()
		other := e.operand()
		bothKnown := result.known && other.known
		result = truthOf(holds(result.number, other.number)).value()
		result.known = bothKnown
	}
	if e.skipArithmetic() {
		return value{}
	}
	return result
}

// skipArithmetic passes over whatever comes before the next &&, || or closing bracket.
func (e *evaluator) skipArithmetic() (skipped bool) {
	for depth := 0; len(e.words) > 0; skipped = true {
		switch word := e.peek(); {
		case depth == 0 && (word == "&&" || word == "||" || word == ")"):
			return skipped
		case word == "(":
			depth++
		case word == ")":
			depth--
		case word == "?" && depth == 0:
			e.failed = true // it binds less tightly than ||
		}
		e.take()
	}
	return skipped
}

func (e *evaluator) operand() value {
	e.depth++
	defer func() { e.depth-- }()
	if e.depth > maxConditionalDepth || len(e.words) == 0 {
		e.failed = true
		return value{}
	}
	switch word := e.take(); word {
	case "!":
		return (Yes - e.operand().truth()).value()
	case "(":
		result := e.either()
		e.expect(")")
		return result
	case "defined":
		bracketed := e.skip("(")
		result := e.isDefined(e.take())
		if bracketed {
			e.expect(")")
		}
		return result.value()
	default:
		if n, ok := number(word); ok {
			return value{n, true}
		}
		return e.valueOf(word)
	}
}
