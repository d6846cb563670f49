package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/slots"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// SlotFunction names what lies in a slot: "read(char *, int) const".
func SlotFunction(slot slots.Slot) string {
	if slot.Function == nil {
		return "(not known)"
	}
	name := slot.Function.Label() + [...]string{"", " [complete]", " [deleting]"}[slot.Role]
	if slot.Function.Pure {
		name += " = 0"
	}
	return name
}

// SlotIndex writes the number of a slot.
func SlotIndex(slot slots.Slot) string {
	if slot.Index == model.Unknown {
		return "?"
	}
	return strconv.Itoa(slot.Index)
}

// UnseenSlots says which virtual functions may be missing. It is empty if none are.
func UnseenSlots(tables *slots.Tables) string {
	if len(tables.Unseen) == 0 {
		return ""
	}
	return "The debug info does not list the virtual functions of " + prose.Join(tables.Unseen, "and") + ", so slots and tables may be missing."
}

func (s *Show) vtables(tables *slots.Tables) {
	p := s.page
	for _, table := range tables.List {
		p.line()
		title := p.paint("vtable at "+s.offset(table.Offset.Bits()), text.Bold) + ", for " + fitName(table.For.Name, p.Width/2)
		if len(table.Slots) == 0 && !table.Partial {
			p.line("  ", title, ": no functions, only the offsets of virtual bases")
			continue
		}
		p.line("  ", title, ":")
		p.table([]string{"  slot", "function", "from"}, each(table.Slots, func(slot slots.Slot) []string {
			return []string{SlotIndex(slot), fitName(SlotFunction(slot), p.Width/2), fitName(SlotSupplier(slot), p.Width/3)}
		}), 0)
	}
	if tables.Guessed {
		p.paragraph("  "+p.paint("?", text.FgYellow)+" ", guessedSlots)
	}
	if unseen := UnseenSlots(tables); unseen != "" {
		p.line()
		p.paragraph("  ", unseen)
	} else if len(tables.List) == 0 {
		p.line()
		p.line("  It has no virtual functions.")
	}
}

const guessedSlots = "the debug info lists overloads together; if other virtual functions were declared between them, their slots differ"

// movedSlots writes a table of the virtual functions whose slots differ.
func (s *Show) movedSlots(d *compare.SlotDifferences) {
	p := s.page
	header, right := []string{"virtual slot"}, []int{}
	for i, t := range d.Layouts {
		header = append(header, t.Target.Name+"  ")
		right = append(right, i+1)
	}
	p.line()
	p.table(header, each(d.Moved, func(m *compare.MovedSlot) []string {
		row := []string{fitName(m.Class+"::"+m.Function.Label(), p.Width/3)}
		for _, places := range m.Places {
			cell := cmp.Or(strings.Join(each(places, s.slotPlace), ", "), "none")
			if slices.Equal(places, m.Places[0]) {
				row = append(row, cell+"  ")
			} else {
				row = append(row, p.paint(cell+" *", text.FgRed))
			}
		}
		return row
	}), right...)
	if d.Guessed {
		p.paragraph("  "+p.paint("?", text.FgYellow)+" ", guessedSlots)
	}
}

func (s *Show) slotPlace(place compare.SlotPlace) string {
	if place.Base == "" {
		return strconv.Itoa(place.Index)
	}
	return strconv.Itoa(place.Index) + " of " + fitName(place.Base, s.page.Width/6)
}

// SlotSupplier names the class that declares what lies in a slot, if that is known.
func SlotSupplier(slot slots.Slot) string {
	if slot.Class == nil {
		return ""
	}
	return slot.Class.Name
}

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
