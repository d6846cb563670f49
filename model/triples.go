package model

import (
	"regexp"
	"slices"
	"strings"
)

// A triple is accepted only if these tables spell it out, and a row has its machine
// and system. TestEveryTripleHasItsRowsRules holds each one against clang.

// machine is the first word of some triples, with what may follow it.
type machine struct {
	arch      string
	spellings []string
	systems   []system
}

// system is what follows the machine and its vendor. The first spelling is the usual one.
type system struct {
	name      string
	spellings []string
}

var words = strings.Fields

var (
	usualSystems = []system{
		{"linux", words("linux-gnu linux")},
		{"musl", words("linux-musl")},
		{"android", words("linux-android")},
		{"freebsd", words("freebsd")},
		{"netbsd", words("netbsd")},
		{"openbsd", words("openbsd")},
		{"none", words("none-elf none elf none-eabi eabi")},
		{"apple", words("apple-macos apple-macosx apple-darwin apple-ios apple-ios-simulator apple-ios-macabi apple-tvos apple-watchos apple-xros")},
		{"cygwin", words("windows-cygnus cygwin")},
		{"mingw", words("windows-gnu mingw32")},
		{"msvc", words("windows-msvc windows win32")},
	}
	bareARM   = []system{{"none", words("none-eabi none-eabihf eabi eabihf none-elf")}}
	hostedARM = []system{
		{"linux", words("linux-gnueabihf linux-gnueabi")},
		{"musl", words("linux-musleabihf linux-musleabi")},
		{"android", words("linux-androideabi linux-android")},
		{"freebsd", words("freebsd-gnueabihf freebsd-gnueabi freebsd")},
		{"netbsd_eabi", words("netbsd-eabihf netbsd-eabi")},
		{"openbsd", words("openbsd")},
		{"apcs", words("netbsd")},
	}
	n64     = []system{{"linux", words("linux-gnuabi64")}}
	n32     = []system{{"linux", words("linux-gnuabin32")}}
	x32     = []system{{"linux", words("linux-gnux32")}, {"musl", words("linux-muslx32")}}
	bare    = []system{{"none", []string{"unknown-none", "none-elf", "none", "elf", "unknown", ""}}}
	browser = []system{
		{"none", []string{"unknown-unknown", "unknown", ""}},
		{"wasi", words("wasi wasip1 wasip2 wasip1-threads")},
		{"emscripten", words("emscripten")},
	}
)

// The versions of ARM that are not microcontrollers, and those that are.
const (
	armApplication = "v7 v7a v7l v7ve v7r v8 v8a v8l v8r v4t v5t v5te v5tej v6 v6k v6l"
	armMainline    = "v7m v7em v8m.main v8.1m.main"
	armBaseline    = "v6m v8m.base"
)

// versioned joins each prefix with each version.
func versioned(prefixes, versions string) (spellings []string) {
	for _, prefix := range words(prefixes) {
		for _, version := range words(versions) {
			spellings = append(spellings, prefix+version)
		}
	}
	return spellings
}

var machines = []machine{
	{"x86_64", words("x86_64"), usualSystems},
	{"x32", words("x86_64"), x32},
	{"i386", words("i686 i386 i486 i586"), usualSystems},
	{"aarch64", words("aarch64 arm64 arm64e"), usualSystems},
	{"aarch64_be", words("aarch64_be"), usualSystems},
	{"arm", append(versioned("arm", armApplication), "arm", "thumbv7", "thumbv7a"), hostedARM},
	{"armeb", words("armebv7 armeb armv7eb"), hostedARM},
	// A bare-metal triple that names no core, as GCC's does, is taken for a Cortex-M.
	{"arm", append(versioned("thumb arm", armMainline), "arm", "thumb"), bareARM},
	{"armeb", append(versioned("thumbeb armeb", armMainline), "armeb", "thumbeb"), bareARM},
	{"armv6m", versioned("thumb arm", armBaseline), bareARM},
	{"armv7", append(versioned("arm", armApplication), words("thumbv4t thumbv5te thumbv7 thumbv7a thumbv7r")...), bareARM},
	{"armebv7", words("armebv7r armebv7 armebv7a"), bareARM},
	{"riscv32", words("riscv32"), usualSystems},
	{"riscv64", words("riscv64"), usualSystems},
	{"loongarch64", words("loongarch64"), usualSystems},
	{"powerpc", words("powerpc ppc"), usualSystems},
	{"powerpcle", words("powerpcle ppcle"), usualSystems},
	{"powerpc64", words("powerpc64 ppc64"), usualSystems},
	{"powerpc64le", words("powerpc64le ppc64le"), usualSystems},
	{"s390x", words("s390x"), usualSystems},
	{"mips", words("mips mipsisa32r6"), usualSystems},
	{"mipsel", words("mipsel mipsisa32r6el"), usualSystems},
	{"mipsn32", words("mips64"), n32},
	{"mipsn32el", words("mips64el"), n32},
	{"mips64", words("mips64 mipsisa64r6"), slices.Concat(n64, usualSystems)},
	{"mips64el", words("mips64el mipsisa64r6el"), slices.Concat(n64, usualSystems)},
	{"xtensa", words("xtensa"), bare},
	{"avr", words("avr"), bare},
	{"msp430", words("msp430"), bare},
	{"bpfel", words("bpfel bpf"), bare},
	{"bpfeb", words("bpfeb"), bare},
	{"wasm32", words("wasm32"), browser},
}

