package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Target describes an ABI: the facts about a machine and its system that the
// layout rules depend on.
type Target struct {
	Name      string // Arch, a hyphen and System
	Arch      string
	System    string // such as linux, android, none, apple, mingw or msvc
	Triple    string // that selects it in clang
	BigEndian bool

	// Sizes.
	Pointer, Int, Long, WChar, Double, LongDouble Bytes

	LongDoubleFormat FloatFormat
	Int128           bool // it has __int128

	// Alignments inside a record. Other scalars align to their size, up to
	// MaxScalarAlign.
	Align64         Bytes // of 8-byte integers and double
	LongDoubleAlign Bytes
	MaxScalarAlign  Bytes
	MaxBitIntAlign  Bytes
	MaxVectorAlign  Bytes // zero for no limit
	MaxAtomicSize   Bytes // clang aligns an _Atomic up to this size to its size
	MinRecordAlign  Bytes // under GCC; zero for none

	MicrosoftBitFields    bool // bit-fields of different sizes never share a unit
	UnnamedBitFieldsAlign bool // they raise the record's alignment like named ones
	ClangAlignsUnnamed    bool // only under clang do they
	TailPaddingPOD11      bool // C++11's POD, not C++03's, keeps its tail padding
	ShortEnums            bool // GCC makes an enum as small as its values allow
	StrictAlignment       bool // an unaligned access faults
	StrictWideAccess      bool // one to a float or to 64 bits does, unless it is aligned to a word
	ShipsWithGCC          bool // predictions assume GCC, whatever built the input

	// BitFieldsIgnoreType is the compiler, if any, under which they follow each other
	// with no regard to units. A zero width then aligns to ZeroWidthAlign.
	BitFieldsIgnoreType Compiler
	ZeroWidthAlign      Bytes

	// NoRules is set for a machine whose layouts are measured, not predicted.
	NoRules bool

	twinOf *Target
}

// Rules returns the target whose rules t has: t itself, or the one from which it differs
// only in its system's headers. A binary seldom tells two such targets apart.
func (t *Target) Rules() *Target { return cmp.Or(t.twinOf, t) }

// Microsoft reports whether t follows the Microsoft C++ ABI and not Itanium.
func (t *Target) Microsoft() bool { return t.System == "msvc" }

// Windows reports whether t is MSVC or MinGW.
func (t *Target) Windows() bool { return t.System == "msvc" || t.System == "mingw" }

// X86 reports whether t is for a machine of the x86 family, of any width.
func (t *Target) X86() bool { return t.Arch == "x86_64" || t.Arch == "i386" || t.Arch == "x32" }

// TargetNames returns the short name of every target that has rules of its own, or that
// a binary can be taken for.
func TargetNames() (names []string) {
	for _, t := range targets {
		names = append(names, t.Name)
	}
	return names
}

// ParseTarget is FindTarget with an error that lists the choices.
func ParseTarget(name string) (*Target, error) {
	if t := FindTarget(name); t != nil {
		return t, nil
	}
	return nil, fmt.Errorf("unknown ABI %q; give one of these, or a triple that stands for one: %s", name, strings.Join(TargetNames(), ", "))
}

// UnknownTarget describes a machine for which there are no rules.
func UnknownTarget(arch, system string, pointer Bytes, bigEndian bool) *Target {
	return &Target{Name: arch + "-" + system, Arch: arch, System: system, Pointer: pointer, BigEndian: bigEndian, NoRules: true}
}

// FindTarget returns the target with that short name or triple, or nil.
func FindTarget(name string) *Target {
	name = strings.ToLower(name)
	if t := targetNamed(name); t != nil {
		return t
	}
	return targetOfTriple(name)
}

func targetNamed(name string) *Target {
	if i := slices.IndexFunc(allTargets, func(t *Target) bool { return t.Name == name }); i >= 0 {
		return allTargets[i]
	}
	return nil
}
