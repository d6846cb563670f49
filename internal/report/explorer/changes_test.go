package explorer_test

import (
	"fmt"
	"io"
	"os"
	"slices"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/structlens/structlens/internal/compare/check"
	"github.com/structlens/structlens/internal/compare/compat"
	"github.com/structlens/structlens/internal/fixture/oracle"
	"github.com/structlens/structlens/internal/load"
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/internal/report/explorer"
	"github.com/structlens/structlens/model"
)

func TestUnexplainedTypeIsDrawnBesideItsPrediction(t *testing.T) {
	in := demo(t)
	// No rule puts the second of two members first.
	places := in.record("Server").Layout.Members
	places[0].Offset, places[1].Offset = 64, 0
	b := open(t, in.writeAudit)
	b.expectWithin(".finding", "unexplained-layout")
	b.click(".finding a")
	b.expect(".heading h2", "Observed 232 bytes", "Predicted 232 bytes")
	b.expect("tr:has(.mark) .name", "count", "sessions", "sessions", "count")
}

// threeLayouts has one type as four units usually see it, with another member, and packed.
func threeLayouts(t testing.TB) input {
	header := oracle.Write(t, t.TempDir(), "message.h", "struct message { char tag; int length; EXTRA } m;")
	include := fmt.Sprintf("#include %q\n", header)
	usual := "#define EXTRA\n" + include
	return compile(t, usual, usual, usual, usual, "#define EXTRA long origin;\n"+include, "#pragma pack(1)\n"+usual, "struct sound { int a; } s;")
}

func TestFindingOpensThePairOfLayoutsThatItNames(t *testing.T) {
	b := open(t, threeLayouts(t).writeCheck)
	b.expect("h1", "Failed.")
	for rule, rival := range map[string]string{"layout-conflict": "e.c 16 bytes", "pack-mismatch": "f.c 5 bytes"} {
		b.click("#summary")
		b.click(".finding[data-rule=" + rule + "] a")
		b.expectWithin(".heading[data-side='0'] h2", "a.c and 3 more units 8 bytes")
		b.expectWithin(".heading[data-side='1'] h2", rival)
		b.expectWithin(".finding:has(a[href*=view])", rule)
		if shown := b.texts(".finding a[href*=view]"); len(shown) != 1 {
			t.Errorf("%d conflicts are shown with one pair", len(shown))
		}
	}
}

func TestListHasABadgeAndAFilterForErrors(t *testing.T) {
	b := open(t, threeLayouts(t).writeCheck)
	b.expect(".item .title:has(.name)", "message[a.c]error", "message[e.c]error", "message[f.c]error", "sound")
	b.click("#tags [data-tag=error]")
	b.expect(listed, "message", "message", "message")
}

func TestDiffDrawsOldBesideNewAndTellsRootCauses(t *testing.T) {
	b := open(t, writeDiff(demo(t), read(t, oracle.Fixture("bin/demo-next"))))
	b.expect(".item .title:has(.name)", "Sessionroot cause", "Server")
	b.click("#tags [data-tag='root cause']")
	b.expect(listed, "Session")
	b.expectWithin(".finding", "int timeout is new, at 56")
	b.click(".finding a")
	b.expect(".heading h2", "Old 56 bytes", "New 64 bytes")
	b.expect("tr[data-mark] .name", "timeout")
	b.click(".links a")
	b.expect(".heading h2", "Old 232 bytes", "New 264 bytes")
}

func TestOldAndNewAreSideBySideUntilTheWindowIsNarrow(t *testing.T) {
	b := open(t, writeDiff(demo(t), read(t, oracle.Fixture("bin/demo-next"))))
	b.show("Session")
	b.resize(1024, 768)
	b.await(`(([old, now]) => old.top === now.top && old.right < now.left && old.width > 300)(
		[...document.querySelectorAll(".map")].map((map) => map.getBoundingClientRect()))`)
	b.resize(400, 800)
	b.expect(".heading h2", "New 64 bytes")
	b.click(".for-sides button")
	b.expect(".heading h2", "Old 56 bytes")
	b.expect("tr[data-mark]")
}

