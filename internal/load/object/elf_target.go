package object

import (
	"bytes"
	"cmp"
	"debug/elf"
	"fmt"
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
)

// elfArchs names a machine by word size and byte order: 32-bit little-endian,
// 32-bit big, 64-bit little, 64-bit big.
var elfArchs = map[elf.Machine][4]string{
	elf.EM_386:       {"i386"},
	elf.EM_X86_64:    {"x32", "", "x86_64"},
	elf.EM_AARCH64:   {"aarch64_ilp32", "", "aarch64", "aarch64_be"},
	elf.EM_ARM:       {"arm", "armeb"},
	elf.EM_RISCV:     {"riscv32", "", "riscv64"},
	elf.EM_PPC:       {"powerpcle", "powerpc"},
	elf.EM_PPC64:     {"", "", "powerpc64le", "powerpc64"},
	elf.EM_S390:      {"", "s390", "", "s390x"},
	elf.EM_MIPS:      {"mipsel", "mips", "mips64el", "mips64"},
	elf.EM_AVR:       {"avr"},
	elf.EM_MSP430:    {"msp430"},
	elf.EM_XTENSA:    {"xtensa"},
	elf.EM_LOONGARCH: {"loongarch32", "", "loongarch64"},
	elf.EM_BPF:       {"", "", "bpfel", "bpfeb"},
}

// wordAddressed lists the machines whose bytes are wider than 8 bits.
var wordAddressed = map[elf.Machine]string{
	elf.EM_TI_C2000: "TI C2000", elf.EM_TI_C5500: "TI C55x", elf.EM_SHARC: "SHARC",
}

func (e *elfFile) target() (*model.Target, error) {
	if name, ok := wordAddressed[e.Machine]; ok {
		return nil, fmt.Errorf("it is built for the %s, whose bytes are wider than 8 bits; structlens does not support that", name)
	}
	variant := e.wordSize / 8 * 2
	if e.bigEndian {
		variant++
	}
	arch, system := elfArchs[e.Machine][variant], ""
	switch e.Machine {
	case elf.EM_AVR, elf.EM_BPF, elf.EM_MSP430, elf.EM_XTENSA:
		system = "none"
	case elf.EM_ARM:
		arch, system = e.armVariant(arch)
	case elf.EM_MIPS:
		const flagN32 = 0x20
		if e.flags&flagN32 != 0 {
			arch = strings.Replace(arch, "mips", "mipsn32", 1)
		}
	case elf.EM_RISCV:
		if e.isBareMetal() {
			system = "none"
		}
	default:
	}
	if arch == "" {
		return model.UnknownTarget(e.machineName(), "elf", model.Bytes(e.wordSize), e.bigEndian), nil
	}
	return findTarget(arch, cmp.Or(system, e.hostedSystem(arch)), model.Bytes(e.wordSize), e.bigEndian), nil
}

func (e *elfFile) machineName() string {
	name, known := strings.CutPrefix(e.Machine.String(), "EM_")
	if !known || strings.Contains(name, "+") { // debug/elf counts on from the nearest name
		return fmt.Sprintf("machine%#x", uint16(e.Machine))
	}
	return strings.ToLower(name)
}

func (e *elfFile) osABI() elf.OSABI { return elf.OSABI(e.data[elf.EI_OSABI]) }

func (e *elfFile) has(section string) bool { return e.sectionNamed(section) != nil }

// hostedSystem looks for the signs of a system only on the machines where its rules
// are not those of GNU/Linux.
func (e *elfFile) hostedSystem(arch string) string {
	for _, system := range []struct {
		name  string
		shows func() bool
	}{{"android", e.isAndroid}, {"musl", e.usesMusl}, {"freebsd", e.isFreeBSD}} {
		t := model.FindTarget(arch + "-" + system.name)
		if t != nil && t.Rules().System != "linux" && system.shows() {
			return system.name
		}
	}
	return "linux"
}

// isAndroid knows an object by the NDK's compiler.
func (e *elfFile) isAndroid() bool {
	return e.has(".note.android.ident") || bytes.Contains(e.named(".comment"), []byte("Android ("))
}

func (e *elfFile) usesMusl() bool {
	names := e.named(".dynstr")
	return bytes.Contains(names, []byte("\x00libc.musl-")) || bytes.Contains(names, []byte("\x00libc.so\x00"))
}

func (e *elfFile) isFreeBSD() bool { return e.osABI() == elf.ELFOSABI_FREEBSD }

// isBareMetal reports whether a RISC-V file shows no sign of a system. Clang marks the
// stack of any object, so that counts only with 64 bits, where Linux is the likelier.
func (e *elfFile) isBareMetal() bool {
	hosted := e.osABI() != elf.ELFOSABI_NONE || e.wordSize == 8 && e.has(".note.GNU-stack")
	return !hosted && !slices.ContainsFunc([]string{".dynamic", ".note.ABI-tag", ".note.go.buildid", ".modinfo", "__ex_table"}, e.has)
}
