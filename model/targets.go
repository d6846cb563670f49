package model

import "slices"

// Each row is held against clang, and where one is packaged against GCC, by
// TestWideRecords in fixtures/conformance.
var targets = []*Target{
	row("x86_64", "linux", lp64, x87),
	row("x86_64", "android", lp64),
	row("i386", "linux", ilp32, x87, align64To4),
	row("i386", "android", ilp32, align64To4, func(t *Target) { t.LongDoubleAlign = 4 }),
	row("x32", "linux", ilp32, quad, int128, atomicsTo(16), func(t *Target) { t.LongDoubleFormat = X87 }),
	row("aarch64", "linux", lp64, aapcs64),
	row("aarch64_be", "linux", lp64, aapcs64, bigEndian),
	row("arm", "linux", ilp32, aapcs32),
	row("armeb", "linux", ilp32, aapcs32, bigEndian),
	row("arm", "android", ilp32, aapcs32, func(t *Target) { t.MaxVectorAlign = 0 }),
	row("arm", "apcs", ilp32, apcs),
	row("arm", "none", ilp32, aapcs32, shortEnums, strictWide, atomicsTo(4)),
	row("armeb", "none", ilp32, aapcs32, shortEnums, strictWide, atomicsTo(4), bigEndian),
	row("armv6m", "none", ilp32, aapcs32, shortEnums, atomicsTo(4), strict),
	row("armv7", "none", ilp32, aapcs32, shortEnums, strictWide),
	row("armebv7", "none", ilp32, aapcs32, shortEnums, strictWide, bigEndian),
	riscv32, twin(riscv32, "none"),
	riscv64, twin(riscv64, "none"),
	row("loongarch64", "linux", lp64, atomicsTo(8)),
	row("powerpc", "linux", ilp32, doubleDouble, bigEndian, atomicsTo(4)),
	row("powerpc", "musl", ilp32, bigEndian, atomicsTo(4)),
	row("powerpcle", "linux", ilp32, doubleDouble, atomicsTo(4)),
	row("powerpc64", "linux", lp64, doubleDouble, bigEndian),
	row("powerpc64", "musl", lp64, plainLongDouble, bigEndian),
	row("powerpc64le", "linux", lp64, doubleDouble),
	row("powerpc64le", "musl", lp64, plainLongDouble),
	row("s390x", "linux", lp64, bigEndian, func(t *Target) { t.LongDoubleAlign, t.MaxScalarAlign = 8, 8 }),
	row("mips", "linux", ilp32, strict, bigEndian, atomicsTo(4)),
	row("mipsel", "linux", ilp32, strict, atomicsTo(4)),
	row("mipsn32", "linux", ilp32, quad, int128, strict, bigEndian),
	row("mipsn32el", "linux", ilp32, quad, int128, strict),
	row("mips64", "linux", lp64, strict, bigEndian, atomicsTo(8)),
	row("mips64el", "linux", lp64, strict, atomicsTo(8)),
	row("xtensa", "none", ilp32, xtensa, strict, atomicsTo(4)),
	row("avr", "none", sixteenBit, avr),
	row("msp430", "none", sixteenBit, msp430, strict),
	row("bpfel", "none", lp64, plainLongDouble, atomicsTo(8)),
	row("bpfeb", "none", lp64, plainLongDouble, atomicsTo(8), bigEndian),
	row("wasm32", "none", ilp32, quad, int128, pod11),
	row("wasm32", "emscripten", ilp32, quad, int128, pod11, func(t *Target) { t.LongDoubleAlign = 8 }),
	row("x86_64", "apple", lp64, x87, func(t *Target) { t.MaxVectorAlign = 16 }),
	row("aarch64", "apple", lp64, arm64, plainLongDouble, pod11),
	row("x86_64", "cygwin", lp64, x87, shortWChar),
	row("i386", "cygwin", ilp32, x87, shortWChar),
	row("x86_64", "mingw", lp64, windows, x87),
	row("i386", "mingw", ilp32, windows, x87),
	row("aarch64", "mingw", lp64, windows, arm64, plainLongDouble),
	row("x86_64", "msvc", lp64, windows, plainLongDouble),
	row("i386", "msvc", ilp32, windows),
	row("aarch64", "msvc", lp64, windows, arm64, plainLongDouble),
}

var (
	riscv32 = row("riscv32", "linux", ilp32, quad, strict, atomicsTo(16))
	riscv64 = row("riscv64", "linux", lp64, strict)
)

