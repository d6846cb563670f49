package object

import (
	"bytes"
	"debug/pe"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/model"
)

var le = binary.LittleEndian

// coffFile is a PE image or a COFF object. It is read here because debug/pe
// refuses big objects and decodes every symbol up front.
type coffFile struct {
	data       []byte
	machine    uint16
	linked     bool
	isDLL      bool
	optional   []byte // a PE image's optional header
	sections   []coffSection
	symbols    []byte
	symbolSize int
	strings    []byte
}

type coffSection struct {
	pe.SectionHeader32
	name string
	data []byte
}

type coffMachine struct {
	arch    string
	pointer model.Bytes
	secRel  uint16 // the relocation for an offset into a section
}

var coffMachines = map[uint16]coffMachine{
	pe.IMAGE_FILE_MACHINE_I386:  {"i386", 4, 0x0b},
	pe.IMAGE_FILE_MACHINE_AMD64: {"x86_64", 8, 0x0b},
	pe.IMAGE_FILE_MACHINE_ARM64: {"aarch64", 8, 0x08},
	pe.IMAGE_FILE_MACHINE_ARMNT: {"arm", 4, 0x0f},
	// These have no rules.
	pe.IMAGE_FILE_MACHINE_ARM:         {"arm_wince", 4, 0x0f},
	pe.IMAGE_FILE_MACHINE_THUMB:       {"arm_wince", 4, 0x0f},
	pe.IMAGE_FILE_MACHINE_R4000:       {"mipsel", 4, 0x0b},
	pe.IMAGE_FILE_MACHINE_RISCV32:     {"riscv32", 4, 0},
	pe.IMAGE_FILE_MACHINE_RISCV64:     {"riscv64", 8, 0},
	pe.IMAGE_FILE_MACHINE_LOONGARCH64: {"loongarch64", 8, 0},
}

// COFFTarget returns the target for a COFF machine number.
func COFFTarget(machine uint16, system string) *model.Target {
	if m, ok := coffMachines[machine]; ok {
		return findTarget(m.arch, system, m.pointer, false)
	}
	return model.UnknownTarget(fmt.Sprintf("machine%#x", machine), system, 8, false)
}

const (
	coffHeaderSize, bigObjHeaderSize = 20, 56
	coffSectionSize                  = 40
	bigObjClassID                    = "\xc7\xa1\xba\xd1\xee\xba\xa9\x4b\xaf\x20\xfa\xf6\x6a\xa4\xdc\xb8"
)

// IsCOFF reports whether data starts like a PE image or a COFF object. An
// ordinary object has no magic number: only its machine and the lack of an
// optional header tell.
func IsCOFF(data []byte) bool {
	if len(data) < coffHeaderSize {
		return false
	}
	_, known := coffMachines[le.Uint16(data)]
	return known && le.Uint16(data[16:]) == 0 || isBigObj(data) || string(data[:2]) == "MZ" && bytes.IndexByte(data[:coffHeaderSize], 0) >= 0
}

// IsLinkTimeCOFF reports whether data is an object that MSVC has built with /GL.
func IsLinkTimeCOFF(data []byte) bool {
	const classID = "\x38\xfe\xb3\x0c\xa5\xd9\xab\x4d\xac\x9b\xd6\xb6\x22\x26\x53\xc2"
	return len(data) >= 28 && le.Uint32(data) == 0xffff0000 && string(data[12:28]) == classID
}

// IsARM64EC reports whether data is an object for ARM64EC, or for that and ARM64 at once.
func IsARM64EC(data []byte) bool {
	const arm64EC, arm64X = 0xa641, 0xa64e
	if len(data) < coffHeaderSize {
		return false
	}
	machine := le.Uint16(data)
	if isBigObj(data) {
		machine = le.Uint16(data[6:])
	}
	return (machine == arm64EC || machine == arm64X) && (isBigObj(data) || le.Uint16(data[16:]) == 0)
}

func isBigObj(data []byte) bool {
	return len(data) >= bigObjHeaderSize && le.Uint32(data) == 0xffff0000 && string(data[12:28]) == bigObjClassID
}

