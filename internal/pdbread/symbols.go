package pdbread

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// The kinds of symbol record.
const (
	symbolTypedef          = 0x1108
	symbolLocalData        = 0x110c
	symbolGlobalData       = 0x110d
	symbolPublic           = 0x110e
	symbolLocalFunction    = 0x110f
	symbolGlobalFunction   = 0x1110
	symbolLocalThreadData  = 0x1112
	symbolGlobalThreadData = 0x1113
	symbolCompile2         = 0x1116
	symbolCompile3         = 0x113c
	symbolLocalFunctionID  = 0x1146
	symbolGlobalFunctionID = 0x1147
	symbolBuild            = 0x114c
)

// symbol is a typedef, a function or a variable whose type is yet to be built.
type symbol struct {
	kind                  model.EntityKind
	external, threadLocal bool
	of                    typeIndex
	at                    address
	name                  []byte
	unit                  *model.Unit // nil if the PDB does not tell
}

// address is zero in an object, where relocations would supply it.
type address struct {
	offset  uint32
	section uint16
}

// readSymbols goes through the symbol records of one unit, or with no unit through
// those of the whole binary.
func (r *reader) readSymbols(symbols stream, unit *model.Unit) {
	for kind, place := range symbols.records(0) {
		if !r.wants(kind) {
			continue
		}
		_, c := symbols.recordAt(place.start)
		switch kind {
		case symbolTypedef:
			r.readTypedef(&c, unit)
		case symbolPublic:
			r.readPublic(&c)
		case symbolLocalData, symbolGlobalData, symbolLocalThreadData, symbolGlobalThreadData:
			r.readVariable(&c, kind, unit)
		case symbolLocalFunction, symbolGlobalFunction, symbolLocalFunctionID, symbolGlobalFunctionID:
			r.readFunction(&c, kind, unit)
		case symbolCompile2, symbolCompile3:
			r.readCompiler(&c, kind, cmp.Or(unit, new(model.Unit)))
		case symbolBuild:
			r.readBuild(c.index(), cmp.Or(unit, new(model.Unit)))
		}
	}
}

// wants passes over the bulk of the records: those of locals and frames, and unless they
// are needed the public names and the functions.
func (r *reader) wants(kind uint16) bool {
	switch kind {
	case symbolTypedef, symbolLocalData, symbolGlobalData, symbolLocalThreadData, symbolGlobalThreadData, symbolCompile2, symbolCompile3, symbolBuild:
		return true
	case symbolPublic:
		return r.Image != nil || r.Symbols
	default:
		return r.Symbols
	}
}

// readTypedef passes over a record's own name, which C++ lists as a typedef too.
func (r *reader) readTypedef(c *cursor, unit *model.Unit) {
	s := symbol{kind: model.Typedef, of: c.index(), name: c.cstring(), unit: unit}
	if head, ok, _ := r.headOf(s.of); !ok || !bytes.Equal(head.name, s.name) {
		r.symbols = append(r.symbols, s)
	}
}

func (r *reader) readPublic(c *cursor) {
	c.take(4) // flags
	at, name := address{c.u32(), c.u16()}, c.cstring()
	if r.Image != nil && bytes.HasPrefix(name, []byte(VBTablePrefix)) {
		r.addVBTable(string(name), r.Image.At(int(at.section), at.offset))
	}
	if r.Symbols {
		r.publics[at] = append(r.publics[at], name)
	}
}

// readVariable takes one that is listed twice, in its unit and for the binary, only once.
func (r *reader) readVariable(c *cursor, kind uint16, unit *model.Unit) {
	r.hasData = true
	s := symbol{kind: model.Variable, of: c.index(), at: address{c.u32(), c.u16()}, name: c.cstring(), unit: unit}
	s.unit = cmp.Or(unit, r.unitAt(s.at))
	s.external = kind == symbolGlobalData || kind == symbolGlobalThreadData
	s.threadLocal = kind == symbolLocalThreadData || kind == symbolGlobalThreadData
	if !r.Symbols && !r.Statics || unit == nil && !s.external && r.addresses[s.at] {
		return
	}
	r.addresses[s.at] = true
	if r.Symbols {
		r.symbols = append(r.symbols, s)
	}
	// The linker leaves what it discards in no section.
	if r.Statics && (s.at.section != 0 || !r.Linked) {
		r.statics = append(r.statics, s)
	}
}

