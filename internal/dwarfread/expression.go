package dwarfread

import (
	"encoding/binary"

	"github.com/go-delve/delve/pkg/dwarf/op"

	"github.com/structlens/structlens/model"
)

// maxExpression bounds the expressions that are run. Those for a location in
// an object take about ten bytes.
const maxExpression = 64

// run evaluates a location expression with the object's address, zero, on the
// stack.
func (u *unit) run(e *entry, s slot, memory op.ReadMemoryFunc) (result int64, ok bool) {
	if !e.holds(s) || e.class(s) != classBlock {
		return e.constant(s)
	}
	expression := block(u.data, e.value(s))
	if len(expression) > maxExpression {
		return 0, false
	}
	// Package op panics on some malformed programs.
	defer func() { ok = recover() == nil && ok }()
	program := append([]byte{byte(op.DW_OP_lit0)}, expression...)
	result, pieces, err := op.ExecuteStackProgram(op.DwarfRegisters{}, program, 8, memory)
	return result, err == nil && pieces == nil
}

// evaluate returns an attribute that is a constant or an expression of constants.
func (u *unit) evaluate(e *entry, s slot) (int64, bool) { return u.run(e, s, nil) }

// virtualBaseSlot finds where in the vtable a virtual base's expression looks,
// by running it on a made-up object. It returns zero unless the expression
// yields just what it finds there.
func (u *unit) virtualBaseSlot(e *entry) model.Bytes {
	const vtable, mark = 1 << 24, 12345
	var slot int64
	result, ok := u.run(e, slotLocation, func(into []byte, address uint64) (int, error) {
		word := uint64(vtable)
		if address != 0 {
			word, slot = mark, int64(address)-vtable
		}
		return copy(into, binary.LittleEndian.AppendUint64(nil, word)), nil
	})
	if !ok || result != mark || slot >= 0 || slot < -vtable {
		return 0
	}
	return model.Bytes(slot)
}