// expectMarks checks the marked members of one side, as "name mark", in its tables and its maps.
func (b *browser) expectMarks(side int, want ...string) {
	b.Helper()
	for _, read := range []string{
		`[...side.querySelectorAll("tr:has(.name):has(.mark)")].map((tr) => tr.querySelector(".name").textContent + " " + tr.querySelector(".mark").textContent)`,
		`[...side.querySelectorAll(".lane:not(.bases) .cell[data-mark]:not(.continued)")].map((cell) => cell.textContent + " " + cell.dataset.mark)`,
	} {
		got := evaluate[[]string](b.tab, fmt.Sprintf(`[...document.querySelectorAll(".side[data-side='%d']")].flatMap((side) => %s)`, side, read))
		if !slices.Equal(got, want) {
			b.Errorf("side %d has the marks %q, want %q", side, got, want)
		}
	}
}

func TestEachKindOfChangeHasItsOwnMark(t *testing.T) {
	b := open(t, writeDiff(
		compile(t, `struct part { int a; }; struct s { int ratio; int same; int before; struct part part; long lost; short pushed; } s;`),
		compile(t, `struct part { float a; }; struct s { float ratio; const int same; int after; struct part part; short pushed; char fresh; } s;`)))
	b.show("s")
	b.expectMarks(0, "ratio retyped", "before renamed", "part changed", "lost gone", "pushed moved")
	b.expectMarks(1, "ratio retyped", "after renamed", "part changed", "pushed moved", "fresh new")
	b.await(`new Set(["new", "gone", "moved", "retyped"].map((mark) =>
		getComputedStyle(document.querySelector(".cell[data-mark=" + mark + "]")).backgroundColor)).size === 4`)
}

func TestInheritedMemberThatChangedInPlaceIsMarked(t *testing.T) {
	const source = "struct Left { %s x; }; struct Right { int x; }; struct Both : Left, Right {} both;"
	side := func(member string) input { return read(t, build(t, ".cpp", fmt.Sprintf(source, member))...) }
	b := open(t, writeDiff(side("int"), side("unsigned")))
	b.show("Both")
	b.expectMarks(1, "x retyped")
}

func TestChangedEnumListsItsOldAndNewValues(t *testing.T) {
	const holder = "; struct s { enum mode mode; } s; union u { int a; %s } u;"
	b := open(t, writeDiff(
		compile(t, "enum mode { OFF, ON, LOST = 9 }"+fmt.Sprintf(holder, "")),
		compile(t, "enum mode { OFF, IDLE, ON }"+fmt.Sprintf(holder, "short b;"))))
	b.expect("article > h2", "Root causes 1", "With the same layout 1")
	b.expect(".item .title:has(.name)", "moderoot cause", "s", "uextended")
	b.show("s")
	b.expectMarks(1, "mode changed")
	b.click("table a")
	b.expect(".listing tbody tr", "00OFF", "1IDLEnew", "12ONchanged", "9LOSTgone")
}

func TestSlotsAreListedOldBesideNew(t *testing.T) {
	const source = `struct Base { virtual void first(); %s virtual void last(); };
		struct Derived : Base { void last() override; } derived;`
	side := func(virtuals string) input { return read(t, build(t, ".cpp", fmt.Sprintf(source, virtuals))...) }
	b := open(t, writeDiff(side("virtual int size();"), side("virtual float size(); virtual void inserted();")))
	for _, name := range []string{"Base", "Derived"} {
		b.show(name)
		b.click(".for-views button:last-child")
		b.expect("[data-side='0'] tbody tr", "0first()Base", "1size()Baseretyped", "2last()"+name+"moved")
		b.expect("[data-side='1'] tbody tr", "0first()Base", "1size()Baseretyped", "2inserted()Basenew", "3last()"+name+"moved")
	}
}

