package rules_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/structlens/structlens/internal/fixture/generate"
	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// Every layout that these tests pass to expect was confirmed by compiling
// generate.Source of the record with the compiler that the call names. The MSVC
// targets are clang 19's. No test here runs a compiler.

// compiler is a target and the way in which a compiler describes itself.
type compiler struct{ abi, producer string }

func gcc(abi string, flags ...string) compiler {
	return compiler{abi, "GNU C++17 12.2.0 " + strings.Join(flags, " ")}
}

func clang(abi string, flags ...string) compiler {
	return compiler{abi, "clang version 19.1.7 " + strings.Join(flags, " ")}
}

var (
	gcc64, clang64 = gcc("x86_64-linux"), clang("x86_64-linux")
	msvc64, msvc32 = clang("x86_64-msvc"), clang("i386-msvc")
	gcc11          = compiler{"x86_64-linux", "GNU C++17 11.3.0"}
	gccCPP20       = compiler{"x86_64-linux", "GNU C++20 12.2.0 -std=c++20"}
	clang14        = compiler{"x86_64-linux", "clang version 14.0.6"}

	linux   = []compiler{gcc64, clang64}
	windows = []compiler{gcc("x86_64-mingw"), clang("x86_64-mingw"), msvc64}
	all64   = []compiler{gcc64, clang64, gcc("x86_64-mingw"), clang("x86_64-mingw"), msvc64}
)

var (
	tChar       = builtin("char", model.Char)
	tShort      = builtin("short", model.Short)
	tInt        = builtin("int", model.Int)
	tLong       = builtin("long", model.Long)
	tLongLong   = builtin("long long", model.LongLong)
	tFloat      = builtin("float", model.Float)
	tDouble     = builtin("double", model.Double)
	tLongDouble = builtin("long double", model.LongDouble)
	tPointer    = &model.Type{Kind: model.KindPointer, Elem: model.Void}
)

func builtin(name string, meaning model.Scalar) *model.Type {
	return &model.Type{Kind: model.KindScalar, Name: name, Scalar: meaning}
}

func array(elem *model.Type, count int64) *model.Type {
	return &model.Type{Kind: model.KindArray, Elem: elem, Count: count}
}

func typedef(name string, of *model.Type, align model.Bytes) *model.Type {
	return &model.Type{Kind: model.KindTypedef, Name: name, Elem: of, Align: align}
}

func atomic(of *model.Type) *model.Type { return &model.Type{Kind: model.KindAtomic, Elem: of} }

// clause adds something to a declaration.
type clause func(*model.Declaration)

// class returns the type of a C++ struct.
func class(name string, clauses ...clause) *model.Type {
	r := &model.Record{Name: name, Decl: model.Declaration{Language: model.CPlusPlus}}
	for _, add := range clauses {
		add(&r.Decl)
	}
	return &model.Type{Kind: model.KindRecord, Name: name, Record: r}
}

// cStruct returns the type of a C struct.
func cStruct(name string, clauses ...clause) *model.Type {
	t := class(name, clauses...)
	t.Record.Decl.Language, t.Keyword = model.C, t.Record.Decl.Kind.String()
	return t
}

// member adds a member, and names it a, b, c and so on by its position.
func member(m model.Member) clause {
	return func(d *model.Declaration) {
		m.Name = string(rune('a' + len(d.Members)))
		d.Members = append(d.Members, m)
	}
}

func members(types ...*model.Type) clause {
	return func(d *model.Declaration) {
		for _, t := range types {
			member(model.Member{Type: t})(d)
		}
	}
}

func bits(t *model.Type, width model.Bits) clause {
	return member(model.Member{Type: t, BitField: true, Width: width})
}

func unnamedBits(t *model.Type, width model.Bits) clause {
	return func(d *model.Declaration) {
		d.Members = append(d.Members, model.Member{Type: t, BitField: true, Width: width})
	}
}

func noUniqueAddress(t *model.Type) clause {
	return member(model.Member{Type: t, NoUniqueAddress: true})
}

func bases(types ...*model.Type) clause {
	return func(d *model.Declaration) {
		for _, t := range types {
			d.Bases = append(d.Bases, model.Base{Type: t})
		}
	}
}

func virtualBase(t *model.Type) clause {
	return func(d *model.Declaration) { d.Bases = append(d.Bases, model.Base{Type: t, Virtual: true}) }
}

func virtual(function string) clause {
	return func(d *model.Declaration) {
		d.Virtuals = append(d.Virtuals, model.Virtual{Name: function, Slot: model.Unknown})
	}
}

func special(s model.Special) clause  { return func(d *model.Declaration) { d.Special |= s } }
func pack(n model.Bytes) clause       { return func(d *model.Declaration) { d.Pack = n } }
func aligned(n model.Bytes) clause    { return func(d *model.Declaration) { d.Align = n } }
func packed(d *model.Declaration)     { d.Packed = true }
func union(d *model.Declaration)      { d.Kind = model.Union }
func emptyBases(d *model.Declaration) { d.EmptyBases = true }

var constructor = special(model.ProvidedConstructor | model.ProvidedDefaultOrCopy)

// engine returns an engine for the compiler's target, and makes the compiler
// the producer of a record and of all that it holds.
func (c compiler) engine(r *model.Record) *rules.Engine {
	for _, part := range withParts(r) {
		part.Decl.Producer = model.ParseProducer(c.producer)
	}
	return rules.New(model.FindTarget(c.abi))
}

// withParts lists the records that r uses, each once, and then r.
func withParts(r *model.Record) (list []*model.Record) {
	seen := map[*model.Record]bool{}
	var visit func(*model.Record)
	visit = func(r *model.Record) {
		if r == nil || seen[r] {
			return
		}
		seen[r] = true
		for t := range r.Decl.PartTypes() {
			visit(t.Stored())
			if t.Class != nil {
				visit(t.Class.Record)
			}
		}
		list = append(list, r)
	}
	visit(r)
	return list
}

// expect lays a record out for each compiler. The layout is written as
// "size/alignment", then direct bases, named members and virtual bases as
// name@byte. A bit-field is name@byte.bit, and a virtual base has a "*".
func expect(t *testing.T, of *model.Type, want string, compilers ...compiler) {
	t.Helper()
	for _, c := range compilers {
		shape, err := c.engine(of.Record).LayOut(of.Record)
		if err != nil {
			t.Fatal(err)
		}
		if got := describe(shape); got != want {
			t.Errorf("%v:\n got %s\nwant %s\n%s", c, got, want, generate.Source(withParts(of.Record)))
		}
	}
}

func describe(s *rules.Shape) string {
	words := []string{fmt.Sprintf("%d/%d", s.Size, s.Align)}
	for i, base := range s.Class.Decl.Bases {
		if !base.Virtual {
			words = append(words, fmt.Sprintf("%s@%d", base.Type.Name, s.Layout.Bases[i]))
		}
	}
	for i, m := range s.Class.Decl.Members {
		offset := s.Layout.Members[i].Offset
		if !m.BitField {
			words = append(words, fmt.Sprintf("%s@%d", m.Name, offset.Floor()))
		} else if m.Name != "" {
			words = append(words, fmt.Sprintf("%s@%d.%d", m.Name, offset.Floor(), offset%8))
		}
	}
	for _, base := range s.Layout.VirtualBases {
		words = append(words, fmt.Sprintf("*%s@%d", base.Type.Name, base.Offset))
	}
	return strings.Join(words, " ")
}
