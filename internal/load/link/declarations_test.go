package link

import (
	"testing"

	"github.com/structlens/structlens/model"
)

func holder(name string, part *model.Type) *model.Record {
	return &model.Record{
		Name: name, Decl: model.Declaration{Members: []model.Member{{Name: "part", Type: part}}},
		Layout: model.Layout{Size: 4, Members: []model.Placement{{Span: model.Span{Size: model.Unknown}}}},
	}
}

func TestADeclarationIsNotResolvedToARecordThatHoldsItsHolder(t *testing.T) {
	for _, names := range [][2]string{{"A", "B"}, {"B", "A"}} { // records are resolved in order of name
		inner := holder(names[0], &model.Type{Kind: model.KindRecord, Name: names[1]})
		outer := holder(names[1], &model.Type{Kind: model.KindRecord, Name: names[0], Record: inner})
		if err := Program(&model.Program{}, model.Harvest{Records: []*model.Record{inner, outer}}); err != nil {
			t.Fatal(err)
		}
		if inner.Decl.Members[0].Type.Record != nil {
			t.Errorf("%s holds itself", inner.Name)
		}
	}
}
