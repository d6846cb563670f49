package object

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/structlens/structlens/model"
)

// elfArchs names a machine by word size and byte order: 32-bit little-endian,
// 32-bit big, 64-bit little, 64-bit big.
var elfArchs = map[elf.Machine][4]string{
	elf.EM_386:     {"i386"},
	elf.EM_X86_64:  {"x32", "", "x86_64"},
	elf.EM_AARCH64: {"aarch64_ilp32", "", "aarch64", "aarch64_be"},
	elf.EM_ARM:     {"arm", "armeb"},
	elf.EM_RISCV:   {"riscv32", "", "riscv64"},
	elf.EM_PPC:     {"powerpcle", "powerpc"},
	elf.EM_PPC64:   {"", "", "powerpc64le", "powerpc64"},
	elf.EM_S390:    {"", "s390", "", "s390x"},
	elf.EM_MIPS:    {"mipsel", "mips", "mips64el", "mips64"},
	elf.EM_AVR:     {"avr"},
	elf.EM_BPF:     {"", "", "bpfel", "bpfeb"},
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
	arch, system := elfArchs[e.Machine][variant], "linux"
	switch {
	case arch == "":
		name := strings.ToLower(strings.TrimPrefix(e.Machine.String(), "EM_"))
		return model.UnknownTarget(name, "elf", model.Bytes(e.wordSize), e.bigEndian), nil
	case e.Machine == elf.EM_AVR, e.Machine == elf.EM_BPF:
		system = "none"
	case e.Machine == elf.EM_ARM:
		arch, system = e.armVariant(arch)
	}
	return findTarget(arch, system, model.Bytes(e.wordSize), e.bigEndian), nil
}

// armVariant tells bare metal from Linux, and the cores that cannot access
// unaligned data from the rest, by the build attributes of the ARM EABI.
func (e *elfFile) armVariant(arch string) (_, system string) {
	const (
		tagArch, tagProfile, tagEnumSize = 6, 7, 26
		v6M, v6SM, v8MBaseline           = 11, 12, 16
		smallestEnums                    = 1
	)
	attributes := armAttributes(e.named(".ARM.attributes"))
	switch cpu, profile := attributes[tagArch], attributes[tagProfile]; {
	case arch == "arm" && (cpu == v6M || cpu == v6SM || cpu == v8MBaseline):
		return "armv6m", "none"
	case profile == 'M' || profile == 'R' || attributes[tagEnumSize] == smallestEnums:
		return arch, "none"
	default:
		return arch, "linux"
	}
}

// armAttributes returns the numeric attributes that lead the "aeabi" section.
func armAttributes(section []byte) map[uint64]uint64 {
	const tagAndSize = 5
	attributes := map[uint64]uint64{}
	_, rest, _ := bytes.Cut(section, []byte("aeabi\x00"))
	rest = rest[min(tagAndSize, len(rest)):]
	for {
		tag, n := binary.Uvarint(rest)
		if n <= 0 || tag == 32 { // compatibility, which follows all that we use
			return attributes
		}
		rest = rest[n:]
		if tag == 4 || tag == 5 || tag > 32 && tag%2 == 1 {
			_, rest, _ = bytes.Cut(rest, []byte{0})
		} else if value, n := binary.Uvarint(rest); n > 0 {
			if _, seen := attributes[tag]; !seen {
				attributes[tag] = value
			}
			rest = rest[n:]
		}
	}
}
