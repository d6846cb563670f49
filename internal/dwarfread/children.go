package dwarfread

import (
	"debug/dwarf"

	"github.com/structlens/structlens/model"
)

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

// advanceToPartOrMethod is advance for a caller that wants no nested types. It passes
// them by their nodes, without decoding them.
func (c *children) advanceToPartOrMethod() bool {
	for c.depth > 0 {
		if i := c.unit.find(uint64(c.pos)); i != noNode && c.unit.nodes[i].role != roleScope {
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
