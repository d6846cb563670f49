package dwarfread

import (
	"debug/dwarf"

	"github.com/structlens/structlens/model"
)

// setting is a set of the surroundings that an entry may have.
type setting uint8

const (
	inType setting = 1 << iota
	// inMethod is in one that has a bearing on what its class is equal to: it is virtual, or
	// has no result and so may be a constructor.
	inMethod
	inVirtual
	elsewhere

	inOutline = inType | inMethod | inVirtual
	anywhere  = inOutline | elsewhere
)

// place is what lies around some entries.
type place struct {
	scope   int32 // the nearest node, or noNode
	whole   int32 // the type that they may be parts of, unless they are elsewhere
	setting setting
}

// plan is what the index does with the entries of one abbreviation.
type plan struct {
	decodedIn setting
	partIn    setting // where they are parts of the type around them
	// opens is the setting of their children, or zero for their own. A method has that only
	// if it is a part.
	opens setting
	// jumps is set if the children can hold no type, and the entry points to its sibling.
	jumps  bool
	traits traits
	seed   uint64 // hashes the tag, and which values there are
}

func (a *abbrev) planIndexing() {
	switch {
	case a.tag == dwarf.TagSubprogram && a.holds(slotVirtual):
		a.partIn, a.opens = inType, inVirtual
	case a.tag == dwarf.TagSubprogram && !a.holds(slotType):
		a.partIn, a.opens = inType, inMethod
	case a.role == rolePart && !isTemplateParameter(a.tag):
		a.partIn = inOutline
	case a.tag == dwarf.TagSubrangeType:
		a.partIn, a.opens = inType, inType
	case a.role >= roleRecord:
		a.opens = inType
	case a.role >= roleImport || a.role == roleBarren || a.tag == dwarf.TagLexDwarfBlock:
		a.opens = elsewhere
	}
	a.jumps = a.role == roleBarren && a.children && a.fields[slotSibling].class == classUnitRef
	a.decodedIn = a.partIn
	if !a.hasFields || a.jumps || a.role >= roleRecord {
		a.decodedIn = anywhere
	}
	a.seed = mixFlags(mix(uint64(a.tag), uint64(a.has&(plainSlots|1<<slotType))), a.children, a.deleted)
	if a.holds(slotName) {
		a.traits |= hasName
	}
	if a.holds(slotOrigin) {
		a.traits |= hasOrigin
	}
}

// index walks all entries of the unit, and notes its nodes and their links. Most of a scan
// is spent here.
func (u *unit) index() {
	u.reset(len(u.data))
	data, dense, outer, here := u.data, u.abbrevs.dense, u.outer[:0], place{noNode, noNode, elsewhere}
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
			a = &dense[code-1]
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

		isPart := false
		if a.decodedIn&here.setting == 0 {
			pos += int(a.fixedSize)
		} else {
			e.abbrev, e.offset = a, start
			u.findValues(&e, pos)
			pos = e.next
			if a.partIn&here.setting != 0 {
				isPart = u.outlinePart(here, &e)
			} else if a.jumps && u.holdsAfter(pos, e.value(slotSibling)) {
				pos = int(e.value(slotSibling))
				continue
			}
		}

		within := here
		if a.role >= roleImport {
			n := u.addNode(a, start, pos, here.scope)
			within.scope = int32(len(u.nodes) - 1)
			if a.role >= roleRecord {
				u.outlineType(n, &e)
				within.whole, isPart = within.scope, true
			}
		}
		if a.children {
			if isPart && a.opens != 0 {
				within.setting = a.opens
			} else if a.opens != 0 {
				within.setting = elsewhere
			}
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
//go:noinline
func (u *unit) outlineType(n *node, e *entry) {
	n.digest, n.nameHash = u.hashAttributes(u.habits, e), u.hashName(e)
	if e.holds(slotType) {
		u.addLink(n, e, slotType, byValue)
	}
	if e.holds(slotClass) {
		u.addLink(n, e, slotClass, byValue)
	}
	if e.isSignature() {
		n.traits |= isStub
	}
	if n.role != roleRecord {
		return
	}
	if u.origin.Language != model.C && u.isTemplate(e) {
		n.traits |= isTemplate
	}
	if e.flag(slotDeclaration) {
		n.traits |= isDeclaration
	} else {
		n.digest = mix(n.digest, u.ownSite(e).hash())
	}
}

// outlinePart adds a member, a base, a method, a parameter, an enumerator or a dimension to
// its type, and reports whether it belongs there.
//go:noinline
func (u *unit) outlinePart(at place, e *entry) bool {
	v := byValue
	switch {
	case e.role == roleScope:
		if !u.isAlwaysListed(e) {
			return false
		}
		v = byReference
	case at.setting != inType:
		if at.setting == inMethod && e.flag(slotArtificial) {
			return false // only of a virtual function does it matter whether "this" is const
		}
		v = byReference
	case isStaticMember(e):
		return false
	}
	whole := &u.nodes[at.whole]
	whole.digest = u.hashAttributes(whole.digest+u.hashName(e), e)
	if e.holds(slotType) {
		u.addLink(whole, e, slotType, v)
	}
	return true
}
