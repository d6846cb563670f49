package check

import (
	"fmt"
	"strings"

	"github.com/structlens/structlens/model"
)

// anyPointer is how a policy asks for a pointer to whatever type.
const anyPointer = "pointer"

// isSpelled reports whether a policy's text names a type: as it is declared, by any
// typedef that it goes through, or portably. Qualifiers do not count, and scopes may
// be left out.
func isSpelled(t *model.Type, text string) bool {
	want := comparableSpelling(text)
	for ; t != nil; t = withoutOneTypedef(t) {
		for _, spelling := range []string{t.String(), portableSpelling(t)} {
			for have := comparableSpelling(spelling); have != ""; have = model.DropScope(have) {
				if have == want {
					return true
				}
			}
		}
	}
	return false
}

// comparableSpelling leaves out what compilers and people write in different ways.
func comparableSpelling(text string) string {
	var kept []string
	for word := range strings.FieldsSeq(strings.NewReplacer("*", " * ", "[", " [").Replace(text)) {
		if word != "const" && word != "volatile" && word != "restrict" {
			kept = append(kept, word)
		}
	}
	return strings.TrimPrefix(model.CanonicalName(" "+strings.Join(kept, " ")), "std::")
}

// withoutOneTypedef replaces the name that a type is made from with its definition. It
// returns nil if there is none to replace.
func withoutOneTypedef(t *model.Type) *model.Type {
	switch {
	case t.Elem == nil, t.Kind == model.KindEnum, t.Kind == model.KindComplex:
		return nil
	case t.Kind == model.KindTypedef:
		return t.Elem
	}
	copied := *t
	copied.Elem = withoutOneTypedef(t.Elem)
	if copied.Elem == nil {
		return nil
	}
	return &copied
}

// portableSpelling writes a type in a way that does not depend on the compiler, nor on
// whether the debug info keeps typedefs: "uint16_t[4]". It is empty if there is no such way.
func portableSpelling(t *model.Type) string {
	bounds := ""
	for t = t.Underlying(); t.Kind == model.KindArray || t.Kind == model.KindAtomic; t = t.Elem.Underlying() {
		if t.Kind == model.KindArray && t.Count > 0 {
			bounds += fmt.Sprintf("[%d]", t.Count)
		} else if t.Kind == model.KindArray {
			bounds += "[]"
		}
	}
	if element := portableElement(t); element != "" {
		return element + bounds
	}
	return ""
}

func portableElement(t *model.Type) string {
	switch {
	case t.Kind == model.KindPointer:
		return anyPointer
	case t.Record != nil && !t.Record.Anonymous:
		return t.Record.Name
	case t.Kind == model.KindEnum, t.Kind == model.KindComplex:
		return t.Name
	case t.Kind != model.KindScalar:
		return ""
	case t.Scalar == model.Bool:
		return "bool"
	// Plain char is signed on some targets only.
	case t.Name == "char", t.Scalar.IsFloat(), t.Scalar == model.BitInt:
		return t.Name
	// A snapshot of format 1 has the sign only in the name.
	case t.Sign == model.Unsigned, t.Sign == model.UnknownSign && strings.Contains(t.Name, "unsigned"):
		return fmt.Sprintf("uint%d_t", t.Size.Bits())
	default:
		return fmt.Sprintf("int%d_t", t.Size.Bits())
	}
}

// hasFixedWidth reports whether a type's portable spelling also tells its size.
func hasFixedWidth(t *model.Type) bool {
	elem, _ := t.Element()
	return elem.Kind == model.KindScalar && elem.Scalar != model.LongDouble
}
