package rules

import (
	"cmp"
	"slices"

	"github.com/structlens/structlens/model"
)

// Dialect settles the points on which compilers, their versions or their
// options disagree within one ABI.
type Dialect struct {
	// GCC chooses GCC's reading of the corners that the ABI leaves open: empty
	// classes with an alignment, packed and over-wide bit-fields, and _Atomic.
	GCC bool
	// MicrosoftBitFields is -mms-bitfields, the default on MinGW.
	MicrosoftBitFields bool
	// BitFieldsIgnoreType and UnnamedBitFieldsAlign are the target's, as the compiler has them.
	BitFieldsIgnoreType, UnnamedBitFieldsAlign bool
	// AlignDouble is -malign-double on i386.
	AlignDouble bool
	// VectorUnit says that the machine has one that changes how vectors align: MMX under
	// GCC on i386, or the vector facility of IBM Z since the z13.
	VectorUnit bool
	// AlignedShort aligns short to 2 on AVR, as clang did before version 20.
	AlignedShort bool
	// UnpackedUnits keeps the packed attribute from bit-fields under Microsoft's
	// convention, as clang did before version 23.
	UnpackedUnits bool
	// PackNonPOD lets the packed attribute apply to members that are not POD.
	PackNonPOD bool
	// WholeEmptyTail counts the trailing empty virtual bases of a
	// [[no_unique_address]] member as data, as GCC did before version 12.
	WholeEmptyTail bool
	// ShortBitFieldTail ends the data of a [[no_unique_address]] member too early
	// if its last bit-field crosses a byte, as GCC 12 does.
	ShortBitFieldTail bool
	// LostPrimaries keeps empty classes away from where a base on its own has its
	// primary virtual bases, even if the derived class puts those elsewhere. GCC
	// does so since version 9.
	LostPrimaries bool
	// FlexibleFillsUnion gives a union room for one element of each flexible array, as
	// MSVC does and clang does not.
	FlexibleFillsUnion bool
	// Vtordisp says which virtual bases get a vtordisp on Microsoft targets.
	Vtordisp VtordispMode
	// NonPOD lists the special members that make a class not POD for layout.
	NonPOD model.Special
	// PackStruct is the value of -fpack-struct=. Under GCC it limits the alignment
	// of zero-width bit-fields, which #pragma pack does not. It packs nothing else:
	// for that, set the declaration's Pack too.
	PackStruct model.Bytes
}

// VtordispMode is MSVC's /vd option, or its #pragma vtordisp.
type VtordispMode uint8

// The modes.
const (
	VtordispIfNeeded VtordispMode = iota // /vd1, the default
	VtordispNever                        // /vd0
	VtordispAlways                       // /vd2
)

const (
	providedSpecials = model.ProvidedConstructor | model.ProvidedDestructor | model.ProvidedCopyAssignment | model.MemberInitializer
	anySpecial       = ^model.Special(0)
)

// DialectOf returns the dialect of a compiler on a target. With a nil or
// unknown producer it is that of a current clang.
func DialectOf(p *model.Producer, t *model.Target) Dialect {
	if p == nil {
		p = &model.Producer{}
	}
	d := Dialect{GCC: p.Compiler == model.GCC, MicrosoftBitFields: t.MicrosoftBitFields, NonPOD: providedSpecials}
	if on, given := p.Switch("-mms-bitfields"); given {
		d.MicrosoftBitFields = on
	}
	d.BitFieldsIgnoreType = d.GCC && t.BitFieldsIgnoreType == model.GCC || !d.GCC && t.BitFieldsIgnoreType == model.Clang
	d.UnnamedBitFieldsAlign = t.UnnamedBitFieldsAlign || t.ClangAlignsUnnamed && !d.GCC
	d.AlignDouble, _ = p.Switch("-malign-double")
	d.VectorUnit = slices.Contains(p.Flags, "-mmmx") || slices.Contains(p.Flags, "-mvx")
	d.AlignedShort = t.Arch == "avr" && p.Compiler == model.Clang && p.Major < 20
	d.FlexibleFillsUnion = t.Microsoft() && p.Compiler != model.Clang
	d.UnpackedUnits = p.Compiler == model.Clang && p.Major < 23
	d.PackStruct = model.Bytes(p.Number("-fpack-struct="))

	clangABI := cmp.Or(p.Number("-fclang-abi-compat="), p.Major)
	switch {
	case d.GCC:
		// GCC asks whether the class is an aggregate, which C++20 narrowed.
		if p.Major >= 7 {
			d.NonPOD |= model.ExplicitConstructor
		}
		if p.Std >= 2020 && p.Major < 16 {
			d.NonPOD |= model.DefaultedConstructor
		}
		d.WholeEmptyTail = p.Major < 12
		d.ShortBitFieldTail = p.Major == 12
		d.LostPrimaries = p.Major >= 9
		if p.Major < 12 && p.Std >= 2014 {
			d.NonPOD &^= model.MemberInitializer
		}
	case t.System == "apple" || p.Compiler == model.Clang && clangABI < 16:
		d.PackNonPOD, d.NonPOD = true, anySpecial
	}
	return d
}

// Peer returns a dialect that is as likely as d, if one could matter to a declaration.
// Whether the machine has a vector unit is seldom recorded, and distributions differ.
func (d Dialect) Peer(decl *model.Declaration, t *model.Target) (_ Dialect, exists bool) {
	if d.VectorUnit || t.Arch != "s390x" && (t.Arch != "i386" || !d.GCC) {
		return d, false
	}
	d.VectorUnit = true
	return d, slices.ContainsFunc(decl.Members, func(m model.Member) bool {
		elem, _ := m.Type.Element()
		return elem.Kind == model.KindVector
	})
}

// Variants returns the dialects one rule away from d that could matter to a
// declaration. Debug info does not always record the option that chose them.
func (d Dialect) Variants(decl *model.Declaration, t *model.Target) (variants []Dialect) {
	vary := func(change func(*Dialect)) {
		other := d
		change(&other)
		variants = append(variants, other)
	}
	if t.Microsoft() {
		if len(decl.Bases) > 0 {
			vary(func(d *Dialect) { d.Vtordisp = VtordispNever })
			vary(func(d *Dialect) { d.Vtordisp = VtordispAlways })
		}
		return variants
	}
	if decl.HasBitFields() {
		vary(func(d *Dialect) { d.MicrosoftBitFields = !d.MicrosoftBitFields })
	}
	if t.Arch == "i386" && t.Align64 == 4 && !d.GCC && !d.AlignDouble {
		vary(func(d *Dialect) { d.AlignDouble = true })
	}
	return variants
}
