package object

import (
	"cmp"
	"debug/elf"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

func (e *elfFile) symbolsOfType(kind elf.SectionType) (symbols elfSymbols, section uint32) {
	section = uint32(max(slices.Index(e.Sections, e.sectionOfType(kind)), 0))
	return e.symbols(section), section
}

func (s *elfSymbols) nameOf(symbol elfSymbol) string {
	return prose.Printable(string(cstring(s.names, uint64(symbol.name))))
}

// place is equal for two names of one function or variable.
func (e *elfFile) place(s elfSymbol) uint64 {
	if elf.ST_TYPE(s.info) == elf.STT_TLS {
		return ^e.address(s.section, s.value) // it is an offset, and no address
	}
	return e.address(s.section, s.value)
}

func (e *elfFile) isExported(s elfSymbol) bool {
	isCommon := e.Type == elf.ET_REL && elf.ST_TYPE(s.info) == elf.STT_OBJECT && s.size > 0
	visibility := elf.ST_VISIBILITY(s.other)
	return (s.section != 0 || isCommon) && elf.ST_BIND(s.info) != elf.STB_LOCAL && (visibility == elf.STV_DEFAULT || visibility == elf.STV_PROTECTED)
}

// exports reads the dynamic symbols. A debug file has lost those, and has each version
// in the name of an ordinary symbol.
func (e *elfFile) exports() (found []model.Symbol) {
	symbols, table := e.symbolsOfType(elf.SHT_DYNSYM)
	if table == 0 {
		symbols, table = e.symbolsOfType(elf.SHT_SYMTAB)
	}
	versionOf, names := e.symbolVersions(symbols.names), e.namesOfPlaces()
	used, pure := e.relocatedPlaces(symbols, table)
	for i := range symbols.count() {
		s := symbols.at(i)
		if !e.isExported(s) {
			continue
		}
		kind := elf.ST_TYPE(s.info)
		symbol := model.Symbol{
			Code: kind == elf.STT_FUNC || kind == elf.STT_GNU_IFUNC, ThreadLocal: kind == elf.STT_TLS, Weak: elf.ST_BIND(s.info) != elf.STB_GLOBAL,
		}
		name, version, isVersioned := strings.Cut(symbols.nameOf(s), "@")
		version, isDefault := strings.CutPrefix(version, "@")
		symbol.Name, symbol.Version, symbol.Superseded = name, version, isVersioned && !isDefault
		if !isVersioned {
			symbol.Version, symbol.Superseded = versionOf(i)
		}
		// At the address of an indirect function lies the one that chooses it.
		if kind != elf.STT_GNU_IFUNC && s.section != 0 {
			symbol.Aliases = names.besides(e.place(s), name)
		}
		symbol.Unused = symbol.Weak && used != nil && !used[e.place(s)]
		if !symbol.Code {
			symbol.Size = model.Bytes(min(s.size, uint64(model.MaxSize)))
		}
		if strings.HasPrefix(name, "_ZTV") {
			symbol.PureWords = e.wordsIn(s, pure)
		}
		found = append(found, symbol)
	}
	return found
}

// namesOfPlaces includes local names, as that of a function to which ".symver" gives a version.
func (e *elfFile) namesOfPlaces() namesByAddress {
	symbols, table := e.symbolsOfType(elf.SHT_SYMTAB)
	if table == 0 {
		symbols, _ = e.symbolsOfType(elf.SHT_DYNSYM)
	}
	counts := map[uint64]int{}
	isNamed := func(s elfSymbol) bool {
		return s.section != 0 && slices.Contains([]elf.SymType{elf.STT_FUNC, elf.STT_OBJECT, elf.STT_TLS}, elf.ST_TYPE(s.info))
	}
	for i := range symbols.count() {
		if s := symbols.at(i); isNamed(s) {
			counts[e.place(s)]++
		}
	}
	names := namesByAddress{}
	for i := range symbols.count() {
		if s := symbols.at(i); isNamed(s) && counts[e.place(s)] > 1 {
			name, _, _ := strings.Cut(symbols.nameOf(s), "@")
			names.add(e.place(s), name)
		}
	}
	return names
}

// relocatedPlaces returns the file's own symbols that it refers to, or nil if it has no
// relocations; and the sorted addresses that are filled with the stand-in for a pure function.
func (e *elfFile) relocatedPlaces(symbols elfSymbols, table uint32) (used map[uint64]bool, pure []uint64) {
	for _, section := range e.Sections {
		isLoaded := e.Type != elf.ET_REL || uint(section.Info) < uint(len(e.Sections)) && e.Sections[section.Info].Flags&elf.SHF_ALLOC != 0
		if !isRelocations(section) || section.Link != table || !isLoaded {
			continue
		}
		if used == nil {
			used = map[uint64]bool{}
		}
		data, _ := e.stored(section) // what is cut off refers to nothing
		for r := range e.relocations(data, section.Type) {
			if r.symbol <= 0 || r.symbol >= symbols.count() {
				continue
			}
			switch s := symbols.at(r.symbol); {
			case string(cstring(symbols.names, uint64(s.name))) == "__cxa_pure_virtual":
				pure = append(pure, e.address(int(section.Info), r.offset))
			case s.section != 0 && elf.ST_TYPE(s.info) != elf.STT_SECTION:
				used[e.place(s)] = true
			}
		}
	}
	slices.Sort(pure)
	return used, pure
}

// wordsIn returns the indexes in a table of the sorted addresses that lie in it.
func (e *elfFile) wordsIn(table elfSymbol, addresses []uint64) (words []int) {
	const most = 1 << 12 // tables that overlap could make the lists quadratic
	start := e.place(table)
	first, _ := slices.BinarySearch(addresses, start)
	for _, address := range addresses[first:min(first+most, len(addresses))] {
		if address-start >= min(table.size, uint64(most*e.wordSize)) {
			break
		}
		words = append(words, int(address-start)/e.wordSize)
	}
	return words
}

func (e *elfFile) library() model.Library {
	return model.Library{SOName: e.soname(), Relocated: slices.ContainsFunc(e.Sections, isRelocations)}
}

func (e *elfFile) soname() string {
	dynamic := cmp.Or(e.sectionOfType(elf.SHT_DYNAMIC), &elfSection{})
	entries, _ := e.stored(dynamic) // a file cut short there has no soname
	for ; len(entries) >= 2*e.wordSize && uint(dynamic.Link) < uint(len(e.Sections)); entries = entries[2*e.wordSize:] {
		if e.word(entries) == uint64(elf.DT_SONAME) {
			names, _ := e.stored(e.Sections[dynamic.Link])
			return prose.Printable(string(cstring(names, e.word(entries[e.wordSize:]))))
		}
	}
	return ""
}

// symbolVersions returns what gives the version of each dynamic symbol, and tells
// whether it is hidden from new programs.
func (e *elfFile) symbolVersions(names []byte) func(symbol int) (string, bool) {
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
	return func(symbol int) (string, bool) {
		if 2*symbol+2 > len(numbers) {
			return "", false
		}
		number := e.u16(numbers[2*symbol:])
		return byNumber[number&^hiddenBit], number&hiddenBit != 0
	}
}
