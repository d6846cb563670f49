package pdbread

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

const (
	symbolTypedef  = 0x1108
	symbolPublic   = 0x110e
	symbolCompile2 = 0x1116
	symbolCompile3 = 0x113c
	symbolBuild    = 0x114c
)

type typedef struct {
	name   []byte
	target typeIndex
}

func (r *reader) addUnit(name []byte) *model.Unit {
	unit := &model.Unit{Name: prose.PrintablePath(name), Input: r.Path, Position: int64(len(r.units)), HasTypes: true, Language: model.OtherLanguage, Producer: &model.Producer{}}
	r.units = append(r.units, unit)
	return unit
}

// readSymbols takes typedefs and vbtables from symbol records, and the compiler
// of the unit that they belong to.
func (r *reader) readSymbols(symbols stream, unit *model.Unit) {
	for kind, place := range symbols.records(0) {
		if kind == symbolPublic && r.Image == nil {
			continue // most are
		}
		_, c := symbols.recordAt(place.start)
		switch {
		case kind == symbolTypedef:
			target := c.index()
			if name := c.cstring(); !r.isOwnName(target, name) {
				r.typedefs = append(r.typedefs, typedef{name, target})
			}
		case kind == symbolPublic:
			c.take(4) // flags
			offset, section := c.u32(), c.u16()
			if name := c.cstring(); bytes.HasPrefix(name, []byte(VBTablePrefix)) {
				r.addVBTable(string(name), r.Image.At(int(section), offset))
			}
		case unit != nil && (kind == symbolCompile2 || kind == symbolCompile3):
			r.readCompiler(&c, kind, unit)
		case unit != nil && kind == symbolBuild:
			r.readBuild(c.index(), unit)
		}
	}
}

// isOwnName reports whether a name is a record's own, which C++ lists as a typedef too.
func (r *reader) isOwnName(i typeIndex, name []byte) bool {
	head, ok, _ := r.headOf(i)
	return ok && bytes.Equal(head.name, name)
}

func (r *reader) readCompiler(c *cursor, kind uint16, unit *model.Unit) {
	const languageC, languageCPlusPlus, languageRust = 0, 1, 0x15
	language := c.u32() & 0xff
	c.take(2) // machine
	major, minor := c.u16(), c.u16()
	if c.take(8); kind == symbolCompile3 {
		c.take(4)
	}
	text := prose.Printable(string(c.cstring()))
	switch language {
	case languageC:
		unit.Language = model.C
	case languageCPlusPlus:
		unit.Language = model.CPlusPlus
	case languageRust:
		r.hasRust = true
	default:
		return // the linker, an assembler or a resource compiler
	}
	key := fmt.Sprint(text, major, minor)
	if r.producers[key] == nil {
		if strings.HasPrefix(text, "Microsoft") {
			text = fmt.Sprintf("MSVC %d.%02d", major, minor)
		}
		if r.producers[key] = model.ParseProducer(text); r.producers[key].Compiler != model.MSVC {
			r.producers[key].Flags = []string{"-gcodeview"}
		}
	}
	unit.Producer = r.producers[key]
}

// readBuild takes a unit's directory and source file from its build record.
func (r *reader) readBuild(id typeIndex, unit *model.Unit) {
	kind, c := r.ids.record(id)
	c.take(2) // the number of strings
	dir, _, source := c.index(), c.index(), c.index()
	if name := r.idString(source); kind == leafBuild && name != "" {
		unit.Dir = r.idString(dir)
		unit.Name = model.SiteOf(name, unit.Dir).File
	}
}

func (r *reader) idString(id typeIndex) string {
	_, c := r.ids.record(id)
	c.take(4)
	return prose.PrintablePath(c.cstring())
}

// place is a source file, and the first unit that defined a record in it.
type place struct {
	site  model.Site
	unit  *model.Unit
	units model.UnitSet // of that one, for its records to share
}

// origin is where a record is declared. Place zero is nowhere.
type origin struct {
	of          typeIndex
	place, line uint32
}

func (r *reader) originOf(i typeIndex) origin {
	at, found := slices.BinarySearchFunc(r.origins, i, func(o origin, i typeIndex) int { return cmp.Compare(o.of, i) })
	if !found {
		return origin{}
	}
	return r.origins[at]
}

func (r *reader) addPlace(site model.Site, unit *model.Unit) uint32 {
	p := place{site: site, unit: unit}
	p.units.Add(unit)
	r.places = append(r.places, p)
	return uint32(len(r.places) - 1)
}

// readOrigins goes through the ID records for those that place a type.
func (r *reader) readOrigins() {
	type placeKey struct {
		kind, module uint16
		file         uint32
	}
	type fileKey struct {
		name, dir string
	}
	places, sites := map[placeKey]uint32{}, map[fileKey]model.Site{}
	r.chooseUsualUnit()
	r.origins = make([]origin, 0, len(r.types.starts)/4)
	r.addPlace(model.Site{}, r.usual)
	for i, kind := range r.ids.kinds {
		if kind != leafSourceLine && kind != leafModuleSourceLine {
			continue
		}
		_, c := r.ids.record(firstIndex + typeIndex(i))
		index, key, line, unit := c.index(), placeKey{kind: kind, file: c.u32()}, c.u32(), r.usual
		if module := c.u16(); kind == leafModuleSourceLine && module >= 1 && int(module) <= len(r.units) {
			key.module, unit = module, r.units[module-1]
		}
		number, known := places[key]
		if !known {
			file := fileKey{r.idString(typeIndex(key.file)), unit.Dir}
			if kind == leafModuleSourceLine {
				file.name = prose.PrintablePath((&cursor{rest: r.fileNames[min(int(key.file), len(r.fileNames)):]}).cstring())
			}
			if _, known := sites[file]; !known {
				sites[file] = model.SiteOf(file.name, file.dir)
			}
			number = r.addPlace(sites[file], unit)
			places[key] = number
		}
		r.origins = append(r.origins, origin{index, number, line})
	}
	// Of several for one type, the first that names a file counts.
	unnamed := func(o origin) int { return 1 - min(len(r.places[o.place].site.File), 1) }
	slices.SortStableFunc(r.origins, func(a, b origin) int { return cmp.Or(cmp.Compare(a.of, b.of), unnamed(a)-unnamed(b)) })
}
