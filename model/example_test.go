package model_test

import (
	"fmt"

	"github.com/structlens/structlens/model"
)

func ExampleFlattener() {
	// struct Header { char tag; int len; }
	header := &model.Record{
		Name: "Header",
		Decl: model.Declaration{Members: []model.Member{
			{Name: "tag", Type: &model.Type{Kind: model.KindScalar, Name: "char"}},
			{Name: "len", Type: &model.Type{Kind: model.KindScalar, Name: "int"}},
		}},
		Layout: model.Layout{Size: 8, Members: []model.Placement{
			{Span: model.Span{Offset: 0, Size: 8}},
			{Span: model.Span{Offset: 32, Size: 32}},
		}},
	}
	for _, hole := range model.NewFlattener(model.Recorded).Object(header).Holes {
		fmt.Println(hole.Size.Floor(), "bytes at", hole.Offset.Floor())
	}
	// Output: 3 bytes at 1
}
