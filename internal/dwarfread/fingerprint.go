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
	byValue view = iota
	// byReference is the view behind a pointer. It ends at the name of a record, which
	// breaks cycles; package link later finds the definition.
	byReference
	nameOnly // of a type or a scope
	viewCount
)

// plainSlots are hashed as they stand. The others hold strings, references,
// or a value that differs from unit to unit.
const plainSlots = (1<<slotSymbol - 1) &^ (1<<slotName | 1<<slotType | 1<<slotOrigin | 1<<slotClass | 1<<slotFile | 1<<slotLine)

const oddMultiplier = 0x9e3779b97f4a7c15

func mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a^oddMultiplier, b^0xd1b54a32d192ed03)
	return hi ^ lo
}

func mixFlags(h uint64, flags ...bool) uint64 {
	var set uint64
	for i, flag := range flags {
		if flag {
			set |= 1 << i
		}
	}
	return mix(h, set)
}

// hashAttributes adds to h an entry's tag and its plain values, and whether it has a type.
func (u *unit) hashAttributes(h uint64, e *entry) uint64 {
	sum := e.seed
	for left := e.has & plainSlots; left != 0; left &= left - 1 {
		s := slot(bits.TrailingZeros32(left))
		value := e.value(s)
		if e.class(s) > classSigned {
			value = u.hashExpression(e, s)
		}
		sum = sum*oddMultiplier + value
	}
	return mix(h, sum)
}

func (u *unit) hashExpression(e *entry, s slot) uint64 {
	if e.class(s) == classBlock {
		return xxh3.Hash(block(u.data, e.value(s)))
	}
	return oddMultiplier // it is known only at run time
}

// fingerprint hashes a type as one view sees it. A copy with a known fingerprint is
// never built, and so never compared. The fingerprint therefore covers all that
// [model.Identity] counts, and spelling and sites too.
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
	var h uint64
	switch {
	case v == nameOnly:
		h = r.hashNaming()
	case r.endsAtName(v):
		h = mix(r.fingerprint(nameOnly), 0)
	case n.is(isStub):
		h = r.completed().fingerprint(v)
	case n.role == roleRecord && v == byReference:
		h = r.fingerprint(byValue)
	case n.role == roleRecord:
		h = r.hashRecord()
	case n.role == roleDerived:
		h = r.hashLinks(n.digest, innerView(n.tag(), v))
	default:
		h = r.hashLinks(mix(n.digest, r.fingerprint(nameOnly)), v)
	}
	w.depth--
	n.prints[v] = h | 1
	// These look the same in both views, so one hashing serves.
	if v != nameOnly && (n.tag() == dwarf.TagBaseType || n.tag() == dwarf.TagEnumerationType || isPointer(n.tag())) {
		n.prints[byValue], n.prints[byReference] = h|1, h|1
	}
	return h | 1
}

// endsAtName reports whether a view sees only the name of a type. An anonymous record
// has none to be found by, so it is taken whole. In languages other than C and C++
// even a typedef may lead back to itself.
func (r ref) endsAtName(v view) bool {
	n := r.node()
	switch {
	case v != byReference || n.role != roleRecord && n.role != roleTypedef:
		return false
	case r.origin.Language == model.OtherLanguage:
		return true
	case n.role == roleTypedef:
		return false
	}
	if n.is(isOpen) {
		n.traits |= isSelfReferent
	}
	if n.is(isSelfReferent | hasName) {
		return true
	}
	bearer, _ := r.naming()
	return !bearer.isVoid()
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

func (r ref) hashNaming() uint64 {
	bearer, scope := r.naming()
	kind := uint64(r.node().tag())<<16 | uint64(r.origin.Language)
	if !bearer.isVoid() {
		kind |= uint64(bearer.node().role) << 8 // which tells a typedef's name from a tag
	}
	h := mix(kind, bearer.hashOwnName())
	if arguments := r.omittedArguments(bearer); arguments != "" {
		h = mix(h, xxh3.HashString(arguments))
	}
	if !scope.isVoid() {
		h = mix(h, scope.fingerprint(nameOnly))
	}
	return h
}

func (r ref) hashOwnName() uint64 {
	switch {
	case r.isVoid():
		return 0
	case r.node().role >= roleRecord:
		return r.node().nameHash
	default:
		return r.ownName().hash()
	}
}

// hashName hashes the name in an entry.
func (u *unit) hashName(e *entry) uint64 { return u.lazyText(e, slotName).hash() }

func (t lazyText) hash() uint64 {
	switch {
	case t.unit == nil:
		return 0
	case t.class == classStr && t.source.UniqueStrings:
		return t.value + uint64(classStr) // which saves fetching the string
	default:
		return xxh3.Hash(t.bytes())
	}
}

func (r ref) hashRecord() uint64 {
	n := r.node()
	if n.is(isDeclaration) {
		return mix(r.fingerprint(nameOnly), 1) // each unit lists in it the methods that it uses
	}
	h := mix(n.digest, r.fingerprint(nameOnly))
	if n.is(hasOrigin) {
		h = mix(h, r.site().hash())
	}
	n.traits |= isOpen
	h = r.hashLinks(h, byValue)
	n.traits &^= isOpen
	return h
}

// hashLinks adds to h the types that a type is made of.
func (r ref) hashLinks(h uint64, v view) uint64 {
	n := r.node()
	for i := n.lastLink; i != noLink; {
		l := &r.links[i]
		h = mix(h, r.reach(reference{l.value, l.class, int(n.offset)}, true).fingerprint(max(v, l.view)))
		i = l.previous
	}
	return h
}

// hashHabits sums up what the builders ask about a unit and its compiler. Compilers mean
// different things by a recorded alignment, and DWARF 2 by no access.
func (u *unit) hashHabits() uint64 {
	p := u.origin.Producer
	compiler := uint64(alignmentMeaningOf(p)) | uint64(p.Compiler)<<8 | uint64(u.longDoubleFormat())<<16
	h := mix(compiler, uint64(min(u.version, 3))|uint64(u.addressSize)<<8|uint64(u.origin.FirstIndex)<<16)
	return mixFlags(h, describesAtLinkTime(p))
}

func (u *unit) hashParameters(h uint64, function *entry) uint64 {
	var child children
	for child.start(u, function); child.advanceToParameter(); {
		h = mix(u.hashAttributes(h, &child.entry), u.follow(&child.entry, slotType).fingerprint(byReference))
	}
	return h
}

func isPointer(tag dwarf.Tag) bool {
	return tag == dwarf.TagPointerType || tag == dwarf.TagReferenceType || tag == dwarf.TagRvalueReferenceType ||
		tag == dwarf.TagPtrToMemberType || tag == dwarf.TagSubroutineType
}

// innerView returns the view in which a type needs the one that it is made of.
func innerView(tag dwarf.Tag, v view) view {
	if isPointer(tag) {
		return byReference
	}
	return v
}
