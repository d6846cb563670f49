package model

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Compiler is a family of compilers that share layout habits.
type Compiler uint8

// The families.
const (
	OtherCompiler Compiler = iota
	GCC
	Clang
	MSVC
)

// Producer is the compiler that built a unit.
type Producer struct {
	Text     string // as recorded
	Compiler Compiler
	Version  string // "12.2.0"
	Major    int
	Std      int      // the year of the C++ standard; zero if not recorded
	Flags    []string // recorded options that bear on layout, in order
	// HidesAtomic is set for DWARF before version 5, which cannot say that a type is _Atomic.
	HidesAtomic bool
}

var (
	gccProducer   = regexp.MustCompile(`^GNU (?:C\+\+|C|Objective-C\+\+|Objective-C|GIMPLE)(\d\d|\d[A-Za-z])? ((\d+)[\d.]*)`)
	clangProducer = regexp.MustCompile(`(?:clang|LLVM) version ((\d+)[\d.]*)`)
	msvcProducer  = regexp.MustCompile(`^MSVC ((\d+)[\d.]*)`)
	rustProducer  = regexp.MustCompile(`\(rustc version (\d[\w.-]*)`)
	layoutFlag    = regexp.MustCompile(`^-(std=.*|gstrict-dwarf|gcodeview|femit-class-debug-always|fstandalone-debug|f(no-)?(pack-struct|short-enums|short-wchar)(=\d+)?|` +
		`f(abi-version|clang-abi-compat)=.*|m(no-)?(ms-bitfields|align-double|strict-align|unaligned-access|avx|avx2|avx512f|vx)|` +
		`mmmx|m(96|128)bit-long-double|mabi=ieeelongdouble|mlong-double-\d+|mstructure-size-boundary=\d+)$`)
)

// BTFProducer is the text of the producer of types that were read from BTF, which names
// no compiler.
const BTFProducer = "any compiler, through BTF"

const oldDWARF = "-gdwarf-4"

// ParseProducer reads a compiler's description of itself.
func ParseProducer(text string) *Producer {
	p := &Producer{Text: text}
	if m := gccProducer.FindStringSubmatch(text); m != nil {
		p.Compiler, p.Version = GCC, m[2]
		p.Major, _ = strconv.Atoi(m[3]) // zero, for unknown, if it overflows
		if year, err := strconv.Atoi(m[1]); err == nil && strings.Contains(m[0], "++") {
			p.Std = 1990 + (year+10)%100 // 98 is 1998, and 03 is 2003
		}
	} else if m := clangProducer.FindStringSubmatch(text); m != nil {
		p.Compiler, p.Version = Clang, m[1]
		p.Major, _ = strconv.Atoi(m[2])
	} else if m := msvcProducer.FindStringSubmatch(text); m != nil {
		p.Compiler, p.Version = MSVC, m[1]
		p.Major, _ = strconv.Atoi(m[2])
	}
	for word := range strings.FieldsSeq(text) {
		if word[0] == '-' && layoutFlag.MatchString(word) {
			p.Flags = append(p.Flags, word)
		}
		p.HidesAtomic = p.HidesAtomic || word == oldDWARF
	}
	return p
}

func (p *Producer) family() Compiler {
	if p == nil {
		return OtherCompiler
	}
	return p.Compiler
}

// String names the compiler and its version.
func (p *Producer) String() string {
	if p.Compiler == OtherCompiler {
		if m := rustProducer.FindStringSubmatch(p.Text); m != nil {
			return "rustc " + m[1]
		}
		name, _, _ := strings.Cut(p.Text, " -")
		return name
	}
	return strings.TrimSpace([...]string{GCC: "GCC", Clang: "clang", MSVC: "MSVC"}[p.Compiler] + " " + p.Version)
}

// Brief returns text that ParseProducer reads back, with nothing in it but what
// bears on layout.
func (p *Producer) Brief() string {
	name := p.String()
	switch {
	case p.Compiler == GCC && p.Std != 0:
		name = fmt.Sprintf("GNU C++%02d %s", p.Std%100, p.Version)
	case p.Compiler == GCC:
		name = "GNU C " + p.Version
	case p.Compiler == Clang:
		name = "clang version " + p.Version
	}
	if p.HidesAtomic {
		name += " " + oldDWARF
	}
	return strings.Join(append([]string{name}, p.Flags...), " ")
}

// RecordsAlignment reports whether the compiler writes alignment attributes into
// its debug info for a target.
func (p *Producer) RecordsAlignment(t *Target) bool {
	if p == nil || t.Microsoft() || slices.Contains(p.Flags, "-gstrict-dwarf") || slices.Contains(p.Flags, "-gcodeview") {
		return false
	}
	return p.Compiler == Clang || p.Compiler == GCC && p.Major >= 7
}

// FlattensArrays reports whether an array of arrays may have been recorded as one array.
func (p *Producer) FlattensArrays() bool { return p != nil && p.Text == BTFProducer }

// IsLinkTime reports whether GCC has left a unit's code to link-time optimisation.
func (p *Producer) IsLinkTime() bool { return p.Compiler == GCC && strings.Contains(p.Text, " -flto") }

// Switch tells how an on/off option such as "-mms-bitfields" was last set.
func (p *Producer) Switch(option string) (on, given bool) {
	for _, flag := range p.Flags {
		if flag == option || flag == option[:2]+"no-"+option[2:] { // "-mno-ms-bitfields"
			on, given = flag == option, true
		}
	}
	return on, given
}

// Number returns the last value of an option such as "-fpack-struct=", or zero.
func (p *Producer) Number(option string) (n int) {
	for _, flag := range p.Flags {
		if value, ok := strings.CutPrefix(flag, option); ok {
			n, _ = strconv.Atoi(value)
		}
	}
	return n
}
