package source

import (
	"bytes"
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
)

// token is a word, a number, a literal or one other character.
type token struct {
	text string
	line int
	// first is set if only space and comments precede it on its logical line.
	first bool
	// joined is set if nothing lies between it and the token before.
	joined bool
}

// lexer cuts a file into tokens. It drops comments and joins continued lines.
type lexer struct {
	text    string
	pos     int
	splices []int // where a continued line was joined, ascending
	line    int
	first   bool
	// markers is set for preprocessed text, in which a line marker is one token.
	markers bool
}

func newLexer(data []byte) *lexer {
	l := &lexer{line: 1, first: true}
	var joined strings.Builder
	for {
		at := bytes.IndexByte(data, '\\')
		if at < 0 {
			break
		}
		if rest := bytes.TrimLeft(data[at+1:], " \t\r"); len(rest) > 0 && rest[0] == '\n' {
			joined.Write(data[:at])
			l.splices = append(l.splices, joined.Len())
			data = rest[1:]
		} else {
			joined.Write(data[:at+1])
			data = data[at+1:]
		}
	}
	joined.Write(data)
	l.text = joined.String()
	return l
}

func (l *lexer) advance(to int) {
	to = min(to, len(l.text))
	l.line += strings.Count(l.text[l.pos:to], "\n")
	l.pos = to
}

// past moves beyond the next occurrence of an end mark, searching from skip on.
func (l *lexer) past(skip int, end string) {
	if n := strings.Index(l.text[min(l.pos+skip, len(l.text)):], end); n >= 0 {
		l.advance(l.pos + skip + n + len(end))
	} else {
		l.advance(len(l.text))
	}
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

// next returns a token with no text at the end of the file.
func (l *lexer) next() token {
	end := l.pos
	l.skipSpace()
	for len(l.splices) > 0 && l.splices[0] <= l.pos {
		l.line, l.splices = l.line+1, l.splices[1:]
	}
	t, start := token{line: l.line, first: l.first, joined: l.pos == end}, l.pos
	l.first = false
	switch rest := l.text[l.pos:]; {
	case rest == "":
		t.first = true
	case l.markers && t.first && rest[0] == '#' && l.marker(rest):
	case model.IsWordByte(rest[0]):
		l.word(rest)
	case rest[0] == '"' || rest[0] == '\'':
		l.literal(rest)
	default:
		l.pos++
	}
	t.text = l.text[start:l.pos]
	return t
}

func (l *lexer) words() (words []string) {
	for t := l.next(); t.text != ""; t = l.next() {
		words = append(words, t.text)
	}
	return words
}

// marker takes a line marker, if one starts here, and counts lines on from its number.
func (l *lexer) marker(rest string) bool {
	text, _, _ := strings.Cut(rest, "\n")
	m, ok := parseMarker(text)
	if ok {
		l.pos, l.line = l.pos+len(text), m.line-1
	}
	return ok
}

func (l *lexer) skipSpace() {
	for l.pos < len(l.text) {
		switch rest := l.text[l.pos:]; {
		case rest[0] == '\n':
			l.pos, l.line, l.first = l.pos+1, l.line+1, true
		case rest[0] <= ' ':
			l.pos++
		case strings.HasPrefix(rest, "//"):
			l.past(2, "\n")
			l.first = true
		case strings.HasPrefix(rest, "/*"):
			l.past(2, "*/")
		default:
			return
		}
	}
}

var rawStringPrefixes = []string{"R", "LR", "uR", "UR", "u8R"}

func (l *lexer) word(rest string) {
	n := 1
	isDigitSeparator := func() bool {
		return isDigit(rest[0]) && rest[n] == '\'' && n+1 < len(rest) && model.IsWordByte(rest[n+1])
	}
	for n < len(rest) && (model.IsWordByte(rest[n]) || isDigitSeparator()) {
		n++
	}
	l.pos += n
	const longestDelimiter = 17
	if strings.HasPrefix(rest[n:], `"`) && slices.Contains(rawStringPrefixes, rest[:n]) {
		if delimiter, _, ok := strings.Cut(rest[n+1:min(n+1+longestDelimiter, len(rest))], "("); ok {
			l.past(1, ")"+delimiter+`"`)
		}
	}
}

// literal ends at the end of the line if nothing closes it, as in "#error don't".
func (l *lexer) literal(rest string) {
	n := 1
	for ; n < len(rest) && rest[n] != rest[0] && rest[n] != '\n'; n++ {
		if rest[n] == '\\' {
			n++
		}
	}
	if n < len(rest) && rest[n] == rest[0] {
		n++
	}
	l.advance(l.pos + n)
}
