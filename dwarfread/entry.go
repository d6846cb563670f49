package dwarfread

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

// decode reads the entry at offset. It returns false at the null entry that
// ends a list of children, and on an error.
func (u *unit) decode(offset int, e *entry) bool {
	c := cursor{data: u.data, pos: offset, bigEndian: u.source.BigEndian}
	code := c.uleb()
	e.offset, e.next = offset, c.pos
	if e.abbrev = u.abbrevs.lookup(code); e.abbrev == nil {
		e.abbrev = &noAbbrev
		if code != 0 {
			u.fail(offset, "unknown abbreviation %d", int64(code))
		}
		return false
	}
	for i := range e.read {
		s := &e.read[i]
		c.skip(uint64(s.before))
		if s.storage == storedImplicit {
			e.values[s.slot], e.classes[s.slot] = s.implicit, classConstant
		} else {
			e.values[s.slot], e.classes[s.slot] = c.read(s.encoding, u.format)
		}
	}
	if c.skip(uint64(e.readTail)); c.bad {
		u.fail(offset, "the entry runs past the end of its unit")
		e.abbrev = &noAbbrev
		return false
	}
	e.next = c.pos
	return true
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

// advanceToPart is advance for a caller that wants no types or functions. It
// passes them by their nodes, without decoding them.
func (c *children) advanceToPart() bool {
	for c.depth > 0 {
		if i := c.unit.find(uint64(c.pos)); i >= 0 {
			c.pos = int(c.unit.nodes[i].end)
		} else if !c.advance() || c.role == rolePart {
			break
		}
	}
	return c.depth > 0 && c.unit.worker.err == nil
}
