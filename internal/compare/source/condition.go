package source

// truth is the value of a condition. In this order, "and" is min and "or" is max.
type truth uint8

const (
	no truth = iota
	maybe
	yes
)

func (t truth) not() truth { return yes - t }

// evaluator works out the conditions that are made of "defined", !, &&, || and
// the constants 0 and 1. Any other is maybe.
type evaluator struct {
	words   []string
	defined func(name string) truth
	depth   int
	failed  bool
}

func evaluate(words []string, defined func(string) truth) truth {
	e := evaluator{words: words, defined: defined}
	if result := e.either(); !e.failed && len(e.words) == 0 {
		return result
	}
	return maybe
}

func (e *evaluator) skip(words ...string) bool {
	for i, word := range words {
		if i >= len(e.words) || e.words[i] != word {
			return false
		}
	}
	e.words = e.words[len(words):]
	return true
}

func (e *evaluator) either() truth {
	result := e.both()
	for e.skip("|", "|") {
		result = max(result, e.both())
	}
	return result
}

func (e *evaluator) both() truth {
	result := e.operand()
	for e.skip("&", "&") {
		result = min(result, e.operand())
	}
	return result
}

func (e *evaluator) operand() (result truth) {
	e.depth++
	if e.depth > maxConditionalDepth || len(e.words) == 0 {
		e.failed = true
		return maybe
	}
	defer func() { e.depth-- }()
	switch {
	case e.skip("!"):
		return e.operand().not()
	case e.skip("("):
		result = e.either()
		e.failed = e.failed || !e.skip(")")
		return result
	case e.skip("0"):
		return no
	case e.skip("1"):
		return yes
	case e.skip("defined"):
		return e.operand() // a name alone counts as whether it is defined
	default:
		result, e.words = e.defined(e.words[0]), e.words[1:]
		return result
	}
}
