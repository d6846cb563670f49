package dwarfread

import (
	"debug/dwarf"
	"encoding/binary"

	"github.com/structlens/structlens/model"
)

// entry is a decoded debugging information entry.
type entry struct {
	*abbrev
	values  [slotCount + 1]uint64 // valid where abbrev.has says; the last is scratch
	classes [slotCount + 1]class
	offset  int // in the unit
	next    int // of its first child or, with none, its sibling
}

func (e *entry) holds(s slot) bool { return e.has&(1<<s) != 0 }

// constant returns an attribute that is present and a plain number.
func (e *entry) constant(s slot) (int64, bool) {
	return int64(e.values[s]), e.holds(s) && e.classes[s] <= classSigned
}

// number returns an attribute's constant, or zero.
func (e *entry) number(s slot) int64 {
	if value, ok := e.constant(s); ok {
		return value
	}
	return 0
}

func (e *entry) flag(s slot) bool { return e.holds(s) && e.values[s] != 0 }

// isSignature reports whether the entry only stands for a type in a type unit.
func (e *entry) isSignature() bool {
	return e.holds(slotOrigin) && e.classes[slotOrigin] == classSignature
}

// decode reads the entry at offset. It returns false at the null entry that
// ends a list of children, and on an error.
func (u *unit) decode(offset int, e *entry) bool {
	data, pos := u.data, offset+1
	var code uint64
	if offset < len(data) && data[offset] < 0x80 {
		code = uint64(data[offset])
	} else {
		c := cursor{data: data, pos: offset}
		code, pos = c.uleb(), c.pos
	}
	a := u.abbrevs.lookup(code)
	if a == nil {
		e.abbrev, e.offset, e.next = &noAbbrev, offset, pos
		if code != 0 {
			u.fail(offset, "unknown abbreviation %d", int64(code))
		}
		return false
	}
	for i := range a.read {
		s := &a.read[i]
		pos += int(s.before)
		// Most values are a little-endian number, or lie in the abbreviation.
		if s.masked && pos+8 <= len(data) {
			e.values[s.slot] = binary.LittleEndian.Uint64(data[pos:])&widthMasks[s.width&15] | s.implicit
			e.classes[s.slot] = s.class
			pos += int(s.width)
		} else if s.storage == storedULEB && pos+2 <= len(data) && data[pos]&data[pos+1] < 0x80 {
			// Split DWARF and dwz write names and references so, in one byte or two.
			value := uint64(data[pos])
			pos++
			if value >= 0x80 {
				value, pos = value&0x7f|uint64(data[pos])<<7, pos+1
			}
			e.values[s.slot], e.classes[s.slot] = value, s.class
		} else {
			pos = u.decodeValue(s, pos, e)
		}
	}
	pos += int(a.readTail)
	if pos > len(data) {
		u.fail(offset, "the entry runs past the end of its unit")
		a, pos = &noAbbrev, len(data)
	}
	e.abbrev, e.offset, e.next = a, offset, pos
	return a != &noAbbrev
}

var widthMasks = [16]uint64{0, 1<<8 - 1, 1<<16 - 1, 1<<24 - 1, 1<<32 - 1, 1<<40 - 1, 1<<48 - 1, 1<<56 - 1, 1<<64 - 1}

// decodeValue returns the position after a value, which is past the unit's end
// if the value is.
func (u *unit) decodeValue(s *step, pos int, e *entry) int {
	if pos > len(u.data) {
		return pos
	}
	c := cursor{data: u.data, pos: pos, bigEndian: u.source.BigEndian}
	e.values[s.slot], e.classes[s.slot] = c.read(s.encoding, u.format)
	if s.storage == storedImplicit {
		e.values[s.slot] = s.implicit
	}
	if c.bad {
		return len(u.data) + 1
	}
	return c.pos
}

var noAbbrev abbrev

// children steps through the children of an entry.
type children struct {
	entry // the current child
	unit  *unit
	pos   int
	depth int // of open lists; zero at the end
}

func (c *children) start(u *unit, parent *entry) {
	c.unit, c.pos, c.depth = u, parent.next, 0
	if parent.children {
		c.depth = 1
	}
}

// advance decodes the next child. A child that is no type or function but has
// children itself, such as a variant of a Rust enum, is followed by them.
func (c *children) advance() bool {
	for c.depth > 0 && c.unit.worker.err == nil {
		found := c.unit.decode(c.pos, &c.entry)
		c.pos = c.next
		switch {
		case !found:
			c.depth--
			continue
		case !c.children:
		case c.role >= roleImport:
			c.pos = max(c.pos, int(c.unit.nodeAt(uint64(c.offset)).end))
		default:
			c.depth++
		}
		return true
	}
	return false
}

// advanceToPartOrMethod is advance for a caller that wants no nested types, and perhaps
// no ordinary methods. It passes them by their nodes, without decoding them.
func (c *children) advanceToPartOrMethod(ordinary bool) bool {
	for c.depth > 0 {
		if i := c.unit.find(uint64(c.pos)); i != noNode && (c.unit.nodes[i].role != roleScope || c.unit.nodes[i].ordinary && !ordinary) {
			c.pos = int(c.unit.nodes[i].end)
		} else if !c.advance() || c.role == rolePart || c.role == roleScope {
			break
		}
	}
	return c.depth > 0 && c.unit.worker.err == nil
}

// advanceToParameter is advance for the parameters of a function, with those in a pack
// and the entry for "...". It takes none from the function's code.
func (c *children) advanceToParameter() bool {
	for c.advance() {
		switch c.tag {
		case dwarf.TagFormalParameter, dwarf.TagUnspecifiedParameters:
			return true
		case dwarf.TagLexDwarfBlock, dwarf.TagInlinedSubroutine:
			return c.unit.origin.Producer.Compiler == model.Clang && c.advanceToEllipsis()
		default:
		}
	}
	return false
}

// advanceToEllipsis finds the entry for "...", which clang puts after a function's code.
func (c *children) advanceToEllipsis() bool {
	for c.advance() {
		if c.tag == dwarf.TagUnspecifiedParameters && c.depth == 1 {
			return true
		}
	}
	return false
}
