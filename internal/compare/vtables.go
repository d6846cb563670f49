package compare

import (
	"iter"
	"slices"
	"sync"

	"github.com/structlens/structlens/internal/compare/slots"
	"github.com/structlens/structlens/model"
)

// slotFinder is shared by the types of one program, or of one predictor.
type slotFinder struct {
	mutex sync.Mutex
	slots.Finder
}

// newSlotFinder serves records that are laid out for a target.
func (a *Auditor) newSlotFinder(target *model.Target, layouts model.Layouts) *slotFinder {
	microsoft := target.Microsoft()
	return &slotFinder{Finder: slots.Finder{
		Layouts: layouts, ResultLayouts: model.Recorded, Microsoft: microsoft, Recorded: microsoft == a.Program.Target.Microsoft(),
	}}
}

// VTables lists the virtual slots of the complete object.
func (t *Type) VTables() slots.Tables {
	if len(t.Decl.Virtuals)+len(t.Decl.Bases) == 0 {
		return slots.Tables{}
	}
	t.slots.mutex.Lock()
	defer t.slots.mutex.Unlock()
	return t.slots.Of(t.Record)
}

// SlotPlace is where a virtual function lies.
type SlotPlace struct {
	Index int
	// Base names the class whose table it is, unless that is the object's first.
	Base string
}

// MovedSlot is a virtual function with its places in each of several layouts.
type MovedSlot struct {
	Class    string
	Function *model.Virtual
	Places   [][]SlotPlace
}

// SlotDifferences is how the virtual slots of one type differ among some layouts.
type SlotDifferences struct {
	Layouts []*Type
	Moved   []*MovedSlot
	Guessed bool // see [slots.Tables]
}

// CompareSlots returns nil if no slot is known to differ among some layouts of one type.
func CompareSlots(layouts ...*Type) *SlotDifferences {
	if !slices.ContainsFunc(layouts, func(t *Type) bool { return t.Target.Microsoft() != layouts[0].Target.Microsoft() }) {
		return nil
	}
	d := &SlotDifferences{Layouts: layouts}
	byName := map[[2]string]*MovedSlot{}
	for column, t := range layouts {
		tables := t.VTables()
		// What lies in a table that is partly known in one ABI cannot be numbered in the other.
		if len(tables.Unseen) > 0 {
			return nil
		}
		d.Guessed = d.Guessed || tables.Guessed
		for slot, place := range placesIn(tables) {
			name := [2]string{slot.Class.Name, slot.Function.Signature()}
			if byName[name] == nil {
				byName[name] = &MovedSlot{slot.Class.Name, slot.Function, make([][]SlotPlace, len(layouts))}
				d.Moved = append(d.Moved, byName[name])
			}
			byName[name].Places[column] = append(byName[name].Places[column], place)
		}
	}
	d.Moved = slices.DeleteFunc(d.Moved, func(m *MovedSlot) bool {
		return !slices.ContainsFunc(m.Places, func(places []SlotPlace) bool { return !slices.Equal(places, m.Places[0]) })
	})
	if len(d.Moved) == 0 {
		return nil
	}
	return d
}

// placesIn yields the slots whose function is known.
func placesIn(tables slots.Tables) iter.Seq2[slots.Slot, SlotPlace] {
	return func(yield func(slots.Slot, SlotPlace) bool) {
		for _, table := range tables.List {
			base := table.For.Name
			if table.Offset == tables.List[0].Offset {
				base = ""
			}
			for _, slot := range table.Slots {
				if slot.Function != nil && !yield(slot, SlotPlace{slot.Index, base}) {
					return
				}
			}
		}
	}
}

// CompareSlots is the function of that name for a prediction and the binary's own layout.
func (p *Prediction) CompareSlots(a *Auditor) *SlotDifferences {
	if len(p.Object.VPtrs) == 0 {
		return nil
	}
	return CompareSlots(a.Type(p.Source), p.Type)
}
