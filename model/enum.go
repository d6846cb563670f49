package model

import "math/bits"

// Enum is the definition of an enum. Its name, size and underlying type are in the
// [Type] that refers to it.
type Enum struct {
	// Enumerators are in the order of their declaration. If Unlisted is set, the input
	// does not tell them.
	Enumerators []Enumerator
	Unlisted    bool
	// Least is the size of the smallest integer that holds all values, which the enum
	// takes on a target with short enums. It is zero if the underlying type is fixed.
	Least Bytes
}

// Enumerator is a named constant. Where the enum is unsigned, so are the bits of Value.
type Enumerator struct {
	Name  string
	Value int64
}

// DefineEnum completes the enum t, which has its size and sign. Compilers write a
// negative value either as such or as its bits, and both come out the same.
func (t *Type) DefineEnum(enumerators []Enumerator, isFixed bool) {
	var magnitude uint64
	signBits := 0
	for i := range enumerators {
		value := &enumerators[i].Value
		if unused := 64 - t.Size.Bits(); t.Sign == Signed && t.Size > 0 && unused > 0 {
			*value = *value << unused >> unused
		}
		if *value < 0 && t.Sign != Unsigned {
			magnitude, signBits = magnitude|uint64(^*value), 1
		} else {
			magnitude |= uint64(*value)
		}
	}
	t.Enum = &Enum{Enumerators: enumerators}
	if !isFixed {
		t.Enum.Least = 1
		for t.Enum.Least < 8 && int(t.Enum.Least.Bits()) < bits.Len64(magnitude)+signBits {
			t.Enum.Least *= 2
		}
	}
}

// LeastSize returns [Enum.Least] for an enum that is defined, and otherwise zero.
func (t *Type) LeastSize() Bytes {
	if t.Enum == nil {
		return 0
	}
	return t.Enum.Least
}
