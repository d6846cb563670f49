package btf

import (
	"encoding/binary"
	"errors"
	"strings"
	"testing"

	"github.com/structlens/structlens/internal/load/link"
	"github.com/structlens/structlens/model"
)

type kind uint8

// The kinds and flags, as in linux/btf.h.
const (
	kindInt, kindPointer, kindArray, kindStruct, kindUnion kind = 1, 2, 3, 4, 5
	kindTypedef, kindConst, kindPrototype, kindVariable    kind = 8, 10, 13, 14
	kindEnum64                                             kind = 19

	intSigned = 1 << 24
)

// writer lays BTF out as the kernel's Documentation/bpf/btf.rst describes it.
type writer struct {
	words     []uint32
	names     string
	inherited int // the length of a base's names
	last      uint32
}

func newWriter() *writer { return &writer{names: "\x00"} }

// split starts a table that continues w's.
func (w *writer) split() *writer { return &writer{inherited: len(w.names), last: w.last} }

func (w *writer) name(text string) uint32 {
	if text == "" {
		return 0
	}
	w.names += text + "\x00"
	return uint32(w.inherited + len(w.names) - len(text) - 1)
}

// add writes a type, and returns its ID.
func (w *writer) add(k kind, name string, sizeOrType uint32, rest ...uint32) uint32 {
	count := 0
	if each := shapes[k].each; each > 0 {
		count = len(rest) / each
	}
	w.words = append(append(w.words, w.name(name), uint32(k)<<24|uint32(count), sizeOrType), rest...)
	w.last++
	return w.last
}

func (w *writer) integer() uint32 { return w.add(kindInt, "int", 4, intSigned|32) }

func (w *writer) bytes(order binary.AppendByteOrder) []byte {
	const wordSize, headerSize = 4, 24
	data := append(order.AppendUint16(nil, 0xeb9f), 1, 0)
	size := uint32(wordSize * len(w.words))
	for _, word := range append([]uint32{headerSize, 0, size, size, uint32(len(w.names))}, w.words...) {
		data = order.AppendUint32(data, word)
	}
	return append(data, w.names...)
}

