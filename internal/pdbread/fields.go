package pdbread

// The kinds of entry in a field list.
const (
	fieldBase                = 0x1400
	fieldVirtualBase         = 0x1401
	fieldIndirectVirtualBase = 0x1402
	fieldContinuation        = 0x1404
	fieldVFPtr               = 0x1409
	fieldFriendClass         = 0x140a
	fieldEnumerator          = 0x1502
	fieldFriendFunction      = 0x150c
	fieldMember              = 0x150d
	fieldStaticMember        = 0x150e
	fieldOverloads           = 0x150f
	fieldNestedType          = 0x1510
	fieldMethod              = 0x1511
	fieldNestedTypeWithFlags = 0x1512
	fieldInterfaceBase       = 0x151a
)

// field is an entry of a field list. Each of a set of overloads is a method.
type field struct {
	kind       uint16
	attributes uint16
	index      typeIndex
	// offset is an enumerator's value, a virtual base's vbptr offset, or a new
	// virtual function's offset in the vftable.
	offset int64
	slot   int64 // of a virtual base in the vbtable
	name   []byte
}

func (f *field) methodKind() uint16 { return f.attributes >> 2 & 7 }

const (
	methodVirtual, methodNewVirtual, methodPure, methodNewPure = 1, 4, 5, 6
	attributeGenerated                                         = 0x100
)

func (f *field) isNewVirtual() bool {
	return f.methodKind() == methodNewVirtual || f.methodKind() == methodNewPure
}

// eachField visits the entries of a field list and of those that continue it.
func (r *builder) eachField(list typeIndex, visit func(field)) {
	var f field
	for list != 0 {
		kind, c := r.types.record(list)
		next := typeIndex(0)
		c.bad = c.bad || kind != leafFieldList
		for len(c.rest) > 0 && !c.bad {
			if c.rest[0] >= 0xf0 { // padding
				c.take(1)
				continue
			}
			readField(&c, &f)
			switch {
			case c.bad:
			case f.kind == fieldContinuation:
				next = f.index
			case f.kind == fieldOverloads:
				r.eachOverload(&f, visit)
			default:
				visit(f)
			}
		}
		// Records refer only to earlier ones, so a chain cannot loop.
		if c.bad || next >= list {
			r.fail(list, "the field list is damaged")
			return
		}
		list = next
	}
}

func readField(c *cursor, f *field) {
	*f = field{kind: c.u16(), attributes: c.u16()}
	if f.kind != fieldEnumerator {
		f.index = c.index()
	}
	switch f.kind {
	case fieldContinuation, fieldVFPtr, fieldFriendClass:
	case fieldBase, fieldInterfaceBase:
		f.offset = c.numeric()
	case fieldVirtualBase, fieldIndirectVirtualBase:
		c.take(4) // the type of the vbptr
		f.offset, f.slot = c.numeric(), c.numeric()
	case fieldMember, fieldEnumerator:
		f.offset, f.name = c.numeric(), c.cstring()
	case fieldMethod:
		if f.isNewVirtual() {
			f.offset = int64(c.u32())
		}
		f.name = c.cstring()
	case fieldStaticMember, fieldOverloads, fieldNestedType, fieldNestedTypeWithFlags, fieldFriendFunction:
		f.name = c.cstring()
	default:
		c.bad = true
	}
}

func (r *builder) eachOverload(overloads *field, visit func(field)) {
	kind, c := r.types.record(overloads.index)
	for kind == leafMethodList && len(c.rest) >= 8 {
		method := field{kind: fieldMethod, attributes: uint16(c.u32()), index: c.index(), name: overloads.name}
		if method.isNewVirtual() {
			method.offset = int64(c.u32())
		}
		visit(method)
	}
}
