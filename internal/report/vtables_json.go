package report

import (
	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/slots"
	"github.com/structlens/structlens/model"
)

type slotJSON struct {
	Index      *int   `json:"slot"`
	Function   string `json:"function,omitempty"`
	Class      string `json:"class,omitempty"`
	Destructor string `json:"destructor,omitempty"`
	Pure       bool   `json:"pure,omitempty"`
}

type vtableJSON struct {
	Offset  *model.Bits `json:"bit_offset"`
	For     string      `json:"for"`
	Slots   []slotJSON  `json:"slots"`
	Partial bool        `json:"partial,omitempty"`
}

func vtablesJSON(tables *slots.Tables) []vtableJSON {
	return orEmpty(each(tables.List, func(table slots.Table) vtableJSON {
		return vtableJSON{orNull(new(table.Offset.Bits())), table.For.Name, orEmpty(each(table.Slots, slotToJSON)), table.Partial}
	}))
}

func slotToJSON(slot slots.Slot) slotJSON {
	out := slotJSON{Class: SlotSupplier(slot), Destructor: [...]string{"", "complete", "deleting"}[slot.Role]}
	if slot.Index != model.Unknown {
		out.Index = &slot.Index
	}
	if slot.Function != nil {
		out.Function, out.Pure = slot.Function.Label(), slot.Function.Pure
	}
	return out
}

type slotPlaceJSON struct {
	Index int    `json:"slot"`
	Base  string `json:"for,omitempty"`
}

type movedSlotJSON struct {
	Function  string          `json:"function"`
	Class     string          `json:"class"`
	Observed  []slotPlaceJSON `json:"observed"`
	Predicted []slotPlaceJSON `json:"predicted"`
}

func movedSlotToJSON(m *compare.MovedSlot) movedSlotJSON {
	places := func(list []compare.SlotPlace) []slotPlaceJSON {
		return orEmpty(each(list, func(p compare.SlotPlace) slotPlaceJSON { return slotPlaceJSON(p) }))
	}
	return movedSlotJSON{m.Function.Label(), m.Class, places(m.Places[0]), places(m.Places[1])}
}

func (t *typeJSON) addSlots(d *Detail) {
	guessed := false
	if d.VTables != nil {
		t.VTables, t.UnseenVirtuals, guessed = vtablesJSON(d.VTables), d.VTables.Unseen, d.VTables.Guessed
	}
	if d.MovedSlots != nil {
		t.MovedSlots, guessed = each(d.MovedSlots.Moved, movedSlotToJSON), d.MovedSlots.Guessed
	}
	if guessed {
		t.Uncertain = append(t.Uncertain, guessedSlots)
	}
}
