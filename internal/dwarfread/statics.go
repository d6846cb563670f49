package dwarfread

import (
	"fmt"

	"github.com/go-delve/delve/pkg/dwarf/op"

	"github.com/structlens/structlens/model"
)

// noteStatic keeps a variable if it has static storage and leads to a record.
func (w *worker) noteStatic(r ref) {
	if !r.withStatics {
		return
	}
	var e entry
	r.read(&e)
	home, isStatic := r.homeOf(&e)
	if !isStatic {
		return
	}
	s := r.symbol(e)
	t := w.typeOf(s.typed, byValue)
	if s.name.unit == nil || t.FinalRecord() == nil {
		return
	}
	static := &model.Static{
		Name: s.qualifiedName(), Type: t, Unit: s.unit.origin,
		Linked: r.addresses.source.Linked, External: s.external, ThreadLocal: home.threadLocal,
	}
	if static.Linked {
		static.Address = r.addressOf(home)
	} else {
		// Each copy of an inlined function may repeat a static, but refers to one declaration.
		static.Address = uint64(s.unit.origin.Position)<<32 + uint64(s.declaration.offset)
	}
	w.statics = append(w.statics, static)
}

func (s *source) addStatics(statics []*model.Static) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.statics = append(s.statics, statics...)
}

// home is where a variable with static storage lies.
type home struct {
	start       uint64
	indexed     bool   // start is an index into the unit's addressTable
	offset      uint64 // from the start, where a compiler has merged variables
	threadLocal bool
}

// The operations that package op lacks.
const (
	opFormTLSAddress, opGNUPushTLSAddress = 0x9b, 0xe0
	opAddressIndex, opGNUAddressIndex     = 0xa1, 0xfb
	opConstantIndex, opGNUConstantIndex   = 0xa2, 0xfc
)

// homeOf tells whether a variable has an address of its own, or one in each thread.
func (u *unit) homeOf(e *entry) (h home, isStatic bool) {
	if !e.holds(slotLocation) || e.class(slotLocation) != classBlock {
		return home{}, false
	}
	c := cursor{data: block(u.data, e.value(slotLocation)), bigEndian: u.source.BigEndian}
	isAddress := false
	switch op.Opcode(c.uint(1)) {
	case op.DW_OP_addr:
		h.start, isAddress = c.uint(int(u.addressSize)), true
	case opAddressIndex, opGNUAddressIndex:
		h.start, h.indexed, isAddress = c.uleb(), true, true
	case opConstantIndex, opGNUConstantIndex:
		h.start, h.indexed = c.uleb(), true
	case op.DW_OP_const4u:
		h.start = c.uint(4)
	case op.DW_OP_const8u:
		h.start = c.uint(8)
	default:
		return home{}, false
	}
	// Any other operation after the address makes it a value, such as a local pointer's.
	if c.pos < len(c.data) {
		switch op.Opcode(c.uint(1)) {
		case opFormTLSAddress, opGNUPushTLSAddress:
			h.threadLocal = true
		case op.DW_OP_plus_uconst:
			h.offset = c.uleb()
		default:
			return home{}, false
		}
	}
	return h, (isAddress || h.threadLocal) && !c.bad && c.pos == len(c.data)
}

// addressTable is a unit's part of .debug_addr. That of a split unit lies in the binary.
type addressTable struct {
	source *source
	base   uint64
}

func (u *unit) addressOf(h home) uint64 {
	if !h.indexed {
		return h.start + h.offset
	}
	table, err := u.addresses.source.addr()
	if err != nil {
		u.worker.abort(fmt.Errorf(".debug_addr: %w", err))
	}
	c := cursor{data: table, bigEndian: u.source.BigEndian}
	c.skip(u.addresses.base + h.start*uint64(u.addressSize))
	address := c.uint(int(u.addressSize))
	if c.bad {
		u.fail(u.root, "the address of a variable lies outside .debug_addr")
	}
	return address + h.offset
}
