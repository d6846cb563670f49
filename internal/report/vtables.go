package report

import (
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
	titles := each(d.Layouts, func(t *compare.Type) string { return t.Target.Name })
	rows := each(d.Moved, func(m *compare.MovedSlot) []string {
		row := []string{fitName(m.Class+"::"+m.Function.Label(), p.Width/3)}
		for _, places := range m.Places {
			row = append(row, p.marked(strings.Join(each(places, s.slotPlace), ", "), !slices.Equal(places, m.Places[0])))
		}
		return row
	})
	p.line()
	p.line(p.drawComparison("virtual slot", titles, rows))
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
