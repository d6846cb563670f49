package object

import (
	"debug/elf"
	"fmt"
	"iter"
)

// elfSymbols reads a symbol table in place.
type elfSymbols struct {
	*elfFile
	table, names []byte
	wideSections []byte // SHT_SYMTAB_SHNDX, in a file with very many sections
}

type elfSymbol struct {
	name        uint32
	section     int // zero if it is in none
	value, size uint64
	info, other byte
}

func (e *elfFile) symbols(number uint32) elfSymbols {
	s := elfSymbols{elfFile: e}
	if number == 0 || uint(number) >= uint(len(e.Sections)) {
		return s
	}
	// A table that is cut short counts as empty: a relocation that needs it fails.
	table := e.Sections[number]
	s.table, _ = e.stored(table)
	if uint(table.Link) < uint(len(e.Sections)) {
		s.names, _ = e.stored(e.Sections[table.Link])
	}
	if e.wideNumbers != nil {
		s.wideSections, _ = e.stored(e.wideNumbers)
	}
	return s
}

func (s *elfSymbols) count() int { return len(s.table) / (8 + 2*s.wordSize) }

func (s *elfSymbols) at(i int) (symbol elfSymbol) {
	if s.wordSize == 8 {
		raw := s.table[i*elf.Sym64Size:]
		symbol = elfSymbol{s.u32(raw), int(s.u16(raw[6:])), s.word(raw[8:]), s.word(raw[16:]), raw[4], raw[5]}
	} else {
		raw := s.table[i*elf.Sym32Size:]
		symbol = elfSymbol{s.u32(raw), int(s.u16(raw[14:])), uint64(s.u32(raw[4:])), uint64(s.u32(raw[8:])), raw[12], raw[13]}
	}
	if symbol.section == int(elf.SHN_XINDEX) && 4*i+4 <= len(s.wideSections) {
		symbol.section = int(s.u32(s.wideSections[4*i:]))
	} else if symbol.section >= int(elf.SHN_LORESERVE) {
		symbol.section = 0
	}
	return symbol
}

type elfRelocation struct {
	offset, addend uint64
	kind           uint32
	symbol         int
}

func isRelocations(s *elfSection) bool { return s.Type == elf.SHT_REL || s.Type == elf.SHT_RELA }

func (e *elfFile) relocations(table []byte, kind elf.SectionType) iter.Seq[elfRelocation] {
	size := 2 * e.wordSize
	if kind == elf.SHT_RELA {
		size += e.wordSize
	}
	return func(yield func(elfRelocation) bool) {
		for ; len(table) >= size; table = table[size:] {
			var r elfRelocation
			var info uint64
			r.offset, info = e.word(table), e.word(table[e.wordSize:])
			if kind == elf.SHT_RELA {
				r.addend = e.word(table[2*e.wordSize:])
			}
			switch {
			case e.wordSize == 4:
				r.symbol, r.kind, r.addend = int(info>>8), uint32(info&0xff), uint64(int32(r.addend))
			case e.Machine == elf.EM_MIPS: // a 32-bit symbol, then four single bytes
				r.symbol, r.kind = int(e.u32(table[8:])), uint32(table[15])
			default:
				r.symbol, r.kind = int(info>>32), uint32(info)
			}
			if !yield(r) {
				return
			}
		}
	}
}

// offsetWidth returns how many bytes a relocation fills if it stores an offset
// into a debug section, and zero for one that does something else. Such an
// offset takes four bytes on every machine, or eight in 64-bit DWARF.
func offsetWidth(machine elf.Machine, kind uint32) uint64 {
	wide := false
	switch machine {
	case elf.EM_X86_64:
		wide = kind == uint32(elf.R_X86_64_64)
	case elf.EM_AARCH64:
		wide = kind == uint32(elf.R_AARCH64_ABS64)
	case elf.EM_PPC64:
		wide = kind == uint32(elf.R_PPC64_ADDR64)
	case elf.EM_S390:
		wide = kind == uint32(elf.R_390_64)
	case elf.EM_MIPS:
		wide = kind == uint32(elf.R_MIPS_64)
	case elf.EM_SPARCV9:
		wide = kind == uint32(elf.R_SPARC_64) || kind == uint32(elf.R_SPARC_UA64)
	case elf.EM_RISCV, elf.EM_LOONGARCH:
		// The other kinds work out lengths in the line table, which we do not use.
		wide = kind == uint32(elf.R_RISCV_64)
		if !wide && kind != uint32(elf.R_RISCV_32) {
			return 0
		}
	default:
	}
	switch {
	case kind == 0:
		return 0
	case wide:
		return 8
	default:
		return 4
	}
}

// relocate resolves the references from one debug section to another.
// Addresses of code and data are of no use for layouts and stay as they are.
func (e *elfFile) relocate(j *joiner) error {
	var targets []*piece // by section number
	for _, s := range e.Sections {
		into, ok := j.pieces[int(s.Info)]
		if ok && s.Type == sectionCompactRelocations {
			return fmt.Errorf("%s: compact relocations are not read; link the object, or build it without --crel", s.Name)
		}
		if !ok || !isRelocations(s) {
			continue
		}
		if targets == nil {
			targets = make([]*piece, len(e.Sections))
			for number, p := range j.pieces {
				targets[number] = &p
			}
		}
		if err := e.relocateSection(j, s, into, targets); err != nil {
			return fmt.Errorf("%s: %w", s.Name, err)
		}
	}
	return nil
}

// sectionCompactRelocations is LLVM's SHT_CREL.
const sectionCompactRelocations elf.SectionType = 0x40000014

func (e *elfFile) relocateSection(j *joiner, s *elfSection, into piece, targets []*piece) error {
	section, err := e.contents(s)
	if err != nil {
		return err
	}
	table, err := section.Bytes()
	if err != nil {
		return err
	}
	data, err := j.contents(into)
	if err != nil {
		return err
	}
	symbols := e.symbols(s.Link)
	count := symbols.count()
	inPlace := s.Type == elf.SHT_REL || e.Machine == elf.EM_XTENSA
	last, symbol, width := elfRelocation{symbol: -1}, elfSymbol{}, uint64(0)
	for r := range e.relocations(table, s.Type) {
		if uint(r.symbol) >= uint(count) {
			return fmt.Errorf("a relocation names symbol %d of %d", r.symbol, count)
		}
		if r.symbol != last.symbol || r.kind != last.kind { // nearly all are into .debug_str
			last, symbol, width = r, symbols.at(r.symbol), offsetWidth(e.Machine, r.kind)
		}
		if width == 0 || symbol.section >= len(targets) || targets[symbol.section] == nil {
			continue
		}
		place, err := slice(data, r.offset, width)
		if err != nil {
			return fmt.Errorf("a relocation at %#x lies outside its section", r.offset)
		}
		value := targets[symbol.section].offset + symbol.value + r.addend
		if inPlace {
			value += readUint(place, e.bigEndian)
		}
		writeUint(place, value, e.bigEndian)
	}
	return nil
}
