package snapshot

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/model"
)

// line is one line while it is being read. Each method takes words out of it;
// whatever is left over at the end is an error.
type line struct {
	number int
	words  []token // up to the colon
	typed  []token // after it
	err    *error  // the first of the whole file
}

const remedy = "restore the file or take the snapshot again"

func (l *line) fail(problem string) {
	if *l.err == nil {
		*l.err = fmt.Errorf("line %d is damaged: %s; %s", l.number, problem, remedy)
	}
}

func (l *line) name() string {
	if len(l.words) == 0 {
		l.fail("a name is missing")
		return ""
	}
	name := l.words[0].text
	l.words = l.words[1:]
	return name
}

// flag reports whether the line has a word.
func (l *line) flag(word string) bool {
	i := slices.IndexFunc(l.words, func(t token) bool { return t.is(word) })
	if i >= 0 {
		l.words = slices.Delete(l.words, i, i+1)
	}
	return i >= 0
}

func (l *line) value(key string) (string, bool) {
	for i, t := range l.words {
		if value, ok := t.valueOf(key); ok {
			l.words = slices.Delete(l.words, i, i+1)
			return value, true
		}
	}
	return "", false
}

// parse reads a number from zero to model.MaxSize.
func (l *line) parse(digits string) int64 {
	n, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || n < 0 || n > int64(model.MaxSize) {
		l.fail(strconv.Quote(digits) + " is not a size")
		return 0
	}
	return n
}

func (l *line) count(key string) (int64, bool) {
	if digits, ok := l.value(key); ok {
		return l.parse(digits), true
	}
	return 0, false
}

func (l *line) bytes(key string) model.Bytes {
	n, _ := l.count(key)
	return model.Bytes(n)
}

func (l *line) required(key string) model.Bytes {
	n, ok := l.count(key)
	if !ok {
		l.fail(key + "= is missing")
	}
	return model.Bytes(n)
}

// distance reads a number of bytes, or of bits if it ends in b.
func (l *line) distance(key string) (model.Bits, bool) {
	text, ok := l.value(key)
	if digits, inBits := strings.CutSuffix(text, "b"); inBits {
		return model.Bits(l.parse(digits)), true
	} else if ok {
		return model.Bytes(l.parse(text)).Bits(), true
	}
	return 0, false
}

func (l *line) alignment() (requested, observed model.Bytes) {
	observed = l.bytes("aligned")
	requested = max(observed, l.bytes("alignas"))
	if requested != 0 && !requested.IsAlignment() {
		l.fail("an alignment is no power of two")
	}
	return requested, observed
}

// signed reads a number of any sign.
func (l *line) signed(digits string) int64 {
	n, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		l.fail("the value is no number")
	}
	return n
}

// index returns the place of a word in a list.
func (l *line) index(list []string, word string) int {
	i := slices.Index(list, word)
	if i < 0 {
		l.fail(strconv.Quote(word) + " does not belong here")
	}
	return max(i, 0)
}

// oneOf returns the choice that the line names, or the first.
func oneOf[T fmt.Stringer](l *line, choices ...T) T {
	return choices[max(slices.IndexFunc(choices, func(choice T) bool { return l.flag(choice.String()) }), 0)]
}

func (l *line) access() model.Access { return oneOf(l, model.Public, model.Protected, model.Private) }

func (l *line) language() model.Language {
	return oneOf(l, model.C, model.CPlusPlus, model.OtherLanguage)
}

func (l *line) finish() {
	if left := slices.Concat(l.words, l.typed); len(left) > 0 {
		l.fail(strconv.Quote(left[0].text) + " does not belong here")
	}
}