// ParseCOFF reads a PE image or a COFF object.
func ParseCOFF(data []byte) (*File, error) {
	c := &coffFile{data: data}
	if err := c.readHeaders(); err != nil {
		return nil, err
	}
	f := &File{Format: "COFF", Linked: c.linked, PDB: c.pdbLink(), exporter: c, Map: c.linkMap, DebugSection: c.debugSection}
	f.Image = Image{Symbols: c.definedSymbols, Memory: c.memory, Sections: c}
	if c.linked {
		f.Format, f.Executable = "PE", !c.isDLL
	}
	j, split := newJoiner(len(data)), newJoiner(len(data))
	for i, s := range c.sections {
		switch name := dwarfName(s.name); {
		case name != "":
			section, err := plainSection(s.name, s.data)
			if err == nil && isSplit(s.name) {
				err = split.add(i+1, name, section)
			} else if err == nil {
				err = j.add(i+1, name, section)
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", s.name, err)
			}
		case s.name == ".debug$T" || s.name == ".debug$P":
			f.CodeView.Types = s.data
		case s.name == ".debug$S":
			f.CodeView.Symbols = append(f.CodeView.Symbols, s.data)
		case s.name == ".gnu_debuglink":
			f.DebugLink = debugLink(s.data, false)
		}
	}
	if err := absorbPadding(j); err != nil {
		return nil, err
	}
	f.Sections, f.Split = j.sections, split.sections
	// Only MSVC and its imitators start names with a question mark.
	system := "mingw"
	if f.Sections.UnitBytes()+f.Split.UnitBytes() == 0 && f.DebugLink == nil || len(c.definedSymbols("?")) > 0 || hasMicrosoftName(f.Sections["str"].Data) {
		system = "msvc"
	}
	if c.imports("cygwin1.dll", "msys-2.0.dll") {
		system = "cygwin"
	}
	f.Target = COFFTarget(c.machine, system)
	if !c.linked {
		return f, c.relocate(j)
	}
	return f, nil
}

// absorbPadding lengthens each DWARF 4 type unit over the zeros that align the next.
func absorbPadding(j *joiner) error {
	if j.sections["types"].Len() == 0 {
		return nil
	}
	rest, err := j.writable("types")
	for len(rest) > 4 {
		end := 4 + uint64(le.Uint32(rest))
		padding, err := slice(rest, end, -end&3)
		if err != nil || len(bytes.Trim(padding, "\x00")) > 0 {
			break // it is not aligned after all, or the reader will say what is wrong
		}
		le.PutUint32(rest, le.Uint32(rest)+uint32(len(padding)))
		rest = rest[end+uint64(len(padding)):]
	}
	return err
}

// hasMicrosoftName reports whether a table of strings has one that starts as only
// MSVC's mangled names do. It serves an image without symbols.
func hasMicrosoftName(table []byte) bool {
	_, rest, _ := bytes.Cut(table, []byte("\x00?"))
	return bytes.Contains(cstring(rest, 0), []byte("@@"))
}

func (c *coffFile) readHeaders() error {
	var tableAt, sectionCount, symbolsAt, symbolCount uint64
	c.symbolSize = pe.COFFSymbolSize
	if isBigObj(c.data) {
		c.machine, c.symbolSize, tableAt = le.Uint16(c.data[6:]), pe.COFFSymbolSize+2, bigObjHeaderSize
		sectionCount, symbolsAt, symbolCount = readUint(c.data[44:48], false), readUint(c.data[48:52], false), readUint(c.data[52:56], false)
	} else {
		start, err := c.headerOffset()
		if err != nil {
			return err
		}
		var h pe.FileHeader
		if _, err := binary.Decode(c.data[start:], le, &h); err != nil {
			return errTruncated
		}
		if c.optional, err = slice(c.data, start+coffHeaderSize, uint64(h.SizeOfOptionalHeader)); err != nil {
			return err
		}
		c.isDLL = h.Characteristics&pe.IMAGE_FILE_DLL != 0
		c.machine, tableAt = h.Machine, start+coffHeaderSize+uint64(h.SizeOfOptionalHeader)
		sectionCount, symbolsAt, symbolCount = uint64(h.NumberOfSections), uint64(h.PointerToSymbolTable), uint64(h.NumberOfSymbols)
	}
	if symbolsAt != 0 {
		var err error
		if c.symbols, err = slice(c.data, symbolsAt, symbolCount*uint64(c.symbolSize)); err != nil {
			return err
		}
		c.strings = c.data[symbolsAt+uint64(len(c.symbols)):]
		if len(c.strings) >= 4 && int64(le.Uint32(c.strings)) > int64(len(c.strings)) {
			return errTruncated
		}
	}
	return c.readSections(tableAt, sectionCount)
}

