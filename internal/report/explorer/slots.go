package explorer

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/slots"
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/model"
)

const (
	slotsKey   = "slots"
	slotsTitle = "Virtual slots"
)

// addSlots adds a view of the virtual slots, if the type has any.
func (b *builder) addSlots(e *entry, t *compare.Type) {
	if len(t.Object.VPtrs) > 0 {
		e.Views = append(e.Views, b.listSlots(slotsTitle, t, nil).view(slotsKey))
	}
}

// addChangedSlots adds a view of the old slots beside the new.
func (b *builder) addChangedSlots(e *entry, s subject) {
	if len(s.older.Object.VPtrs)+len(s.Object.VPtrs) == 0 {
		return
	}
	x := explanationOf(s.change)
	marker := func(ofOtherSide mark) func(slots.Slot) mark {
		return func(slot slots.Slot) mark { return x.markSlot(slot, ofOtherSide) }
	}
	e.Views = append(e.Views, view{Key: slotsKey, Title: b.texts.add(slotsTitle), Listings: []*listing{
		b.listSlots("Old", s.older, marker(markNew)), b.listSlots("New", s.Type, marker(markGone)),
	}})
}

// markSlot returns the mark of a slot, unless that is one which only the other side may have.
func (x explanation) markSlot(slot slots.Slot, ofOtherSide mark) mark {
	if slot.Function == nil {
		return markNone
	}
	// Each table has a slot of that number.
	if strings.Contains(x.replaced[slot.Function.Slot], slot.Function.Name+"(") {
		return markRetyped
	}
	m := x.virtuals[slot.Function.Signature()]
	if slot.Function.IsDestructor() { // it goes by its name where it is new or gone
		m = cmp.Or(m, x.virtuals[slot.Function.Name+"()"])
	}
	if m != ofOtherSide {
		return m
	}
	return markNone
}

// listSlots lists the slots of all tables. The function markOf may be nil.
func (b *builder) listSlots(title string, t *compare.Type, markOf func(slots.Slot) mark) *listing {
	tables := t.VTables()
	columns := []string{"slot", "function", "from"}
	if len(tables.List) > 1 {
		columns = append(columns, "in the table")
	}
	l := b.newListing(title, 1, columns...)
	for _, table := range tables.List {
		place := tablePlace(table)
		for _, slot := range table.Slots {
			l.Cells = append(l.Cells, b.texts.add(report.SlotIndex(slot)), b.slotText(slot), b.texts.add(report.SlotSupplier(slot)))
			if len(tables.List) > 1 {
				l.Cells = append(l.Cells, b.texts.add(place))
			}
			if markOf != nil {
				l.Marks = append(l.Marks, markOf(slot))
			}
		}
		b.rowsLeft -= len(table.Slots)
	}
	if unseen := report.UnseenSlots(&tables); unseen != "" {
		l.Notes = append(l.Notes, b.texts.add(unseen))
	}
	return l
}

func tablePlace(table slots.Table) string {
	if table.Offset == model.Unknown {
		return "for " + table.For.Name
	}
	return "at " + strconv.FormatInt(int64(table.Offset), 10) + ", for " + table.For.Name
}

type slotKey struct {
	function *model.Virtual
	role     slots.Role
}

// slotText spells a function once, however many classes inherit it.
func (b *builder) slotText(slot slots.Slot) text {
	key := slotKey{slot.Function, slot.Role}
	spelled, known := b.slotTexts[key]
	if !known {
		spelled = b.texts.add(report.SlotFunction(slot))
		b.slotTexts[key] = spelled
	}
	return spelled
}
