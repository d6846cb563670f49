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
	notedIn, decodedIn setting
	partIn             setting // where they are parts of the type around them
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
	a.notedIn = a.decodedIn
	if a.children || a.role >= roleImport {
		a.notedIn = anywhere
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
	var e entry
	pos := u.root
	for pos < len(u.data) {
		start := pos
		var a *abbrev
		a, pos = u.abbrevAt(start)
		switch {
		case a == nil:
			u.closeList(pos)
		case a.notedIn&u.here.setting == 0:
			pos += int(a.fixedSize)
		case a.decodedIn&u.here.setting == 0:
			pos += int(a.fixedSize)
			u.enter(a, start, pos, false)
		default:
			e.abbrev, e.offset = a, start
			u.findValues(&e, pos)
			pos = u.note(&e)
		}
	}
	// Some producers leave out the null that closes the root, but no other.
	if pos > len(u.data) || len(u.outer) > 1 {
		u.fail(u.root, "the unit's entries are cut short")
	}
}

// note adds an entry to the index, and returns the offset of the next to be looked at.
func (u *unit) note(e *entry) int {
	switch {
	case e.role >= roleRecord:
		if e.partIn&u.here.setting != 0 {
			u.outlinePart(e)
		}
		u.outlineType(u.enter(e.abbrev, e.offset, e.next, true), e)
	case e.partIn&u.here.setting != 0:
		if isPart := u.outlinePart(e); e.children || e.role >= roleImport {
			u.enter(e.abbrev, e.offset, e.next, isPart)
		}
	case e.jumps && u.holdsAfter(e.next, e.value(slotSibling)):
		return int(e.value(slotSibling))
	default:
		u.enter(e.abbrev, e.offset, e.next, false)
	}
	return e.next
}

// enter gives an entry its node, if it is to have one, and opens the list of its children.
func (u *unit) enter(a *abbrev, start, end int, isOutlined bool) (n *node) {
	within := u.here
	if a.role >= roleImport {
		n = u.addNode(a, start, end, within.scope)
		within.scope = int32(len(u.nodes) - 1)
	}
	if !a.children {
		return n
	}
	if a.role >= roleRecord {
		within.whole = within.scope
	}
	if a.opens != 0 {
		within.setting = elsewhere
		if isOutlined {
			within.setting = a.opens
		}
	}
	if len(u.outer) == model.MaxNesting {
		u.fail(start, "entries nest deeper than the limit of %d", model.MaxNesting)
		return n
	}
	u.outer, u.here = append(u.outer, u.here), within
	return n
}

func (u *unit) closeList(end int) {
	if u.here.scope != noNode {
		u.nodes[u.here.scope].end = uint32(end) // the last list in it to close is its own
	}
	if last := len(u.outer) - 1; last >= 0 {
		u.here, u.outer = u.outer[last], u.outer[:last]
	}
}

// holdsAfter reports whether an offset lies in the unit, and after a position.
func (u *unit) holdsAfter(pos int, offset uint64) bool {
	return offset > uint64(pos) && offset <= uint64(len(u.data))
}

// outlineType fills the node of a type from its entry. It is kept out of index, as outlinePart
// is: the compiler inlines nothing more into a function that has grown large.
//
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
//
//go:noinline
func (u *unit) outlinePart(e *entry) bool {
	v := byValue
	switch {
	case e.role == roleScope:
		if !u.isAlwaysListed(e) {
			return false
		}
		v = byReference
	case u.here.setting != inType:
		if u.here.setting == inMethod && e.flag(slotArtificial) {
			return false // only of a virtual function does it matter whether "this" is const
		}
		v = byReference
	case isStaticMember(e):
		return false
	}
	whole := &u.nodes[u.here.whole]
	whole.digest = u.hashAttributes(whole.digest+u.hashName(e), e)
	if e.holds(slotType) {
		u.addLink(whole, e, slotType, v)
	}
	return true
}
