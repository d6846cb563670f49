package emit

import (
	"fmt"
	"strings"
	"testing"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/reorder"
	"github.com/structlens/structlens/model"
)

func TestIdentifiersStandInReadably(t *testing.T) {
	for name, want := range map[string]string{
		"plain":                    "plain",
		"größe":                    "größe",
		"class":                    "class_",
		"__LINE__":                 "x__LINE__",
		"STRUCTLENS_SIZE":          "xSTRUCTLENS_SIZE",
		"map<int, std::string *>":  "map_int_string_ptr",
		"run()::Local":             "run_Local",
		"0":                        "unnamed_0",
		"*/":                       "ptr",
		"();":                      "unnamed",
		strings.Repeat("ab,", 999): strings.Repeat("ab_", 21) + "ab",
	} {
		if got := speechOf(model.CPlusPlus).identifier(name); got != want {
			t.Errorf("%.30s: got %s; want %s", name, got, want)
		}
	}
}

func FuzzTextStaysText(f *testing.F) {
	for _, seed := range []string{"*/", "**//", "/*/", "*??/\n/", "a\\", "';'", "x'('", "<%", "\xff", "__builtin_x", "__"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		inside := strings.TrimSuffix(strings.TrimPrefix(comment(text), "/*"), "/")
		if strings.ContainsAny(inside, "\r\n") || strings.Contains(inside, "*/") || strings.Contains(inside, "??") {
			t.Errorf("the comment ends early: %s", comment(text))
		}
		if words := speechOf(model.CPlusPlus); !words.isIdentifier(words.identifier(text)) {
			t.Errorf("%q is no identifier", words.identifier(text))
		}
		if strings.ContainsAny(inert(text), ";{}#\"/\\%?=\r\n") {
			t.Errorf("%q is more than a name", inert(text))
		}
	})
}

var (
	linux   = model.FindTarget("x86_64-linux")
	intType = model.IntegerNamed("int", 4, model.Signed)
)

// structOf returns a C struct whose members, all of one size, follow each other.
func structOf(name string, size model.Bytes, types ...*model.Type) *model.Record {
	r := &model.Record{Name: name, Layout: model.Layout{Size: size * model.Bytes(len(types))}}
	for i, t := range types {
		r.Decl.Members = append(r.Decl.Members, model.Member{Name: fmt.Sprint("m", i), Type: t})
		r.Layout.Members = append(r.Layout.Members, model.Placement{Span: model.Span{Offset: size.Bits() * model.Bits(i), Size: model.Unknown}})
	}
	return r
}

// headerOf writes the last of some records, which are in the order of their names.
func headerOf(t *testing.T, records ...*model.Record) string {
	model.NumberRecords(records)
	a := compare.NewAuditor(&model.Program{Target: linux, Records: records})
	var text strings.Builder
	if _, err := Header(&text, Selection{Auditor: a, Records: records[len(records)-1:]}); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestSharedPartsAreNotWrittenExponentiallyOften(t *testing.T) {
	const depth, limit = 40, 4 << 20
	var records []*model.Record
	part, function := intType, intType
	for i := range depth {
		r := structOf(fmt.Sprintf("(anonymous struct %02d)", i), 4<<i, part, part)
		r.Anonymous = true
		records, part = append(records, r), &model.Type{Kind: model.KindRecord, Keyword: "struct", Record: r}
		signature := &model.Type{Kind: model.KindFunction, Elem: model.Void, Params: []*model.Type{function, function}}
		function = &model.Type{Kind: model.KindPointer, Elem: signature}
	}
	nest := headerOf(t, append(records, structOf("nest", 4<<depth, part))...)
	calls := headerOf(t, structOf("calls", 8, function))
	if len(nest) > limit || len(calls) > limit || strings.Contains(calls, "…") {
		t.Errorf("%d and %d bytes", len(nest), len(calls))
	}
}

func TestAnUnexplainedTypeGetsExplicitPadding(t *testing.T) {
	r := structOf("odd", 4, intType, intType)
	r.Layout.Members[0].Offset, r.Layout.Members[1].Offset, r.Layout.Size = 8*1001, 8*1, 1009
	want := `#pragma pack(push, 1)
struct odd {
    /* Explicit padding: this layout is unexplained. */
    unsigned char padding[1];
    int m1;
    unsigned char padding_2[996];
    int m0;
    unsigned char padding_3[4];
};
#pragma pack(pop)`
	if got := headerOf(t, r); !strings.Contains(got, want) || !strings.Contains(got, "STRUCTLENS_OFFSET(struct odd, m0, 1001);") {
		t.Errorf("got\n%s", got)
	}
}

func TestAReorderedDeclarationKeepsNamesInert(t *testing.T) {
	r := structOf("s{}; int evil", 4, &model.Type{Kind: model.KindTypedef, Name: "Tag<'a'>/*", Elem: intType})
	r.Decl.Members[0].Name = "m; #x"
	got := Reordered(r, linux, &reorder.Result{Decl: r.Decl})
	if want := "struct s___ int evil {\n    Tag<'a'>_* m_ _x;\n};"; got != want {
		t.Errorf("got %q; want %q", got, want)
	}
}
