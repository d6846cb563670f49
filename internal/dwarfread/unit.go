package dwarfread

import (
	"debug/dwarf"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// unit is a unit as one worker sees it. Its memory is reused for the next.
type unit struct {
	header
	nodeIndex
	source  *source
	worker  *worker
	abbrevs *abbrevTable
	tag     dwarf.Tag // of the root

	origin         *model.Unit // the translation unit that its types are credited to
	habits         uint64      // a hash of what else decides how its types are built
	strOffsetsBase uint64
	addresses      addressTable
	lines          lineSource
	files          *fileTable

	borrowsTypes bool     // from another compile unit, as after full LTO
	harvested    *harvest // of a partial unit
}

// fail notes the first error of the worker's current unit.
func (u *unit) fail(offset int, message string, numbers ...int64) {
	if u.worker.err != nil {
		return
	}
	for _, n := range numbers {
		message = strings.Replace(message, "%d", fmt.Sprint(n), 1)
	}
	u.worker.err = fmt.Errorf("%v+%#x: %s", u.key.section, u.key.offset+int64(offset), message)
}

// open reads the root entry of the unit with header h.
func (u *unit) open(w *worker, s *source, h header, tableFor func(abbrevKey) *abbrevTable, root *entry) bool {
	share := s.contributions[h.key]
	*u = unit{header: h, nodeIndex: u.nodeIndex, source: s, worker: w}
	u.withSymbols, u.withStatics = w.scanner.Symbols, w.scanner.Statics
	u.constructorsReturnThis = strings.HasPrefix(w.scanner.Target.Arch, "arm")
	key := abbrevKey{s, h.abbrevOffset + share.abbrev, u.format}
	u.abbrevs = tableFor(key)
	if err := u.abbrevs.parse(key); err != nil {
		w.abort(err)
		return false
	}
	if !u.decode(u.root, root) {
		return false
	}
	u.tag = root.tag
	if root.role != roleUnit {
		u.fail(u.root, "the unit does not start with a unit entry")
		return false
	}
	if u.id == 0 {
		u.id = uint64(root.number(slotDwoID))
	}
	u.strOffsetsBase = share.strOffsets + uint64(root.number(slotStrOffsetsBase))
	if s.Skeletons != nil && u.version == 5 && !root.holds(slotStrOffsetsBase) {
		u.strOffsetsBase += 2 * uint64(u.offsetSize) // the table's header
	}
	u.addresses = addressTable{s, uint64(root.number(slotAddrBase))}
	if skeleton := s.Skeletons[u.id]; skeleton != nil {
		u.addresses = skeleton.addresses
	}
	if offset, ok := root.constant(slotStmtList); ok {
		u.lines = lineSource{s, uint64(offset) + share.line}
	}
	return true
}

// describe returns the translation unit that the compile unit u stands for.
// All workers get the same value.
func (u *unit) describe(root *entry) *model.Unit {
	s := u.source
	described := &model.Unit{
		Dir:   prose.PrintablePath(u.text(root, slotCompDir)),
		Input: s.Path, Position: u.key.offset, Language: languageOf(root.number(slotLanguage)),
		FirstIndex: firstIndexOf(root.number(slotLanguage)),
	}
	described.Producer = u.worker.producer(u.text(root, slotProducer), u.version < 5 && described.Language == model.C)
	if skeleton := s.Skeletons[u.id]; skeleton != nil {
		// lld numbers the split files of link-time optimisation, and zero is that of full LTO.
		described.Merged = strings.HasSuffix(skeleton.Name, "_dwo/0.dwo")
		described.Dir, described.Position = skeleton.Unit.Dir, skeleton.Unit.Position
		// A module of clang's has a line table of its own.
		if !root.holds(slotStmtList) {
			u.lines = skeleton.lines
		}
	}
	described.Name = model.SiteOf(prose.PrintablePath(u.text(root, slotName)), described.Dir).File
	dwoName := prose.PrintablePath(u.text(root, slotDwoName))

	s.mutex.Lock()
	defer s.mutex.Unlock()
	if known := s.units[u.key]; known != nil {
		return known
	}
	s.units[u.key] = described
	s.versions |= 1 << u.version
	if skeleton := s.Skeletons[u.id]; skeleton != nil {
		s.completed = append(s.completed, skeleton)
	}
	if dwoName != "" && s.Skeletons == nil {
		s.skeletons = append(s.skeletons, &Skeleton{ID: u.id, Name: dwoName, Unit: described, lines: u.lines, addresses: u.addresses})
	}
	return described
}

func printable(text []byte) string { return prose.Printable(string(text)) }

func languageOf(code int64) model.Language {
	switch code {
	case 0x01, 0x02, 0x0c, 0x1d, 0x2c, 0x3e, 0x10: // C89, C, C99, C11, C17, C23, Objective-C
		return model.C
	case 0x04, 0x19, 0x1a, 0x21, 0x2a, 0x2b, 0x3a, 0x11: // C++, 03, 11, 14, 17, 20, 23, Objective-C++
		return model.CPlusPlus
	default:
		return model.OtherLanguage
	}
}

// firstIndexOf follows table 7.17 of DWARF 5, and the versions added since.
func firstIndexOf(language int64) int64 {
	switch language {
	case 0x07, 0x08, 0x0e, 0x22, 0x23, 0x2d, // Fortran
		0x03, 0x0d, 0x2e, 0x2f, // Ada
		0x05, 0x06, 0x09, 0x0a, 0x0f, 0x17, 0x1f: // COBOL, Pascal, Modula, PL/I, Julia
		return 1
	default:
		return 0
	}
}

// lazyText is a string attribute that has not been looked up. The zero value is
// an absent one.
type lazyText struct {
	*unit
	value  uint64
	offset int32 // of its entry
	class  class
}

func (u *unit) lazyText(e *entry, s slot) lazyText {
	if !e.holds(s) {
		return lazyText{}
	}
	return lazyText{u, e.value(s), int32(e.offset), e.class(s)}
}

// bytes returns the string, which aliases the section.
func (t lazyText) bytes() []byte {
	if t.unit == nil {
		return nil
	}
	text, ok := t.resolveText(t.source, t.data, t.value, t.class)
	if !ok {
		t.fail(int(t.offset), "a name lies outside the string table")
	}
	return text
}

func (u *unit) text(e *entry, s slot) []byte { return u.lazyText(e, s).bytes() }

// resolveText returns the string that a value read from data stands for.
func (u *unit) resolveText(s *source, data []byte, value uint64, c class) ([]byte, bool) {
	table := s.str
	switch c {
	case classInlineString:
		return block(data, value), true
	case classStr:
	case classLineStr:
		table = s.lineStr
	case classSupStr:
		if s.supplement == nil {
			return nil, false
		}
		table = s.supplement.str
	case classStrIndex:
		offsets := cursor{data: s.strOffsets, bigEndian: s.BigEndian}
		offsets.skip(u.strOffsetsBase + value*uint64(u.offsetSize))
		value = offsets.uint(int(u.offsetSize))
		if offsets.bad {
			return nil, false
		}
	default:
		return nil, false
	}
	strs := cursor{data: table}
	strs.skip(value)
	text := strs.cstring()
	return text, !strs.bad
}

// block returns the bytes of a block or inline string that was read from data.
func block(data []byte, value uint64) []byte { return data[value>>32:][:uint32(value)] }

// describesFully tells "void f()" from a function whose types were left out. GCC lists its
// options, and clang marks no function as external in bare line tables.
func (u *unit) describesFully(function *entry) bool {
	p := u.origin.Producer
	if !function.flag(slotExternal) || p.Compiler != model.GCC {
		return function.flag(slotExternal) && p.Compiler == model.Clang
	}
	levels := debugLevel.FindAllStringSubmatch(p.Text, -1)
	return len(levels) > 0 && !slices.ContainsFunc(levels, func(level []string) bool { return level[1] == "1" })
}

var debugLevel = regexp.MustCompile(` -g(?:gdb)?(\d?)\b`)

// noteProvenance records what check needs to know of a unit that has been read.
func (u *unit) noteProvenance() {
	// With full debug info even "void f(void)", which needs no type, has a prototype.
	var e entry
	hasTypes := slices.ContainsFunc(u.nodes, func(n node) bool {
		return n.role != roleScope && n.role != roleVariable || u.decode(int(n.offset), &e) && (e.prototyped || u.describesFully(&e))
	})
	var folders []string
	if !u.isTypeUnit {
		folders = u.folders()
	}
	u.source.mutex.Lock()
	defer u.source.mutex.Unlock()
	o := u.origin
	o.HasTypes = o.HasTypes || hasTypes
	o.Merged = o.Merged || u.isTypeUnit || u.borrowsTypes || u.mayBorrowTypes()
	if !u.isTypeUnit {
		o.Folders = folders
	}
}

// mayBorrowTypes finds clang's link-time optimisation also where only variables and functions
// refer to another unit, which are not followed.
func (u *unit) mayBorrowTypes() bool {
	return u.abbrevs.refersOut && !u.abbrevs.imports && u.origin.Producer.Compiler == model.Clang && u.origin.Language == model.CPlusPlus
}
