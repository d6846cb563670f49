package explorer_test

import (
	"bytes"
	"encoding/json"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/check"
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/fixture/oracle"
	"github.com/structlens/structlens/internal/load"
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/internal/report/explorer"
	"github.com/structlens/structlens/model"
)

const listed = "#items .name"

var view = report.View{CacheLine: 64}

// input is what was loaded. A test may change its records until they are judged.
type input struct {
	report.Inputs
	auditors []*compare.Auditor
}

func read(t testing.TB, paths ...string) input {
	t.Helper()
	result, err := load.Paths(t.Context(), paths, load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	in := input{Inputs: report.Inputs{Paths: paths, Programs: result.Programs}}
	for _, program := range result.Programs {
		in.auditors = append(in.auditors, compare.NewAuditor(program))
	}
	return in
}

func demo(t testing.TB) input { return read(t, oracle.Fixture("bin/demo")) }

// compile reads an x86-64 object made of each C source.
func compile(t testing.TB, sources ...string) input {
	t.Helper()
	var objects []string
	for _, source := range sources {
		dir := t.TempDir()
		oracle.Write(t, dir, "unit.c", source)
		oracle.Run(t, dir, "clang-19", "--target=x86_64-linux-gnu", "-g", "-c", "unit.c")
		objects = append(objects, filepath.Join(dir, "unit.o"))
	}
	return read(t, objects...)
}

func (in input) record(name string) *model.Record { return in.Programs[0].Named(name)[0] }

func (in input) audit(filter compare.Filter) *report.Audit {
	audit := &report.Audit{Inputs: in.Inputs, Types: in.auditors[0].Types(&filter), Filtered: filter.IsSet()}
	compare.Sort(audit.Types, compare.BySaving)
	return audit
}

func (in input) writeAudit(w io.Writer) error {
	return explorer.Audit(w, in.audit(compare.Filter{}), in.auditors, view)
}

func TestSearchThenSelectGivesAURLThatReopens(t *testing.T) {
	b := open(t, demo(t).writeAudit)
	b.expect("h1", "11 types.")
	b.expect(".tiles li", "9natural", "1packed", "1adjusted")
	b.search("NET::")
	b.expect(listed, "net::Sample", "net::Peer", "net::Header")
	b.click("#item-2")
	b.expect("h1 .name", "net::Header")
	b.expectWithin("dl", "packed: pack 2 gives this layout")
	if hash := evaluate[string](b, "location.hash"); hash != "#type=net::Header" {
		t.Errorf("the URL ends in %q", hash)
	}
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(b.url+"#type=net::Header"))
	b.expect("h1 .name", "net::Header")
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(b.url+"#type=%zz"))
	b.expect("[role=alert]", "This page has no type named %zz.")
}

func TestListSortsAndFilters(t *testing.T) {
	b := open(t, demo(t).writeAudit)
	b.expect("#item-0 .name", "Session")
	b.click("#columns .number")
	b.expect("#item-0 .name", "Server")
	b.click("#columns .number")
	b.expect("#item-0 .name", "Status")
	b.click("#tags [data-tag=packed]")
	b.expect(listed, "net::Header")
}

func TestSystemTypesAreListedWhenAskedForOrAlone(t *testing.T) {
	in := demo(t)
	in.record("net::Peer").Sites[0].File = "/usr/include/net.h"
	b := open(t, in.writeAudit)
	b.search("net::")
	b.expect(listed, "net::Sample", "net::Header")
	b.expect("#count", "2 of 11 types; 1 system type hidden")
	b.press("p")
	b.expect(listed, "net::Peer")
	b.press(kb.Backspace)
	b.click("#tags button:last-child")
	b.expect(listed, "net::Sample", "net::Peer", "net::Header")
}

