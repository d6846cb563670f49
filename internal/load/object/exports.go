package object

import (
	"cmp"
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// exports reads the dynamic symbols. A debug file has lost those, and has each version
// in the name of an ordinary symbol.
func (e *elfFile) exports() (found []model.Symbol) {
	table := e.sectionOfType(elf.SHT_DYNSYM)
	if table == nil {
		table = e.sectionOfType(elf.SHT_SYMTAB)
	}
	symbols := e.symbols(uint32(max(slices.Index(e.Sections, table), 0)))
	versionOf := e.symbolVersions(symbols.names)
	for i := range symbols.count() {
		s := symbols.at(i)
		visibility := elf.ST_VISIBILITY(s.other)
		if s.section == 0 || elf.ST_BIND(s.info) == elf.STB_LOCAL || visibility != elf.STV_DEFAULT && visibility != elf.STV_PROTECTED {
			continue
		}
		name, version, _ := strings.Cut(prose.Printable(string(cstring(symbols.names, uint64(s.name)))), "@")
		kind := elf.ST_TYPE(s.info)
		symbol := model.Symbol{
			Name: name, Version: cmp.Or(strings.TrimPrefix(version, "@"), versionOf(i)),
			Code: kind == elf.STT_FUNC || kind == elf.STT_GNU_IFUNC, ThreadLocal: kind == elf.STT_TLS,
		}
		if !symbol.Code {
			symbol.Size = model.Bytes(min(s.size, uint64(model.MaxSize)))
		}
		found = append(found, symbol)
	}
	return found
}

// symbolVersions returns what gives the version of each dynamic symbol.
func (e *elfFile) symbolVersions(names []byte) func(symbol int) string {
	const definitionSize, isFileName, hiddenBit = 20, 1, 0x8000
	byNumber := map[uint16]string{}
	for rest := e.named(".gnu.version_d"); len(rest) >= definitionSize; {
		name, err := slice(rest, uint64(e.u32(rest[12:])), 4)
		if err == nil && e.u16(rest[2:])&isFileName == 0 {
			byNumber[e.u16(rest[4:])] = prose.Printable(string(cstring(names, uint64(e.u32(name)))))
		}
		next := uint64(e.u32(rest[16:]))
		if next == 0 {
			break
		}
		rest = rest[min(next, uint64(len(rest))):]
	}
	numbers := e.named(".gnu.version")
	return func(symbol int) string {
		if 2*symbol+2 > len(numbers) {
			return ""
		}
		return byNumber[e.u16(numbers[2*symbol:])&^hiddenBit]
	}
}

// exports reads the export directory. What has only an ordinal is named "#7".
func (c *coffFile) exports() (found []model.Symbol) {
	const directorySize = 40
	base, directories := c.optionalHeader()
	memory := c.memory()
	table := func(pointer []byte, count uint32, width uint64) []byte {
		data := memory.Bytes(base + uint64(le.Uint32(pointer)))
		return data[:min(uint64(len(data))/width, uint64(count))*width]
	}
	if len(directories) < 8 || le.Uint32(directories) == 0 {
		return nil
	}
	directory := table(directories, 1, directorySize)
	if len(directory) == 0 {
		return nil
	}
	addresses := table(directory[28:], le.Uint32(directory[20:]), 4)
	names, ordinals := table(directory[32:], le.Uint32(directory[24:]), 4), table(directory[36:], le.Uint32(directory[24:]), 2)
	namesOf := map[int][]string{}
	for i := range min(len(names)/4, len(ordinals)/2) {
		name := cstring(memory.Bytes(base+uint64(le.Uint32(names[4*i:]))), 0)
		ordinal := int(le.Uint16(ordinals[2*i:]))
		namesOf[ordinal] = append(namesOf[ordinal], prose.Printable(string(name)))
	}
	for i := range len(addresses) / 4 {
		address := le.Uint32(addresses[4*i:])
		if address != 0 && namesOf[i] == nil {
			namesOf[i] = []string{"#" + strconv.FormatUint(uint64(le.Uint32(directory[16:]))+uint64(i), 10)}
		}
		isCode := slices.ContainsFunc(c.sections, func(s coffSection) bool {
			return address-s.VirtualAddress < s.VirtualSize && s.Characteristics&pe.IMAGE_SCN_MEM_EXECUTE != 0
		})
		for _, name := range namesOf[i] {
			found = append(found, model.Symbol{Name: name, Code: isCode})
		}
	}
	return found
}

// exports reads the external symbols, less the underscore that each starts with.
func (m *machOFile) exports() (found []model.Symbol) {
	const externalInSection, hasInstructions, threadVariables = 0x0f, 0x80000400, 0x13
	for _, s := range cmp.Or(m.Symtab, new(macho.Symtab)).Syms {
		if s.Type == externalInSection && s.Sect >= 1 && int(s.Sect) <= len(m.Sections) {
			flags := m.Sections[s.Sect-1].Flags
			name := prose.Printable(strings.TrimPrefix(s.Name, "_"))
			found = append(found, model.Symbol{Name: name, Code: flags&hasInstructions != 0, ThreadLocal: flags&0xff == threadVariables})
		}
	}
	return found
}
