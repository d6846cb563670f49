package model

// Each row is held against clang, and where one is packaged against GCC, by
// TestWideRecords in fixtures/conformance.
var targets = []*Target{
	row("x86_64", "linux", lp64),
	row("i386", "linux", ilp32, x87, func(t *Target) { t.Align64 = 4 }),
	row("x32", "linux", ilp32, quad, func(t *Target) { t.MaxAtomicSize = 16 }),
	row("aarch64", "linux", lp64, aapcs64),
	row("aarch64_be", "linux", lp64, aapcs64, bigEndian),
	row("arm", "linux", ilp32, aapcs32),
	row("armeb", "linux", ilp32, aapcs32, bigEndian),
	row("arm", "none", ilp32, aapcs32, cortexM),
	row("armeb", "none", ilp32, aapcs32, cortexM, bigEndian),
	row("armv6m", "none", ilp32, aapcs32, cortexM, strict),
	row("riscv32", "linux", ilp32, quad, strict, func(t *Target) { t.MaxAtomicSize = 16 }),
	row("riscv64", "linux", lp64, strict),
	row("powerpc", "linux", ilp32, quad, bigEndian, wordAtomics),
	row("powerpcle", "linux", ilp32, quad, wordAtomics),
	row("powerpc64", "linux", lp64, bigEndian),
	row("powerpc64le", "linux", lp64),
	row("s390x", "linux", lp64, bigEndian, func(t *Target) { t.LongDoubleAlign, t.MaxScalarAlign = 8, 8 }),
	row("mips", "linux", ilp32, strict, bigEndian, wordAtomics),
	row("mipsel", "linux", ilp32, strict, wordAtomics),
	row("mips64", "linux", lp64, strict, bigEndian, func(t *Target) { t.MaxAtomicSize = 8 }),
	row("mips64el", "linux", lp64, strict, func(t *Target) { t.MaxAtomicSize = 8 }),
	row("avr", "none", avr),
	row("bpfel", "none", lp64, bpf),
	row("bpfeb", "none", lp64, bpf, bigEndian),
	row("wasm32", "none", ilp32, quad, func(t *Target) { t.TailPaddingPOD11 = true }),
	row("x86_64", "apple", lp64, func(t *Target) { t.MaxVectorAlign = 16 }),
	row("aarch64", "apple", lp64, arm64, plainLongDouble, func(t *Target) { t.TailPaddingPOD11 = true }),
	row("x86_64", "mingw", lp64, windows),
	row("i386", "mingw", ilp32, windows, x87),
	row("x86_64", "msvc", lp64, windows, plainLongDouble),
	row("i386", "msvc", ilp32, windows),
	row("aarch64", "msvc", lp64, windows, arm64, plainLongDouble),
}

func row(arch, system string, traits ...func(*Target)) *Target {
	t := &Target{
		Name: arch + "-" + system, Arch: arch, System: system,
		Int: 4, WChar: 4, Double: 8, Align64: 8, MaxScalarAlign: 16,
	}
	for _, trait := range traits {
		trait(t)
	}
	if t.MaxBitIntAlign == 0 {
		t.MaxBitIntAlign = t.Align64
	}
	return t
}

func lp64(t *Target)            { t.Pointer, t.Long, t.MaxAtomicSize = 8, 8, 16; quad(t) }
func ilp32(t *Target)           { t.Pointer, t.Long, t.MaxAtomicSize = 4, 4, 8; plainLongDouble(t) }
func quad(t *Target)            { t.LongDouble, t.LongDoubleAlign = 16, 16 }
func x87(t *Target)             { t.LongDouble, t.LongDoubleAlign = 12, 4 }
func plainLongDouble(t *Target) { t.LongDouble, t.LongDoubleAlign = 8, 8 }
func bigEndian(t *Target)       { t.BigEndian = true }
func cortexM(t *Target)         { t.ShortEnums, t.MaxAtomicSize = true, 4 }
func strict(t *Target)          { t.StrictAlignment = true }
func wordAtomics(t *Target)     { t.MaxAtomicSize = 4 }
func windows(t *Target)         { t.Long, t.WChar, t.MicrosoftBitFields = 4, 2, true }
func aapcs32(t *Target)         { t.UnnamedBitFieldsAlign, t.MaxVectorAlign = true, 8 }
func arm64(t *Target)           { t.MaxVectorAlign, t.MaxBitIntAlign = 16, 16 }
func aapcs64(t *Target)         { t.UnnamedBitFieldsAlign = true; arm64(t) }
func bpf(t *Target)             { t.MaxAtomicSize = 8; plainLongDouble(t) }

func avr(t *Target) {
	t.Pointer, t.Int, t.Long, t.WChar, t.Double, t.LongDouble = 2, 2, 4, 2, 4, 4
	t.Align64, t.LongDoubleAlign, t.MaxScalarAlign = 1, 1, 1
	t.BitFieldsIgnoreType = true
}
