package link

import (
	"encoding/binary"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/structlens/structlens/model"
)

// Copies drops what many inputs repeat exactly, as each is read, so that memory
// follows the distinct types. It is for CodeView, whose reader builds every record
// anew. [Program] then merges what is only alike. It is safe for concurrent use.
type Copies struct {
	mutex   sync.Mutex
	records map[xxh3.Uint128]*model.Record
	names   map[name]bool
}

// name is a typedef name of a type, or with no type that of a declared record.
type name struct {
	text string
	of   xxh3.Uint128
}

// Drop returns what is new in a harvest, and adds the units of the rest to the
// records that it has returned before.
func (c *Copies) Drop(found model.Harvest) (fresh model.Harvest) {
	model.NumberRecords(found.Records)
	h := hasher{records: model.NewPerRecord[xxh3.Uint128](found.Records), types: map[*model.Type]xxh3.Uint128{}}
	for _, r := range found.Records {
		h.ofRecord(r)
	}

	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.records == nil {
		c.records, c.names = map[xxh3.Uint128]*model.Record{}, map[name]bool{}
	}
	for _, r := range found.Records {
		if kept := c.records[h.ofRecord(r)]; kept != nil {
			joinCopy(kept, r)
		} else {
			c.records[h.ofRecord(r)], fresh.Records = r, append(fresh.Records, r)
		}
	}
	for _, alias := range found.Aliases {
		if key := (name{alias.Name, h.ofType(alias.Type)}); !c.names[key] {
			c.names[key], fresh.Aliases = true, append(fresh.Aliases, alias)
		}
	}
	for _, declared := range found.Declared {
		if key := (name{text: declared.Name}); !c.names[key] || declared.Units.First() != nil {
			c.names[key], fresh.Declared = true, append(fresh.Declared, declared)
		}
	}
	for t := range h.types {
		if t.Record.IsListed(found.Records) {
			t.Record = c.records[h.ofRecord(t.Record)]
		}
	}
	return fresh
}

// joinCopy leaves the same result in whichever order inputs are read.
func joinCopy(kept, copied *model.Record) {
	before := kept.Units.First()
	if kept.Units.Join(copied.Units); kept.Units.First() != before {
		kept.Sites = copied.Sites
	}
}

// hasher sums up all that CodeView says of the records of one input, but for
// their units and producers.
type hasher struct {
	records model.PerRecord[xxh3.Uint128]
	types   map[*model.Type]xxh3.Uint128
	stack   []byte // the inputs of the hashes that are under way
}

func (h *hasher) numbers(list ...int64) {
	for _, n := range list {
		h.stack = binary.AppendVarint(h.stack, n)
	}
}

func (h *hasher) flags(list ...bool) {
	var bits byte
	for _, flag := range list {
		if bits <<= 1; flag {
			bits++
		}
	}
	h.stack = append(h.stack, bits)
}

func (h *hasher) text(s string) { h.stack = append(append(h.stack, s...), 0) }

func (h *hasher) part(sum xxh3.Uint128) {
	h.stack = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(h.stack, sum.Hi), sum.Lo)
}

func (h *hasher) pop(start int) xxh3.Uint128 {
	sum := xxh3.Hash128(h.stack[start:])
	h.stack = h.stack[:start]
	return sum
}

func (h *hasher) ofType(t *model.Type) xxh3.Uint128 {
	sum, known := h.types[t]
	if known || t == nil {
		return sum
	}
	start := len(h.stack)
	h.numbers(int64(t.Kind), int64(t.Scalar), int64(t.Size), int64(t.Align), t.Count)
	h.flags(t.Variadic, t.Const)
	h.text(t.Name)
	h.text(t.Keyword)
	h.part(h.ofType(t.Elem))
	h.part(h.ofType(t.Class))
	h.part(h.ofRecord(t.Record))
	for _, parameter := range t.Params {
		h.part(h.ofType(parameter))
	}
	sum = h.pop(start)
	h.types[t] = sum
	return sum
}

func (h *hasher) ofRecord(r *model.Record) xxh3.Uint128 {
	sum := h.records.Get(r)
	if sum != (xxh3.Uint128{}) || r == nil {
		return sum
	}
	start, decl, layout := len(h.stack), &r.Decl, &r.Layout
	h.text(r.Name)
	h.text(r.Site().Path())
	h.flags(r.Anonymous, r.Local, layout.Packed)
	h.numbers(int64(r.Site().Line), int64(decl.Kind), int64(decl.Language), int64(decl.Special), int64(layout.Size),
		int64(len(decl.Bases)), int64(len(decl.Members)), int64(len(decl.Virtuals)), int64(len(layout.Pointers)))
	for i, base := range decl.Bases {
		h.numbers(int64(layout.Bases[i]), int64(base.Access))
		h.part(h.ofType(base.Type))
	}
	for i := range decl.Members {
		m := &decl.Members[i]
		h.text(m.Name)
		h.flags(m.BitField)
		h.numbers(int64(layout.Members[i].Offset), int64(m.Width), int64(m.Access))
		h.part(h.ofType(m.Type))
	}
	for _, v := range decl.Virtuals {
		h.text(v.Name)
		h.flags(v.Pure)
		h.numbers(int64(v.Slot))
		h.part(h.ofType(v.Type))
	}
	for _, p := range layout.Pointers {
		h.numbers(int64(p.Kind), int64(p.Offset))
	}
	for _, base := range layout.VirtualBases {
		h.numbers(int64(base.Offset))
		h.part(h.ofType(base.Type))
	}
	sum = h.pop(start)
	h.records.Set(r, sum)
	return sum
}
