package btf

import (
	"slices"

	"github.com/cilium/ebpf/btf"

	"github.com/structlens/structlens/model"
)

// kernels tells each machine by a member of its kernel's struct pt_regs. The names are
// for 32-bit little-endian, 32-bit big, 64-bit little and 64-bit big.
var kernels = []struct {
	register string
	archs    [4]string
}{
	{"orig_ax", [4]string{"i386", "", "x86_64"}},
	{"orig_x0", [4]string{"", "", "aarch64", "aarch64_be"}},
	{"uregs", [4]string{"arm", "armeb"}},
	{"badaddr", [4]string{"riscv32", "", "riscv64"}},
	{"orig_gpr2", [4]string{"", "", "", "s390x"}},
	{"cp0_epc", [4]string{"mipsel", "mips", "mips64el", "mips64"}},
	{"orig_gpr3", [4]string{"powerpcle", "powerpc", "powerpc64le", "powerpc64"}},
}

// Machine returns the target of BTF that lies in no ELF file, which does not name it. A
// kernel is known by its registers. Other BTF is taken as built for BPF, whose rules are
// those of any 64-bit machine, unless its long shows that it has 32 bits.
func (t *Table) Machine() *model.Target {
	if t.base != nil {
		return t.base.Machine()
	}
	pointer, registers := model.Bytes(8), []string(nil)
	for _, own := range t.own {
		if integer, ok := own.(*btf.Int); ok && integer.Size == 4 && model.ScalarNamed(model.PlainScalarName(integer.Name), false) == model.Long {
			pointer = 4
		} else if registers == nil && own.TypeName() == "pt_regs" {
			registers = memberNames(own, 2)
		}
	}
	variant := 0 // as in kernels
	if pointer == 8 {
		variant = 2
	}
	if t.bigEndian {
		variant++
	}
	for _, kernel := range kernels {
		if arch := kernel.archs[variant]; arch != "" && slices.Contains(registers, kernel.register) {
			return model.FindTarget(arch + "-linux")
		}
	}
	arch := [4]string{"32bit", "32bit_be", "bpfel", "bpfeb"}[variant]
	if pointer == 4 {
		return model.UnknownTarget(arch, "unknown", pointer, t.bigEndian)
	}
	return model.FindTarget(arch)
}

// memberNames lists the first members of a record, with those of its anonymous members
// down to a depth.
func memberNames(record btf.Type, depth int) (names []string) {
	const most = 64
	members := membersOf(record)
	for _, m := range members[:min(len(members), most)] {
		names = append(names, m.Name)
		if m.Name == "" && depth > 0 {
			names = append(names, memberNames(m.Type, depth-1)...)
		}
	}
	return names
}
