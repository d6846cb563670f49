package explorer_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/fixture/oracle"
	"github.com/structlens/structlens/internal/load"
	"github.com/structlens/structlens/internal/report/explorer"
)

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
	b.click(".for-views button:last-child")
	b.expectWithin("pre", "<img")
	if n := evaluate[int](b.tab, `document.querySelectorAll("img, b").length`); n != 0 {
		t.Errorf("a name made %d elements", n)
	}
}

func TestHoverShowsDetails(t *testing.T) {
	b := open(t, demo(t).writeAudit)
	b.show("Port")
	b.expect("#tooltip")
	b.click(".cell[data-kind=vptr]")
	b.expect("#tooltip", "vptr8 bytes at 0of Reader")
	b.expectWithin("tr.lit", "of Reader")
}

func TestMegabyteArrayIsFolded(t *testing.T) {
	b := open(t, compile(t, "struct big { int head; char bytes[1 << 20]; long last; } big;").writeAudit)
	b.show("big")
	b.expect(".address", "0", "8", "1048576", "1048584")
	b.expect("h3", "cache lines 0–16383, from 0", "cache line 16384, from 1048576")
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
	b.expect(".word .lane", "ab", "cd", "high", "e", "next")
	b.expect(".magnified", "bits at 12lowhigh")
	b.expect("table a[href='#type=s']", "struct s *")
}

func TestUnionOfManySizesIsNotDrawnAsTheirSquare(t *testing.T) {
	const alternatives = 200
	var members strings.Builder
	for i := range alternatives {
		fmt.Fprintf(&members, "long m%d[%d];", i, i+1)
	}
	b := open(t, compile(t, "union u {"+members.String()+"} u;").writeAudit)
	b.show("u")
	if cells := len(b.texts(".cell")); cells > 5*alternatives {
		t.Errorf("it has %d cells", cells)
	}
	for i, drawn := range b.measureMap() {
		if want := (box{"member", fmt.Sprint("m", i), 0, 64 * int64(i+1)}); drawn != want {
			t.Fatalf("drawn as %v, want %v", drawn, want)
		}
	}
}

func TestEveryNameInALargeTypeIsLegible(t *testing.T) {
	in := large(t)
	b := open(t, in.writeAudit)
	b.show("task")
	for _, width := range []int64{1280, 400} {
		b.resize(width, 800)
		whole := evaluate[[]string](b.tab, `[...document.querySelectorAll(".label")].filter((label) => {
			const text = document.createRange(), cell = label.parentElement.getBoundingClientRect();
			text.selectNodeContents(label);
			const { left, right, top, bottom } = text.getBoundingClientRect();
			return left >= cell.left - 1 && right <= cell.right + 1 && top >= cell.top - 1 && bottom <= cell.bottom + 1;
		}).map((label) => label.textContent)`)
		for _, m := range in.record("task").Decl.Members {
			if !slices.Contains(whole, m.Name) {
				t.Errorf("at %d pixels, %s is cut", width, m.Name)
			}
		}
		b.await(`[...document.querySelectorAll("html, main")].every((e) => e.scrollWidth <= e.clientWidth)`)
	}
}

func TestEachCacheLineHasItsMapBesideItsRows(t *testing.T) {
	b := open(t, large(t).writeAudit)
	b.show("task")
	const second = ".band:nth-child(2) "
	b.expect(second+"h3", "cache line 1, from 64")
	b.expect(second+".address", "64", "72", "80", "88", "96", "104", "112", "120")
	b.expect(second+"td:first-child", "64", "72", "76", "80", "88", "92", "96", "104", "108", "112", "120", "124")
	b.await(`[...document.querySelectorAll(".side")].every(({ children: [map, table] }) =>
		map.getBoundingClientRect().top === table.getBoundingClientRect().top)`)
}

