package dwarfread

import (
	"debug/dwarf"
	"errors"
	"fmt"
)

// maxAttributes bounds an abbreviation, so that the work for an entry stays in
// proportion to its bytes. Compilers write about twenty at most.
const maxAttributes = 256

// abbrev is an abbreviation compiled into two programs: one steps over an
// entry, the other reads the attributes that have a slot.
type abbrev struct {
	// tail is the number of bytes after the last step of skip: for most
	// abbreviations, which have no such steps, the entry's whole size.
	tail       int32
	role       role
	children   bool
	prototyped bool
	deleted    bool // it tells "= delete" from "= default", which share a slot
	// jump is set if the children can hold no type and the entry's last value
	// points to its sibling. That has siblingWidth bytes, or is a ULEB if it has none.
	jump         bool
	siblingWidth uint8
	tag          dwarf.Tag
	has          uint32 // a bit for each slot that read fills
	skip         []step

	read     []step
	readTail int32
}

// step moves over a fixed number of bytes and then decodes one value.
type step struct {
	before uint16
	encoding
	slot     slot
	masked   bool // one load and a mask read it
	implicit uint64
}

// abbrevTable holds the abbreviations of a unit by code.
type abbrevTable struct {
	// refersOut is set if some entry may have its type in another unit, and imports if that
	// may be a partial one.
	refersOut, imports bool

	dense  []abbrev // code 1 first; compilers number them in order
	sparse map[uint64]*abbrev

	key          abbrevKey
	skips, reads []step // backing store of the programs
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
	*t = abbrevTable{dense: t.dense[:0], skips: t.skips[:0], reads: t.reads[:0]}
	c := cursor{data: key.source.abbrev}
	c.skip(key.offset)
	for code := c.uleb(); code != 0; code = c.uleb() {
		var a *abbrev
		if code == uint64(len(t.dense))+1 {
			t.dense = append(t.dense, abbrev{})
			a = &t.dense[code-1]
		} else {
			if t.sparse == nil {
				t.sparse = map[uint64]*abbrev{}
			}
			a = new(abbrev)
			t.sparse[code] = a
		}
		if err := t.compile(a, &c, key.format, key.source.BigEndian); err != nil {
			return fmt.Errorf(".debug_abbrev+%#x: %w", c.pos, err)
		}
	}
	if c.bad {
		return fmt.Errorf(".debug_abbrev+%#x: the table is cut short", key.offset)
	}
	t.key = key
	return nil
}

func (t *abbrevTable) compile(a *abbrev, c *cursor, f format, bigEndian bool) error {
	a.tag = dwarf.Tag(c.uleb())
	a.role, a.children = f.roleOf(a.tag), c.uleb() != 0
	firstSkip, firstRead := len(t.skips), len(t.reads)
	endsInSibling, hasExpression := false, false
	for count := 0; ; count++ {
		attr, form := dwarf.Attr(c.uleb()), c.uleb()
		if attr == 0 && form == 0 {
			break
		}
		s := step{encoding: f.encoding(form), slot: f.slotOf(a.tag, a.role, attr)}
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
		a.deleted = a.deleted || attr == dwarf.AttrDeleted
		t.refersOut = t.refersOut || attr == dwarf.AttrType && s.class == classSectionRef
		t.imports = t.imports || attr == dwarf.AttrImport && a.tag == dwarf.TagImportedUnit
		a.prototyped = a.prototyped || attr == dwarf.AttrPrototyped
		hasExpression = hasExpression || attr == dwarf.AttrLocation && s.class == classBlock
		endsInSibling = attr == dwarf.AttrSibling && s.class == classUnitRef
		a.siblingWidth = s.width

		fixed := s.storage == storedFixed || s.storage == storedImplicit
		s.masked = fixed && s.width <= 8 && !bigEndian
		t.skips = addStep(t.skips, s, &a.tail, !fixed)
		t.reads = addStep(t.reads, s, &a.readTail, !fixed || s.slot != slotNone)
		if s.slot != slotNone {
			a.has |= 1 << s.slot
		}
	}
	a.skip, a.read = t.skips[firstSkip:], t.reads[firstRead:]
	// Most variables have no location or a list of them, and so are no statics.
	if a.role == roleVariable && !f.withSymbols && !hasExpression {
		a.role = roleNone
	}
	// Not a function type: GCC nests types in those of a coroutine's frame.
	a.jump = a.children && endsInSibling && (a.role == roleBarren || a.tag == dwarf.TagEnumerationType)
	return nil
}

// addStep appends s to a program if it is needed, and otherwise only counts
// its bytes in pending.
func addStep(program []step, s step, pending *int32, needed bool) []step {
	if !needed {
		*pending += int32(s.width)
		return program
	}
	s.before, *pending = uint16(*pending), 0
	return append(program, s)
}

// reuse parses another table into t and returns t.
func (t *abbrevTable) reuse(key abbrevKey) (*abbrevTable, error) { return t, t.parse(key) }
