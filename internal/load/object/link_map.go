package object

import (
	"debug/elf"
	"debug/pe"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// Map is the sections of a linked file that take memory.
type Map struct {
	sections []mappedSection
	// atZero are the symbols at address zero, where a linker leaves what it discards. A
	// vector table may really lie there, and the first thread-local variable does.
	atZero []zeroSymbol
	// tlsOffsets is set if the address of a thread-local variable is an offset from the
	// first section that holds such.
	tlsOffsets bool
	// dataSpace is where the sections of AVR's RAM start. Clang's addresses leave it out.
	dataSpace uint64
}

type mappedSection struct {
	name          string
	address, size uint64
	threadLocal   bool
	code          bool
}

type zeroSymbol struct {
	name        string
	threadLocal bool
}

// Place sets the section of a static. It reports false for one that the linker has
// discarded, whose debug info stays behind with zero or some tombstone as its address.
func (m *Map) Place(s *model.Static) (kept bool) {
	if s.ThreadLocal && !m.tlsOffsets {
		return true
	}
	if s.Address == 0 && !slices.ContainsFunc(m.atZero, func(symbol zeroSymbol) bool { return symbol.standsFor(s) }) {
		return false
	}
	isShort := m.dataSpace != 0 && s.Unit.Producer.Compiler == model.Clang
	return isShort && m.placeAt(s, m.dataSpace+s.Address) || m.placeAt(s, s.Address)
}

func (m *Map) placeAt(s *model.Static, address uint64) bool {
	for _, section := range m.sections {
		if section.threadLocal == s.ThreadLocal && address-section.address < section.size {
			s.Section = section.name
			return true
		}
	}
	return false
}

// standsFor allows for what compilers add to a name: "table.0", "main.table", "_ZL5table".
func (symbol zeroSymbol) standsFor(s *model.Static) bool {
	name := model.Unqualified(s.Name)
	isMangled := strings.HasPrefix(symbol.name, "_Z") && strings.Contains(symbol.name, strconv.Itoa(len(name))+name)
	return symbol.threadLocal == s.ThreadLocal && (isMangled || slices.Contains(strings.Split(symbol.name, "."), name))
}

func (e *elfFile) linkMap() *Map {
	m := &Map{tlsOffsets: true}
	if e.Machine == elf.EM_AVR {
		m.dataSpace = 0x800000
	}
	firstTLS := e.findSection(func(s *elfSection) bool { return s.Flags&elf.SHF_TLS != 0 })
	for _, s := range e.Sections {
		section := mappedSection{prose.Printable(s.Name), s.Addr, s.Size, s.Flags&elf.SHF_TLS != 0, s.Flags&elf.SHF_EXECINSTR != 0}
		if section.threadLocal {
			section.address -= firstTLS.Addr
		}
		if s.Flags&elf.SHF_ALLOC != 0 {
			m.sections = append(m.sections, section)
		}
	}
	if !slices.ContainsFunc(m.sections, func(s mappedSection) bool { return s.address == 0 }) {
		return m
	}
	symbols := e.symbolTable()
	for i := range symbols.count() {
		s := symbols.at(i)
		kind := elf.ST_TYPE(s.info)
		if s.value == 0 && s.section != 0 && (kind == elf.STT_OBJECT || kind == elf.STT_TLS) {
			m.atZero = append(m.atZero, zeroSymbol{string(cstring(symbols.names, uint64(s.name))), kind == elf.STT_TLS})
		}
	}
	return m
}

func (c *coffFile) linkMap() *Map {
	m := new(Map)
	for i, s := range c.sections {
		if s.Characteristics&pe.IMAGE_SCN_MEM_DISCARDABLE == 0 {
			m.sections = append(m.sections, mappedSection{
				name: c.Name(i + 1), address: c.address(i+1, 0), size: uint64(s.VirtualSize), code: s.Characteristics&pe.IMAGE_SCN_MEM_EXECUTE != 0,
			})
		}
	}
	return m
}

// Name returns that of a section, counted from 1.
func (c *coffFile) Name(section int) string {
	if section < 1 || section > len(c.sections) {
		return ""
	}
	return prose.Printable(c.sections[section-1].name)
}

func (m *machOFile) linkMap() *Map {
	const onlyInstructions = 1 << 31
	found := new(Map)
	for _, s := range m.Sections {
		if s.Seg != "__DWARF" {
			found.sections = append(found.sections, mappedSection{name: prose.Printable(s.Name), address: s.Addr, size: s.Size, code: s.Flags&onlyInstructions != 0})
		}
	}
	return found
}

// wasmMap stands for all linear memory but its last two addresses, which are tombstones.
func wasmMap() *Map { return &Map{sections: []mappedSection{{size: math.MaxUint32 - 1}}} }
