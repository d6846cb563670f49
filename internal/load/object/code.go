package object

import (
	"strings"

	"github.com/structlens/structlens/internal/dwarfread"
)

// HasCode reports whether the file has any machine code.
func (m *Map) HasCode() bool { return len(m.Code()) > 0 }

// Code returns the sections of machine code, less those of the stubs that a linker writes.
func (m *Map) Code() (sections []Symbol) {
	for _, s := range m.sections {
		areStubs := strings.Contains(s.name, "plt") || strings.Contains(s.name, "stub") || s.name == ".init" || s.name == ".fini"
		if s.code && s.size > 0 && !areStubs {
			sections = append(sections, Symbol{Name: s.name, Address: s.address, Size: s.size})
		}
	}
	return sections
}

// Holds reports whether an address lies in the symbol.
func (s Symbol) Holds(address uint64) bool { return address-s.Address < s.Size }

func (e *elfFile) debugSection(name string) []byte {
	if data := e.named(".debug_" + name); data != nil {
		return data
	}
	return e.named(".zdebug_" + name)
}

func (c *coffFile) debugSection(name string) []byte {
	for _, s := range c.sections {
		if strings.HasSuffix(s.name, "debug_"+name) {
			return inflated(s.name, s.data)
		}
	}
	return nil
}

func (m *machOFile) debugSection(name string) []byte {
	for _, s := range m.Sections {
		if strings.HasSuffix(s.Name, "debug_"+name) {
			stored, _ := slice(m.data, uint64(s.Offset), s.Size) // what is cut off describes nothing
			return inflated(s.Name, stored)
		}
	}
	return nil
}

// inflated returns nil for a section that is damaged.
func inflated(name string, stored []byte) []byte { return bytesOrNil(plainSection(name, stored)) }

// bytesOrNil serves a section that the reading can do without.
func bytesOrNil(section dwarfread.Section, err error) []byte {
	if err != nil {
		return nil
	}
	data, err := section.Bytes()
	if err != nil {
		return nil
	}
	return data
}
