package dwarfread

import (
	"debug/dwarf"

	"github.com/structlens/structlens/model"
)

// setting is a set of the surroundings that an entry may have.
type setting uint8

const (
	inRecord setting = 1 << iota
	inEnum
	inArray
	inSignature // of a function type or a virtual method
	inMethod    // one that is not virtual, and may be a constructor or a destructor
	elsewhere

	anywhere = elsewhere<<1 - 1
)

// place is what lies around some entries.
type place struct {
	scope   int32 // the nearest node, or noNode
	whole   int32 // the type that they may be parts of, unless they are elsewhere
	setting setting
}

// plan is what the index does with the entries of one abbreviation.
type plan struct {
	notedIn   setting // where the index does more than step over them
	decodedIn setting // where it needs their values
	partIn    setting // where they are parts of the type around them
	// opens is the setting of their children, or zero if that is the same as their own. The
	// children of a method that is no part lie elsewhere.
	opens setting
	// jumps is set if the children can hold no type, and the entry points to its sibling.
	jumps  bool
	traits traits
	seed   uint64 // hashes the tag, and which values there are
}

// settings tells where entries are parts, and what their children lie in. A type has only the
// parts that its builder reads. Others could lead back to it, as the methods of a Rust enum do.
func (a *abbrev) settings(f format) (partIn, opens setting) {
	switch a.tag {
	case dwarf.TagStructType, dwarf.TagClassType, dwarf.TagUnionType:
		return 0, inRecord
	case dwarf.TagMember, dwarf.TagInheritance:
		return inRecord, 0
	case dwarf.TagSubprogram:
		if a.holds(slotVirtual) {
			return inRecord, inSignature
		}
		if !a.holds(slotType) || f.constructorsReturnThis {
			return inRecord, inMethod
		}
	case dwarf.TagSubroutineType:
		return 0, inSignature
	case dwarf.TagFormalParameter, dwarf.TagUnspecifiedParameters:
		return inSignature | inMethod, 0
	case dwarf.TagEnumerationType:
		return 0, inEnum
	case dwarf.TagEnumerator:
		return inEnum, 0
	case dwarf.TagArrayType:
		return 0, inArray
	case dwarf.TagSubrangeType:
		return inArray, elsewhere
	default:
	}
	if a.role >= roleImport || a.role == roleBarren || a.tag == dwarf.TagLexDwarfBlock {
		return 0, elsewhere
	}
	return 0, 0
}

func (a *abbrev) planIndexing(f format) {
	a.partIn, a.opens = a.settings(f)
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
		isPart := u.outlinePart(e)
		if e.children || e.role >= roleImport {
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
// They can be parts only if the entry is outlined: it is a type, or a part of one.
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

// outlineType fills the node of a type from its entry. Inlining it or outlinePart would make
// index so large that the compiler stops inlining the small steps of that loop.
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
	if u.origin.Language == model.C && u.liesInFunction(n) {
		n.traits |= isInFunction
		n.digest++
	}
	if e.flag(slotDeclaration) {
		n.traits |= isDeclaration
	} else {
		n.digest = mix(n.digest, u.ownSite(e).hash())
	}
}

func (u *unit) liesInFunction(n *node) bool {
	return n.parent != noNode && (u.nodes[n.parent].role == roleScope || u.nodes[n.parent].is(isInFunction))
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
	case u.here.setting == inMethod && e.flag(slotArtificial):
		return false // only of a virtual function does it matter whether "this" is const
	case u.here.setting&(inMethod|inSignature) != 0:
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
