package restate

import (
	"strconv"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// ScalarName returns a type of the language that holds the same as an arithmetic type,
// or "" if it has none.
func (d *Definitions) ScalarName(t *model.Type) string {
	isCPlusPlus := d.Language == model.CPlusPlus
	usual := rules.ScalarSize(t.Scalar, d.Target)
	switch {
	case t.Kind != model.KindScalar:
		return ""
	case t.Scalar == model.Bool && t.Size <= 1 && isCPlusPlus:
		return "bool"
	case t.Scalar == model.Bool && t.Size <= 1:
		return "_Bool"
	case t.Scalar == model.BitInt:
		return signed("_BitInt("+strconv.FormatInt(int64(t.Size.Bits()), 10)+")", t.Sign)
	case (t.Name == "char16_t" && t.Size == 2 || t.Name == "char32_t" && t.Size == 4) && isCPlusPlus:
		return t.Name
	case model.ScalarNamed(t.Name, t.Scalar.IsFloat()) == t.Scalar && usual != 0 && (t.Size == usual || t.Size == 0) && isStandard(t.Name, isCPlusPlus):
		return t.Name
	case t.Scalar.IsFloat():
		return d.floatName(t)
	default:
		return d.IntegerName(t.Size, t.Sign)
	}
}

func isStandard(name string, isCPlusPlus bool) bool {
	switch name {
	case "char", "signed char", "unsigned char", "short", "unsigned short", "int", "unsigned int", "long", "unsigned long",
		"long long", "unsigned long long", "float", "double", "long double":
		return true
	default:
		return name == "wchar_t" && isCPlusPlus
	}
}

func signed(name string, sign model.Sign) string {
	if sign == model.Unsigned {
		return "unsigned " + name
	}
	return name
}

// IntegerName returns the integer type of a size, or "" if the target has none.
func (d *Definitions) IntegerName(size model.Bytes, sign model.Sign) string {
	switch {
	case size == 1 && sign != model.Unsigned:
		return "signed char"
	case size == 1:
		return "unsigned char"
	case size == 2:
		return signed("short", sign)
	case size == 4 && (d.Target.Int == 2 || d.Target.Pointer == 2):
		return signed("long", sign)
	case size == 4:
		return signed("int", sign)
	case size == 8:
		return signed("long long", sign)
	case size == 16 && (d.Target.Int128 || d.Target.NoRules && d.Target.Pointer == 8):
		return signed("__int128", sign)
	default:
		return ""
	}
}

func (d *Definitions) floatName(t *model.Type) string {
	switch {
	case t.Format == model.Decimal:
		return ""
	case t.Format == model.BFloat:
		return "__bf16"
	case t.Size == 2 && t.Name == "__fp16":
		return t.Name
	case t.Size == 2:
		return "_Float16"
	case t.Size == 4:
		return "float"
	case t.Size == 8 && d.Target.Double != 4:
		return "double"
	case t.Size == 16 && t.Format == model.IEEE && d.Target.X86() && !d.Target.Microsoft():
		return "__float128"
	case t.Size == d.Target.LongDouble:
		return "long double"
	default:
		return ""
	}
}