// twins lists, for a row, the other systems that have its rules on its machine.
var twins = map[string][]string{
	"x86_64-linux":      {"musl", "freebsd", "netbsd", "openbsd", "none"},
	"i386-linux":        {"musl", "freebsd", "netbsd", "openbsd", "none"},
	"x32-linux":         {"musl"},
	"aarch64-linux":     {"musl", "android", "freebsd", "netbsd", "openbsd", "none"},
	"aarch64_be-linux":  {"musl", "netbsd", "none"},
	"arm-linux":         {"musl", "freebsd", "netbsd_eabi", "openbsd"},
	"armeb-linux":       {"musl", "netbsd_eabi"},
	"riscv32-linux":     {"musl"},
	"riscv64-linux":     {"musl", "android", "freebsd", "netbsd", "openbsd"},
	"loongarch64-linux": {"musl", "none"},
	"powerpc-linux":     {"none"},
	"powerpc-musl":      {"freebsd", "netbsd", "openbsd"},
	"powerpcle-linux":   {"none"},
	"powerpc64-linux":   {"netbsd", "none"},
	"powerpc64-musl":    {"freebsd", "openbsd"},
	"powerpc64le-linux": {"none"},
	"powerpc64le-musl":  {"freebsd"},
	"s390x-linux":       {"musl"},
	"mips-linux":        {"musl", "freebsd", "netbsd", "none"},
	"mipsel-linux":      {"musl", "freebsd", "netbsd", "none"},
	"mips64-linux":      {"musl", "openbsd", "none"},
	"mips64el-linux":    {"musl", "openbsd", "none"},
	"wasm32-none":       {"wasi"},
}

var allTargets = withTwins()

func withTwins() []*Target {
	all := slices.Clone(targets)
	for _, t := range targets {
		for _, system := range twins[t.Name] {
			all = append(all, twin(t, system))
		}
	}
	return all
}

type trait func(*Target)

func row(arch, system string, traits ...trait) *Target {
	t := &Target{Int: 4, WChar: 4, Double: 8, Align64: 8, MaxScalarAlign: 16}
	t.setName(arch, system)
	for _, apply := range traits {
		apply(t)
	}
	if t.MaxBitIntAlign == 0 {
		t.MaxBitIntAlign = t.Align64
	}
	return t
}

func twin(of *Target, system string) *Target {
	t := *of
	t.setName(of.Arch, system)
	t.twinOf = of
	return &t
}

func (t *Target) setName(arch, system string) {
	t.Name, t.Arch, t.System, t.Triple = arch+"-"+system, arch, system, usualTriple(arch, system)
}

func lp64(t *Target)       { t.Pointer, t.Long, t.MaxAtomicSize, t.Int128 = 8, 8, 16, true; quad(t) }
func ilp32(t *Target)      { t.Pointer, t.Long, t.MaxAtomicSize = 4, 4, 8; plainLongDouble(t) }
func sixteenBit(t *Target) { t.Pointer, t.Int, t.Long, t.WChar, t.LongDoubleFormat = 2, 2, 4, 2, IEEE }
func quad(t *Target)       { t.LongDouble, t.LongDoubleAlign, t.LongDoubleFormat = 16, 16, IEEE }
func doubleDouble(t *Target) {
	t.LongDouble, t.LongDoubleAlign, t.LongDoubleFormat = 16, 16, DoubleDouble
}
func plainLongDouble(t *Target) { t.LongDouble, t.LongDoubleAlign, t.LongDoubleFormat = 8, 8, IEEE }
func int128(t *Target)          { t.Int128 = true }
func align64To4(t *Target)      { t.Align64 = 4 }
func bigEndian(t *Target)       { t.BigEndian = true }
func shortEnums(t *Target)      { t.ShortEnums = true }
func shortWChar(t *Target)      { t.WChar = 2 }
func strict(t *Target)          { t.StrictAlignment = true }
func strictWide(t *Target)      { t.StrictWideAccess = true }
func pod11(t *Target)           { t.TailPaddingPOD11 = true }
func windows(t *Target)         { t.Long, t.WChar, t.MicrosoftBitFields = 4, 2, true }
func aapcs32(t *Target)         { t.UnnamedBitFieldsAlign, t.MaxVectorAlign = true, 8 }
func arm64(t *Target)           { t.MaxVectorAlign, t.MaxBitIntAlign = 16, 16 }
func aapcs64(t *Target)         { t.UnnamedBitFieldsAlign = true; arm64(t) }
func xtensa(t *Target)          { t.WChar, t.ClangAlignsUnnamed, t.ShipsWithGCC = 2, true, true }

func atomicsTo(size Bytes) trait { return func(t *Target) { t.MaxAtomicSize = size } }

// x87 pads 80 bits to whole words.
func x87(t *Target) {
	t.LongDoubleFormat = X87
	if t.Pointer == 4 {
		t.LongDouble, t.LongDoubleAlign = 12, 4
	}
}

// apcs is ARM's ABI from before the EABI.
func apcs(t *Target) {
	t.Align64, t.LongDoubleAlign, t.MaxScalarAlign, t.MinRecordAlign = 4, 4, 4, 4
	t.BitFieldsIgnoreType, t.ZeroWidthAlign = Clang, 4
}

func avr(t *Target) {
	t.Double, t.LongDouble = 4, 4
	t.Align64, t.LongDoubleAlign, t.MaxScalarAlign = 1, 1, 1
	t.BitFieldsIgnoreType, t.ZeroWidthAlign, t.ShipsWithGCC = GCC, 1, true
}

func msp430(t *Target) {
	t.LongDouble = 8
	t.Align64, t.LongDoubleAlign, t.MaxScalarAlign = 2, 2, 2
}
