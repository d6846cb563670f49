package link

import (
	"testing"

	"github.com/structlens/structlens/model"
)

// The offsets are rustc's for enum E { A(u8), B(u32) }.
func TestTheTagOfARustEnumIsNoPaddingOfItsVariants(t *testing.T) {
	integer := func(size model.Bytes) *model.Type { return &model.Type{Kind: model.KindScalar, Size: size} }
	record := func(name string) *model.Record {
		return &model.Record{Name: name, Decl: model.Declaration{Language: model.OtherLanguage}, Layout: model.Layout{Size: 8}}
	}
	add := func(r *model.Record, name string, of *model.Type, at model.Bytes) {
		r.Decl.Members = append(r.Decl.Members, model.Member{Name: name, Type: of})
		r.Layout.Members = append(r.Layout.Members, model.Placement{Span: model.Span{Offset: at.Bits(), Size: of.RecordedSize().Bits()}})
	}
	enum, a, b := record("E"), record("E::A"), record("E::B")
	add(a, "__0", integer(1), 1)
	add(b, "__0", integer(4), 4)
	add(enum, "", integer(1), 0)
	add(enum, "A", &model.Type{Kind: model.KindRecord, Record: a}, 0)
	add(enum, "B", &model.Type{Kind: model.KindRecord, Record: b}, 0)

	for range 2 { // a snapshot is linked again
		tagVariants(enum)
	}
	flattener := model.NewFlattener(model.Recorded)
	if inA, inB := flattener.Object(a).Padding(), flattener.Object(b).Padding(); inA != 6*8 || inB != 3*8 || len(a.Decl.Members) != 2 {
		t.Errorf("%d and %d bits of padding, %d members", inA, inB, len(a.Decl.Members))
	}
}
