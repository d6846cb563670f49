package dwarfread

import (
	"debug/dwarf"
	"errors"
	"fmt"
	"math"

	"github.com/zeebo/xxh3"
)

// maxAttributes bounds an abbreviation, so that the work for an entry stays in
// proportion to its bytes. Compilers write about twenty at most.
const maxAttributes = 256

// abbrev is a compiled abbreviation.
type abbrev struct {
	fixedSize int32 // for most abbreviations, the whole size of an entry
	role      role
	children  bool
	// decodedIn is where the index must look into an entry.
	decodedIn setting
	isPart    bool // of the type around it, which is another with it than without
	// jumps is set if the children can hold no type, and the entry points to its sibling.
	jumps  bool
	traits traits
	// hasFields is set if every value lies at a fixed place, and is a little-endian number.
	hasFields bool
	tag       dwarf.Tag
	has       uint32 // a bit for each slot
	fields    [slotCount]field

	// steps decode an entry. They pass over what has a fixed size and no slot, and tail
	// is the number of such bytes after the last.
	steps []step
	tail  uint16

	prototyped bool
	deleted    bool // it tells "= delete" from "= default", which share a slot
	// refersOut is set if the entry has its type in another unit.
	refersOut bool
}

func (a *abbrev) holds(s slot) bool { return a.has&(1<<s) != 0 }

// field is a value that lies at a fixed place in each entry, or else in the abbreviation.
type field struct {
	place, width uint8
	class        class
	implicit     uint32
}

const maxFieldPlace = math.MaxUint8

// step moves over a fixed number of bytes and then decodes one value.
type step struct {
	before uint16
	encoding
	slot     slot
	implicit uint64
}

// abbrevTable holds the abbreviations of a unit by code.
type abbrevTable struct {
	// refersOut is set if some entry may have its type in another unit, and imports if that
	// may be a partial one.
	refersOut, imports bool

	dense  []*abbrev // code 1 first; compilers number them in order
	sparse map[uint64]*abbrev
	key    abbrevKey
}

type abbrevKey struct {
	source *source
	offset uint64
	format format
}

func (t *abbrevTable) lookup(code uint64) *abbrev {
	if code-1 < uint64(len(t.dense)) {
		return t.dense[code-1]
	}
	return t.sparse[code]
}

// compiledAbbrevs keeps abbreviations by a hash of their text, as units repeat most.
type compiledAbbrevs map[format]*printTable[*abbrev]

// parse fills t from .debug_abbrev, reusing its memory.
func (t *abbrevTable) parse(key abbrevKey, compiled compiledAbbrevs) error {
	if t.key == key {
		return nil
	}
	*t = abbrevTable{dense: t.dense[:0]}
	if compiled[key.format] == nil {
		compiled[key.format] = new(printTable[*abbrev])
	}
	known := compiled[key.format]
	c := cursor{data: key.source.abbrev}
	c.skip(key.offset)
	for code := c.uleb(); code != 0; code = c.uleb() {
		text := c.abbrevText()
		hash := xxh3.Hash(text) | 1
		a := known.get(hash)
		if a == nil {
			var err error
			if a, err = key.format.compile(text); err != nil {
				return fmt.Errorf(".debug_abbrev+%#x: %w", c.pos-len(text), err)
			}
			known.set(hash, a)
		}
		t.add(code, a)
	}
	if c.bad {
		return fmt.Errorf(".debug_abbrev+%#x: the table is cut short", key.offset)
	}
	t.key = key
	return nil
}

func (t *abbrevTable) add(code uint64, a *abbrev) {
	t.refersOut, t.imports = t.refersOut || a.refersOut, t.imports || a.role == roleImport
	if code == uint64(len(t.dense))+1 {
		t.dense = append(t.dense, a)
		return
	}
	if t.sparse == nil {
		t.sparse = map[uint64]*abbrev{}
	}
	t.sparse[code] = a
}

// abbrevText steps over an abbreviation, after its code, and returns its bytes.
func (c *cursor) abbrevText() []byte {
	start := c.pos
	c.uleb() // the tag
	c.uleb() // whether it has children
	for attr, form := c.uleb(), c.uleb(); attr|form != 0; attr, form = c.uleb(), c.uleb() {
		if form == formImplicitConst {
			c.uleb()
		}
	}
	return c.data[start:c.pos]
}

func (f format) compile(text []byte) (*abbrev, error) {
	c := cursor{data: text}
	a := &abbrev{tag: dwarf.Tag(c.uleb()), children: c.uleb() != 0, hasFields: !f.bigEndian}
	a.role = f.roleOf(a.tag)
	isFixed, hasExpression := true, false
	for count := 0; ; count++ {
		attr, form := dwarf.Attr(c.uleb()), c.uleb()
		if attr == 0 && form == 0 {
			break
		}
		s := step{encoding: f.encoding(form), slot: f.slotOf(a.tag, a.role, attr)}
		switch {
		case count == maxAttributes:
			return nil, errors.New("an abbreviation has too many attributes")
		case s.storage == storedUnknown:
			return nil, fmt.Errorf("unknown form %#x", form)
		case form == formImplicitConst:
			s.implicit = uint64(c.sleb())
		case form == formFlagPresent:
			s.implicit = 1
		}
		a.deleted = a.deleted || attr == dwarf.AttrDeleted
		a.refersOut = a.refersOut || attr == dwarf.AttrType && s.class == classSectionRef
		a.prototyped = a.prototyped || attr == dwarf.AttrPrototyped
		a.jumps = a.jumps || s.slot == slotSibling && a.role == roleBarren && a.children && s.class == classUnitRef
		hasExpression = hasExpression || attr == dwarf.AttrLocation && s.class == classBlock
		isFixed = isFixed && s.isFixed()
		a.add(s)
	}
	// Most variables have no location or a list of them, and so are no statics.
	if a.role == roleVariable && !f.withSymbols && !hasExpression {
		a.role = roleNone
	}
	a.planIndexing(isFixed)
	return a, nil
}

func (a *abbrev) add(s step) {
	if s.slot != slotNone {
		a.has |= 1 << s.slot
		a.fields[s.slot] = field{uint8(a.fixedSize), s.width, s.class, uint32(s.implicit)}
		a.hasFields = a.hasFields && s.width <= 8 && s.implicit <= math.MaxUint32
	}
	if s.isFixed() {
		a.fixedSize += int32(s.width)
	}
	a.hasFields = a.hasFields && s.isFixed() && a.fixedSize <= maxFieldPlace
	if s.slot == slotNone && s.isFixed() {
		a.tail += uint16(s.width)
	} else {
		s.before, a.tail = a.tail, 0
		a.steps = append(a.steps, s)
	}
}

// reuse offers t for any table.
func (t *abbrevTable) reuse(abbrevKey) *abbrevTable { return t }
