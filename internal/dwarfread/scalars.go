package dwarfread

import (
	"cmp"
	"debug/dwarf"
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
)

// Base type encodings and byte orders (DWARF 5, section 7.8).
const (
	encodingBoolean      = 0x02
	encodingComplexFloat = 0x03
	encodingFloat        = 0x04
	encodingSigned       = 0x05
	encodingSignedChar   = 0x06
	encodingSignedFixed  = 0x0d
	encodingDecimalFloat = 0x0f
	encodingComplexInt   = 0x80 // GNU

	orderBig, orderLittle = 1, 2
)

func isFloat(e *entry) bool {
	encoding := e.number(slotVariety)
	return encoding == encodingFloat || encoding == encodingComplexFloat || encoding == encodingDecimalFloat
}

func (u *unit) longDoubleFormat() model.FloatFormat {
	return model.LongDoubleFormat(u.worker.scanner.Target, u.origin.Producer)
}

func (u *unit) byteOrder(e *entry) model.ByteOrder {
	if order := e.number(slotManner); order == orderBig && !u.source.BigEndian || order == orderLittle && u.source.BigEndian {
		return model.ReversedOrder
	}
	return model.TargetOrder
}

// scalarType completes a base type, of which t has the name and the size.
func (u *unit) scalarType(t *model.Type, e *entry) *model.Type {
	switch encoding := e.number(slotVariety); {
	case t.Name == "decltype(nullptr)" || t.Name == "typeof (nullptr)":
		return model.NullPointer(0) // AVR's addresses are wider than its pointers
	case t.Size == 0 && e.tag == dwarf.TagUnspecifiedType:
		return &model.Type{Kind: model.KindOpaque, Name: t.Name}
	case t.Size == 0: // Rust's unit type
		return &model.Type{Kind: model.KindTypedef, Name: t.Name, Elem: &model.Type{Kind: model.KindArray, Elem: t}}
	case encoding == encodingComplexFloat || encoding == encodingComplexInt:
		return model.ComplexOf(u.number(complexPart(t, isFloat(e)), t.Size/2, e))
	default:
		scalar := u.number(t.Name, t.Size, e)
		scalar.Align = t.Align
		return scalar
	}
}

func (u *unit) number(name string, size model.Bytes, e *entry) *model.Type {
	t := model.IntegerNamed(name, size, model.Unsigned)
	switch e.number(slotVariety) {
	case encodingFloat, encodingComplexFloat:
		t = model.FloatNamed(name, size, u.longDoubleFormat())
	case encodingDecimalFloat:
		t = model.FloatNamed(name, size, model.Decimal)
		t.Format = model.Decimal
	case encodingSigned, encodingSignedChar, encodingSignedFixed:
		t.Sign = model.Signed
	case encodingComplexInt:
		t.Sign = model.UnknownSign
	case encodingBoolean:
		if size == 1 {
			t.Scalar = model.Bool
		}
	}
	t.Order = u.byteOrder(e)
	return t
}

// complexPart names the element of a complex type. Clang calls all of them "complex",
// so the size may have to tell.
func complexPart(t *model.Type, isFloat bool) string {
	switch part, named := strings.CutPrefix(t.Name, "complex "); {
	case named:
		return part
	case isFloat:
		return cmp.Or(map[model.Bytes]string{4: "_Float16", 8: "float", 16: "double"}[t.Size], "long double")
	default:
		return map[model.Bytes]string{2: "char", 4: "short", 8: "int", 16: "long long"}[t.Size]
	}
}

func (r ref) completeEnum(t *model.Type, e *entry) {
	t.Order = r.byteOrder(e)
	if t.Elem != nil {
		t.Size, t.Sign = cmp.Or(t.Size, max(t.Elem.RecordedSize(), 0)), t.Elem.Underlying().Sign
	}
	if e.flag(slotDeclaration) || t.Size == 0 && t.Elem == nil {
		r.worker.declaredEnums = append(r.worker.declaredEnums, t)
		return
	}
	var enumerators []model.Enumerator
	var child children
	for child.start(r.unit, e); child.advance(); {
		if child.tag == dwarf.TagEnumerator {
			enumerators = append(enumerators, model.Enumerator{Name: printable(r.text(&child.entry, slotName)), Value: child.number(slotValue)})
		}
	}
	// An enum class keeps its underlying type.
	t.DefineEnum(slices.Clone(enumerators), e.flag(slotVariety))
}
