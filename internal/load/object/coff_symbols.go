package object

import (
	"bytes"
	"debug/pe"
	"fmt"
)

type coffSymbol struct {
	section   int // counted from 1; less if it is in none
	value     uint64
	auxiliary int
}

func (c *coffFile) symbolCount() int { return len(c.symbols) / c.symbolSize }

func (c *coffFile) symbol(i int) coffSymbol {
	raw := c.symbols[i*c.symbolSize:][:c.symbolSize]
	s := coffSymbol{value: uint64(le.Uint32(raw[8:])), auxiliary: int(raw[len(raw)-1])}
	if section := readUint(raw[12:len(raw)-4], false); section <= uint64(len(c.sections)) {
		s.section = int(section)
	}
	return s
}

func (c *coffFile) isExternal(i int) bool {
	const external = 2
	return c.symbols[(i+1)*c.symbolSize-2] == external
}

// symbolName returns the bytes from the start of a symbol's name, less the
// underscore that 32-bit x86 adds.
func (c *coffFile) symbolName(i int) []byte {
	name := c.symbols[i*c.symbolSize:][:8]
	if le.Uint32(name) == 0 {
		name = c.strings[min(uint64(le.Uint32(name[4:])), uint64(len(c.strings))):]
	}
	if c.machine == pe.IMAGE_FILE_MACHINE_I386 {
		return bytes.TrimPrefix(name, []byte("_"))
	}
	return name
}

func (c *coffFile) address(section int, offset uint64) uint64 {
	if !c.linked || section == 0 {
		return objectAddress(section, offset)
	}
	base, _ := c.optionalHeader()
	return base + uint64(c.sections[section-1].VirtualAddress) + offset
}

func (c *coffFile) definedSymbols(prefix string) (found []Symbol) {
	addresses := make([]uint64, 0, len(c.sections)+c.symbolCount())
	if prefix == "" {
		found = make([]Symbol, 0, c.symbolCount())
	}
	for i, s := range c.sections {
		addresses = append(addresses, c.address(i+1, uint64(len(s.data))))
	}
	for i := 0; i < c.symbolCount(); i++ {
		s := c.symbol(i)
		if s.section > 0 {
			address := c.address(s.section, s.value)
			addresses = append(addresses, address)
			if name := c.symbolName(i); bytes.HasPrefix(name, []byte(prefix)) {
				found = append(found, Symbol{Name: string(cstring(name, 0)), Address: address})
			}
		}
		i += s.auxiliary
	}
	return sizeByNeighbours(found, addresses)
}

type coffRelocation struct {
	offset uint64
	kind   uint16
	symbol coffSymbol
}

// eachRelocation calls apply for the relocations of a section, up to the first error.
func (c *coffFile) eachRelocation(s *coffSection, apply func(coffRelocation) error) error {
	const size, countOverflows = 10, 0x01000000
	start, count := uint64(s.PointerToRelocations), uint64(s.NumberOfRelocations)
	if s.Characteristics&countOverflows != 0 {
		first, err := slice(c.data, start, size)
		if err != nil {
			return err
		}
		start, count = start+size, uint64(le.Uint32(first)-1)
	}
	table, err := slice(c.data, start, count*size)
	for ; err == nil && len(table) > 0; table = table[size:] {
		symbol := int(le.Uint32(table[4:]))
		if uint(symbol) >= uint(c.symbolCount()) {
			return fmt.Errorf("a relocation names symbol %d of %d", symbol, c.symbolCount())
		}
		err = apply(coffRelocation{uint64(le.Uint32(table)), le.Uint16(table[8:]), c.symbol(symbol)})
	}
	return err
}

// relocate resolves the references from one debug section to another.
func (c *coffFile) relocate(j *joiner) error {
	for i := range c.sections {
		into, ok := j.pieces[i+1]
		if !ok {
			continue
		}
		err := c.eachRelocation(&c.sections[i], func(r coffRelocation) error {
			target, ok := j.pieces[r.symbol.section]
			if !ok || r.kind != coffMachines[c.machine].secRel || target.offset+r.symbol.value == 0 {
				return nil
			}
			data, err := j.contents(into)
			if err != nil {
				return err
			}
			place, err := slice(data, r.offset, 4)
			if err == nil {
				le.PutUint32(place, le.Uint32(place)+uint32(target.offset+r.symbol.value))
			}
			return err
		})
		if err != nil {
			return fmt.Errorf("%s: %w", c.sections[i].name, err)
		}
	}
	return nil
}

func (c *coffFile) memory() *Memory {
	m := &Memory{pointerSize: int(COFFTarget(c.machine, "").Pointer)}
	if c.linked {
		m.decode = identity
	}
	for i := range c.sections {
		s := &c.sections[i]
		m.regions = append(m.regions, region{c.address(i+1, 0), s.data})
		if c.linked || s.Characteristics&(pe.IMAGE_SCN_CNT_CODE|pe.IMAGE_SCN_MEM_DISCARDABLE) != 0 {
			continue
		}
		// Pointers whose relocations are damaged lead nowhere.
		_ = c.eachRelocation(s, func(r coffRelocation) error {
			m.fixups = append(m.fixups, fixup{c.address(i+1, r.offset), c.address(r.symbol.section, r.symbol.value), true})
			return nil
		})
	}
	return m.sorted()
}

// At returns the bytes from an offset in a section, counted from 1, to its end.
func (c *coffFile) At(section int, offset uint32) []byte {
	if section < 1 || section > len(c.sections) {
		return nil
	}
	data := c.sections[section-1].data
	return data[min(uint(offset), uint(len(data))):]
}
