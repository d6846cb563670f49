// Package vtable reads the offsets of virtual bases out of a binary's Itanium
// vtables. Debug info says only where in the table to look.
package vtable

import (
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/structlens/structlens/internal/load/object"
	"github.com/structlens/structlens/model"
)

// Table is a copy of one class's vtable group.
type Table struct {
	input  string
	symbol string
	// words is nil if the class has no virtual bases.
	words []int64
	// points gives, for the offset of each vptr in the complete object, the
	// index of the word that it points to.
	points map[model.Bytes]int
}

// maxWords is far above any real vtable group.
const maxWords = 1 << 16

// Extract copies the tables out of an image, so that it can be unmapped.
func Extract(input string, image object.Image, pointer model.Bytes) (tables []Table) {
	if image.Symbols == nil || image.Memory == nil {
		return nil
	}
	symbols := image.Symbols("_ZT")
	if len(symbols) == 0 {
		return nil
	}
	byName := make(map[string][]object.Symbol, len(symbols))
	for _, s := range symbols {
		byName[s.Name] = append(byName[s.Name], s)
	}
	r := reader{Memory: image.Memory(), word: uint64(pointer)}
	budget := uint64(1 << 26) // words; symbols that overlap could make the copies quadratic
	for _, s := range symbols {
		class, ok := strings.CutPrefix(s.Name, "_ZTV")
		if !ok || s.Size > maxWords*r.word || s.Size/r.word > budget {
			continue
		}
		budget -= s.Size / r.word
		if table, ok := r.read(s, byName["_ZTT"+class], byName["_ZTI"+class]); ok {
			table.input, table.symbol = input, s.Name
			tables = append(tables, table)
		}
	}
	return tables
}

type reader struct {
	*object.Memory
	word uint64
}

func (r reader) read(vtable object.Symbol, vtts, typeInfos []object.Symbol) (t Table, ok bool) {
	isTypeInfo := func(address uint64) bool {
		target := r.Pointer(address)
		return slices.ContainsFunc(typeInfos, func(s object.Symbol) bool { return s.Address == target })
	}
	// With no virtual bases, only the offset to top precedes the type info.
	if len(vtts) == 0 && (len(typeInfos) == 0 || isTypeInfo(vtable.Address+r.word)) {
		return t, len(typeInfos) > 0
	}
	for at := vtable.Address; at+r.word <= vtable.Address+vtable.Size; at += r.word {
		word, ok := r.Int(at, int(r.word))
		if !ok {
			return t, false
		}
		t.words = append(t.words, word)
	}

	// The VTT lists the address points. The optimiser may have dropped it, but
	// each of them also follows a pointer to the type info.
	t.points = map[model.Bytes]int{}
	addPoint := func(address uint64) {
		if i := (address - vtable.Address) / r.word; i >= 2 && i <= uint64(len(t.words)) {
			t.points[model.Bytes(-t.words[i-2])] = int(i)
		}
	}
	for _, vtt := range vtts {
		for at := vtt.Address; at < vtt.Address+min(vtt.Size, maxWords*r.word); at += r.word {
			addPoint(r.Pointer(at))
		}
	}
	for i := uint64(1); len(vtts) == 0 && i < uint64(len(t.words)); i++ {
		if at := vtable.Address + i*r.word; isTypeInfo(at) {
			addPoint(at + r.word)
		}
	}
	return t, t.points[0] != 0
}

func (t *Table) className() string {
	const maxLengthLog2 = 20
	name, err := demangle.ToString(t.symbol, demangle.Verbose, demangle.NoRust, demangle.MaxLength(maxLengthLog2))
	if err != nil {
		return ""
	}
	return model.CanonicalName(strings.TrimPrefix(name, "vtable for "))
}

// Apply notes in each record the offsets that its table gives. A table is used
// only if it and the record are the only ones of their name in its binary.
func Apply(tables []Table, records []*model.Record, pointer model.Bytes) {
	if len(tables) == 0 {
		return
	}
	wanted, anyOpen := map[string][]*model.Record{}, false
	hierarchies := map[*model.Record]hierarchy{}
	for _, r := range records {
		if h := hierarchyOf(r, hierarchies); h.virtual || h.open {
			name := model.CanonicalName(r.Name)
			wanted[name] = append(wanted[name], r)
			anyOpen = anyOpen || h.open
		}
	}
	type key struct{ input, class string }
	byClass := map[key][]*Table{}
	var keys []key
	for i := range tables {
		if t := &tables[i]; len(wanted) > 0 && (t.words != nil || anyOpen) {
			k := key{t.input, t.className()}
			byClass[k] = append(byClass[k], t)
			keys = append(keys, k)
		}
	}
	for _, k := range keys {
		defined := slices.DeleteFunc(slices.Clone(wanted[k.class]), func(r *model.Record) bool {
			return !r.Units.Any(func(u *model.Unit) bool { return u.Input == k.input })
		})
		if len(defined) == 1 && len(byClass[k]) == 1 && defined[0].Layout.VirtualBases == nil {
			byClass[k][0].apply(defined[0], pointer)
		}
	}
}

// hierarchy tells whether a class has, at any depth, a virtual base or one
// that is only declared.
type hierarchy struct{ virtual, open bool }

func hierarchyOf(r *model.Record, known map[*model.Record]hierarchy) hierarchy {
	if r == nil || len(r.Decl.Bases) == 0 {
		return hierarchy{open: r == nil}
	}
	h, ok := known[r]
	if !ok {
		for _, base := range r.Decl.Bases {
			inherited := hierarchyOf(base.Type.Record, known)
			h = hierarchy{h.virtual || base.Virtual || inherited.virtual, h.open || inherited.open}
		}
		known[r] = h
	}
	return h
}

func (t *Table) apply(complete *model.Record, pointer model.Bytes) {
	complete.Layout.NoVirtualBases = t.words == nil
	if t.words != nil {
		p := placer{Table: t, pointer: pointer, layout: &complete.Layout, seen: map[*model.Record]bool{}}
		p.place(complete, 0)
	}
}

// placer reads the offsets of the virtual bases of one complete object.
type placer struct {
	*Table
	pointer model.Bytes
	layout  *model.Layout
	seen    map[*model.Record]bool
}

// place serves a class that lies at an offset in the object.
func (p *placer) place(class *model.Record, at model.Bytes) {
	if class == nil || p.seen[class] {
		return
	}
	p.seen[class] = true
	for i, base := range class.Decl.Bases {
		if !base.Virtual {
			p.place(base.Type.Record, at+class.Layout.Bases[i])
			continue
		}
		word := p.points[at] + int(base.Slot/p.pointer)
		if base.Slot == 0 || word < 0 || word >= len(p.words) || p.layout.VirtualBase(base.Type) != nil {
			continue
		}
		if offset := at + model.Bytes(p.words[word]); offset >= 0 && offset <= model.MaxSize {
			p.layout.VirtualBases = append(p.layout.VirtualBases, model.VirtualBase{Type: base.Type, Offset: offset, FromTable: true})
			p.place(base.Type.Record, offset)
		}
	}
}
