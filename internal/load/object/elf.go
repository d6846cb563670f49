package object

import (
	"bytes"
	"debug/elf"
	"fmt"
	"strings"

	"github.com/klauspost/compress/zlib"

	"github.com/structlens/structlens/internal/dwarfread"
)

// ParseELF reads an ELF file.
func ParseELF(data []byte) (*File, error) {
	e, err := readELFHeaders(data)
	if err != nil {
		return nil, err
	}
	f := &File{Format: "ELF", Linked: e.Type != elf.ET_REL, Image: e.image(), exporter: e, Map: e.linkMap}
	if f.Target, err = e.target(); err != nil {
		return nil, err
	}
	if f.Sections, f.Split, err = e.debugSections(); err != nil {
		return nil, err
	}
	f.Executable = e.Type == elf.ET_EXEC || f.Linked && e.sectionNamed(".interp") != nil
	f.DebugSection, f.ownInfo = e.debugSection, e.ownInfo
	f.BTF = BTF{e.named(".BTF"), e.named(".BTF.base")}
	f.HasCTF = e.sectionNamed(".ctf") != nil
	f.BuildID, f.DebugLink, f.Supplement = e.buildID(), debugLink(e.named(".gnu_debuglink"), e.bigEndian), e.supplement()
	return f, nil
}

// stored returns a section's bytes as they lie in the file.
func (e *elfFile) stored(s *elfSection) ([]byte, error) {
	if s.Type == elf.SHT_NOBITS {
		return nil, nil
	}
	return slice(e.data, s.Offset, s.Size)
}

// contents returns a section, to be inflated if it is compressed.
func (e *elfFile) contents(s *elfSection) (dwarfread.Section, error) {
	data, err := e.stored(s)
	if err != nil || data == nil {
		return dwarfread.Section{}, err
	}
	if s.Flags&elf.SHF_COMPRESSED == 0 {
		return plainSection(s.Name, data)
	}
	headerSize := 3 * e.wordSize
	if len(data) < headerSize {
		return dwarfread.Section{}, errTruncated
	}
	switch method, size := elf.CompressionType(e.u32(data)), e.word(data[e.wordSize:]); method {
	case elf.COMPRESS_ZLIB:
		return compressedSection(data[headerSize:], size, zlib.NewReader)
	case elf.COMPRESS_ZSTD:
		return compressedSection(data[headerSize:], size, InflateZstd)
	default:
		return dwarfread.Section{}, fmt.Errorf("unknown compression method %d", method)
	}
}

// named returns the contents of a small section, or nil if there are none to be had.
func (e *elfFile) named(name string) []byte {
	s := e.sectionNamed(name)
	if s == nil {
		return nil
	}
	return bytesOrNil(e.contents(s))
}

// debugSections returns the ordinary DWARF sections and those split from them.
// An object built with -gsplit-dwarf=single has both.
func (e *elfFile) debugSections() (ordinary, split Sections, err error) {
	// A fat LTO object repeats its types in sections for the linker.
	fat := e.sectionNamed(".debug_info") != nil
	ordinary, err = e.join(func(name string) bool {
		return !isSplit(name) && (!fat || !strings.HasPrefix(name, ".gnu.debuglto_"))
	})
	if err == nil {
		split, err = e.join(isSplit)
	}
	return ordinary, split, err
}

func (e *elfFile) join(wanted func(section string) bool) (Sections, error) {
	j := newJoiner(len(e.data))
	for number, s := range e.Sections {
		name := dwarfName(s.Name)
		if name == "" || !wanted(s.Name) {
			continue
		}
		section, err := e.contents(s)
		if err == nil {
			err = j.add(number, name, section)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Name, err)
		}
	}
	// A linked file may keep its relocations, as a kernel does, but they have
	// been applied.
	if e.Type == elf.ET_REL {
		err := e.relocate(j)
		if j.owned["info"] {
			e.ownInfo = j.sections["info"].Data
		}
		return j.sections, err
	}
	return j.sections, nil
}

func (e *elfFile) buildID() []byte {
	const noteBuildID, headerSize = 3, 12
	for _, s := range e.Sections {
		if s.Type != elf.SHT_NOTE {
			continue
		}
		notes, _ := e.stored(s) // a file cut short there has no ID
		for len(notes) >= headerSize {
			nameSize, size := uint64(e.u32(notes)), uint64(e.u32(notes[4:]))
			start := headerSize + (nameSize+3)&^3
			id, err := slice(notes, start, size)
			if err != nil {
				break
			}
			if e.u32(notes[8:]) == noteBuildID && bytes.HasPrefix(notes[headerSize:], []byte("GNU\x00")) {
				return id
			}
			notes = notes[min(start+(size+3)&^3, uint64(len(notes))):]
		}
	}
	return nil
}

// debugLink decodes .gnu_debuglink: a name, padding and a CRC.
func debugLink(section []byte, bigEndian bool) *Link {
	name := cstring(section, 0)
	crc, err := slice(section, uint64(len(name)+4)&^3, 4)
	if err != nil || len(name) == 0 {
		return nil
	}
	return &Link{Name: string(name), CRC: uint32(readUint(crc, bigEndian))}
}

// supplement decodes .gnu_debugaltlink or its DWARF 5 form, .debug_sup. In the
// supplementary file itself, the latter has no name.
func (e *elfFile) supplement() *Link {
	if name, id, ok := bytes.Cut(e.named(".gnu_debugaltlink"), []byte{0}); ok {
		return &Link{Name: string(name), ID: id}
	}
	const versionAndFlag = 3
	if section := e.named(".debug_sup"); len(section) > versionAndFlag {
		if name, checksum, _ := bytes.Cut(section[versionAndFlag:], []byte{0}); len(checksum) > 0 {
			return &Link{Name: string(name), ID: checksum[1:]} // after its length
		}
	}
	return nil
}
