package pdbread

import (
	"cmp"
	"debug/pe"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// module is an object that was linked.
type module struct {
	unit            *model.Unit
	object, library string
	symbols         stream
	symbolsSize     int
	hasLines        bool
	code            model.Bytes
}

// records returns the module's symbol records that lie before an offset in its stream.
func (m *module) records(end int) stream {
	const signatureSize = 4
	return streamOf(m.symbols.slice(signatureSize, end))
}

// contribution is a part of a section that one module supplied.
type contribution struct {
	address
	size   uint32
	module *module
}

// readModules makes a unit of each object that was linked.
func (p *PDB) readModules(r *reader) {
	const (
		streamAt, symbolsSizeAt, linesSizesAt, fixedSize = 34, 36, 40, 64
		buildSymbolSize                                  = 8
		// The compiler's record follows the object's name.
		enoughSymbols = 1024
	)
	c := cursor{rest: p.debug.slice(debugHeaderSize, p.modulesEnd)}
	for len(c.rest) > fixedSize {
		fixed := c.take(fixedSize)
		m := &module{unit: r.addUnit(c.cstring()), symbolsSize: int(le.Uint32(fixed[symbolsSizeAt:])), hasLines: le.Uint64(fixed[linesSizesAt:]) != 0}
		m.object, m.library = m.unit.Name, prose.PrintablePath(c.cstring())
		m.unit.Merged = isLinkTimeObject(m.object)
		c.take(len(c.rest) % 4) // entries are aligned
		r.modules = append(r.modules, m)
		// The build record comes there too, or else last. A module that cannot be
		// read merely stays nameless.
		m.symbols, _ = p.container.stream(int(le.Uint16(fixed[streamAt:])))
		wanted := min(m.symbolsSize, enoughSymbols)
		if r.Symbols || r.Statics {
			wanted = m.symbolsSize
		}
		r.readSymbols(m.records(wanted), m.unit)
		if m.symbolsSize > wanted {
			r.readSymbols(streamOf(m.symbols.slice(m.symbolsSize-buildSymbolSize, m.symbolsSize)), m.unit)
		}
	}
	if r.Provenance {
		r.readContributions(p.debug.slice(p.modulesEnd, p.contributionsEnd))
		r.measureCode()
		r.findLineTablesOnly()
	}
}

// isLinkTimeObject reports whether lld has made an object by full link-time optimisation,
// which keeps one definition of each C++ name.
func isLinkTimeObject(name string) bool {
	return strings.HasSuffix(name, ".lto.obj") || path.Base(name) == "lto.tmp"
}

func (r *reader) readContributions(table []byte) {
	const withCOFFSection = 0xeffe0000 + 20140516
	const sectionAt, offsetAt, sizeAt, flagsAt, moduleAt = 0, 4, 8, 12, 16
	c, size := cursor{rest: table}, 28
	if c.u32() == withCOFFSection {
		size += 4
	}
	for len(c.rest) >= size {
		entry := c.take(size)
		number, length := int(le.Uint16(entry[moduleAt:])), le.Uint32(entry[sizeAt:])
		if number >= len(r.modules) || length == 0 {
			continue
		}
		added := contribution{address{le.Uint32(entry[offsetAt:]), le.Uint16(entry[sectionAt:])}, length, r.modules[number]}
		r.contributions = append(r.contributions, added)
		if le.Uint32(entry[flagsAt:])&pe.IMAGE_SCN_CNT_CODE != 0 {
			added.module.code += model.Bytes(added.size)
		}
	}
	slices.SortStableFunc(r.contributions, func(a, b contribution) int { return a.compare(b.address) })
}

func (a address) compare(b address) int {
	return cmp.Or(cmp.Compare(a.section, b.section), cmp.Compare(a.offset, b.offset))
}

// unitAt returns the unit that supplied an address, or nil.
func (r *reader) unitAt(at address) *model.Unit {
	after := sort.Search(len(r.contributions), func(i int) bool { return r.contributions[i].compare(at) > 0 })
	if after == 0 {
		return nil
	}
	found := r.contributions[after-1]
	if found.section != at.section || at.offset-found.offset >= found.size {
		return nil
	}
	return found.module.unit
}

// measureCode goes by the line tables. An object without debug info still names its compiler.
func (r *reader) measureCode() {
	var missing []*module
	for _, m := range r.modules {
		switch {
		case m.code == 0 || m.isToolchains():
		case m.hasLines:
			r.Code.Described += m.code
		default:
			r.Code.Undescribed += m.code
			r.undescribed[m.unit] = true
			missing = append(missing, m)
		}
	}
	slices.SortStableFunc(missing, func(a, b *module) int { return cmp.Compare(b.code, a.code) })
	for _, m := range missing {
		r.Code.Missing = append(r.Code.Missing, path.Base(m.object))
	}
}

func (m *module) isToolchains() bool {
	object := strings.ToLower(m.object)
	isImport := strings.HasPrefix(object, "import:") || strings.HasSuffix(object, ".dll") || strings.HasSuffix(m.library, ".dll.a")
	isLinkers := strings.HasPrefix(object, "* ") || strings.HasSuffix(object, ".exp")
	return isImport || isLinkers || model.IsSystemPath(m.library) || model.IsSystemPath(m.object) || m.unit.IsRuntime()
}

// findLineTablesOnly serves clang's units that do not record their command line. With full
// debug info, a function that takes anything has a record for each parameter.
func (r *reader) findLineTablesOnly() {
	for _, m := range r.modules {
		_, says := r.saysHasTypes[m.unit]
		if !says && m.unit.Producer.Compiler == model.Clang && r.lacksParameters(m.records(m.symbolsSize)) {
			r.saysHasTypes[m.unit] = false
		}
	}
}

func (r *reader) lacksParameters(symbols stream) (takesAny bool) {
	for kind, place := range symbols.records(0) {
		switch kind {
		case symbolLocal:
			return false
		case symbolLocalFunction, symbolGlobalFunction:
			_, c := symbols.recordAt(place.start)
			c.take(24) // links to other records, and lengths of its code
			kind, function := r.types.record(c.index())
			function.take(6) // its result, calling convention and attributes
			takesAny = takesAny || kind == leafProcedure && function.u16() > 0
		}
	}
	return takesAny
}
