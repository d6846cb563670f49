package restate

import (
	"testing"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/model"
)

// restated defines "struct S { char c; int i; }" that was seen with i at an offset.
func restated(offset model.Bytes) Definition {
	r := &model.Record{Name: "S", Layout: model.Layout{Size: offset + 4}}
	r.Decl.Language, r.Decl.Producer = model.C, model.ParseProducer("GNU C17 12.2.0")
	r.Decl.Members = []model.Member{
		{Name: "c", Type: &model.Type{Kind: model.KindScalar, Scalar: model.Char, Name: "char", Size: 1}},
		{Name: "i", Type: &model.Type{Kind: model.KindScalar, Scalar: model.Int, Name: "int", Size: 4}},
	}
	r.Layout.Members = []model.Placement{{Span: model.Span{Size: 8}}, {Span: model.Span{Offset: offset.Bits(), Size: 32}}}
	records := []*model.Record{r}
	model.NumberRecords(records)
	a := compare.NewAuditor(&model.Program{Target: model.FindTarget("x86_64-linux"), Records: records})
	return Program(a, model.C).Of(r)
}

func TestPackingIsWrittenOnlyWhereItIsNeeded(t *testing.T) {
	for offset, want := range map[model.Bytes]bool{4: false, 2: true, 1: true} {
		if d := restated(offset); d.Form != Declared || d.isPacked() != want {
			t.Errorf("at %d: form %d, packed %v", offset, d.Form, d.isPacked())
		}
	}
}

func TestMemberKeepsItsPlaceAfterAnyGap(t *testing.T) {
	for offset := model.Bytes(1); offset <= 40; offset++ {
		d := restated(offset)
		last := len(d.Decl.Members) - 1
		if d.Decl.Members[last].Name != "i" || d.Places[last].Offset != offset.Bits() {
			t.Errorf("at %d: the last member is %q at bit %d", offset, d.Decl.Members[last].Name, d.Places[last].Offset)
		}
	}
}
