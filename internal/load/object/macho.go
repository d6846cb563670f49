package object

import (
	"debug/macho"
	"fmt"
	"strings"

	"github.com/structlens/structlens/model"
)

type machOFile struct {
	*macho.File
	data     []byte
	wordSize int
}

var machOArchs = map[macho.Cpu]string{
	macho.CpuAmd64: "x86_64", macho.CpuArm64: "aarch64", macho.Cpu386: "i386", macho.CpuArm: "arm",
	macho.CpuPpc: "powerpc", macho.CpuPpc64: "powerpc64", 0x200000c: "arm64_32",
}

// ParseMachO reads a Mach-O file of one architecture.
func ParseMachO(data []byte) (*File, error) {
	headers, err := guarded(macho.NewFile, data)
	if err != nil {
		return nil, err
	}
	m := &machOFile{File: headers, data: data, wordSize: 4}
	if m.Magic == macho.Magic64 {
		m.wordSize = 8
	}
	arch, known := machOArchs[m.Cpu]
	if !known {
		arch = fmt.Sprintf("cpu%#x", uint32(m.Cpu))
	}
	f := &File{
		Format: "Mach-O", Linked: m.Type != macho.TypeObj, BuildID: m.uuid(), Sections: Sections{},
		Target: findTarget(arch, "apple", model.Bytes(m.wordSize), data[0] == 0xfe),
		Image:  Image{Symbols: m.definedSymbols}, exporter: m, Map: m.linkMap,
	}
	f.DebugSection = m.debugSection
	f.Executable = m.Type == macho.TypeExec
	const typeDSYM = 10
	if m.Type != typeDSYM {
		f.Image.Memory = m.memory
	}
	// References between debug sections need no relocation here, even in objects.
	for _, s := range m.Sections {
		if name := dwarfName(s.Name); name != "" {
			stored, err := slice(data, uint64(s.Offset), s.Size)
			if err == nil {
				f.Sections[name], err = plainSection(s.Name, stored)
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", s.Name, err)
			}
		}
	}
	return f, nil
}

func (m *machOFile) uuid() []byte {
	const commandUUID, size = 0x1b, 24
	for _, command := range m.Loads {
		if raw := command.Raw(); len(raw) == size && m.ByteOrder.Uint32(raw) == commandUUID {
			return raw[8:]
		}
	}
	return nil
}

func (m *machOFile) definedSymbols(prefix string) (found []Symbol) {
	if m.Symtab == nil {
		return nil
	}
	var addresses []uint64
	for _, s := range m.Sections {
		addresses = append(addresses, s.Addr+s.Size)
	}
	const debuggingBits = 0xe0
	for _, s := range m.Symtab.Syms {
		if s.Sect == 0 || s.Type&debuggingBits != 0 {
			continue
		}
		addresses = append(addresses, s.Value)
		if name := strings.TrimPrefix(s.Name, "_"); strings.HasPrefix(name, prefix) {
			found = append(found, Symbol{Name: name, Address: s.Value})
		}
	}
	return sizeByNeighbours(found, addresses)
}

func (m *machOFile) memory() *Memory {
	memory := &Memory{bigEndian: m.data[0] == 0xfe, pointerSize: m.wordSize}
	text := m.Segment("__TEXT")
	if m.Type != macho.TypeObj && text != nil {
		// A chained fixup keeps its target in the low bits, as an address or as
		// an offset from the image's start.
		memory.decode = func(stored uint64) uint64 {
			target := stored & (1<<36 - 1)
			if target < text.Addr {
				target += text.Addr
			}
			return target
		}
	}
	for _, s := range m.Sections {
		data, err := slice(m.data, uint64(s.Offset), s.Size)
		if err != nil || s.Offset == 0 || s.Seg == "__DWARF" {
			continue
		}
		memory.regions = append(memory.regions, region{s.Addr, data})
		for _, r := range s.Relocs {
			f := fixup{address: s.Addr + uint64(r.Addr), inPlace: true}
			if r.Extern && m.Symtab != nil && uint(r.Value) < uint(len(m.Symtab.Syms)) {
				f.target = m.Symtab.Syms[r.Value].Value
			}
			memory.fixups = append(memory.fixups, f)
		}
	}
	return memory.sorted()
}

// IsMachO reports whether data starts like a Mach-O file of one architecture.
func IsMachO(data []byte) bool {
	if len(data) < 4 {
		return false
	}
	return uint32(readUint(data[:4], true))&^1 == macho.Magic32 || uint32(readUint(data[:4], false))&^1 == macho.Magic32
}

// IsFat reports whether data starts like a universal binary. A Java class has
// the same magic number, followed by a version of 45 or more.
func IsFat(data []byte) bool {
	return len(data) >= 8 && uint32(readUint(data[:4], true))&^1 == macho.MagicFat && readUint(data[4:8], true) < 45
}

// FatSlices returns the files in a universal binary. They may be archives,
// which debug/macho refuses.
func FatSlices(data []byte) (members []Member, err error) {
	word := 4 + 4*uint64(data[3]&1)
	entrySize := 8 + 3*word
	for i := range readUint(data[4:8], true) {
		entry, err := slice(data, 8+i*entrySize, entrySize)
		if err != nil {
			return nil, err
		}
		contents, err := slice(data, readUint(entry[8:8+word], true), readUint(entry[8+word:8+2*word], true))
		if err != nil {
			return nil, err
		}
		members = append(members, Member{Name: machOArchs[macho.Cpu(readUint(entry[:4], true))], Data: contents})
	}
	return members, nil
}
