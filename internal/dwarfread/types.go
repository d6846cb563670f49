package dwarfread

import (
	"cmp"
	"debug/dwarf"

	"github.com/structlens/structlens/model"
)

var opaque = &model.Type{Kind: model.KindOpaque, Name: "?"}

// typeOf returns the model of a type, building it if its fingerprint is new.
func (w *worker) typeOf(r ref, v view) *model.Type {
	if r.isVoid() {
		return model.Void
	}
	key := r.fingerprint(v)
	if t := w.scanner.types.get(key); t != nil {
		return t
	}
	if !w.descend(r) {
		return opaque
	}
	var e entry
	r.read(&e)
	var t *model.Type
	switch {
	case r.endsAtName(v):
		t = r.namedType(&e)
	case e.isSignature():
		t = w.typeOf(r.follow(&e, slotOrigin), v)
	case e.role == roleRecord:
		t = r.namedType(&e)
		t.Record = w.buildRecord(r, &e).Record
	default:
		t = w.buildType(r, &e, v)
	}
	w.depth--
	if w.err != nil {
		return opaque
	}
	return w.scanner.types.share(key, t)
}

var kinds = map[dwarf.Tag]model.Kind{
	dwarf.TagStructType: model.KindRecord, dwarf.TagClassType: model.KindRecord, dwarf.TagUnionType: model.KindRecord,
	dwarf.TagTypedef: model.KindTypedef, dwarf.TagTemplateAlias: model.KindTypedef,
	dwarf.TagBaseType: model.KindScalar, dwarf.TagUnspecifiedType: model.KindScalar, dwarf.TagEnumerationType: model.KindEnum,
	dwarf.TagPointerType: model.KindPointer, dwarf.TagPtrToMemberType: model.KindMemberPointer,
	dwarf.TagReferenceType: model.KindReference, dwarf.TagRvalueReferenceType: model.KindRValueReference,
	dwarf.TagArrayType: model.KindArray, dwarf.TagSubroutineType: model.KindFunction, dwarf.TagAtomicType: model.KindAtomic,
}

var qualifiers = map[dwarf.Tag]string{
	dwarf.TagConstType: "const", dwarf.TagVolatileType: "volatile", dwarf.TagRestrictType: "restrict",
	dwarf.TagImmutableType: "immutable", dwarf.TagPackedType: "__packed", dwarf.TagSharedType: "shared",
}

// namedType returns a type with only its kind and its name.
func (r ref) namedType(e *entry) *model.Type {
	t := &model.Type{Kind: model.KindOpaque}
	if kind, ok := kinds[e.tag]; ok {
		t.Kind = kind
	} else if qualifier, ok := qualifiers[e.tag]; ok {
		t.Kind, t.Name = model.KindQualified, qualifier
	}
	if e.role == roleDerived {
		return t
	}
	name, anonymous := r.qualifiedName()
	if !anonymous {
		t.Name = name
	}
	if e.tag == dwarf.TagBaseType {
		t.Name = model.PlainScalarName(t.Name)
	}
	tagged := t.Kind == model.KindRecord || t.Kind == model.KindEnum
	if tagged && (anonymous || r.origin.Language == model.C && r.node().typedef == noNode) {
		t.Keyword = keywordOf(e.tag)
	}
	return t
}

