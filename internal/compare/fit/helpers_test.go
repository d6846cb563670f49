package fit_test

import (
	"slices"
	"testing"

	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
)

const (
	linux   = "x86_64-linux"
	windows = "x86_64-msvc"
)

var (
	charType   = &model.Type{Kind: model.KindScalar, Scalar: model.Char, Name: "char", Size: 1}
	shortType  = &model.Type{Kind: model.KindScalar, Scalar: model.Short, Name: "short", Size: 2}
	intType    = &model.Type{Kind: model.KindScalar, Scalar: model.Int, Name: "int", Size: 4}
	floatType  = &model.Type{Kind: model.KindScalar, Scalar: model.Float, Name: "float", Size: 4}
	doubleType = &model.Type{Kind: model.KindScalar, Scalar: model.Double, Name: "double", Size: 8}
)

func typeOf(r *model.Record) *model.Type {
	return &model.Type{Kind: model.KindRecord, Name: r.Name, Record: r}
}

// piece adds a base or a member to a record, as a reader would.
type piece func(*model.Record)

func member(t *model.Type, name string, offset model.Bytes) piece {
	return func(r *model.Record) {
		r.Decl.Members = append(r.Decl.Members, model.Member{Name: name, Type: t})
		r.Layout.Members = append(r.Layout.Members, model.Placement{Span: model.Span{Offset: offset.Bits(), Size: model.Unknown}})
	}
}

func bitField(t *model.Type, name string, width, offset model.Bits) piece {
	return func(r *model.Record) {
		r.Decl.Members = append(r.Decl.Members, model.Member{Name: name, Type: t, BitField: true, Width: width})
		r.Layout.Members = append(r.Layout.Members, model.Placement{Span: model.Span{Offset: offset, Size: width}})
	}
}

// base adds one at the start of the record.
func base(t *model.Type) piece {
	return func(r *model.Record) {
		r.Decl.Bases = append(r.Decl.Bases, model.Base{Type: t})
		r.Layout.Bases = append(r.Layout.Bases, 0)
	}
}

// virtualBase adds one whose offset no table gives, with a vbptr at the start.
func virtualBase(t *model.Type) piece {
	return func(r *model.Record) {
		r.Decl.Bases = append(r.Decl.Bases, model.Base{Type: t, Virtual: true})
		r.Layout.Bases = append(r.Layout.Bases, model.Unknown)
		r.Layout.Pointers = []model.Pointer{{Kind: model.FieldVBPtr, Size: 8}}
	}
}

func cStruct(name string, size model.Bytes, pieces ...piece) *model.Record {
	r := &model.Record{Name: name, Layout: model.Layout{Size: size}}
	r.Decl.Producer = &model.Producer{Compiler: model.Clang, Major: 19}
	for _, add := range pieces {
		add(r)
	}
	return r
}

func class(name string, size model.Bytes, pieces ...piece) *model.Record {
	r := cStruct(name, size, pieces...)
	r.Decl.Language = model.CPlusPlus
	return r
}

func solverFor(abi string) *fit.Solver {
	return fit.NewSolver(&model.Program{Target: model.FindTarget(abi)})
}

// solve fits a record, and stops the test unless it gets the verdict.
func solve(t *testing.T, abi string, r *model.Record, want fit.Verdict) *fit.Fit {
	t.Helper()
	f := solverFor(abi).Solve(r)
	if f.Verdict != want {
		t.Fatalf("%s is %v, want %v", r.Name, f.Verdict, want)
	}
	return f
}

func claimsOf(f *fit.Fit) (claims []fit.Claim) {
	for _, a := range f.Best.Assumptions {
		claims = append(claims, a.Claim)
	}
	return claims
}

func wantList[T comparable](t *testing.T, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}
