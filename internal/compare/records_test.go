package compare_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/model"
)

var (
	char    = &model.Type{Kind: model.KindScalar, Scalar: model.Char, Name: "char", Size: 1}
	integer = &model.Type{Kind: model.KindScalar, Scalar: model.Int, Name: "int", Size: 4}
	long    = &model.Type{Kind: model.KindScalar, Scalar: model.Long, Name: "long", Size: 8}
)

// at is a member and its offset.
type at struct {
	offset model.Bytes
	of     *model.Type
	name   string
}

// record builds a C struct as a reader would.
func record(name string, size model.Bytes, members ...at) *model.Record {
	r := &model.Record{Name: name, Layout: model.Layout{Size: size}}
	r.Decl.Producer = model.ParseProducer("GNU C17 12.2.0")
	for _, m := range members {
		r.Decl.Members = append(r.Decl.Members, model.Member{Name: m.name, Type: m.of})
		span := model.Span{Offset: m.offset.Bits(), Size: m.of.Size.Bits()}
		r.Layout.Members = append(r.Layout.Members, model.Placement{Span: span})
	}
	return r
}

func typeOf(r *model.Record) *model.Type {
	return &model.Type{Kind: model.KindRecord, Name: r.Name, Size: r.Layout.Size, Record: r}
}

func auditor(target string, records ...*model.Record) *compare.Auditor {
	slices.SortStableFunc(records, func(a, b *model.Record) int { return strings.Compare(a.Name, b.Name) })
	model.NumberRecords(records)
	return compare.NewAuditor(&model.Program{Target: model.FindTarget(target), Records: records})
}

func expect[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v; want %+v", got, want)
	}
}