func TestCompatShowsThePathFromAnExportToABreak(t *testing.T) {
	release := func(limits, functions string) input {
		header := oracle.Write(t, t.TempDir(), "net.h", "struct limits { "+limits+" }; struct config { struct limits *limits; };")
		source := fmt.Sprintf("#include %q\nint net_open(struct config *c) { return 0; }\n%s", header, functions)
		return readWith(t, load.Options{Symbols: true}, build(t, ".c", source)...)
	}
	older, newer := release("int ratio;", "void net_close(void) {}"), release("float ratio;", "void net_flush(void) {}")
	result, err := compat.Releases(older.auditors, newer.auditors, nil)
	if err != nil {
		t.Fatal(err)
	}
	b := open(t, func(w io.Writer) error {
		return explorer.Compat(w, &report.Compat{Result: result}, older.auditors, newer.auditors, view)
	})
	b.expect("h1[data-tone=bad]", "Not compatible: 2 breaks.")
	b.expect(".item .title:has(.name)", "limitsroot cause", "net_closeroot cause", "net_flushaddition")
	b.expect(".path", "reached by net_open → config::limits → limits")
	b.click(".path a")
	b.expect("h1 .name", "config")
	b.click("table a")
	b.expect("h1 .name", "limits")
	b.expectMarks(1, "ratio retyped")
	b.search("net_close", kb.Enter)
	b.expectWithin(".finding", "is gone")
}

func TestLeakListsItsVictimsAndEachOpensBesideItsUsualLayout(t *testing.T) {
	dir := t.TempDir()
	include := func(name, text string) string { return fmt.Sprintf("#include %q\n", oracle.Write(t, dir, name, text)) }
	leak, shared := include("wire.h", "#pragma pack(push, 1)\n"), include("shared.h", "struct shared { char a; long b; } s;\n")
	in := compile(t, shared, leak+shared+include("lone.h", "struct lone { char a; int b; } l;\n"))
	in.sources = &check.Sources{FS: os.DirFS("/"), WorkingDir: dir}
	b := open(t, in.writeCheck)
	b.expect("article > h2", "Findings 1")
	b.expect(".victim a", "shared", "lone")
	b.click(".victim a[href*=shared]")
	b.expect(".heading .faint", "16 bytes", "9 bytes")
	b.expectMarks(1, "b moved")
	b.click(".victim a[href*=lone]")
	b.expect(".heading h2", "lone 5 bytes")
	b.expectWithin(".finding", "never pops")
}

func TestChangeInsideAMemberOfAnAnonymousTypeIsMarked(t *testing.T) {
	const source = "struct s { struct { %s x; } retyped; struct { int %s; } swapped; struct { int y; } same; union { int z; }%s; } s;"
	b := open(t, writeDiff(compile(t, fmt.Sprintf(source, "int", "a, b", "")), compile(t, fmt.Sprintf(source, "float", "b, a", " named"))))
	b.show("s")
	b.expectMarks(0, "retyped changed", "swapped changed", "z renamed")
	b.expectMarks(1, "retyped changed", "swapped changed", "named renamed")
}

func TestMembersOfABaseThatIsOnlyDeclaredAreNotGone(t *testing.T) {
	const source = "struct Base { int inherited; }; struct Derived : Base { %s own; } derived;"
	side := func(member string) input { return read(t, build(t, ".cpp", fmt.Sprintf(source, member))...) }
	older, newer := side("int"), side("float")
	newer.record("Derived").Decl.Bases[0].Type = &model.Type{Kind: model.KindRecord, Name: "Base"}
	b := open(t, writeDiff(older, newer))
	b.show("Derived")
	b.expectMarks(0, "own retyped")
}

func TestMirrorInAnotherLanguageIsMarkedByPlaceAndNotByName(t *testing.T) {
	newer := compile(t, "struct s { int ByteCount; float Ratio; } s;")
	newer.record("s").Decl.Language = model.OtherLanguage
	b := open(t, writeDiff(compile(t, "struct s { int byte_count; int ratio; } s;"), newer))
	b.show("s")
	b.expectMarks(0, "ratio retyped")
	b.expectMarks(1, "Ratio retyped")
}

func TestChangesInSystemTypesHaveAHeadingOfTheirOwn(t *testing.T) {
	side := func(member string) input {
		in := compile(t, fmt.Sprintf("struct own { %s a; } o; struct stat { %[1]s a; } s;", member))
		in.record("stat").Sites[0].File = "/usr/include/stat.h"
		return in
	}
	b := open(t, writeDiff(side("int"), side("long")))
	b.expect("article > h2", "Root causes 1", "In system types 1")
}