func (w *writer) table(t *testing.T) *Table {
	t.Helper()
	table, err := Parse(w.bytes(binary.LittleEndian), true)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func (w *writer) over(t *testing.T, base *writer) (*Table, error) {
	t.Helper()
	section, err := Open(w.bytes(binary.LittleEndian))
	if err != nil || !section.IsSplit {
		t.Fatal("it is not taken as split:", err)
	}
	return section.Over(base.table(t))
}

func programOf(table *Table) (*model.Program, error) {
	p := &model.Program{Target: table.Machine()}
	found, err := table.Read(Options{Target: p.Target, Unit: NewUnit("input"), Symbols: true})
	if err != nil {
		return nil, err
	}
	return p, link.Program(p, found)
}

func recordNamed(t *testing.T, table *Table, name string) *model.Record {
	t.Helper()
	p, err := programOf(table)
	if err != nil {
		t.Fatal(err)
	}
	if len(p.Named(name)) != 1 {
		t.Fatalf("%d records are named %s", len(p.Named(name)), name)
	}
	return p.Named(name)[0]
}

func TestAnOldBitFieldTakesItsPlaceFromItsType(t *testing.T) {
	w := newWriter()
	narrow := w.add(kindInt, "int", 4, intSigned|2<<16|5)
	w.add(kindStruct, "s", 4, w.name("flags"), narrow, 8)
	r := recordNamed(t, w.table(t), "s")
	if place := r.Layout.Members[0].Span; !r.Decl.Members[0].BitField || place != (model.Span{Offset: 10, Size: 5}) {
		t.Errorf("it lies at %+v", place)
	}
}

func TestAnonymousRecordsThatWereMergedComeApart(t *testing.T) {
	w := newWriter()
	shared := w.add(kindStruct, "", 4, w.name("n"), w.integer(), 0)
	w.add(kindTypedef, "first_t", shared)
	w.add(kindTypedef, "second_t", shared)
	w.add(kindStruct, "a", 4, w.name("x"), shared, 0)
	w.add(kindStruct, "b", 4, 0, shared, 0)
	for _, name := range []string{"first_t", "second_t", "a::(type of x)", "b::(anonymous struct)"} {
		if r := recordNamed(t, w.table(t), name); len(r.Aliases) > 0 {
			t.Errorf("%s is also called %v", name, r.Aliases)
		}
	}
}

func TestSplitBTFFitsOnlyItsOwnBase(t *testing.T) {
	base := newWriter()
	held := base.add(kindStruct, "held", 4, base.name("n"), base.integer(), 0)
	pointer := base.add(kindPointer, "", base.add(kindStruct, "far", 0))
	module := base.split()
	module.add(kindStruct, "own", 16, module.name("member"), held, 0, module.name("pointer"), pointer, 64)
	joined, err := module.over(t, base)
	if err != nil {
		t.Fatal(err)
	}
	members := recordNamed(t, joined, "own").Decl.Members
	if members[0].Type.Record.Name != "held" || members[1].Type.String() != "struct far *" || members[1].Type.Elem.Record != nil {
		t.Errorf("the members are %v and %v", members[0].Type, members[1].Type)
	}
	base.name("x")
	if _, err := module.over(t, base); !errors.Is(err, ErrOtherBase) {
		t.Errorf("over another base: %v", err)
	}
}

func TestAnOutlineIsOnlyDeclared(t *testing.T) {
	for _, isOutline := range []bool{true, false} {
		base := newWriter()
		memberless := base.add(kindStruct, "timer", 16)
		if !isOutline {
			base.add(kindStruct, "other", 4, base.name("n"), base.integer(), 0)
		}
		module := base.split()
		module.add(kindStruct, "own", 16, module.name("timer"), memberless, 0)
		joined, err := module.over(t, base)
		if err != nil {
			t.Fatal(err)
		}
		if declared := recordNamed(t, joined, "own").Decl.HoldsDeclared(); declared != isOutline {
			t.Errorf("over outlines %v, the member is only declared: %v", isOutline, declared)
		}
	}
}

func TestTheMachineOfRawBTF(t *testing.T) {
	for _, c := range []struct {
		long     uint32
		register string
		order    binary.AppendByteOrder
		want     string
	}{
		{8, "orig_ax", binary.LittleEndian, "x86_64-linux"},
		{4, "orig_ax", binary.LittleEndian, "i386-linux"},
		{8, "orig_gpr2", binary.BigEndian, "s390x-linux"},
		{8, "other", binary.BigEndian, "bpfeb-none"},
		{4, "other", binary.LittleEndian, "32bit-unknown"},
	} {
		w := newWriter()
		w.add(kindStruct, "pt_regs", c.long, w.name(c.register), w.add(kindInt, "long unsigned int", c.long, 8*c.long), 0)
		table, err := Parse(w.bytes(c.order), true)
		if err != nil || table.Machine().Name != c.want {
			t.Errorf("%+v gives %s, %v", c, table.Machine().Name, err)
		}
	}
}

func TestDamageIsRefused(t *testing.T) {
	for want, write := range map[string]func(w *writer){
		"s holds itself":             func(w *writer) { w.add(kindStruct, "s", 4, w.name("m"), 1, 0) },
		"leads back to itself":       func(w *writer) { w.add(kindTypedef, "t", 1) },
		"type id 7: not found":       func(w *writer) { w.add(kindTypedef, "t", 7) },
		"m lies outside s":           func(w *writer) { w.add(kindStruct, "s", 4, w.name("m"), w.integer(), 8) },
		"offset 99 is out of bounds": func(w *writer) { w.add(kindStruct, "s", 4, 99, w.integer(), 0) },
		"chain of types is longer": func(w *writer) {
			for range 500_000 {
				w.add(kindPointer, "", w.last+2)
			}
			w.integer()
		},
		"anonymous members repeat": func(w *writer) {
			inner := w.add(kindUnion, "", 4, w.name("n"), w.integer(), 0)
			for range 40 {
				inner = w.add(kindUnion, "", 4, w.name("a"), inner, 0, w.name("b"), w.add(kindConst, "", inner), 0)
			}
			w.add(kindTypedef, "top", inner)
		},
	} {
		w := newWriter()
		write(w)
		table, err := Parse(w.bytes(binary.LittleEndian), true)
		if err == nil {
			_, err = programOf(table)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	w := newWriter()
	number := w.integer()
	callback := w.add(kindPointer, "", w.add(kindPrototype, "", number, 0, number, 0, 0))
	inner := w.add(kindUnion, "", 8, w.name("call"), callback, 0, w.name("pair"), w.add(kindArray, "", 0, number, number, 2), 0)
	color := w.add(kindEnum64, "color", 8, w.name("red"), 1, 2)
	outer := w.add(kindStruct, "s", 16, 0, inner, 0, w.name("color"), w.add(kindConst, "", color), 64)
	w.add(kindVariable, "v", w.add(kindTypedef, "t", outer), 1)
	f.Add(w.bytes(binary.LittleEndian))
	f.Add(w.bytes(binary.BigEndian))
	f.Fuzz(func(t *testing.T, data []byte) {
		table, err := Parse(data, true)
		if err != nil {
			return
		}
		p, err := programOf(table)
		if err != nil {
			return
		}
		for _, r := range p.Records {
			for i, m := range r.Decl.Members {
				if r.Layout.Members[i].Offset > r.Layout.Size.Bits() || strings.Contains(m.Type.Declare(m.Name), "\x1b") {
					t.Fatalf("%s has %s at %d", r.Name, m.Type.Declare(m.Name), r.Layout.Members[i].Offset)
				}
			}
		}
	})
}
