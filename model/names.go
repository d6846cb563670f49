package model

import (
	"regexp"
	"slices"
	"strings"
)

// IsWordByte reports whether a byte may be part of an identifier.
func IsWordByte(b byte) bool {
	return b == '_' || b == '$' || b >= 0x80 || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z'
}

// DropScope returns a qualified name without its first part, or "" if it has
// only one.
func DropScope(name string) string {
	depth := 0
	for i := range len(name) - 1 {
		switch name[i] {
		case '<', '(':
			depth++
		case '>', ')':
			depth = max(depth-1, 0)
		case ':':
			if depth == 0 && name[i+1] == ':' {
				return name[i+2:]
			}
		}
	}
	return ""
}

// Unqualified returns the last part of a qualified name.
func Unqualified(name string) string {
	for rest := DropScope(name); rest != ""; rest = DropScope(rest) {
		name = rest
	}
	return name
}

// WithoutArguments returns a name up to its first template arguments.
func WithoutArguments(name string) string {
	template, _, _ := strings.Cut(name, "<")
	return template
}

// BareName returns the word by which the source declares a name: that of "ns::Box<int>" is "Box".
func BareName(name string) string { return WithoutArguments(Unqualified(name)) }

// Scope returns what Unqualified leaves off a name, with its last "::".
func Scope(name string) string { return strings.TrimSuffix(name, Unqualified(name)) }

// IsLocalName reports whether a C++ name lies in a function or an anonymous
// namespace, or has a template argument that does.
func IsLocalName(name string) bool {
	return strings.ContainsAny(name, "({<") && slices.ContainsFunc(localMarks, func(mark string) bool { return strings.Contains(name, mark) })
}

var localMarks = []string{"(anonymous namespace)", "{anonymous}", "()::", "(anonymous function)::", "<lambda", "(lambda at "}

// placedName matches how clang names a type by where it is declared, up to the
// last folder: "(lambda at /src/", or with a backquote for Microsoft's targets.
var placedName = regexp.MustCompile("[(`]" + `(lambda|(unnamed|anonymous)( \w+)?) at ([A-Za-z]:)?[^:]*[/\\]`)

// WithoutFolders keeps the place of the build out of a name.
func WithoutFolders(name string) string {
	if !strings.Contains(name, " at ") {
		return name
	}
	return placedName.ReplaceAllStringFunc(name, func(placed string) string {
		if kind, folder, _ := strings.Cut(placed, " at "); !IsSystemPath(folder) {
			return kind + " at "
		}
		return placed
	})
}
