package decode

import (
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
)

// widestInteger bounds _BitInt, whose digits take quadratic time.
const widestInteger model.Bits = 1 << 13

func (p *planner) number(kind Kind, span model.Span, declared model.ByteOrder) *Node {
	node := p.node(kind, span)
	node.BigEndian = p.order != Little
	if declared == model.ReversedOrder {
		node.BigEndian = !p.target.BigEndian // the source has named it outright
	}
	return node
}

// scalar plans a type that has no parts, and no typedef around it.
func (p *planner) scalar(t *model.Type, span model.Span) *Node {
	kind := kindOf(t, span.Size)
	node := p.number(kind, span, t.Order)
	node.Signed = kind != Pointer && kind != Boolean && isSigned(t)
	node.Format = t.Format
	if kind == Enum {
		if p.enums[t.Enum] == nil {
			p.enums[t.Enum] = newEnumerators(t.Enum)
		}
		node.enum = p.enums[t.Enum]
	}
	return node
}

func kindOf(t *model.Type, size model.Bits) Kind {
	isWord := size <= 64
	switch {
	case size == 0 || size > widestInteger:
		return Raw
	case t.Kind == model.KindEnum && t.Enum != nil && isWord:
		return Enum
	case t.Kind == model.KindEnum:
		return Integer
	case t.Refers() && t.Kind != model.KindMemberPointer && isWord:
		return Pointer
	case t.Kind != model.KindScalar:
		return Raw
	case t.Scalar.IsFloat() && !isReadableFloat(t.Format, size):
		return Raw
	case t.Scalar.IsFloat():
		return Float
	case t.Scalar == model.Bool && isWord:
		return Boolean
	case t.Name == "char" && size == 8:
		return Character
	default:
		return Integer
	}
}

func (p *planner) bitField(t *model.Type, span model.Span) *Node {
	t, _ = t.Element()
	if kind := kindOf(t, span.Size); kind == Raw || kind == Float {
		t = model.IntegerNamed("", 0, model.Unsigned)
	}
	node := p.scalar(t, span)
	node.BitField = true
	if p.order == Network && t.Order != model.ReversedOrder {
		node.BigEndian = p.target.BigEndian
	}
	return node
}

// isSigned turns to the enumerators or the name where the input does not tell the sign.
func isSigned(t *model.Type) bool {
	switch {
	case t.Sign != model.UnknownSign:
		return t.Sign == model.Signed
	case t.Kind == model.KindEnum:
		return t.Enum != nil && slices.ContainsFunc(t.Enum.Enumerators, func(e model.Enumerator) bool { return e.Value < 0 })
	default:
		return !strings.Contains(t.Name, "unsigned")
	}
}

var codeUnits = []string{"char", "wchar_t", "char8_t", "char16_t", "char32_t"}

// isCodeUnit reports whether an array of t is text. In C the wide ones are typedefs.
func isCodeUnit(t *model.Type) bool {
	for ; t.Kind == model.KindTypedef || t.Kind == model.KindQualified; t = t.Elem {
		// Some libraries spell int8_t as plain char.
		if t.Elem == nil || t.Name == "int8_t" {
			return false
		}
		if slices.Contains(codeUnits, t.Name) {
			return t.Underlying().Kind == model.KindScalar
		}
	}
	return t.Kind == model.KindScalar && slices.Contains(codeUnits, t.Name)
}
