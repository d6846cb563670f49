// Package slots works out what lies in each slot of a class's vtables, under the Itanium
// and the Microsoft C++ ABI. Slots count from where the vptr points. Debug info numbers
// only some, and says nothing of destructors or of the tables for further bases.
package slots

import (
	"cmp"
	"slices"

	"github.com/structlens/structlens/model"
)

// Table is what one vptr of a complete object points to.
type Table struct {
	// Offset is that of the vptr. It may be Unknown.
	Offset model.Bytes
	// For is the class or base that a caller sees through the table.
	For   *model.Record
	Slots []Slot
	// Partial is set if there may be more slots than those listed.
	Partial bool
}

// Slot is one entry of a table.
type Slot struct {
	Index int // may be Unknown in a Partial table
	// Function is the final overrider, and Class the one that declares it. Both are nil if
	// the function is in a base that is only declared.
	Function *model.Virtual
	Class    *model.Record
	Role     Role
}

// Role tells apart the slots of a destructor.
type Role uint8

// The roles. Microsoft's ABI has only a deleting destructor.
const (
	Plain Role = iota
	Complete
	Deleting
)

// Tables are those of one complete object, in order of offset.
type Tables struct {
	List []Table
	// Unseen names the bases whose virtual functions the debug info does not list.
	Unseen []string
	// Guessed is set if the slots depend on where overloads were declared among the other
	// functions, and the input is for MSVC, whose debug info lists them together.
	Guessed bool
}

// Finder finds the tables of classes that are laid out for one ABI.
type Finder struct {
	Layouts model.Layouts
	// ResultLayouts serves the classes that functions return, which are not retargeted in a prediction.
	ResultLayouts model.Layouts
	Microsoft     bool
	// Recorded is set if the slots in the debug info are numbered for this ABI.
	Recorded bool

	plans map[*model.Record]*plan
}

// Of returns the tables of a complete object.
func (f *Finder) Of(class *model.Record) (tables Tables) {
	object := f.takeApart(class)
	tables.Unseen = object.unseen
	served := map[*subobject]bool{}
	for _, s := range object.derivedFirst() {
		tables.Guessed = tables.Guessed || !f.Recorded && !f.Microsoft && f.planOf(s.class).hasOverloads()
		if !served[s] && f.planOf(s.class).leadsWithVPtr {
			tables.List = append(tables.List, f.tableOf(object, s, served))
		}
	}
	slices.SortStableFunc(tables.List, func(a, b Table) int { return cmp.Compare(uint64(a.Offset), uint64(b.Offset)) })
	return tables
}

// tableOf fills in the table of a subobject, and notes the bases that share it.
func (f *Finder) tableOf(object *object, s *subobject, served map[*subobject]bool) Table {
	p := f.planOf(s.class)
	entries := p.entries
	if f.Microsoft && !p.partial {
		entries = f.withFurtherSlots(s)
	}
	table := Table{Offset: s.offset, For: s.class, Partial: p.partial}
	madeBy := map[*model.Record][]int{}
	for i, e := range slices.Concat(entries, p.unplaced) {
		slot := Slot{Index: i, Function: e.function, Class: e.class, Role: e.role}
		if i >= len(entries) {
			slot.Index = model.Unknown
		}
		table.Slots = append(table.Slots, slot)
		madeBy[e.class] = append(madeBy[e.class], i)
	}
	found := overriders{finder: f, met: map[*subobject]bool{}, byName: map[string][]entry{}}
	for link := s; link != nil; link = object.primaryOf(link, f.planOf(link.class)) {
		// A virtual primary base may have gone elsewhere, and then has a table there too.
		served[link] = served[link] || link.offset == s.offset
		found.meet(link)
		for _, i := range madeBy[link.class] {
			found.override(&table.Slots[i])
		}
	}
	return table
}

// overriders are the functions of some subobjects and of all that hold them, each before
// those of its bases.
type overriders struct {
	finder *Finder
	met    map[*subobject]bool
	byName map[string][]entry
}

func (o *overriders) meet(s *subobject) {
	if o.met[s] {
		return
	}
	o.met[s] = true
	for _, holder := range s.holders {
		o.meet(holder)
	}
	for _, v := range o.finder.planOf(s.class).declared {
		o.byName[overrideKey(v)] = append(o.byName[overrideKey(v)], entry{function: v, class: s.class})
	}
}

// override puts the first function with its signature in a slot. In a valid program that
// one overrides all the others.
func (o *overriders) override(slot *Slot) {
	for _, e := range o.byName[overrideKey(slot.Function)] {
		if e.function == slot.Function || e.class != slot.Class && e.function.HasSignatureOf(slot.Function) {
			slot.Function, slot.Class = e.function, e.class
			return
		}
	}
}
