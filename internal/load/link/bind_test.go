package link

import (
	"fmt"
	"testing"

	"github.com/structlens/structlens/model"
)

func TestAPointerLeadsToTheNearestDefinition(t *testing.T) {
	unit := func(input string, position int64) *model.Unit { return &model.Unit{Input: input, Position: position} }
	a1, a2, a3, b1, b2, b3, c1 := unit("a", 1), unit("a", 2), unit("a", 3), unit("b", 1), unit("b", 2), unit("b", 3), unit("c", 1)
	var records []*model.Record
	define := func(name string, size model.Bytes, in *model.Unit) *model.Record {
		r := &model.Record{Name: name, Layout: model.Layout{Size: size}}
		r.Units.Add(in)
		records = append(records, r)
		return r
	}
	inA1, inA2, inB1, localToB2 := define("s", 1, a1), define("s", 2, a2), define("s", 3, b1), define("s", 4, b2)
	localToB2.Local = true

	// Input a has two definitions, b has one that other units can mean, and c has none.
	wanted := map[*model.Unit]*model.Record{a1: inA1, a2: inA2, a3: nil, b1: inB1, b2: localToB2, b3: inB1, c1: nil}
	pointer := &model.Type{Kind: model.KindPointer, Size: 8, Elem: &model.Type{Kind: model.KindRecord, Name: "s"}}
	holders := map[*model.Unit]*model.Record{}
	for u := range wanted {
		holder := define(fmt.Sprint("holder_", u.Input, u.Position), 8, u)
		holder.Decl.Members, holder.Layout.Members = []model.Member{{Name: "p", Type: pointer}}, make([]model.Placement, 1)
		holders[u] = holder
	}
	if err := Program(&model.Program{}, model.Harvest{Records: records}); err != nil {
		t.Fatal(err)
	}
	for u, want := range wanted {
		if got := holders[u].Decl.Members[0].Type.Elem.Record; got != want {
			t.Errorf("%s leads to %+v; want %+v", holders[u].Name, got, want)
		}
	}
}
