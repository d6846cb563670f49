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

func mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xd1b54a32d192ed03)
	return hi ^ lo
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
	var e entry
	r.read(&e)
	var h uint64
	switch {
	case v == nameOnly:
		h = r.namePrint(&e)
	case r.endsAtName(&e, v):
		h = mix(r.namePrint(&e), 0)
	case e.isSignature():
		h = r.follow(&e, slotOrigin).fingerprint(v)
	case n.role == roleRecord && v == byReference:
		h = r.fingerprint(byValue)
	case n.role == roleRecord:
		n.open = true
		h = r.hashRecord(&e)
		n.open = false
	default:
		h = r.hashType(&e, v)
	}
	w.depth--
	n.prints[v] = h | 1
	// These look the same in both views, so one hashing serves.
	if v != nameOnly && (e.tag == dwarf.TagBaseType || e.tag == dwarf.TagEnumerationType || isPointer(e.tag)) {
		n.prints[byValue], n.prints[byReference] = h|1, h|1
	}
	return h | 1
}

// endsAtName reports whether a view sees only the name of a type. An anonymous record
// has none to be found by, so it is taken whole. In languages other than C and C++
// even a typedef may lead back to itself.
func (r ref) endsAtName(e *entry, v view) bool {
	n := r.node()
	switch {
	case v != byReference || n.role != roleRecord && n.role != roleTypedef:
		return false
	case r.origin.Language == model.OtherLanguage:
		return true
	case n.role == roleTypedef:
		return false
	}
	n.selfReferent = n.selfReferent || n.open
	return n.selfReferent || e.holds(slotName) || r.naming(e).name.unit != nil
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

// namePrint is the fingerprint of a name, for a caller that has decoded the entry.
func (r ref) namePrint(e *entry) uint64 {
	known := &r.node().prints[nameOnly]
	if *known == 0 {
		*known = r.hashName(e) | 1
	}
	return *known
}

func (r ref) hashName(e *entry) uint64 {
	n := r.naming(e)
	h := mix(uint64(e.tag)<<8|uint64(r.origin.Language), n.name.hash())
	if n.simplified {
		h = mix(h, xxh3.HashString(r.worker.templateArguments(n.owner)))
	}
	if !n.scope.isVoid() {
		h = mix(h, n.scope.fingerprint(nameOnly))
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

// hashPart hashes a member, a base, an enumerator or a parameter.
func (u *unit) hashPart(e *entry, v view) uint64 {
	return u.hashAttributes(u.lazyText(e, slotName).hash(), e) + u.follow(e, slotType).fingerprint(v)
}

func (r ref) hashRecord(e *entry) uint64 {
	h := r.hashAttributes(r.namePrint(e), e)
	if e.flag(slotDeclaration) {
		return h
	}
	// Compilers mean different things by a recorded alignment, and DWARF 2 by no access.
	site := r.site(e)
	h = mix(mix(h, r.habits()), site.file.print+uint64(site.line))
	class := classInfo{ref: r}
	var child children
	for child.start(r.unit, e); child.advanceToPartOrMethod(false); {
		switch {
		case isStorage(&child.entry):
			h = mix(h, r.hashPart(&child.entry, byValue))
		case child.tag == dwarf.TagSubprogram && class.addMethod(e, &child.entry):
			h = mix(h, r.hashParameters(r.hashPart(&child.entry, byReference), &child.entry))
		}
	}
	return mix(h, uint64(class.special)<<8|uint64(class.passing(e)))
}

// habits sums up what the builders ask about a unit's compiler.
func (u *unit) habits() uint64 {
	p := u.origin.Producer
	return uint64(alignmentMeaningOf(p)) | uint64(p.Compiler)<<8 | uint64(min(u.version, 3))<<16
}

// isStorage reports whether a child of a record is a base or a non-static
// data member. Up to DWARF 4 a static member has the same tag as the others.
func isStorage(e *entry) bool {
	return e.tag == dwarf.TagInheritance || e.tag == dwarf.TagMember && !e.flag(slotDeclaration)
}

func (r ref) hashType(e *entry, v view) uint64 {
	h := r.hashAttributes(uint64(r.addressSize), e)
	if e.role != roleDerived {
		h = mix(h, r.namePrint(e))
	}
	h = mix(h, r.follow(e, slotType).fingerprint(innerView(e.tag, v)))
	switch e.tag {
	case dwarf.TagBaseType:
		if isFloat(e) {
			h = mix(h, uint64(r.longDoubleFormat()))
		}
	case dwarf.TagPtrToMemberType:
		h = mix(h, r.follow(e, slotClass).fingerprint(byReference))
	case dwarf.TagSubroutineType:
		h = r.hashParameters(h, e)
	case dwarf.TagEnumerationType:
		var child children
		for child.start(r.unit, e); child.advance(); {
			h = r.hashAttributes(h+r.lazyText(&child.entry, slotName).hash(), &child.entry)
		}
	case dwarf.TagArrayType:
		h += uint64(r.origin.FirstIndex)
		var child children
		for child.start(r.unit, e); child.advance(); {
			h = r.hashAttributes(h, &child.entry)
		}
	default:
	}
	return h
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
