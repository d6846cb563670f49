package btf

import (
	"slices"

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
	for id := t.first(); id < t.end(); id++ {
		if h := t.head(id); h.kind != kindInt && (h.kind != kindStruct || !h.named || registers != nil) {
			continue
		}
		e := t.entry(id)
		name, _ := t.name(e.name())
		if e.kind() == kindInt && e.size() == 4 && model.ScalarNamed(model.PlainScalarName(name), false) == model.Long {
			pointer = 4
		} else if e.kind() == kindStruct && name == "pt_regs" {
			registers = t.memberNames(e, 2)
		}
	}
	variant := pointer / 8 * 2
	if t.BigEndian {
		variant++
	}
	for _, kernel := range kernels {
		if arch := kernel.archs[variant]; arch != "" && slices.Contains(registers, kernel.register) {
			return model.FindTarget(arch + "-linux")
		}
	}
	arch := [4]string{"32bit", "32bit_be", "bpfel", "bpfeb"}[variant]
	if pointer == 4 {
		return model.UnknownTarget(arch, "unknown", pointer, t.BigEndian)
	}
	return model.FindTarget(arch)
}

// memberNames lists the first members of a record, with those of its anonymous members
// down to a depth.
func (t *Table) memberNames(e entry, depth int) (names []string) {
	const most = 64
	for i := range min(e.count(), most) {
		name, _ := t.name(e.item(i)[0])
		names = append(names, name)
		if id := typeID(e.item(i)[1]); name == "" && depth > 0 && t.head(id).isRecord() {
			names = append(names, t.memberNames(t.entry(id), depth-1)...)
		}
	}
	return names
}
