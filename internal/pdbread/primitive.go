package pdbread

import (
	"sync"

	"github.com/structlens/structlens/model"
)

// primitives returns the built-in types, by the low byte of their index.
func primitives() *[firstIndex]*model.Type {
	types := &[firstIndex]*model.Type{0x03: model.Void}
	add := func(t *model.Type, codes ...typeIndex) {
		for _, code := range codes {
			types[code] = t
		}
	}
	signed := func(name string, size model.Bytes) *model.Type { return model.IntegerNamed(name, size, model.Signed) }
	unsigned := func(name string, size model.Bytes) *model.Type { return model.IntegerNamed(name, size, model.Unsigned) }
	float := func(name string, size model.Bytes) *model.Type { return model.FloatNamed(name, size, model.IEEE) }
	add(signed("HRESULT", 4), 0x08)
	add(signed("char", 1), 0x70)
	add(signed("signed char", 1), 0x10, 0x68)
	add(unsigned("unsigned char", 1), 0x20, 0x69)
	add(unsigned("wchar_t", 2), 0x71)
	add(unsigned("char8_t", 1), 0x7c)
	add(unsigned("char16_t", 2), 0x7a)
	add(unsigned("char32_t", 4), 0x7b)
	add(signed("short", 2), 0x11, 0x72)
	add(unsigned("unsigned short", 2), 0x21, 0x73)
	add(signed("int", 4), 0x74)
	add(unsigned("unsigned int", 4), 0x75)
	add(signed("long", 4), 0x12)
	add(unsigned("unsigned long", 4), 0x22)
	add(signed("long long", 8), 0x13, 0x76)
	add(unsigned("unsigned long long", 8), 0x23, 0x77)
	add(signed("__int128", 16), 0x14, 0x78)
	add(unsigned("unsigned __int128", 16), 0x24, 0x79)
	add(unsigned("bool", 1), 0x30)
	add(unsigned("__bool16", 2), 0x31)
	add(unsigned("__bool32", 4), 0x32)
	add(unsigned("__bool64", 8), 0x33)
	add(float("_Float16", 2), 0x46)
	add(float("float", 4), 0x40)
	add(float("double", 8), 0x41)
	add(float("long double", 0), 0x42) // padded as the target pads it
	types[0x42].Format = model.X87
	add(float("long double", 16), 0x43)
	for complexCode, part := range map[typeIndex]typeIndex{0x56: 0x46, 0x50: 0x40, 0x51: 0x41, 0x53: 0x43} {
		add(model.ComplexOf(types[part]), complexCode)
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
