package dwarfread

import "encoding/binary"

// entry is a debugging information entry. Most have each value at a fixed place, where it is
// read when it is asked for. The others are decoded as a whole.
type entry struct {
	*abbrev
	offset int     // in the unit
	next   int     // of its first child or, with none, its sibling
	bytes  *window // those after its code, or nil if it is decoded

	values  [slotCount + 1]uint64 // the last is scratch
	classes [slotCount + 1]class
}

// window is long enough for a word to be loaded from any field's place.
type window [maxFieldPlace + 8]byte

// value returns zero for an attribute that is absent, whose class is that of a constant.
func (e *entry) value(s slot) uint64 {
	if e.bytes == nil {
		return e.values[s]
	}
	f := &e.fields[s]
	return binary.LittleEndian.Uint64(e.bytes[f.place:])&widthMasks[f.width&15] | uint64(f.implicit)
}

var widthMasks = [16]uint64{0, 1<<8 - 1, 1<<16 - 1, 1<<24 - 1, 1<<32 - 1, 1<<40 - 1, 1<<48 - 1, 1<<56 - 1, 1<<64 - 1}

func (e *entry) class(s slot) class {
	if e.bytes == nil {
		return e.classes[s]
	}
	return e.fields[s].class
}

// constant returns an attribute that is present and a plain number.
func (e *entry) constant(s slot) (int64, bool) {
	return int64(e.value(s)), e.holds(s) && e.class(s) <= classSigned
}

// number returns an attribute's constant, or zero.
func (e *entry) number(s slot) int64 {
	if value, ok := e.constant(s); ok {
		return value
	}
	return 0
}

func (e *entry) flag(s slot) bool { return e.holds(s) && e.value(s) != 0 }

// isSignature reports whether the entry only stands for a type in a type unit.
func (e *entry) isSignature() bool {
	return e.holds(slotOrigin) && e.class(slotOrigin) == classSignature
}

// abbrevAt returns the abbreviation of the entry at offset, and where its code ends. It
// returns nil at the null entry that ends a list of children, and on an error.
func (u *unit) abbrevAt(offset int) (a *abbrev, end int) {
	if offset < len(u.data) {
		code, dense := int(u.data[offset]), u.abbrevs.dense
		if code == 0 {
			return nil, offset + 1
		}
		if code < 0x80 && code <= len(dense) {
			return &dense[code-1], offset + 1
		}
	}
	c := cursor{data: u.data, pos: offset}
	code := c.uleb()
	if a = u.abbrevs.lookup(code); a == nil && code != 0 {
		u.fail(offset, "unknown abbreviation %d", int64(code))
		return nil, len(u.data)
	}
	return a, c.pos
}

// decode reads the entry at offset. It returns false where abbrevAt finds none, and on an error.
func (u *unit) decode(offset int, e *entry) bool {
	a, end := u.abbrevAt(offset)
	if a == nil {
		e.abbrev, e.offset, e.next = &noAbbrev, offset, end
		return false
	}
	e.abbrev, e.offset = a, offset
	u.findValues(e, end)
	return e.abbrev == a
}

// findValues completes an entry that has its abbreviation and offset. Its code ends at pos.
func (u *unit) findValues(e *entry, pos int) {
	if e.hasFields && pos <= len(u.data)-len(window{}) {
		e.bytes, e.next = (*window)(u.data[pos:]), pos+int(e.fixedSize)
	} else {
		u.decodeValues(e, pos)
	}
}

func (u *unit) decodeValues(e *entry, pos int) {
	c := &cursor{data: u.data, pos: pos, bigEndian: u.bigEndian}
	clear(e.values[:])
	clear(e.classes[:])
	for i := range e.steps {
		s := &e.steps[i]
		c.skip(uint64(s.before))
		value, class := c.read(s.encoding, u.format)
		if s.storage == storedImplicit {
			value = s.implicit
		}
		e.values[s.slot], e.classes[s.slot] = value, class
	}
	c.skip(uint64(e.tail))
	e.bytes, e.next = nil, c.pos
	if c.bad {
		u.fail(e.offset, "the entry runs past the end of its unit")
		e.abbrev = &noAbbrev
	}
}

var noAbbrev abbrev
