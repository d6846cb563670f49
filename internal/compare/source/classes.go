package source

import (
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
)

// Class is the definition of a struct, class or union in a file.
type Class struct {
	Name              string // unqualified; empty if it has none
	Line, Open, Close int    // of its keyword and its two braces

	outer  *Class
	packed Truth // by an attribute that is spelled out; on a member, that is Maybe
	// words lie in its head and after its body, and nearWords before it and among
	// its members. Any of them may be a macro for an attribute.
	words, nearWords []string
}

// longestHead is the most lines that are taken to lie between a class's keyword and its brace.
const longestHead = 16

// ClassAt returns the class whose head is on a line, or nil.
func (f *File) ClassAt(line int, name string) *Class {
	end, _ := slices.BinarySearchFunc(f.Classes, line+1, func(c *Class, line int) int { return c.Line - line })
	var found *Class
	for i := end - 1; i >= 0 && f.Classes[i].Open >= line; i-- {
		found = f.Classes[i]
		if found.Name == name {
			break
		}
	}
	return found
}

// HasMacros reports whether a word around the class's body may be a macro.
func (c *Class) HasMacros() bool { return slices.ContainsFunc(c.words, mayBeMacro) }

// note adds a word to a short list. One that looks like packing always finds room.
func note(words []string, word string) []string {
	const most = 8
	switch {
	case word == "" || slices.Contains(words, word):
		return words
	case len(words) < most:
		return append(words, strings.Clone(word))
	case looksLikePacking(word):
		return append(words[1:], strings.Clone(word))
	default:
		return words
	}
}

// classFinder picks class definitions out of a stream of tokens.
type classFinder struct {
	previous string
	// marked is set if the attribute has come since the last statement, and prefix
	// holds the words that may stand for it.
	marked bool
	prefix []string

	head     *Class // while it is not known whether a body follows
	named    bool   // its name is complete
	brackets int

	open   []*Class // for each open brace, its class or nil
	closed *Class   // until its declaration ends
}

// add returns the class whose body the token opens, if it does.
func (f *classFinder) add(t token) (opened *Class) {
	switch t.text {
	case "struct", "class", "union":
		if f.previous != "enum" && (f.head == nil || !f.named) {
			f.head, f.named, f.brackets = &Class{Line: t.line}, false, 0
		}
	case "{":
		opened = f.openBrace(t.line)
	case "}":
		f.endStatement()
		f.closed = f.innermost()
		f.open = f.open[:max(len(f.open)-1, 0)]
		if f.closed != nil {
			f.closed.Close = t.line
		}
	case ";":
		f.endStatement()
	default:
		f.addWord(t.text)
		f.continueHead(t.text)
	}
	f.previous = t.text
	return opened
}

func (f *classFinder) innermost() *Class {
	if len(f.open) == 0 {
		return nil
	}
	return f.open[len(f.open)-1]
}

func (f *classFinder) addWord(word string) {
	isAttribute := isPackedAttribute(word, f.previous)
	switch {
	case !isName(word), f.previous == "[" && !isAttribute, f.previous == "=":
	case f.closed != nil && isAttribute:
		f.closed.packed = Yes
	case f.closed != nil:
		f.closed.words = note(f.closed.words, word)
	case isAttribute:
		f.marked = true
	case mayBeMacro(word):
		f.prefix = note(f.prefix, word)
	}
}

// endStatement hands what a member has shown to its class.
func (f *classFinder) endStatement() {
	if class := f.innermost(); class != nil {
		if f.marked {
			class.packed = max(class.packed, Maybe)
		}
		for _, word := range f.prefix {
			class.nearWords = note(class.nearWords, word)
		}
	}
	f.head, f.marked, f.prefix, f.closed = nil, false, f.prefix[:0], nil
}

func (f *classFinder) continueHead(word string) {
	switch {
	case f.head == nil:
	case word == "(" || word == "[":
		f.brackets++
	case word == ")" || word == "]":
		f.brackets--
		if f.brackets < 0 {
			f.head = nil
		}
	case f.brackets > 0 || f.named:
	case word == ":" || word == "<":
		f.named = true
	case model.IsWordByte(word[0]):
		if word != "final" {
			f.head.words = note(f.head.words, f.head.Name)
			f.head.Name = word
		}
	default:
		f.head = nil // a variable, a parameter, or a template's "class T,"
	}
}

func (f *classFinder) openBrace(line int) *Class {
	class := f.head
	// A function that returns a struct has parentheses before its body.
	if class != nil && f.previous == ")" && !mayBeMacro(class.Name) && class.Name != "__attribute__" && class.Name != "alignas" {
		class = nil
	}
	if class != nil {
		class.Name = strings.Clone(class.Name)
		class.Open, class.outer, class.packed = line, f.innermost(), truthOf(f.marked)
		class.words = note(class.words, class.Name) // in "typedef struct PACKED {" it is no name
		class.nearWords = slices.Clone(f.prefix)
	}
	f.open = append(f.open, class)
	f.head, f.marked, f.prefix, f.closed = nil, false, f.prefix[:0], nil
	return class
}
