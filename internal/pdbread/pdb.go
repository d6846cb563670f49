package pdbread

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
)

// The streams with fixed numbers.
const (
	streamInfo  = 1
	streamTypes = 2
	streamDebug = 3
	streamIDs   = 4
)

const debugHeaderSize = 64

// PDB is an open program database. It aliases the bytes that it was opened on.
type PDB struct {
	GUID []byte
	Age  uint32
	// Machine is the COFF machine number. It is zero in the PDB that a compiler
	// writes for its objects, which holds only types.
	Machine uint16

	container     *container
	namesStream   int
	symbolsStream int
	// The debug stream lists the modules, and then what each has contributed.
	debug                        stream
	modulesEnd, contributionsEnd int
	isFastLink                   bool
}

// Open reads the headers of a PDB.
func Open(data []byte) (*PDB, error) {
	m, err := openContainer(data)
	if err != nil {
		return nil, err
	}
	p := &PDB{container: m, namesStream: math.MaxInt, symbolsStream: math.MaxInt}
	info, err := m.stream(streamInfo)
	if err != nil {
		return nil, err
	}
	c := cursor{rest: info.all()}
	c.take(8) // version and time
	p.Age, p.GUID = c.u32(), c.take(16)
	if c.bad {
		return nil, errors.New("its information stream is damaged")
	}
	p.findNames(&c)
	p.readFeatures(&c)

	const ageAt, symbolsStreamAt, modulesSizeAt, contributionsSizeAt, machineAt = 8, 20, 24, 28, 58
	p.debug, err = m.stream(streamDebug)
	if debug := p.debug.slice(0, debugHeaderSize); len(debug) == debugHeaderSize {
		// This age is the one that the binary records; the other counts every write.
		p.Age = le.Uint32(debug[ageAt:])
		p.symbolsStream = int(le.Uint16(debug[symbolsStreamAt:]))
		p.Machine = le.Uint16(debug[machineAt:])
		p.modulesEnd = debugHeaderSize + int(le.Uint32(debug[modulesSizeAt:]))
		p.contributionsEnd = p.modulesEnd + int(le.Uint32(debug[contributionsSizeAt:]))
	}
	return p, err
}

// findNames looks up the stream of file names in the table of named streams.
func (p *PDB) findNames(c *cursor) {
	names := c.take(int(c.u32()))
	count := c.u32()
	c.take(4)                // capacity
	c.take(4 * int(c.u32())) // which buckets are in use
	c.take(4 * int(c.u32())) // and which deleted
	for ; count > 0 && !c.bad; count-- {
		name, stream := int(c.u32()), int(c.u32())
		if stream >= 0 && uint(name) < uint(len(names)) && bytes.HasPrefix(names[name:], []byte("/names\x00")) {
			p.namesStream = stream
		}
	}
}

// readFeatures reads the list that ends the information stream.
func (p *PDB) readFeatures(c *cursor) {
	for len(c.rest) >= 4 && !c.bad {
		if string(c.take(4)) == "MINI" {
			p.isFastLink = true
		}
	}
}

// Read builds the records of the PDB. If some are damaged it returns the
// others beside the error.
func (p *PDB) Read(ctx context.Context, options Options) (*Result, error) {
	if p.isFastLink {
		return nil, errors.New("it was linked with /DEBUG:FASTLINK, which leaves the types in the objects; link with /DEBUG:FULL, or give the objects")
	}
	r := newReader(ctx, options)
	r.Linked, r.HasSymbols = p.Machine != 0, p.Machine != 0
	var streams [4]stream
	for i, number := range []int{streamTypes, streamIDs, p.namesStream, p.symbolsStream} {
		var err error
		if streams[i], err = p.container.stream(number); err != nil {
			return nil, err
		}
	}
	types, ids, names, globals := streams[0], streams[1], streams[2], streams[3]
	const namesHeader = 12
	r.fileNames = names.slice(namesHeader, math.MaxInt)
	var typesOK, idsOK bool
	err := r.each(func() { r.types, typesOK = indexStream(types) }, func() { r.ids, idsOK = indexStream(ids) })
	switch {
	case err != nil:
		return nil, err
	case !typesOK:
		return nil, errors.New("its type stream is damaged")
	case !idsOK:
		return nil, errors.New("its ID stream is damaged")
	}
	r.globals = globals
	return r.finish(func() {
		p.readModules(r)
		r.readSymbols(globals, nil)
	})
}

func indexStream(s stream) (table typeTable, ok bool) {
	const fieldsSize = 20
	if s.size == 0 {
		return typeTable{}, true
	}
	c := cursor{rest: s.slice(0, fieldsSize)}
	c.take(4) // version
	headerSize, first, end, size := int(c.u32()), c.index(), c.index(), int(c.u32())
	if c.bad || headerSize < fieldsSize || size < 0 || size > s.size-headerSize || first != firstIndex || int(end-first) < 0 {
		return table, false
	}
	s.size = headerSize + size
	table, ok = indexRecords(s, headerSize, int(end-first))
	return table, ok && int(end-first) == len(table.starts)
}

// Object is the CodeView of a COFF object.
type Object struct {
	Types   []byte   // the .debug$T section
	Symbols [][]byte // the .debug$S sections
}

// TypeServer returns the PDB that holds the object's types, if it was built with /Zi.
func (o *Object) TypeServer() (name string, guid []byte, ok bool) {
	c := cursor{rest: o.Types}
	c.take(6) // signature and length
	if c.u16() != leafTypeServer {
		return "", nil, false
	}
	guid = c.take(16)
	c.take(4) // its age grows with every object that is compiled
	return string(c.cstring()), guid, !c.bad
}

// Read builds the records of the object, whose types and IDs share one table.
func (o *Object) Read(ctx context.Context, options Options) (*Result, error) {
	const signature, usualRecordSize = 4, 40
	r, c := newReader(ctx, options), cursor{rest: o.Types}
	if version := c.u32(); version != signature {
		return nil, fmt.Errorf("its CodeView has version %d, not %d", version, signature)
	}
	var ok bool
	r.types, ok = indexRecords(streamOf(c.rest), 0, len(c.rest)/usualRecordSize)
	if !ok {
		return nil, errors.New("its .debug$T section is damaged")
	}
	if kind, _ := r.types.record(firstIndex); kind == leafPrecompiled {
		return nil, errors.New("its types continue those of a precompiled header; give the linked binary or its PDB, or build without /Yu")
	}
	r.ids, r.HasSymbols = r.types, true
	return r.finish(func() { o.readSymbols(r) })
}

func (o *Object) readSymbols(r *reader) {
	const subsectionSymbols = 0xf1
	unit := r.addUnit([]byte(r.Path))
	for _, section := range o.Symbols {
		c := cursor{rest: section}
		c.take(4) // signature
		for len(c.rest) >= 8 {
			kind, size := c.u32(), int(c.u32())
			contents := c.take(size)
			if kind == subsectionSymbols {
				r.readSymbols(streamOf(contents), unit)
			}
			c.take(min(-size&3, len(c.rest))) // subsections are aligned
		}
	}
}
