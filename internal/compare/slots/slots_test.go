package slots

import (
	"fmt"
	"slices"
	"testing"

	"github.com/structlens/structlens/model"
)

// class builds one that has only a vptr and virtual functions, or 8-byte bases in its place.
func class(name string, bases []*model.Record, functions ...string) *model.Record {
	r := &model.Record{Name: name}
	if bases == nil {
		r.Layout.Pointers = []model.Pointer{{Kind: model.FieldVPtr, Size: 8}}
	}
	for i, base := range bases {
		r.Decl.Bases = append(r.Decl.Bases, model.Base{Type: &model.Type{Kind: model.KindRecord, Name: base.Name, Record: base}})
		r.Layout.Bases = append(r.Layout.Bases, model.Bytes(8*i))
	}
	for _, function := range functions {
		signature := &model.Type{Kind: model.KindFunction, Elem: model.Void}
		r.Decl.Virtuals = append(r.Decl.Virtuals, model.Virtual{Name: function, Type: signature, Slot: model.Unknown})
	}
	return r
}

func tablesOf(r *model.Record, microsoft bool) (lines []string) {
	layouts := func(r *model.Record) *model.Layout { return &r.Layout }
	finder := Finder{Layouts: layouts, ResultLayouts: layouts, Microsoft: microsoft}
	for _, table := range finder.Of(r).List {
		line := fmt.Sprintf("%d:", table.Offset)
		for _, slot := range table.Slots {
			line += " " + slot.Class.Name + "::" + slot.Function.Name
		}
		lines = append(lines, line)
	}
	return lines
}

func expectTables(t *testing.T, r *model.Record, microsoft bool, want ...string) {
	t.Helper()
	if got := tablesOf(r, microsoft); !slices.Equal(got, want) {
		t.Errorf("Microsoft %v: got %q; want %q", microsoft, got, want)
	}
}

func TestImplicitDestructorTakesTwoSlotsOrOne(t *testing.T) {
	derived := class("D", []*model.Record{class("B", nil, "~B", "f")}, "g")
	expectTables(t, derived, false, "0: D::~D D::~D B::f D::g")
	expectTables(t, derived, true, "0: D::~D B::f D::g")
}

func TestOnlyItaniumRepeatsAnOverrideForASecondBase(t *testing.T) {
	derived := class("D", []*model.Record{class("A", nil, "f"), class("B", nil, "g", "h")}, "g")
	expectTables(t, derived, false, "0: A::f D::g", "8: D::g B::h")
	expectTables(t, derived, true, "0: A::f", "8: D::g B::h")
}
