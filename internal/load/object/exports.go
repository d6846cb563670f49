package object

import (
	"cmp"
	"debug/macho"
	"debug/pe"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// exporter is a file of a format that offers symbols to others.
type exporter interface {
	exports() []model.Symbol
	// library returns all but its path, and whether it is linked.
	library() model.Library
}

// Exports lists what a library offers to programs, or an object to the linker.
func (f *File) Exports(path string) []model.Symbol {
	if f.exporter == nil {
		return nil
	}
	found, library := f.exporter.exports(), f.exporter.library()
	library.Path, library.Linked = path, f.Linked
	for i := range found {
		found[i].Library = &library
	}
	return found
}

// library has no soname, as Windows finds a DLL by the name of its file.
func (c *coffFile) library() model.Library { return model.Library{} }

// exports reads the export directory. What has only an ordinal is named "#7".
func (c *coffFile) exports() (found []model.Symbol) {
	const directorySize = 40
	if !c.linked {
		return c.externalSymbols()
	}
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
	own := map[string]uint64{}
	for i := 0; i < c.symbolCount(); i += 1 + c.symbol(i).auxiliary {
		if s := c.symbol(i); s.section > 0 && c.isExternal(i) {
			own[string(cstring(c.symbolName(i), 0))] = c.address(s.section, s.value)
		}
	}
	namesOf := map[int][]string{}
	for i := range min(len(names)/4, len(ordinals)/2) {
		name := cstring(memory.Bytes(base+uint64(le.Uint32(names[4*i:]))), 0)
		ordinal := int(le.Uint16(ordinals[2*i:]))
		namesOf[ordinal] = append(namesOf[ordinal], prose.Printable(string(name)))
	}
	var places []uint64
	variants := namesByAddress{}
	for i := range len(addresses) / 4 {
		address, ordinal := le.Uint32(addresses[4*i:]), int(le.Uint16(directory[16:]))+i
		if address != 0 && namesOf[i] == nil {
			namesOf[i] = []string{"#" + strconv.Itoa(ordinal)}
		}
		isCode := slices.ContainsFunc(c.sections, func(s coffSection) bool {
			return address-s.VirtualAddress < s.VirtualSize && s.Characteristics&pe.IMAGE_SCN_MEM_EXECUTE != 0
		})
		for _, name := range namesOf[i] {
			at, isOwn := own[name]
			found = append(found, model.Symbol{Name: name, Code: isCode, Ordinal: ordinal, Renamed: isOwn && at != base+uint64(address)})
			places = append(places, uint64(address))
			// MinGW gives a constructor several names. Other names at one address are folded code.
			if strings.HasPrefix(name, "_Z") {
				variants.add(uint64(address), name)
			}
		}
	}
	for i := range found {
		found[i].Aliases = variants.besides(places[i], found[i].Name)
	}
	return found
}

// externalSymbols takes the code in a COMDAT section for inline if its name is mangled.
func (c *coffFile) externalSymbols() (found []model.Symbol) {
	for i := 0; i < c.symbolCount(); i += 1 + c.symbol(i).auxiliary {
		s := c.symbol(i)
		if s.section == 0 || !c.isExternal(i) {
			continue
		}
		name, flags := prose.Printable(string(cstring(c.symbolName(i), 0))), c.sections[s.section-1].Characteristics
		if !strings.HasPrefix(name, ".") { // MinGW's pointers to variables
			found = append(found, model.Symbol{Name: name, Code: flags&pe.IMAGE_SCN_MEM_EXECUTE != 0, Weak: flags&pe.IMAGE_SCN_LNK_COMDAT != 0})
		}
	}
	return found
}

func (m *machOFile) library() (library model.Library) {
	const commandIdentify, nameAt = 0xd, 8
	for _, command := range m.Loads {
		if raw := command.Raw(); len(raw) >= nameAt+4 && m.ByteOrder.Uint32(raw) == commandIdentify {
			library.SOName = prose.Printable(string(cstring(raw, uint64(m.ByteOrder.Uint32(raw[nameAt:])))))
		}
	}
	return library
}

// exports reads the external symbols, less the underscore that each starts with.
func (m *machOFile) exports() (found []model.Symbol) {
	const externalInSection, weakDefinition, hasInstructions, threadVariables = 0x0f, 0x80, 0x80000400, 0x13
	var exported []macho.Symbol
	names := namesByAddress{}
	for _, s := range cmp.Or(m.Symtab, new(macho.Symtab)).Syms {
		if s.Type == externalInSection && s.Sect >= 1 && int(s.Sect) <= len(m.Sections) {
			s.Name = prose.Printable(strings.TrimPrefix(s.Name, "_"))
			exported = append(exported, s)
			names.add(s.Value, s.Name)
		}
	}
	for _, s := range exported {
		flags := m.Sections[s.Sect-1].Flags
		found = append(found, model.Symbol{
			Name: s.Name, Aliases: names.besides(s.Value, s.Name), Weak: s.Desc&weakDefinition != 0,
			Code: flags&hasInstructions != 0, ThreadLocal: flags&0xff == threadVariables,
		})
	}
	return found
}

// namesByAddress holds a few names for each address. A linker that folds equal code can
// give one thousands.
type namesByAddress map[uint64][]string

func (n namesByAddress) add(address uint64, name string) {
	const most = 8
	if len(n[address]) < most {
		n[address] = append(n[address], name)
	}
}

func (n namesByAddress) besides(address uint64, name string) (others []string) {
	for _, other := range n[address] {
		if other != name {
			others = append(others, other)
		}
	}
	slices.Sort(others)
	return slices.Compact(others)
}
