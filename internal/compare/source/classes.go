package source

import (
	"slices"
	"strings"
)

// Class is the definition of a struct, class or union in a file.
type Class struct {
	Name              string // unqualified; empty if it has none
	Line, Open, Close int    // of its keyword and its two braces

	attributed bool     // something in the definition looks as if it packs
	words      []string // in its head and after its body, any of which may be a macro
}

// ClassAt returns the class whose head is on a line, or nil.
func (f *File) ClassAt(line int, name string) *Class {
	end, _ := slices.BinarySearchFunc(f.Classes, line+1, func(c Class, line int) int { return c.Line - line })
	var found *Class
	for i := end - 1; i >= 0 && f.Classes[i].Open >= line; i-- {
		found = &f.Classes[i]
		if found.Name == name {
			break
		}
	}
	return found
}

func (c *Class) note(word string) {
	const most = 4
	if word != "" && len(c.words) < most {
		c.words = append(c.words, strings.Clone(word))
	}
}

// classFinder picks class definitions out of a stream of tokens.
type classFinder struct {
	found    []Class
	previous string
	marked   bool // something that packs has come since the last statement

	head     *Class // while it is not known whether a body follows
	named    bool   // its name is complete
	brackets int

	open   []int // for each open brace, its class or -1
	closed []int // classes whose declaration has yet to end
}

func (f *classFinder) add(t token) {
	if looksLikePacking(t.text) || t.text == "packed" && strings.Contains("(,:", f.previous) {
		f.marked = true
		for _, i := range f.closed {
			f.found[i].attributed = true
		}
		if n := len(f.open); n > 0 && f.open[n-1] >= 0 && f.head == nil && len(f.closed) == 0 {
			f.found[f.open[n-1]].attributed = true // one of its members
		}
	}
	switch t.text {
	case "struct", "class", "union":
		if f.previous != "enum" && (f.head == nil || !f.named) {
			f.head, f.named, f.brackets = &Class{Line: t.line}, false, 0
		}
	case "{":
		f.openBrace(t.line)
	case "}":
		if n := len(f.open) - 1; n >= 0 {
			if i := f.open[n]; i >= 0 {
				f.found[i].Close = t.line
				f.closed = append(f.closed[:0], i)
			}
			f.open = f.open[:n]
		}
		f.head, f.marked = nil, false
	case ";":
		f.head, f.marked, f.closed = nil, false, f.closed[:0]
	default:
		if n := len(f.closed); n > 0 && isWordByte(t.text[0]) {
			f.found[f.closed[n-1]].note(t.text)
		}
		f.continueHead(t.text)
	}
	f.previous = t.text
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
	case isWordByte(word[0]):
		if word != "final" {
			f.head.note(f.head.Name)
			f.head.Name = word
		}
	default:
		f.head = nil // a variable, a parameter, or a template's "class T,"
	}
}

func (f *classFinder) openBrace(line int) {
	class := -1
	// A function that returns a struct has parentheses before its body.
	if f.head != nil && (f.previous != ")" || strings.HasPrefix(f.head.Name, "__") || f.head.Name == "alignas") {
		f.head.Name = strings.Clone(f.head.Name)
		f.head.Open, f.head.attributed = line, f.marked
		class = len(f.found)
		f.found = append(f.found, *f.head)
	}
	f.open = append(f.open, class)
	f.head, f.marked, f.closed = nil, false, f.closed[:0]
}
