package vtable

import (
	"testing"

	"github.com/structlens/structlens/model"
)

// derived builds "struct D : virtual V {}" of a.o, as the debug info has it on a 64-bit target.
func derived() *model.Record {
	base := &model.Type{Kind: model.KindRecord, Name: "V", Record: &model.Record{Name: "V"}}
	r := &model.Record{Name: "D", Layout: model.Layout{Bases: []model.Bytes{model.Unknown}}}
	r.Decl.Bases = []model.Base{{Type: base, Virtual: true, Slot: -24}}
	r.Units.Add(&model.Unit{Input: "a.o"})
	return r
}

// tableIn has the offset of V, the offset to top and the type info before its address point.
func tableIn(input string) Table {
	return Table{input: input, symbol: "_ZTV1D", words: []int64{8, 0, 0}, points: map[model.Bytes]int{0: 3}}
}

func TestOffsetOfVirtualBaseComesFromTheTable(t *testing.T) {
	r := derived()
	Apply([]Table{tableIn("a.o")}, []*model.Record{r}, 8)
	if got := r.Layout.VirtualBases; len(got) != 1 || got[0].Offset != 8 || !got[0].FromTable {
		t.Errorf("got %+v", got)
	}
}

func TestTableThatMayBeAnothersIsNotUsed(t *testing.T) {
	for name, c := range map[string]struct {
		tables  []Table
		records []*model.Record
	}{
		"another binary": {[]Table{tableIn("b.o")}, []*model.Record{derived()}},
		"two tables":     {[]Table{tableIn("a.o"), tableIn("a.o")}, []*model.Record{derived()}},
		"two classes":    {[]Table{tableIn("a.o")}, []*model.Record{derived(), derived()}},
	} {
		Apply(c.tables, c.records, 8)
		if got := c.records[0].Layout.VirtualBases; got != nil {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