// headerOffset passes the DOS stub of a PE image.
func (c *coffFile) headerOffset() (uint64, error) {
	c.linked = string(c.data[:2]) == "MZ"
	if !c.linked {
		return 0, nil
	}
	pointer, err := slice(c.data, 0x3c, 4)
	if err != nil {
		return 0, err
	}
	signature, err := slice(c.data, readUint(pointer, false), 4)
	if err == nil && string(signature) != "PE\x00\x00" {
		err = errors.New("it is a DOS program, not a PE image")
	}
	return readUint(pointer, false) + 4, err
}

func (c *coffFile) readSections(tableAt, count uint64) error {
	table, err := slice(c.data, tableAt, count*coffSectionSize)
	if err != nil {
		return err
	}
	c.sections = make([]coffSection, count)
	for i := range c.sections {
		s := &c.sections[i]
		if _, err := binary.Decode(table[i*coffSectionSize:], le, &s.SectionHeader32); err != nil {
			return err
		}
		s.name = string(cstring(s.Name[:], 0))
		if offset, ok := longNameOffset(s.name); ok {
			name := cstring(c.strings, offset)
			s.name = string(name[:min(len(name), 64)]) // enough to tell debug sections
		}
		size := s.SizeOfRawData
		if c.linked && s.VirtualSize != 0 {
			size = min(size, s.VirtualSize) // the rest pads the file
		}
		if s.PointerToRawData != 0 {
			if s.data, err = slice(c.data, uint64(s.PointerToRawData), uint64(size)); err != nil {
				return err
			}
		}
	}
	return nil
}

// longNameOffset reads a section name that points into the string table: "/" and a
// decimal number, or beyond seven digits "//" and six digits of base 64.
func longNameOffset(name string) (offset uint64, ok bool) {
	if digits, ok := strings.CutPrefix(name, "//"); ok {
		decoded, err := base64.StdEncoding.DecodeString("AA" + digits) // two zeros make whole bytes
		return readUint(decoded, true), err == nil
	}
	digits, ok := strings.CutPrefix(name, "/")
	offset, err := strconv.ParseUint(digits, 10, 32)
	return offset, ok && err == nil
}

// optionalHeader returns a PE image's base address and its data directories.
func (c *coffFile) optionalHeader() (base uint64, directories []byte) {
	const pe32Size, pe32PlusSize, pe32PlusMagic = 96, 112, 0x20b
	switch {
	case len(c.optional) >= pe32PlusSize && le.Uint16(c.optional) == pe32PlusMagic:
		return le.Uint64(c.optional[24:]), c.optional[pe32PlusSize:]
	case len(c.optional) >= pe32Size:
		return uint64(le.Uint32(c.optional[28:])), c.optional[pe32Size:]
	default:
		return 0, nil
	}
}

// imports reports whether a PE image needs one of some DLLs.
func (c *coffFile) imports(dlls ...string) bool {
	const entrySize, nameAt, longestName = 20, 12, 64
	base, directories := c.optionalHeader()
	directory, err := slice(directories, 8*pe.IMAGE_DIRECTORY_ENTRY_IMPORT, 4)
	if err != nil {
		return false
	}
	memory := c.memory()
	entries := memory.Bytes(base + uint64(le.Uint32(directory)))
	for ; len(entries) >= entrySize && le.Uint32(entries[nameAt:]) != 0; entries = entries[entrySize:] {
		name := memory.Bytes(base + uint64(le.Uint32(entries[nameAt:])))
		if slices.Contains(dlls, string(cstring(name[:min(len(name), longestName)], 0))) {
			return true
		}
	}
	return false
}

// pdbLink finds the CodeView entry of a PE image's debug directory.
func (c *coffFile) pdbLink() *Link {
	const entrySize, typeCodeView = 28, 2
	base, directories := c.optionalHeader()
	directory, err := slice(directories, 8*pe.IMAGE_DIRECTORY_ENTRY_DEBUG, 8)
	if err != nil {
		return nil
	}
	entries := c.memory().Bytes(base + uint64(le.Uint32(directory)))
	entries = entries[:min(uint64(len(entries)), uint64(le.Uint32(directory[4:])))]
	for ; len(entries) >= entrySize; entries = entries[entrySize:] {
		record, err := slice(c.data, uint64(le.Uint32(entries[24:])), uint64(le.Uint32(entries[16:])))
		if err == nil && le.Uint32(entries[12:]) == typeCodeView && len(record) > 24 && string(record[:4]) == "RSDS" {
			return &Link{ID: record[4:20], Age: le.Uint32(record[20:]), Name: string(cstring(record, 24))}
		}
	}
	return nil
}
