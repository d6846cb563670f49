package model

import (
	"cmp"
	"slices"
	"strings"
)

// Scalar is the meaning of an arithmetic type, which decides its size on
// another target.
type Scalar uint8

// The arithmetic types. The fixed ones have the same size everywhere.
const (
	FixedInt Scalar = iota
	Bool
	Char
	Short
	Int
	Long
	LongLong
	WChar
	BitInt
	FixedFloat
	Float
	Double
	LongDouble
)

// IsFloat reports whether s is a floating-point type.
func (s Scalar) IsFloat() bool { return s >= FixedFloat }

// Sign tells whether an integer or enum has negative values.
type Sign uint8

// The signs. That of any other type is UnknownSign.
const (
	UnknownSign Sign = iota
	Signed
	Unsigned
)

// FloatFormat tells how the bits of a floating-point type are read. Its size tells the rest.
type FloatFormat uint8

// The formats. That of any other type is UnknownFormat.
const (
	UnknownFormat FloatFormat = iota
	IEEE
	X87          // 80 bits, and padding
	DoubleDouble // the sum of two doubles, as on PowerPC
	BFloat
	Decimal
)

// ByteOrder tells whether a scalar is stored as its target would store it.
type ByteOrder uint8

// The byte orders.
const (
	UnknownOrder ByteOrder = iota
	TargetOrder
	ReversedOrder // as under GCC's scalar_storage_order
)

// LongDoubleFormat returns the format of a long double that is wider than double.
func LongDoubleFormat(target *Target, p *Producer) FloatFormat {
	switch bits := p.Number("-mlong-double-"); {
	case target.X86() && bits == 128, slices.Contains(p.Flags, "-mabi=ieeelongdouble"):
		return IEEE
	case target.X86() && (bits == 80 || target.LongDouble <= 8): // an option has made it wider
		return X87
	default:
		return target.LongDoubleFormat
	}
}

var formatsByName = map[string]FloatFormat{"__float80": X87, "__ibm128": DoubleDouble, "__bf16": BFloat}

// IntegerNamed returns the integer type with a plain name.
func IntegerNamed(name string, size Bytes, sign Sign) *Type {
	return &Type{Kind: KindScalar, Name: name, Size: size, Scalar: ScalarNamed(name, false), Sign: sign, Order: TargetOrder}
}

// FloatNamed returns the binary floating-point type with a plain name.
func FloatNamed(name string, size Bytes, longDouble FloatFormat) *Type {
	t := &Type{Kind: KindScalar, Name: name, Size: size, Scalar: ScalarNamed(name, true), Format: cmp.Or(formatsByName[name], IEEE), Order: TargetOrder}
	if t.Scalar == LongDouble && size > 8 || name == "_Float64x" && longDouble == X87 {
		t.Format = longDouble
	}
	return t
}

// ComplexOf returns the complex type that is made of two of a scalar.
func ComplexOf(part *Type) *Type {
	return &Type{Kind: KindComplex, Name: "_Complex " + part.Name, Size: 2 * part.Size, Elem: part}
}

// gccScalarNames maps GCC's word order to the one that people write.
var gccScalarNames = map[string]string{
	"short int": "short", "short unsigned int": "unsigned short",
	"long int": "long", "long unsigned int": "unsigned long",
	"long long int": "long long", "long long unsigned int": "unsigned long long",
	"__int128 unsigned": "unsigned __int128",
}

// PlainScalarName spells an arithmetic type the same for every compiler.
func PlainScalarName(name string) string {
	if plain, ok := gccScalarNames[name]; ok {
		return plain
	}
	return name
}

var scalarsByName = map[string]Scalar{
	"bool": Bool, "char": Char, "short": Short, "int": Int, "unsigned": Int, "long": Long, "long long": LongLong, "wchar_t": WChar,
	"float": Float, "double": Double, "long double": LongDouble,
}

// ScalarNamed returns the meaning of the arithmetic type with that plain name.
func ScalarNamed(name string, isFloat bool) Scalar {
	name = strings.TrimPrefix(strings.TrimPrefix(name, "unsigned "), "signed ")
	switch scalar, ok := scalarsByName[name]; {
	case ok && scalar.IsFloat() == isFloat:
		return scalar
	case isFloat:
		return FixedFloat
	case strings.HasPrefix(name, "_BitInt"), strings.HasPrefix(name, "_ExtInt"):
		return BitInt
	default:
		return FixedInt
	}
}

// NullPointer returns the type of nullptr.
func NullPointer(size Bytes) *Type {
	return &Type{Kind: KindTypedef, Name: "decltype(nullptr)", Elem: &Type{Kind: KindPointer, Size: size, Elem: Void}}
}
