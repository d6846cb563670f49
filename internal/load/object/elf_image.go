package object

import (
	"bytes"
	"debug/elf"
	"slices"
)

func (e *elfFile) image() Image {
	image := Image{Symbols: e.definedSymbols}
	if slices.ContainsFunc(e.Sections, holdsData) {
		image.Memory = e.memory
	}
	return image
}

func holdsData(s *elfSection) bool {
	return s.Type == elf.SHT_PROGBITS && s.Flags&elf.SHF_ALLOC != 0 && s.Size > 0
}

func (e *elfFile) address(section int, value uint64) uint64 {
	if e.Type == elf.ET_REL {
		return objectAddress(section, value)
	}
	return value
}

// symbolTable returns the fullest that the file has.
func (e *elfFile) symbolTable() elfSymbols {
	table := e.sectionOfType(elf.SHT_SYMTAB)
	if table == nil {
		table = e.sectionOfType(elf.SHT_DYNSYM)
	}
	return e.symbols(uint32(max(slices.Index(e.Sections, table), 0)))
}

func (e *elfFile) definedSymbols(prefix string) (found []Symbol) {
	symbols := e.symbolTable()
	// GNU ld lists the hidden symbols as local ones, under a file without a name.
	inFile := false
	for i := range symbols.count() {
		s := symbols.at(i)
		if elf.ST_TYPE(s.info) == elf.STT_FILE {
			inFile = len(cstring(symbols.names, uint64(s.name))) > 0
		}
		if s.section != 0 && uint(s.name) < uint(len(symbols.names)) && bytes.HasPrefix(symbols.names[s.name:], []byte(prefix)) {
			name, _, _ := bytes.Cut(cstring(symbols.names, uint64(s.name)), []byte("@")) // less its version
			isStatic := inFile && elf.ST_BIND(s.info) == elf.STB_LOCAL && elf.ST_VISIBILITY(s.other) == elf.STV_DEFAULT
			found = append(found, Symbol{string(name), e.address(s.section, s.value), s.size, isStatic})
		}
	}
	return found
}

func (e *elfFile) memory() *Memory {
	m := &Memory{bigEndian: e.bigEndian, pointerSize: e.wordSize}
	if e.Machine == elf.EM_AVR || e.Machine == elf.EM_MSP430 {
		m.pointerSize = 2
	}
	if e.Type != elf.ET_REL {
		m.decode = identity
	}
	for number, s := range e.Sections {
		data, _ := e.stored(s) // what is cut off is simply not in memory
		switch {
		case holdsData(s):
			m.regions = append(m.regions, region{e.address(number, s.Addr), data})
		case isRelocations(s) && e.relocatesData(s):
			symbols := e.symbols(s.Link)
			for r := range e.relocations(data, s.Type) {
				f := fixup{address: e.address(int(s.Info), r.offset), target: r.addend, inPlace: s.Type == elf.SHT_REL}
				if r.symbol != 0 && uint(r.symbol) < uint(symbols.count()) {
					symbol := symbols.at(r.symbol)
					f.target += e.address(symbol.section, symbol.value)
				}
				m.fixups = append(m.fixups, f)
			}
		}
	}
	return m.sorted()
}

// relocatesData reports whether a table of relocations is still to be applied
// to the program's data.
func (e *elfFile) relocatesData(table *elfSection) bool {
	if e.Type != elf.ET_REL {
		return table.Flags&elf.SHF_ALLOC != 0
	}
	return uint(table.Info) < uint(len(e.Sections)) && e.Sections[table.Info].Flags&(elf.SHF_ALLOC|elf.SHF_EXECINSTR) == elf.SHF_ALLOC
}
