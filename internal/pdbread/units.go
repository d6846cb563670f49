package pdbread

import (
	"fmt"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

func (r *reader) addUnit(name []byte) *model.Unit {
	unit := &model.Unit{Name: prose.PrintablePath(name), Input: r.Path, Position: int64(len(r.units)), Language: model.OtherLanguage, Producer: &model.Producer{}}
	r.units = append(r.units, unit)
	return unit
}

func (r *reader) readCompiler(c *cursor, kind uint16, unit *model.Unit) {
	const languageC, languageCPlusPlus, languageRust = 0, 1, 0x15
	language := c.u32() & 0xff
	c.take(2) // machine
	major, minor := c.u16(), c.u16()
	c.take(8) // its build number, and the back end's version
	if kind == symbolCompile3 {
		c.take(4) // both versions have a fourth part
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
		r.producers[key] = model.ParseProducer(text)
		if r.producers[key].Compiler != model.MSVC {
			r.producers[key].Flags = []string{"-gcodeview"}
		}
	}
	unit.Producer = r.producers[key]
}

// readBuild takes a unit's directory and source file from its build record.
func (r *reader) readBuild(id typeIndex, unit *model.Unit) {
	r.builds[id] = unit
	kind, c := r.ids.record(id)
	c.take(2) // the number of strings
	dir, _, source, _, command := c.index(), c.index(), c.index(), c.index(), c.index()
	if _, amount, found := strings.Cut(r.idString(command), "-debug-info-kind="); found && kind == leafBuild {
		r.saysHasTypes[unit] = !strings.HasPrefix(amount, "line-")
	}
	if name := r.idString(source); kind == leafBuild && name != "" {
		unit.Dir = r.idString(dir)
		unit.Name = model.SiteOf(name, unit.Dir).File
	}
}

func (r *reader) idString(id typeIndex) string {
	_, c := r.ids.record(id)
	c.take(4) // a list of substrings
	return prose.PrintablePath(c.cstring())
}

// chooseUsualUnit stands in for the unit of a type, which only Microsoft's
// linker records. With several units it has no name.
func (r *reader) chooseUsualUnit() {
	var compiled []*model.Unit
	for _, u := range r.units {
		if u.Producer.Text != "" {
			compiled = append(compiled, u)
		}
	}
	if len(compiled) == 1 {
		r.usual = compiled[0]
		return
	}
	r.usual = &model.Unit{Input: r.Path, Position: -1, Language: model.CPlusPlus, Producer: &model.Producer{}}
	for _, language := range []model.Language{model.OtherLanguage, model.C, model.CPlusPlus} {
		if i := slices.IndexFunc(compiled, func(u *model.Unit) bool { return u.Language == language }); i >= 0 {
			r.usual.Language, r.usual.Producer, r.usual.Dir = language, compiled[i].Producer, compiled[i].Dir
		}
	}
}

// noteWhoHasTypes tells the units that were built with line tables only. Clang describes
// their functions all the same, so without its command line those prove nothing.
func (r *reader) noteWhoHasTypes() {
	anyTypes := r.hasData || len(r.defined) > 0
	for _, u := range r.units {
		says, known := r.saysHasTypes[u]
		u.HasTypes = says || !known && (anyTypes || u.Producer.Compiler == model.MSVC && slices.Contains(r.types.kinds, leafProcedure))
		r.HasTypes = r.HasTypes || u.HasTypes
	}
}
