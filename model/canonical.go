package model

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// CanonicalName rewrites a type's name so that the spellings of GCC, clang,
// MSVC and the demangler come out equal: spacing, the order of words in an
// integer type, the side that const is on, and the form of a literal.
func CanonicalName(name string) string {
	if !strings.ContainsAny(name, " <[`{") {
		return name
	}
	c := canonicalizer{tokens: tokenize(sameMeaning.Replace(name)), held: []qualifiers{{atStart: true}}}
	for len(c.tokens) > 0 {
		c.step()
	}
	c.release()
	return string(c.out)
}

var sameMeaning = strings.NewReplacer(
	"{anonymous}", "(anonymous namespace)", "`anonymous namespace'", "(anonymous namespace)",
	"`anonymous-namespace'", "(anonymous namespace)", "decltype(nullptr)", "std::nullptr_t",
	"__int64", "long long", "(void)", "()", "__cdecl", "", "__ptr64", "",
	"typedef __va_list_tag __va_list_tag", "__va_list_tag",
	// Objective-C++ has these built in, and C++ takes them from a header.
	"objc_object *", "id ", "objc_class *", "Class ", "objc_selector *", "SEL ",
)

// qualifiers holds back the const and volatile of the type being read, which
// are written after it.
type qualifiers struct {
	isConst, isVolatile bool
	atStart             bool
}

type canonicalizer struct {
	tokens []string
	held   []qualifiers // one for each open bracket
	out    []byte
}

var integerWords = []string{"signed", "unsigned", "short", "long", "int", "char", "__int128"}

func (c *canonicalizer) step() {
	token, top := c.tokens[0], &c.held[len(c.held)-1]
	atStart := top.atStart
	top.atStart = false
	switch {
	case token == "const":
		top.isConst, top.atStart = true, atStart
	case token == "volatile":
		top.isVolatile, top.atStart = true, atStart
	case token == "struct", token == "class", token == "union", token == "enum":
		top.atStart = atStart
	case slices.Contains(integerWords, token):
		c.integerType()
		return
	case token == "[" && len(c.tokens) > 4 && c.tokens[1] == "abi":
		c.tokens = c.tokens[4:] // [abi:tag]
	case token == "(" && atStart && c.skipCast():
		return
	case token == "<", token == "(":
		if token == "(" && !atStart {
			c.release()
		}
		c.held = append(c.held, qualifiers{atStart: true})
		c.write(token)
	case token == ">", token == ")":
		c.release()
		if len(c.held) > 1 {
			c.held = c.held[:len(c.held)-1]
		}
		c.write(token)
	case token == "*", token == "&", token == "[", token == ",":
		c.release()
		top.atStart = token == ","
		c.write(token)
	default:
		c.write(plainLiteral(token))
	}
	c.tokens = c.tokens[1:]
}

func (c *canonicalizer) write(token string) {
	if n := len(c.out); n > 0 && IsWordByte(c.out[n-1]) && IsWordByte(token[0]) {
		c.out = append(c.out, ' ')
	}
	c.out = append(c.out, token...)
}

// release writes the qualifiers that were held back.
func (c *canonicalizer) release() {
	top := &c.held[len(c.held)-1]
	if top.isConst {
		c.write("const")
	}
	if top.isVolatile {
		c.write("volatile")
	}
	top.isConst, top.isVolatile = false, false
}

// integerType reads all the words of one, and writes them in the order of integerWords.
func (c *canonicalizer) integerType() {
	count := map[string]int{}
	for len(c.tokens) > 0 && slices.Contains(integerWords, c.tokens[0]) {
		count[c.tokens[0]]++
		c.tokens = c.tokens[1:]
	}
	// Only char differs from its signed form, and "int" is written only where no other word gives the size.
	if count["char"] == 0 {
		count["signed"] = 0
	}
	count["int"] = 0
	if count["short"]+count["long"]+count["char"]+count["__int128"] == 0 {
		count["int"] = 1
	}
	for _, word := range integerWords {
		for range count[word] {
			c.write(word)
		}
	}
}

// skipCast drops the cast in a template argument such as "(short)3".
func (c *canonicalizer) skipCast() bool {
	const longestCast = 64
	depth := 0
	for i, token := range c.tokens[:min(len(c.tokens)-1, longestCast)] {
		switch token {
		case "(":
			depth++
		case ")":
			depth--
			if depth == 0 {
				next := c.tokens[i+1][0]
				if next != '-' && next != '\'' && (next < '0' || next > '9') {
					return false
				}
				c.tokens = c.tokens[i+1:]
				return true
			}
		}
	}
	return false
}

var integerLiteral = regexp.MustCompile(`^(\d+)[uUlL]+$`)

// plainLiteral writes numbers, characters and truth values as bare numbers.
func plainLiteral(token string) string {
	switch {
	case token == "true":
		return "1"
	case token == "false":
		return "0"
	case token[0] >= '0' && token[0] <= '9':
		return integerLiteral.ReplaceAllString(token, "$1")
	case token[0] == '\'':
		if value, _, _, err := strconv.UnquoteChar(token[1:], '\''); err == nil {
			return strconv.Itoa(int(value))
		}
	}
	return token
}

func tokenize(name string) (tokens []string) {
	for name = strings.TrimLeft(name, " "); name != ""; name = strings.TrimLeft(name, " ") {
		n := 0
		for n < len(name) && IsWordByte(name[n]) {
			n++
		}
		if n == 0 && name[0] == '\'' && len(name) > 2 {
			if _, _, rest, err := strconv.UnquoteChar(name[1:], '\''); err == nil && strings.HasPrefix(rest, "'") {
				n = len(name) - len(rest) + 1
			}
		}
		n = max(n, 1)
		tokens, name = append(tokens, name[:n]), name[n:]
	}
	return tokens
}
