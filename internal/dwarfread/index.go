package dwarfread

import (
	"debug/dwarf"

	"github.com/structlens/structlens/model"
)

// setting is a set of the surroundings that an entry may have.
type setting uint8

const (
	inType setting = 1 << iota
	elsewhere
	anywhere = inType | elsewhere
)

// place is the node around some entries.
type place struct {
	scope   int32 // or noNode
	setting setting
}

// planIndexing decides what the index does with the entries of an abbreviation.
func (a *abbrev) planIndexing(isFixed bool) {
	a.isPart = a.role == rolePart && !isTemplateParameter(a.tag) || a.tag == dwarf.TagSubrangeType
	switch {
	case !isFixed || a.jumps || a.role >= roleRecord:
		a.decodedIn = anywhere
	case a.isPart:
		a.decodedIn = inType
	}
	if a.holds(slotName) {
		a.traits |= hasName
	}
	if a.holds(slotOrigin) {
		a.traits |= hasOrigin
	}
	if a.tag == dwarf.TagSubprogram && (a.holds(slotVirtual) || !a.holds(slotType)) {
		a.traits |= isTelling
	}
}

// index walks all entries of the unit, and notes its nodes and their links. Most of a scan
// is spent here.
func (u *unit) index() {
	u.reset(len(u.data))
	data, dense, outer, here := u.data, u.abbrevs.dense, u.outer[:0], place{noNode, elsewhere}
	var e entry
	pos := u.root
	for pos < len(data) {
		start, code := pos, uint64(data[pos])
		pos++
		if code >= 0x80 {
			c := cursor{data: data, pos: start}
			code, pos = c.uleb(), c.pos
		}
		var a *abbrev
		if code-1 < uint64(len(dense)) {
			a = dense[code-1]
		} else if code == 0 {
			if here.scope != noNode {
				u.nodes[here.scope].end = uint32(pos) // the last list in it to close is its own
			}
			if last := len(outer) - 1; last >= 0 {
				here, outer = outer[last], outer[:last]
			}
			continue
		} else if a = u.abbrevs.lookup(code); a == nil {
			u.fail(start, "unknown abbreviation %d", int64(code))
			break
		}

		if a.decodedIn&here.setting == 0 {
			pos += int(a.fixedSize)
		} else {
			e.abbrev, e.offset = a, start
			u.findValues(&e, pos)
			pos = e.next
			if a.isPart && here.setting == inType {
				u.outlinePart(&u.nodes[here.scope], &e)
			} else if a.jumps && u.holdsAfter(pos, e.value(slotSibling)) {
				pos = int(e.value(slotSibling))
				continue
			}
		}

		within := here
		if a.role >= roleImport {
			n := u.addNode(a, start, pos, here.scope)
			within = place{int32(len(u.nodes) - 1), elsewhere}
			if a.role >= roleRecord {
				u.outlineType(n, &e)
				within.setting = inType
			} else if n.is(isTelling) && here.setting == inType {
				u.addLink(&u.nodes[here.scope], uint64(start), classMethod)
			}
		}
		if a.children {
			outer, here = append(outer, here), within
			if len(outer) > model.MaxNesting {
				u.fail(start, "entries nest deeper than the limit of %d", model.MaxNesting)
				break
			}
		}
	}
	// Some producers leave out the null that closes the root, but no other.
	if pos > len(data) || len(outer) > 1 {
		u.fail(u.root, "the unit's entries are cut short")
	}
	u.outer = outer
}

// holdsAfter reports whether an offset lies in the unit, and after a position.
func (u *unit) holdsAfter(pos int, offset uint64) bool {
	return offset > uint64(pos) && offset <= uint64(len(u.data))
}

// outlineType fills the node of a type from its entry.
func (u *unit) outlineType(n *node, e *entry) {
	n.digest, n.nameHash = u.hashAttributes(u.habits, e), u.hashText(e, slotName)
	if e.holds(slotType) {
		u.addLink(n, e.value(slotType), e.class(slotType))
	}
	if e.holds(slotClass) {
		u.addLink(n, e.value(slotClass), e.class(slotClass))
	}
	if e.isSignature() {
		n.traits |= isStub
	}
	if e.flag(slotDeclaration) {
		n.traits |= isDeclaration
	} else if n.role == roleRecord {
		n.digest = mix(n.digest, u.ownSite(e).hash())
	}
}

// outlinePart adds a member, a base, an enumerator, a parameter or a dimension to its type.
func (u *unit) outlinePart(whole *node, e *entry) {
	if isStaticMember(e) {
		return
	}
	whole.digest = u.hashAttributes(whole.digest+u.hashText(e, slotName), e)
	if e.holds(slotType) {
		u.addLink(whole, e.value(slotType), e.class(slotType))
	}
}
