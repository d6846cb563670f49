package model

import (
	"fmt"
	"slices"
	"strings"
)

// Target describes an ABI: the facts about a machine and its system that the
// layout rules depend on.
type Target struct {
	Name      string // Arch, a hyphen and System
	Arch      string
	System    string // linux, none, apple, mingw or msvc
	BigEndian bool

	// Sizes.
	Pointer, Int, Long, WChar, Double, LongDouble Bytes

	// Alignments inside a record. Other scalars align to their size, up to
	// MaxScalarAlign.
	Align64         Bytes // of 8-byte integers and double
	LongDoubleAlign Bytes
	MaxScalarAlign  Bytes
	MaxBitIntAlign  Bytes
	MaxVectorAlign  Bytes // zero for no limit
	MaxAtomicSize   Bytes // clang aligns an _Atomic up to this size to its size

	MicrosoftBitFields    bool // bit-fields of different sizes never share a unit
	UnnamedBitFieldsAlign bool // they raise the record's alignment like named ones
	BitFieldsIgnoreType   bool // under GCC they follow each other with no regard to units
	TailPaddingPOD11      bool // C++11's POD, not C++03's, keeps its tail padding
	ShortEnums            bool // GCC makes an enum as small as its values allow
	StrictAlignment       bool // an unaligned access faults

	// NoRules is set for a machine whose layouts are measured, not predicted.
	NoRules bool
}

// Microsoft reports whether t follows the Microsoft C++ ABI and not Itanium.
func (t *Target) Microsoft() bool { return t.System == "msvc" }

// Windows reports whether t is MSVC or MinGW.
func (t *Target) Windows() bool { return t.System == "msvc" || t.System == "mingw" }

// TargetNames returns the short name of every target that has rules.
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
	return nil, fmt.Errorf("unknown ABI %q; give a target triple or one of %s", name, strings.Join(TargetNames(), ", "))
}

// UnknownTarget describes a machine for which there are no rules.
func UnknownTarget(arch, system string, pointer Bytes, bigEndian bool) *Target {
	return &Target{Name: arch + "-" + system, Arch: arch, System: system, Pointer: pointer, BigEndian: bigEndian, NoRules: true}
}

// FindTarget returns the target with that short name or triple, or nil.
func FindTarget(name string) *Target {
	arch, rest, _ := strings.Cut(strings.ToLower(name), "-")
	arch = canonicalArch(arch, rest)
	system := canonicalSystem(arch, rest)
	for _, t := range targets {
		if t.Arch == arch && t.System == system {
			return t
		}
	}
	return nil
}

var archAliases = map[string]string{
	"amd64": "x86_64", "x64": "x86_64", "x86": "i386", "i486": "i386", "i586": "i386", "i686": "i386",
	"arm64": "aarch64", "arm64e": "aarch64", "ppc": "powerpc", "ppcle": "powerpcle",
	"ppc64": "powerpc64", "ppc64le": "powerpc64le",
}

func canonicalArch(arch, rest string) string {
	if alias, ok := archAliases[arch]; ok {
		arch = alias
	}
	switch {
	case arch == "x86_64" && strings.HasSuffix(rest, "x32"):
		return "x32"
	case strings.HasPrefix(arch, "riscv") && len(arch) > len("riscv32"):
		return arch[:len("riscv32")]
	case strings.HasPrefix(arch, "arm") && arch != "arm64_32", strings.HasPrefix(arch, "thumb"):
		if strings.Contains(arch, "eb") {
			return "armeb"
		}
		if strings.HasSuffix(arch, "v6m") || strings.HasSuffix(arch, "v8m.base") {
			return "armv6m"
		}
		return "arm"
	default:
		return arch
	}
}

func canonicalSystem(arch, rest string) string {
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(rest, word) })
	}
	switch {
	case has("mingw", "windows-gnu"):
		return "mingw"
	case has("msvc", "windows", "win32"):
		return "msvc"
	case has("apple", "darwin", "macos"):
		return "apple"
	case has("linux", "bsd"):
		return "linux"
	case arch == "avr" && rest == "", strings.HasPrefix(arch, "bpf"), arch == "wasm32" && !has("emscripten"):
		return "none"
	case !has("none", "elf", "eabi"):
		return ""
	case strings.HasPrefix(arch, "arm"), arch == "avr":
		return "none"
	default:
		return "linux" // elsewhere bare metal has the System V rules
	}
}