func TestReorderedViewIsASwitchWithItsMovesAndADeclarationToCopy(t *testing.T) {
	in := large(t)
	b := open(t, in.writeAudit)
	b.show("task")
	b.expect(".heading h2", "task 1000 bytes")
	b.expect("pre")
	b.click(".for-views button:last-child")
	b.expect(".heading h2", "task 992 bytes")
	var moved []string
	order := in.auditors[0].Reorder(in.auditors[0].Type(in.record("task")), false)
	for i, m := range order.Decl.Members {
		if order.Moved[i] {
			moved = append(moved, m.Name)
		}
	}
	b.expect("tr[data-mark=moved] .name", moved...)
	b.expectWithin(".cell[data-mark=moved]", moved[0])
	b.click(".next")
	b.await(inSight("tr[data-mark=moved]"))

	b.click(".copy")
	b.expect(".copy", "Copied")
	b.allowPasting()
	if copied := evaluate[string](b.tab, "navigator.clipboard.readText()"); copied != b.text("pre") || !strings.HasPrefix(copied, "struct task {") {
		t.Errorf("the clipboard holds %q", copied)
	}
	b.do(chromedp.Reload())
	b.expect(".heading h2", "task 992 bytes")
}

func TestOverviewLeadsToThePlaceThatIsClicked(t *testing.T) {
	b := open(t, large(t).writeAudit)
	b.show("task")
	b.click(".overview")
	b.await(inSight(".band:nth-child(8) h3")) // it holds byte 500
}

func TestPrintingGivesTheWholeType(t *testing.T) {
	b := open(t, large(t).writeAudit)
	b.show("task")
	document, err := chromedp.Run(b.ctx, chromedp.PrintToPDF())
	if err != nil {
		t.Fatal(err)
	}
	printed := string(oracle.Run(t, "", "pdftotext", oracle.Write(t, t.TempDir(), "task.pdf", string(document)), "-"))
	for _, want := range []string{"Observed", "state", "wakeup_flip_count_30", "last_inode"} {
		if !strings.Contains(printed, want) {
			t.Errorf("%s is not printed", want)
		}
	}
	if strings.Contains(printed, "inode_operations") {
		t.Error("the list is printed")
	}
}

func TestNarrowWindowFoldsTheListAwayAndATapFollowsALink(t *testing.T) {
	b := open(t, demo(t).writeAudit)
	b.do(chromedp.EmulateViewport(400, 800, chromedp.EmulateTouch))
	b.expect(listed)
	b.tap("#fold")
	b.expect("h1")
	b.tap("#item-0")
	b.expect("h1 .name", "Session")
	b.expect(listed)
	b.tap(".cell")
	b.expect("#tooltip strong", "open")
	b.tap(".cell.linked")
	b.expect("h1 .name", "net::Peer")
}

func TestMemberLeadsToItsEnumerators(t *testing.T) {
	b := open(t, compile(t, `typedef enum { LOW = -1, HIGH = 7 } level;
		enum mask { ALL = 0xffffffffffffffff };
		struct s { level levels[2]; enum mask mask; } s;`).writeAudit)
	b.expect(listed, "s")
	b.show("s")
	b.click("table a")
	b.expect("h1", "enum level")
	b.expect(".listing td", "-1", "LOW", "7", "HIGH")
	b.search("enum mask", kb.Enter)
	b.expect(".listing td", "18446744073709551615", "ALL")
}

func TestPageCountsInstancesAndThePaddingInStaticMemory(t *testing.T) {
	objects := build(t, ".c", "struct loose { long a; char b; long c; char d; } table[100] = {1};")
	in := readWith(t, load.Options{Statics: true}, objects...)
	audit := in.audit(compare.Filter{})
	census := in.auditors[0].TakeCensus(nil)
	census.Weigh(audit.Types[0])
	audit.Order, audit.Memory = compare.ByTotal, []*compare.Memory{census.Memory(audit.Types)}
	b := open(t, func(w io.Writer) error { return explorer.Audit(w, audit, in.auditors, view) })
	b.expectWithin("dl", "1400 of 3200 bytes are padding")
	b.expect(".listing td", "800", "1400", "3200", "-", "table (1400)")
	b.expect("#item-0 .number", "32", "14", "8", "800")
	b.show("loose")
	b.expectWithin("dl", "100 in static memory")
}

func TestVirtualSlotsAreAView(t *testing.T) {
	b := open(t, read(t, build(t, ".cpp", `struct Reader { virtual int read(char *) = 0; };
		struct Writer { virtual void flush(); virtual void close(); };
		struct Port : Reader, Writer { int read(char *) override; } port;`)...).writeAudit)
	b.show("Port")
	b.click(".for-views button:last-child")
	b.expect(".listing tbody tr", "0read(char *)Portat 0, for Port", "0flush()Writerat 8, for Writer", "1close()Writerat 8, for Writer")
}
