package dwarfread

import (
	"debug/dwarf"
	"errors"
	"fmt"
	"math"
)

// maxAttributes bounds an abbreviation, so that the work for an entry stays in
// proportion to its bytes. Compilers write about twenty at most.
const maxAttributes = 256

// abbrev is a compiled abbreviation.
type abbrev struct {
	role     role
	children bool
	// hasFields is set if entries can be read in place: each takes fixedSize bytes after its
	// code, and its values are little-endian numbers.
	hasFields bool
	fixedSize uint16
	plan
	tag    dwarf.Tag
	has    uint32 // a bit for each slot
	fields [slotCount]field

	// steps decode an entry that is not read in place. Attributes that have a fixed size and
	// no slot get no step; tail counts their bytes after the last step.
	steps []step
	tail  uint16

	prototyped bool
	deleted    bool // it tells "= delete" from "= default", which share a slot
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

	dense  []abbrev // code 1 first; compilers number them in order
	sparse map[uint64]*abbrev
	key    abbrevKey
	steps  []step // of all abbreviations
}

type abbrevKey struct {
	source *source
	offset uint64
	format format
}

func (t *abbrevTable) lookup(code uint64) *abbrev {
	if code-1 < uint64(len(t.dense)) {
		return &t.dense[code-1]
	}
	return t.sparse[code]
}

// parse fills t from .debug_abbrev, reusing its memory.
func (t *abbrevTable) parse(key abbrevKey) error {
	if t.key == key {
		return nil
	}
	*t = abbrevTable{dense: t.dense[:0], steps: t.steps[:0]}
	c := cursor{data: key.source.abbrev}
	c.skip(key.offset)
	for code := c.uleb(); code != 0; code = c.uleb() {
		if err := t.compile(t.add(code), &c, key.format); err != nil {
			return fmt.Errorf(".debug_abbrev+%#x: %w", c.pos, err)
		}
	}
	if c.bad {
		return fmt.Errorf(".debug_abbrev+%#x: the table is cut short", key.offset)
	}
	t.key = key
	return nil
}

func (t *abbrevTable) add(code uint64) *abbrev {
	if code == uint64(len(t.dense))+1 {
		t.dense = append(t.dense, abbrev{})
		return &t.dense[code-1]
	}
	if t.sparse == nil {
		t.sparse = map[uint64]*abbrev{}
	}
	t.sparse[code] = new(abbrev)
	return t.sparse[code]
}

func (t *abbrevTable) compile(a *abbrev, c *cursor, f format) error {
	a.tag, a.children = dwarf.Tag(c.uleb()), c.uleb() != 0
	a.role, a.hasFields = f.roleOf(a.tag), !f.bigEndian
	firstStep := len(t.steps)
	for count := 0; ; count++ {
		attr, form := dwarf.Attr(c.uleb()), c.uleb()
		if attr == 0 && form == 0 {
			break
		}
		s := &step{before: a.tail, encoding: f.encoding(form), slot: f.slotOf(a.tag, a.role, attr)}
		switch {
		case count == maxAttributes:
			return errors.New("an abbreviation has too many attributes")
		case s.storage == storedUnknown:
			return fmt.Errorf("unknown form %#x", form)
		case form == formImplicitConst:
			s.implicit = uint64(c.sleb())
		case form == formFlagPresent:
			s.implicit = 1
		}
		if s.slot != slotNone || !s.isFixed() {
			a.addField(s)
			a.deleted = a.deleted || attr == dwarf.AttrDeleted
			t.steps, a.tail = append(t.steps, *s), 0
		} else {
			a.prototyped = a.prototyped || attr == dwarf.AttrPrototyped
			a.tail += uint16(s.width)
		}
		t.refersOut = t.refersOut || s.class == classSectionRef && attr == dwarf.AttrType
		a.fixedSize += uint16(s.width)
	}
	a.steps, a.hasFields = t.steps[firstStep:], a.hasFields && a.fixedSize <= maxFieldPlace
	// Most variables have no location or a list of them, and so are no statics.
	if a.role == roleVariable && !f.withSymbols && a.fields[slotLocation].class != classBlock {
		a.role = roleNone
	}
	t.imports = t.imports || a.role == roleImport
	a.planIndexing(f)
	return nil
}

func (a *abbrev) addField(s *step) {
	a.hasFields = a.hasFields && s.isFixed() && s.width <= 8 && s.implicit <= math.MaxUint32
	if s.slot != slotNone {
		a.has |= 1 << s.slot
		a.fields[s.slot] = field{uint8(a.fixedSize), s.width, s.class, uint32(s.implicit)}
	}
}

// reuse serves [unit.open] for a caller that needs one table at a time.
func (t *abbrevTable) reuse(abbrevKey) *abbrevTable { return t }
