package object

import (
	"debug/elf"
	"errors"
	"slices"
	"strings"
)

// elfFile is an ELF file in memory. Its headers are read here, because debug/elf
// makes several allocations for each section, and a C++ object has thousands.
type elfFile struct {
	Type     elf.Type
	Machine  elf.Machine
	Sections []*elfSection

	data        []byte
	flags       uint32
	bigEndian   bool
	wordSize    int
	ownInfo     []byte      // .debug_info, once it has been copied
	wideNumbers *elfSection // the sections of symbols, where there are too many for 16 bits
}

type elfSection struct {
	Name               string // cut short, if it is longer than any that we look for
	Type               elf.SectionType
	Flags              elf.SectionFlag
	Link, Info         uint32
	Addr, Offset, Size uint64
	nameOffset         uint32
}

var errELFHeaders = errors.New("its headers are damaged")

func (e *elfFile) word(data []byte) uint64 { return readUint(data[:e.wordSize], e.bigEndian) }
func (e *elfFile) u32(data []byte) uint32  { return uint32(readUint(data[:4], e.bigEndian)) }
func (e *elfFile) u16(data []byte) uint16  { return uint16(readUint(data[:2], e.bigEndian)) }

func readELFHeaders(data []byte) (*elfFile, error) {
	if len(data) < elf.EI_NIDENT {
		return nil, errTruncated
	}
	class, order := elf.Class(data[elf.EI_CLASS]), elf.Data(data[elf.EI_DATA])
	if class != elf.ELFCLASS32 && class != elf.ELFCLASS64 || order != elf.ELFDATA2LSB && order != elf.ELFDATA2MSB {
		return nil, errELFHeaders
	}
	e := &elfFile{data: data, bigEndian: order == elf.ELFDATA2MSB, wordSize: 4 * int(class)}
	// Three words follow the version: the entry point, and the offsets of the two tables.
	const wordsAt, restSize = 24, 16
	restAt := wordsAt + 3*e.wordSize
	if len(data) < restAt+restSize {
		return nil, errTruncated
	}
	e.Type, e.Machine = elf.Type(e.u16(data[16:])), elf.Machine(e.u16(data[18:]))
	tableAt, rest := e.word(data[restAt-e.wordSize:]), data[restAt:]
	e.flags = e.u32(rest)
	if tableAt == 0 {
		return e, nil
	}
	err := e.readSections(tableAt, uint64(e.u16(rest[10:])), uint64(e.u16(rest[12:])), uint32(e.u16(rest[14:])))
	e.wideNumbers = e.sectionOfType(elf.SHT_SYMTAB_SHNDX)
	return e, err
}

func (e *elfFile) readSections(tableAt, entrySize, count uint64, namesNumber uint32) error {
	if entrySize < uint64(16+6*e.wordSize) {
		return errELFHeaders
	}
	table, err := slice(e.data, tableAt, entrySize)
	if err != nil {
		return err
	}
	// The first entry holds what the header has no room for.
	first := e.section(table)
	if count == 0 {
		count = min(first.Size, uint64(len(e.data)))
	}
	if namesNumber == uint32(elf.SHN_XINDEX) {
		namesNumber = first.Link
	}
	if table, err = slice(e.data, tableAt, count*entrySize); err != nil {
		return err
	}
	store := make([]elfSection, count)
	e.Sections = make([]*elfSection, count)
	for i := range store {
		store[i], e.Sections[i] = e.section(table[uint64(i)*entrySize:]), &store[i]
	}
	if namesNumber == 0 {
		return nil
	}
	if uint64(namesNumber) >= count || store[namesNumber].Type != elf.SHT_STRTAB {
		return errELFHeaders
	}
	return e.nameSections(&store[namesNumber])
}

func (e *elfFile) section(raw []byte) elfSection {
	w := e.wordSize
	return elfSection{
		nameOffset: e.u32(raw), Type: elf.SectionType(e.u32(raw[4:])), Flags: elf.SectionFlag(e.word(raw[8:])),
		Addr: e.word(raw[8+w:]), Offset: e.word(raw[8+2*w:]), Size: e.word(raw[8+3*w:]),
		Link: e.u32(raw[8+4*w:]), Info: e.u32(raw[12+4*w:]),
	}
}

func (e *elfFile) nameSections(table *elfSection) error {
	const longest = 64
	stored, err := e.stored(table)
	if err != nil {
		return err
	}
	names := string(stored)
	for _, s := range e.Sections {
		if uint64(s.nameOffset) >= uint64(len(names)) {
			return errELFHeaders
		}
		name := names[s.nameOffset:]
		s.Name, _, _ = strings.Cut(name[:min(len(name), longest)], "\x00")
	}
	return nil
}

// findSection returns the first section that passes a test, or nil.
func (e *elfFile) findSection(test func(*elfSection) bool) *elfSection {
	if i := slices.IndexFunc(e.Sections, test); i >= 0 {
		return e.Sections[i]
	}
	return nil
}

func (e *elfFile) sectionNamed(name string) *elfSection {
	return e.findSection(func(s *elfSection) bool { return s.Name == name })
}

func (e *elfFile) sectionOfType(kind elf.SectionType) *elfSection {
	return e.findSection(func(s *elfSection) bool { return s.Type == kind })
}
