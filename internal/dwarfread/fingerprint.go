package dwarfread

import (
	"debug/dwarf"
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/structlens/structlens/model"
)

// view is how much of a type matters where it is used.
type view uint8

const (
	// byStorage is what decides the layout of a record that holds the type. It
	// leaves out how members' types are spelled, and what pointers point to.
	byStorage view = iota
	byValue        // the type in full, and a record in it by storage
	byName         // its spelling alone, behind a pointer; this breaks cycles
	viewCount
)

// plainSlots are hashed as they stand. The others hold strings, references,
// or an index that differs from unit to unit.
const plainSlots = (1<<slotCount - 1) &^ (1<<slotName | 1<<slotType | 1<<slotOrigin | 1<<slotClass | 1<<slotFile)

func mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xd1b54a32d192ed03)
	return hi ^ lo
}

// fingerprint hashes a type as one view sees it. Copies of a record with one
// fingerprint have the same name, site and layout. They may still differ in
// spelling and in the methods that they list: the first unit's copy is kept.
func (r ref) fingerprint(v view) uint64 {
	if r.isVoid() {
		return 1
	}
	if known := r.node().prints[v]; known != 0 {
		return known
	}
	return r.computeFingerprint(v)
}

func (r ref) computeFingerprint(v view) uint64 {
	n, w := r.node(), r.worker
	if !w.descend(r) {
		return 1
	}
	var e entry
	r.read(&e)
	var h uint64
	switch {
	case v == byName && n.role != roleDerived:
		h = r.hashName(&e)
	case e.holds(slotOrigin) && e.classes[slotOrigin] == classSignature:
		h = r.follow(&e, slotOrigin).fingerprint(v)
	case n.role == roleRecord && v == byValue:
		h = r.fingerprint(byStorage)
	case n.role == roleRecord:
		h = r.hashRecord(&e)
	default:
		h = r.hashType(&e, v)
	}
	w.depth--
	n.prints[v] = h | 1
	return h | 1
}

// descend counts one more level of recursion through types, which the caller
// undoes. A type that holds itself ends here too.
func (w *worker) descend(r ref) bool {
	if w.err == nil && w.depth >= 4*model.MaxNesting {
		r.fail(int(r.node().offset), "a type holds itself, or types nest deeper than the limit of %d", model.MaxNesting)
	}
	if w.err != nil {
		return false
	}
	w.depth++
	return true
}

func (r ref) hashName(e *entry) uint64 {
	n := r.naming(e)
	h := mix(uint64(e.tag)<<8|uint64(r.origin.Language), n.name.hash())
	if n.simplified {
		h = mix(h, xxh3.HashString(r.worker.templateArguments(n.owner)))
	}
	if !n.scope.isVoid() {
		h = mix(h, n.scope.fingerprint(byName))
	}
	if n.byTypedef {
		h = mix(h, 1)
	}
	return h
}

func (t lazyText) hash() uint64 {
	if t.unit != nil && t.class == classStr && t.source.UniqueStrings {
		return t.value // which saves fetching the string
	}
	return xxh3.Hash(t.bytes())
}

func (u *unit) hashAttributes(h uint64, e *entry) uint64 {
	h = mix(h, uint64(e.tag)<<32|uint64(e.has&plainSlots))
	for left := e.has & plainSlots; left != 0; left &= left - 1 {
		s := bits.TrailingZeros32(left)
		switch value := e.values[s]; e.classes[s] {
		case classConstant, classSigned:
			h = mix(h, value)
		case classBlock:
			h = mix(h, xxh3.Hash(block(u.data, value)))
		default:
			h = mix(h, 1<<63) // known only at run time
		}
	}
	return h
}

func (r ref) hashRecord(e *entry) uint64 {
	h := r.hashAttributes(r.hashName(e), e)
	if e.flag(slotDeclaration) {
		return h
	}
	// Compilers mean different things by a recorded alignment.
	h = mix(mix(h, uint64(alignmentMeaningOf(r.origin.Producer))), r.site(e).file.print)
	var child children
	for child.start(r.unit, e); child.advanceToPart(); {
		if isStorage(&child.entry) {
			member := r.hashAttributes(r.lazyText(&child.entry, slotName).hash(), &child.entry)
			h = mix(h, member+r.follow(&child.entry, slotType).fingerprint(byStorage))
		}
	}
	return h
}

// isStorage reports whether a child of a record is a base or a non-static
// data member. Up to DWARF 4 a static member has the same tag as the others.
func isStorage(e *entry) bool {
	return e.tag == dwarf.TagInheritance || e.tag == dwarf.TagMember && !e.flag(slotDeclaration)
}

func (r ref) hashType(e *entry, v view) uint64 {
	if e.role == roleTypedef {
		e.has &^= 1 << slotLine // several headers may declare it
	}
	h, inner := r.hashAttributes(uint64(v), e), innerView(e.tag, v)
	switch {
	case v == byStorage && inner == byName && e.tag != dwarf.TagPtrToMemberType:
		return h
	case v != byStorage && e.role != roleDerived:
		h = mix(h, r.hashName(e))
	}
	h = mix(h, r.follow(e, slotType).fingerprint(inner))
	switch e.tag {
	case dwarf.TagPtrToMemberType:
		h = mix(h, r.follow(e, slotClass).fingerprint(byName))
	case dwarf.TagArrayType, dwarf.TagSubroutineType:
		h += uint64(r.origin.FirstIndex)
		var child children
		for child.start(r.unit, e); child.advance(); {
			if h = r.hashAttributes(h, &child.entry); child.tag == dwarf.TagFormalParameter {
				h = mix(h, r.follow(&child.entry, slotType).fingerprint(byName))
			}
		}
	default:
	}
	return h
}

// innerView returns the view in which a type needs the one that it is made of.
func innerView(tag dwarf.Tag, v view) view {
	switch tag {
	case dwarf.TagPointerType, dwarf.TagReferenceType, dwarf.TagRvalueReferenceType,
		dwarf.TagPtrToMemberType, dwarf.TagSubroutineType:
		return byName
	default:
		return v
	}
}
