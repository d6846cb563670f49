package pdbread

import (
	"sync"

	"github.com/structlens/structlens/model"
)

// primitives returns the built-in types, by the low byte of their index.
func primitives() *[firstIndex]*model.Type {
	types := &[firstIndex]*model.Type{0x03: model.Void}
	add := func(name string, size model.Bytes, isFloat bool, codes ...typeIndex) {
		for _, code := range codes {
			types[code] = &model.Type{Kind: model.KindScalar, Name: name, Size: size, Scalar: model.ScalarNamed(name, isFloat)}
		}
	}
	add("HRESULT", 4, false, 0x08)
	add("char", 1, false, 0x70)
	add("signed char", 1, false, 0x10, 0x68)
	add("unsigned char", 1, false, 0x20, 0x69)
	add("wchar_t", 2, false, 0x71)
	add("char8_t", 1, false, 0x7c)
	add("char16_t", 2, false, 0x7a)
	add("char32_t", 4, false, 0x7b)
	add("short", 2, false, 0x11, 0x72)
	add("unsigned short", 2, false, 0x21, 0x73)
	add("int", 4, false, 0x74)
	add("unsigned int", 4, false, 0x75)
	add("long", 4, false, 0x12)
	add("unsigned long", 4, false, 0x22)
	add("long long", 8, false, 0x13, 0x76)
	add("unsigned long long", 8, false, 0x23, 0x77)
	add("__int128", 16, false, 0x14, 0x78)
	add("unsigned __int128", 16, false, 0x24, 0x79)
	add("bool", 1, false, 0x30)
	add("__bool16", 2, false, 0x31)
	add("__bool32", 4, false, 0x32)
	add("__bool64", 8, false, 0x33)
	add("_Float16", 2, true, 0x46)
	add("float", 4, true, 0x40)
	add("double", 8, true, 0x41)
	add("long double", 0, true, 0x42) // x87, padded as the target pads it
	add("long double", 16, true, 0x43)
	for code, size := range map[typeIndex]model.Bytes{0x56: 4, 0x50: 8, 0x51: 16, 0x53: 32} {
		types[code] = model.ComplexOf("complex", size, true)
	}
	// An index also names the pointers to each: of 32 and of 64 bits.
	for code := range typeIndex(0x100) {
		if t := types[code]; t != nil {
			types[0x400|code] = &model.Type{Kind: model.KindPointer, Size: 4, Elem: t}
			types[0x600|code] = &model.Type{Kind: model.KindPointer, Size: 8, Elem: t}
		}
	}
	return types
}

var builtIn = sync.OnceValue(primitives)

func primitive(i typeIndex, pointer model.Bytes) *model.Type {
	const nullPointer = 0x103
	if i == nullPointer {
		return model.NullPointer(pointer)
	}
	if t := builtIn()[i]; t != nil {
		return t
	}
	return opaque
}