func TestEveryByteMapAgreesWithTheJSON(t *testing.T) {
	for _, file := range []string{"demo", "demo-msvc.pdb"} {
		t.Run(file, func(t *testing.T) {
			in := read(t, oracle.Fixture("bin/"+file))
			var written bytes.Buffer
			var document struct{ Types []jsonType }
			if err := in.audit(compare.Filter{}).JSON(&written); err != nil {
				t.Fatal(err)
			}
			if err := json.Unmarshal(written.Bytes(), &document); err != nil || len(document.Types) < 11 {
				t.Fatalf("%d types in the JSON: %v", len(document.Types), err)
			}
			b := open(t, in.writeAudit)
			for _, want := range document.Types {
				b.show(want.Name)
				want.compareWith(t, b.measureMap())
			}
		})
	}
}

type jsonType struct {
	Name          string
	Fields, Holes []box
	VPtrs         []int64
}

func (want jsonType) compareWith(t *testing.T, drawn []box) {
	t.Helper()
	var holes []box
	var vptrs []int64
	for i, b := range drawn {
		switch b.Kind {
		case "hole", "tail":
			holes = append(holes, box{Offset: b.Offset, Size: b.Size})
		case "vptr":
			vptrs = append(vptrs, b.Offset/8)
		}
		drawn[i].Kind = strings.NewReplacer("bit-field", "member", "virtual-base", "virtual_base").Replace(b.Kind)
	}
	if !slices.Equal(holes, want.Holes) || !slices.Equal(vptrs, want.VPtrs) {
		t.Errorf("%s is drawn with holes %v and vptrs %v, want %v and %v", want.Name, holes, vptrs, want.Holes, want.VPtrs)
	}
	for _, field := range want.Fields {
		if field.Size > 0 && !slices.Contains(drawn, field) {
			t.Errorf("%s: %v is not among %v", want.Name, field, drawn)
		}
	}
}

func TestMarkupInNamesStaysText(t *testing.T) {
	// It sorts last, as the records of a program must.
	const markup = `~</script><!--<img src=x onerror="document.body.remove()"><b>&amp;{{script}}#%41+`
	in := demo(t)
	records := in.Programs[0].Records
	r := records[len(records)-1]
	r.Name, r.Decl.Members[0].Name, r.Sites[0].File, in.Paths[0] = markup, markup, markup, markup
	b := open(t, in.writeAudit)
	b.search("<img", kb.Enter)
	b.expect(listed, markup)
	b.expect("h1 .name", markup)
	b.expect("#tooltip strong", markup)
	b.expect("#subject", "audit "+markup)
	b.expectWithin("table", markup)
	b.expectWithin("pre", markup)
	if n := evaluate[int](b, `document.querySelectorAll("img, b").length`); n != 0 {
		t.Errorf("a name made %d elements", n)
	}
}

func TestKeysAloneReachAMemberTypeAndComeBack(t *testing.T) {
	b := open(t, demo(t).writeAudit)
	b.search(kb.ArrowDown, kb.ArrowDown)
	b.expect("h1 .name", "net::Sample")
	b.press(kb.ArrowUp, kb.Enter)
	b.expect("#tooltip strong", "open")
	b.press(kb.ArrowRight)
	b.expectWithin("#tooltip", "7 bytes at 1")
	b.press(kb.ArrowRight, kb.ArrowRight)
	b.expect("#tooltip code", "net::Peer")
	b.press(kb.Enter)
	b.expect("h1 .name", "net::Peer")
	b.press(kb.Escape, kb.Home)
	b.expect("h1 .name", "Session")
}

func TestHoverShowsDetails(t *testing.T) {
	b := open(t, demo(t).writeAudit)
	b.show("Port")
	b.expect("#tooltip")
	b.click(".cell[data-kind=vptr]")
	b.expect("#tooltip", "vptr8 bytes at 0of Reader")
	b.expectWithin("tr.lit", "of Reader")
}

func TestFilteredPageStillLinksToMemberTypes(t *testing.T) {
	in := demo(t)
	audit := in.audit(compare.Filter{Names: []*compare.Pattern{compare.ParsePattern("Server")}})
	b := open(t, func(w io.Writer) error { return explorer.Audit(w, audit, in.auditors, view) })
	b.expect(listed, "Server")
	b.show("Server")
	b.click("table a")
	b.expect(".layout h2", "Observed 56 bytes", "Reordered 40 bytes")
	b.click("table a")
	b.expect("h1 .name", "net::Peer")
}

