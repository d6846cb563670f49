package pdbread

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/structlens/structlens/model"
)

const (
	symbolTypedef  = 0x1108
	symbolPublic   = 0x110e
	symbolCompile2 = 0x1116
	symbolCompile3 = 0x113c
)

type typedef struct {
	name   []byte
	target typeIndex
}

func slashed(path []byte) string { return model.Printable(strings.ReplaceAll(string(path), `\`, "/")) }

func (r *reader) addUnit(name []byte) *model.Unit {
	unit := &model.Unit{Name: slashed(name), Input: r.Path, Position: int64(len(r.units)), Language: model.OtherLanguage, Producer: &model.Producer{}}
	r.units = append(r.units, unit)
	return unit
}

// readSymbols takes typedefs and vbtables from symbol records, and the compiler
// of the unit that they belong to.
func (r *reader) readSymbols(data []byte, unit *model.Unit) {
	all := cursor{rest: data}
	for kind, contents := range all.records() {
		c := cursor{rest: contents}
		switch {
		case kind == symbolTypedef:
			target := c.index()
			r.typedefs = append(r.typedefs, typedef{c.cstring(), target})
		case kind == symbolPublic && r.Image != nil:
			c.take(4) // flags
			offset, section := c.u32(), c.u16()
			if name := c.cstring(); bytes.HasPrefix(name, []byte(VBTablePrefix)) {
				r.addVBTable(string(name), r.Image.At(int(section), offset))
			}
		case unit != nil && (kind == symbolCompile2 || kind == symbolCompile3):
			r.readCompiler(&c, kind, unit)
		}
	}
}

func (r *reader) readCompiler(c *cursor, kind uint16, unit *model.Unit) {
	const languageC, languageCPlusPlus, languageRust = 0, 1, 0x15
	language := c.u32() & 0xff
	c.take(2) // machine
	major, minor := c.u16(), c.u16()
	if c.take(8); kind == symbolCompile3 {
		c.take(4)
	}
	text := model.Printable(string(c.cstring()))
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
		p := model.ParseProducer(text)
		if strings.HasPrefix(text, "Microsoft") {
			p.Compiler, p.Major, p.Version = model.MSVC, int(major), fmt.Sprintf("%d.%02d", major, minor)
		}
		r.producers[key] = p
	}
	unit.Producer = r.producers[key]
}

// origin is where a record is declared, and the first unit that defined it.
type origin struct {
	site model.Site
	unit *model.Unit
}

// readOrigins goes through the ID records for those that place a type.
func (r *reader) readOrigins() {
	type fileKey struct {
		kind  uint16
		value uint32
	}
	files := map[fileKey]string{}
	for i := range r.ids.starts {
		kind, c := r.ids.record(firstIndex + typeIndex(i))
		if kind != leafSourceLine && kind != leafModuleSourceLine {
			continue
		}
		index, key := c.index(), fileKey{kind, c.u32()}
		if _, known := files[key]; !known {
			name := cursor{rest: r.fileNames[min(int(key.value), len(r.fileNames)):]}
			if kind == leafSourceLine {
				_, name = r.ids.record(typeIndex(key.value))
				name.take(4)
			}
			files[key] = model.CleanPath(slashed(name.cstring()))
		}
		o := origin{site: model.Site{File: files[key], Line: int(c.u32())}}
		if module := int(c.u16()); kind == leafModuleSourceLine && module >= 1 && module <= len(r.units) {
			o.unit = r.units[module-1]
		}
		if r.types.holds(index) && r.origins[index-firstIndex].site.File == "" {
			r.origins[index-firstIndex] = o
		}
	}
}