// synonyms are the words of other toolchains for what clang spells otherwise.
var synonyms = map[string]string{
	"amd64": "x86_64", "x64": "x86_64", "x86": "i386", "thumbv7neon": "thumbv7", "gnullvm": "gnu", "msys": "cygwin", "sim": "simulator", "visionos": "xros",
	"espidf": "elf", "muslabi64": "musl", "muslgnueabi": "musleabi", "netbsdelf": "netbsd",
	"uclibcgnueabi": "gnueabi", "uclibcgnueabihf": "gnueabihf", "uclibceabi": "gnueabi", "uclibceabihf": "gnueabihf",
}

// Any word may be the vendor of a named system. Before a mere "elf" or "eabi", a word
// that is not one of these may be a system with other rules.
var bareMetalVendors = words("unknown pc none zephyr poky oe mti sde img wch esp esp32 esp32s2 esp32s3 lx106")

// detail matches a word that ends in what layouts do not depend on: the version of a
// system, or the extensions of RISC-V.
var detail = regexp.MustCompile(`^(?:(macosx?|darwin|[a-z]+os|android(?:eabi)?|[a-z]+bsd|msvc)[\d.]+|(riscv(?:32|64))[ieg][a-z_\d]*)$`)

func targetOfTriple(triple string) *Target {
	parts := strings.Split(triple, "-")
	for i, part := range parts {
		parts[i] = detail.ReplaceAllString(part, "$1$2")
		if plain, ok := synonyms[part]; ok {
			parts[i] = plain
		}
	}
	arch, rest := parts[0], strings.Join(parts[1:], "-")
	if t := spelled(arch, rest); t != nil {
		return t
	}
	vendor, afterVendor, _ := strings.Cut(rest, "-")
	switch {
	case afterVendor == "":
		return abbreviated(arch, rest)
	case isVendor(vendor, afterVendor):
		return spelled(arch, afterVendor)
	default:
		return nil
	}
}

func isVendor(word, next string) bool {
	if slices.Contains(bareMetalVendors, word) {
		return true
	}
	startsSystem := func(s system) bool {
		return slices.ContainsFunc(s.spellings, func(spelling string) bool { return strings.HasPrefix(spelling+"-", word+"-") })
	}
	namesNoSystem := next == "elf" || strings.HasPrefix(next, "eabi") || next == "unknown"
	return !namesNoSystem && !slices.ContainsFunc(usualSystems, startsSystem)
}

func spelled(arch, rest string) *Target {
	return findSystem(arch, func(s system) bool { return slices.Contains(s.spellings, rest) })
}

// abbreviated reads a short name with any spelling of its machine, such as arm64-macos.
func abbreviated(arch, name string) *Target {
	return findSystem(arch, func(s system) bool { return s.name == name || slices.Contains(s.spellings, "apple-"+name) })
}

func findSystem(arch string, matches func(system) bool) *Target {
	for _, m := range machines {
		if i := slices.IndexFunc(m.systems, matches); i >= 0 && slices.Contains(m.spellings, arch) {
			return targetNamed(m.arch + "-" + m.systems[i].name)
		}
	}
	return nil
}

// usualTriple returns the first spelling of a target.
func usualTriple(arch, name string) string {
	for _, m := range machines {
		if i := slices.IndexFunc(m.systems, func(s system) bool { return s.name == name }); i >= 0 && m.arch == arch {
			return m.spellings[0] + "-" + m.systems[i].spellings[0]
		}
	}
	return ""
}
