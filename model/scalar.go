package model

import (
	"math/bits"
	"strings"
)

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

// ComplexOf returns the complex type with that name and size. Clang calls all
// of them "complex", so the size may have to tell the element.
func ComplexOf(name string, size Bytes, isFloat bool) *Type {
	part, named := strings.CutPrefix(name, "complex ")
	switch {
	case named:
	case !isFloat:
		part = map[Bytes]string{2: "char", 4: "short", 8: "int", 16: "long long"}[size]
	case size > 16:
		part = "long double"
	default:
		part = map[Bytes]string{4: "_Float16", 8: "float", 16: "double"}[size]
	}
	elem := &Type{Kind: KindScalar, Name: part, Scalar: ScalarNamed(part, isFloat), Size: size / 2}
	return &Type{Kind: KindComplex, Name: "_Complex " + part, Size: size, Elem: elem}
}

// EnumRange gathers the values of an enum, to tell how small it could be.
type EnumRange struct {
	magnitude uint64
	signBits  int
}

// Add notes one value.
func (r *EnumRange) Add(value int64, signed bool) {
	if value < 0 && signed {
		value, r.signBits = ^value, 1
	}
	r.magnitude |= uint64(value)
}

// Size returns the smallest integer that holds all values.
func (r *EnumRange) Size() (size Bytes) {
	for size = 1; size < 8 && int(size.Bits()) < bits.Len64(r.magnitude)+r.signBits; {
		size *= 2
	}
	return size
}

// NullPointer returns the type of nullptr.
func NullPointer(size Bytes) *Type {
	return &Type{Kind: KindTypedef, Name: "decltype(nullptr)", Elem: &Type{Kind: KindPointer, Size: size, Elem: Void}}
}