func TestUnexplainedTypeIsDrawnBesideItsPrediction(t *testing.T) {
	in := demo(t)
	// No rule puts the second of two members first.
	places := in.record("Server").Layout.Members
	places[0].Offset, places[1].Offset = 64, 0
	b := open(t, in.writeAudit)
	b.expectWithin(".finding", "unexplained-layout")
	b.click(".finding a")
	b.expect(".layout h2", "Observed 232 bytes", "Predicted 232 bytes")
	b.expect("tr:has(.mark) .name", "count", "sessions", "sessions", "count")
}

func TestMegabyteArrayIsFolded(t *testing.T) {
	b := open(t, compile(t, "struct big { int head; char bytes[1 << 20]; long last; } big;").writeAudit)
	b.show("big")
	b.expect(".line .address", "0", "1048576")
	b.expect(".fold", "⋮ 16383 more lines of bytes")
	want := []box{{"member", "head", 0, 32}, {"member", "bytes", 32, 8 << 20}, {"hole", "4", 8<<20 + 32, 32}, {"member", "last", 8<<20 + 64, 64}}
	if got := b.measureMap(); !slices.Equal(got, want) {
		t.Errorf("drawn as %v, want %v", got, want)
	}
}

func TestAlternativesOfAUnionAreStackedAndBitsMagnified(t *testing.T) {
	b := open(t, compile(t, `struct s {
		union { struct { int a, b; }; struct { int c, d, e; }; };
		unsigned low : 3, high : 29;
		struct s *next;
	} s;`).writeAudit)
	b.show("s")
	b.expect(".line .lane", "ablowhighnext", "cde")
	b.expect(".magnified", "bits at 12lowhigh")
	b.expect("table a[href='#type=s']", "struct s *")
}

func TestCheckDrawsConflictingLayoutsSideBySide(t *testing.T) {
	const message = "struct message { char tag; int length; }"
	in := compile(t, message+" a;", "#pragma pack(1)\n"+message+" b;")
	result := &report.Check{Inputs: in.Inputs, Result: check.Run(in.auditors, check.Options{})}
	b := open(t, func(w io.Writer) error { return explorer.Check(w, result, in.auditors, view) })
	b.expect("h1", "Failed.")
	b.expectWithin(".finding", "pack-mismatch")
	b.click(".finding a")
	b.expect(".layout h2 .faint", "8 bytes", "5 bytes")
	b.click(".links a")
	b.expect(".layout h2 .faint", "5 bytes", "8 bytes")
}

func TestDiffDrawsOldBesideNew(t *testing.T) {
	older, newer := demo(t), read(t, oracle.Fixture("bin/demo-next"))
	result, err := diff.Builds(older.auditors, newer.auditors, &compare.Filter{})
	if err != nil {
		t.Fatal(err)
	}
	b := open(t, func(w io.Writer) error {
		return explorer.Diff(w, &report.Diff{Result: result}, older.auditors, newer.auditors, view)
	})
	b.expect(listed, "Session", "Server")
	b.expectWithin(".finding", "int timeout is new, at 56")
	b.click(".finding a")
	b.expect(".layout h2", "Old 56 bytes", "New 64 bytes")
	b.expect("tr:has(.mark) .name", "timeout")
	b.click(".links a")
	b.expect(".layout h2", "Old 232 bytes", "New 264 bytes")
}

func TestThemeSwitchesAndANarrowWindowHoldsThePage(t *testing.T) {
	b := open(t, demo(t).writeAudit)
	const background = "getComputedStyle(document.body).backgroundColor"
	before := evaluate[string](b, background)
	if b.click("#theme"); evaluate[string](b, background) == before {
		t.Errorf("the background is %s in both themes", before)
	}
	b.do(chromedp.EmulateViewport(360, 740))
	b.show("Session")
	if evaluate[bool](b, `[...document.querySelectorAll("html, main")].some((e) => e.scrollWidth > e.clientWidth)`) {
		t.Error("the page scrolls sideways")
	}
}