func (r *reader) readFunction(c *cursor, kind uint16, unit *model.Unit) {
	c.take(24) // links to other records, and lengths of its code
	s := symbol{kind: model.Function, of: c.index(), at: address{c.u32(), c.u16()}, unit: unit}
	c.take(1) // flags
	s.name = c.cstring()
	s.external = kind == symbolGlobalFunction || kind == symbolGlobalFunctionID
	if kind == symbolLocalFunctionID || kind == symbolGlobalFunctionID {
		_, id := r.ids.record(s.of)
		id.take(4) // its scope
		s.of = id.index()
	}
	// A function that the linker or an assembler made has no type.
	if r.types.holds(s.of) {
		r.symbols = append(r.symbols, s)
	}
}

func (r *builder) addEntity(s symbol) {
	e := &model.Entity{Kind: s.kind, Name: plainName(s.name), Type: r.typeOf(s.of, byValue), External: s.external, ThreadLocal: s.threadLocal}
	e.Units.Add(cmp.Or(s.unit, r.usual))
	switch {
	case s.kind != model.Typedef:
		e.Defined, e.Symbol, e.Method = true, r.mangledName(s), r.takesThis(s.of)
	case e.Name == e.Type.Underlying().Name || isAnonymous(e.Name):
		return
	default:
		e.Type = &model.Type{Kind: model.KindTypedef, Name: e.Name, Elem: e.Type}
	}
	r.found.Entities = append(r.found.Entities, e)
}

// addStatic keeps a variable that leads to a record. In an object its name and type stand
// for its address: each copy of an inlined function lists its statics again.
func (r *builder) addStatic(s symbol) {
	t := r.typeOf(s.of, byValue)
	if t.FinalRecord() == nil {
		return
	}
	static := &model.Static{
		Name: plainName(s.name), Type: t, Unit: cmp.Or(s.unit, r.usual), Address: xxh3.HashSeed(s.name, uint64(s.of)),
		Linked: r.Linked, External: s.external, ThreadLocal: s.threadLocal,
	}
	if r.Linked {
		static.Address = uint64(s.at.section)<<32 | uint64(s.at.offset)
	}
	if r.Linked && r.Image != nil {
		static.Section = r.Image.Name(int(s.at.section))
	}
	r.found.Statics = append(r.found.Statics, static)
}

// mangledName finds a symbol by its address. The linker folds functions with the same
// code into one, and then only the name tells which is meant.
func (r *builder) mangledName(s symbol) string {
	names := r.publics[s.at]
	if len(names) > 1 {
		names = slices.DeleteFunc(slices.Clone(names), func(name []byte) bool { return !mayMangle(string(name), string(s.name)) })
	}
	if len(names) != 1 || !s.external {
		return ""
	}
	return prose.Printable(string(names[0]))
}

// mayMangle reports whether a public name starts with a qualified one's own part and class.
func mayMangle(public, qualified string) bool {
	own := model.BareName(qualified)
	if !strings.HasPrefix(public, "?") {
		plain, _, _ := strings.Cut(strings.TrimPrefix(public, "@"), "@")
		return plain == own || plain == "_"+own
	}
	class, _, _ := strings.Cut(model.Unqualified(strings.TrimSuffix(model.Scope(qualified), "::")), "<")
	start := "?" + own + "@"
	switch own {
	case class:
		start = "??0"
	case "~" + class:
		start = "??1"
	}
	return strings.HasPrefix(strings.ReplaceAll(public, "?$", ""), start+class+"@")
}

func (r *builder) takesThis(function typeIndex) bool {
	kind, c := r.types.record(function)
	c.take(8) // its result and its class
	return kind == leafMemberFunction && c.index() != 0
}