func (w *worker) buildType(r ref, e *entry, v view) *model.Type {
	t := r.namedType(e)
	t.Size, t.Align = r.size(e, slotByteSize), r.alignment(e)
	if e.holds(slotType) || e.role != roleNamed {
		t.Elem = w.typeOf(r.follow(e, slotType), innerView(e.tag, v))
	}
	switch t.Kind {
	case model.KindScalar:
		return r.scalarType(t, e)
	case model.KindEnum:
		r.completeEnum(t, e)
	case model.KindArray:
		return r.arrayType(t, e)
	case model.KindFunction:
		if t.Size > 0 { // Go gives its function values, which are pointers, a size
			return &model.Type{Kind: model.KindPointer, Size: t.Size, Elem: r.signature(e)}
		}
		return r.signature(e)
	case model.KindMemberPointer:
		t.Class = w.typeOf(r.follow(e, slotClass), byReference)
	case model.KindPointer, model.KindReference, model.KindRValueReference:
		t.Size = cmp.Or(t.Size, r.pointerSize())
	case model.KindTypedef:
		// GCC repeats on a typedef the alignment of what it names.
		if t.Align == inheritedAlignment(t.Elem) || v == byReference && t.Declared() != nil {
			t.Align = 0
		}
	case model.KindOpaque:
		// Neither a range of values nor a signature in a pointer changes its storage.
		if t.Elem != nil && (e.tag == dwarf.TagSubrangeType || e.tag == tagLLVMPtrAuthType) {
			return t.Elem
		}
		t.Elem = nil
	default:
	}
	return t
}

// pointerSize is the size of an address, except on a 16-bit machine, whose code may
// have wider ones.
func (u *unit) pointerSize() model.Bytes {
	if size := u.worker.scanner.Target.Pointer; size == 2 {
		return size
	}
	return model.Bytes(u.addressSize)
}

// inheritedAlignment returns the recorded alignment that t passes on, or zero.
func inheritedAlignment(t *model.Type) model.Bytes {
	for t.Align == 0 && (t.Kind == model.KindTypedef || t.Kind == model.KindQualified || t.Kind == model.KindArray) && t.Elem != nil {
		t = t.Elem
	}
	if t.Record != nil {
		return t.Record.Layout.Align
	}
	return t.Align
}

// size returns an attribute that counts bytes, or zero.
func (u *unit) size(e *entry, s slot) model.Bytes { return u.inRange(e, model.Bytes(e.number(s))) }

func (u *unit) inRange(e *entry, n model.Bytes) model.Bytes {
	if n < 0 || n > model.MaxSize {
		u.fail(e.offset, "a size or offset of %d bytes is out of range", int64(n))
		return 0
	}
	return n
}

func (u *unit) alignment(e *entry) model.Bytes {
	align := u.size(e, slotAlign)
	if align != 0 && !align.IsAlignment() {
		u.fail(e.offset, "an alignment of %d is no power of two", int64(align))
	}
	return align
}

// arrayType gives each dimension a type of its own.
func (r ref) arrayType(t *model.Type, e *entry) *model.Type {
	var counts []int64
	var child children
	for child.start(r.unit, e); child.advance(); {
		if child.tag != dwarf.TagSubrangeType {
			continue
		}
		count, ok := r.elementCount(&child.entry)
		if !ok || len(counts) == model.MaxNesting {
			return opaque
		}
		counts = append(counts, count)
	}
	if len(counts) == 0 {
		counts = []int64{model.Flexible}
	}
	if e.flag(slotVariety) {
		t.Kind, t.Count, t.Align = model.KindVector, counts[0], 0
		return t
	}
	array := t.Elem
	for i := len(counts) - 1; i >= 0; i-- {
		if size := array.RecordedSize(); size != model.Unknown && size.Times(max(counts[i], 0)) == model.Unknown {
			r.fail(e.offset, "an array is larger than the limit of %d bytes", int64(model.MaxSize))
		}
		array = &model.Type{Kind: model.KindArray, Count: counts[i], Elem: array}
	}
	return array
}

// elementCount returns the length of one dimension, unless that is known only
// at run time.
func (u *unit) elementCount(e *entry) (int64, bool) {
	if e.holds(slotElements) {
		count, ok := e.constant(slotElements)
		return max(count, model.Flexible), ok
	}
	if !e.holds(slotUpperBound) {
		return model.Flexible, true
	}
	upper, ok := e.constant(slotUpperBound)
	// GCC writes the bound of a zero-length array as the largest address.
	if uint64(upper) == 1<<(8*u.addressSize)-1 {
		return 0, ok
	}
	lower := u.origin.FirstIndex
	if e.holds(slotLowerBound) {
		var known bool
		lower, known = e.constant(slotLowerBound)
		ok = ok && known
	}
	return max(upper-lower+1, 0), ok
}
