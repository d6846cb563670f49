package pdbread

import "bytes"

// typeIndex numbers the records of a table. Those below firstIndex are built in.
type typeIndex uint32

const firstIndex typeIndex = 0x1000

// The kinds of type record.
const (
	leafModifier         = 0x1001
	leafPointer          = 0x1002
	leafProcedure        = 0x1008
	leafMemberFunction   = 0x1009
	leafArguments        = 0x1201
	leafFieldList        = 0x1203
	leafBitField         = 0x1205
	leafMethodList       = 0x1206
	leafArray            = 0x1503
	leafClass            = 0x1504
	leafStruct           = 0x1505
	leafUnion            = 0x1506
	leafEnum             = 0x1507
	leafPrecompiled      = 0x1509
	leafTypeServer       = 0x1515
	leafInterface        = 0x1519
	leafBuild            = 0x1603
	leafSourceLine       = 0x1606
	leafModuleSourceLine = 0x1607
	// Since Visual Studio 2019, for records whose properties need 32 bits.
	leafClass2     = 0x1608
	leafStruct2    = 0x1609
	leafUnion2     = 0x160a
	leafInterface2 = 0x160b
)

// typeTable finds records by index.
type typeTable struct {
	stream
	starts []uint32
	kinds  []uint16 // spares those who look for one kind a visit to every record
}

// indexRecords lists the records from a start on, of which about count are expected.
func indexRecords(s stream, start, count int) (table typeTable, ok bool) {
	count = min(count, s.size/recordHeadSize)
	table = typeTable{s, make([]uint32, 0, count), make([]uint16, 0, count)}
	end := start
	for kind, place := range s.records(start) {
		table.starts = append(table.starts, uint32(place.start))
		table.kinds = append(table.kinds, kind)
		end = place.end
	}
	return table, s.size-end < recordHeadSize
}

func (t *typeTable) holds(i typeIndex) bool {
	return i >= firstIndex && uint64(i-firstIndex) < uint64(len(t.starts))
}

// record returns a cursor that is bad if there is no such record.
func (t *typeTable) record(i typeIndex) (kind uint16, contents cursor) {
	if !t.holds(i) {
		return 0, cursor{bad: true}
	}
	return t.recordAt(int(t.starts[i-firstIndex]))
}

// The properties of a record or enum.
const (
	propertyPacked     = 0x001
	propertyConstructs = 0x002 // it has a constructor or destructor
	propertyForward    = 0x080
	propertyScoped     = 0x100
	propertyUniqueName = 0x200
)

// tagged is the head of a struct, class, union or enum.
type tagged struct {
	kind       uint16 // one of leafClass, leafStruct, leafUnion and leafEnum
	properties uint32
	fields     typeIndex
	underlying typeIndex // of an enum
	size       int64
	name       []byte
	// key pairs a forward reference with its definition: the mangled name, if
	// there is one.
	key []byte
}

func (t *tagged) isForward() bool { return t.properties&propertyForward != 0 }

// taggedKind returns the plain kind of a tagged record, or zero for any other.
func taggedKind(kind uint16) uint16 {
	switch kind {
	case leafClass, leafClass2:
		return leafClass
	case leafStruct, leafInterface, leafStruct2, leafInterface2:
		return leafStruct
	case leafUnion, leafUnion2:
		return leafUnion
	case leafEnum:
		return leafEnum
	default:
		return 0
	}
}

// readTagged returns false for a record of another kind.
func readTagged(kind uint16, c *cursor) (t tagged, ok bool) {
	t.kind = taggedKind(kind)
	if t.kind == 0 {
		return t, false
	}
	wide := kind >= leafClass2
	if wide {
		t.properties = c.u32()
	} else {
		t.properties = c.u32() >> 16 // after the number of fields
	}
	if t.kind == leafEnum {
		t.underlying = c.index()
	}
	t.fields = c.index()
	if t.kind == leafClass || t.kind == leafStruct {
		c.take(8) // derived classes and the shape of the vftable
	}
	if wide {
		c.numeric() // the number of fields
	}
	if t.kind != leafEnum {
		t.size = c.numeric()
	}
	t.name = c.cstring()
	t.key = t.name
	if t.properties&propertyUniqueName != 0 && len(c.rest) > 0 {
		t.key = c.cstring()
	}
	// The letter that tells a struct from a class may differ between declarations.
	if bytes.HasPrefix(t.key, []byte(".?A")) && len(t.key) > 4 {
		t.key = t.key[4:]
	}
	return t, true
}
