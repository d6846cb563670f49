package check_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/structlens/structlens/internal/compare/check"
	"github.com/structlens/structlens/internal/compdb"
	"github.com/structlens/structlens/internal/fixture/oracle"
	"github.com/structlens/structlens/internal/report"
	"github.com/structlens/structlens/model"
)

// build writes files and runs a script that makes "out" from them.
func build(t *testing.T, script string, files map[string]string) (dir string) {
	t.Helper()
	oracle.Need(t, "gcc", "g++")
	dir = t.TempDir()
	for name, text := range files {
		oracle.Write(t, dir, name, text)
	}
	oracle.Run(t, dir, "sh", "-ec", script)
	return dir
}

func sourcesIn(dir string) *check.Sources { return &check.Sources{FS: os.DirFS("/"), WorkingDir: dir} }

func checkOut(t *testing.T, dir string, sources *check.Sources) *check.Result {
	t.Helper()
	return check.Run(auditorsOf(t, dir+"/out"), check.Options{Sources: sources})
}

const (
	reading = "struct reading { char unit; int value; };\n"
	widget  = "struct Widget { virtual ~Widget(); char on; int rate; };\n"
	useRate = "#include \"widget.h\"\nint rate(Widget &w) { return w.rate; }\n"
)

func TestAnOutOfTreeBuildIsReportedFromTheWorkingFolderEvenAfterAMove(t *testing.T) {
	dir := build(t, `mkdir -p old/b out; cd old/b; gcc -g -I"$PWD/../third" -c ../a.c ../b.c; ar rc ../../out/libfirst.a a.o
		gcc -shared a.o b.o -o ../../out/app; cd ../..; mv old new`, map[string]string{
		"old/third/frame.h": "#pragma pack(push, 1)\n", "old/clock.h": reading,
		"old/a.c": "#include \"clock.h\"\nstruct reading a;\n", "old/b.c": "#include <frame.h>\n#include \"clock.h\"\nstruct reading b;\n",
	})
	commands, err := compdb.Parse([]byte(`[{"directory": ".", "file": "../b.c", "command": "gcc -I../third -c ../b.c"}]`), dir+"/old/b")
	if err != nil {
		t.Fatal(err)
	}
	byRoot, byPrefix := sourcesIn(dir), sourcesIn(dir)
	byRoot.Root, byPrefix.PrefixMap = dir+"/new", []check.Prefix{{dir + "/old", dir + "/new"}}
	for _, sources := range []*check.Sources{byRoot, byPrefix} {
		sources.Commands = commands
		var text strings.Builder
		out := report.Check{Result: checkOut(t, dir, sources), WorkingDir: dir}
		if err := out.Text(&text, report.Style{}); err != nil {
			t.Fatal(err)
		}
		got := text.String()
		for _, want := range []string{
			"new/third/frame.h:1 pushes pack(1) and never pops, which packs reading (new/clock.h:1)",
			fmt.Sprintf("8 bytes in new/a.c of %s/out/app, and 5 bytes in new/b.c of", dir),
		} {
			if !strings.Contains(got, want) {
				t.Errorf("got %q; want %q", got, want)
			}
		}
	}
}

func TestADeclaredClassIsNotVerifiedWhileAHeaderIsMissing(t *testing.T) {
	for include, gaps := range map[string]int{"#include <frame.h>": 2, "#define FRAME <frame.h>\n#include FRAME": 2, "#include <stdio.h>\n#include <new>": 0} {
		dir := build(t, "g++ -g -Ithird -shared -fPIC widget.cpp victim.cpp -o out", map[string]string{
			"third/frame.h": "#pragma pack(1)\n", "widget.h": widget,
			"widget.cpp": "#include \"widget.h\"\nWidget::~Widget() {}\n", "victim.cpp": include + "\n" + useRate,
		})
		got := checkOut(t, dir, sourcesIn(dir)).Coverage.Gaps
		if len(got) != gaps || gaps > 0 && (got[0].Kind != "declared-only" || !strings.Contains(strings.ToLower(report.GapText(got[1])), "(frame")) {
			t.Errorf("%q: %v", include, got)
		}
	}
}

func TestALeakThatTheBinaryContradictsIsNoEvidence(t *testing.T) {
	dir := build(t, "g++ -g -c victim.cpp -o out; echo '#pragma pack(1)' > frame.h", map[string]string{
		"frame.h": "", "widget.h": widget + reading, "victim.cpp": "#include \"frame.h\"\n" + useRate + "reading r;\n",
	})
	if result := checkOut(t, dir, sourcesIn(dir)); len(result.Findings) > 0 || !strings.Contains(fmt.Sprint(result.Coverage.Gaps), "stale-sources") {
		t.Error(result.Findings, result.Coverage.Gaps)
	}
}

func TestALeakOntoTheStandardLibraryIsOneFinding(t *testing.T) {
	dir := build(t, "g++ -w -g -c main.cpp -o out", map[string]string{
		"frame.h": "#pragma pack(1)\n", "main.cpp": "#include \"frame.h\"\n#include <map>\nstd::map<char, long> m;\n",
	})
	if result := checkOut(t, dir, sourcesIn(dir)); len(result.Findings) != 1 || !result.Failed() || !strings.Contains(messages(result), "more types") {
		t.Error(result.Findings)
	}
}

func TestLinkTimeOptimisationByGCCLeavesNoGap(t *testing.T) {
	dir := build(t, "gcc -g -flto -shared a.c -o out", map[string]string{"a.c": reading + "struct reading r;\n"})
	if coverage := checkOut(t, dir, nil).Coverage; len(coverage.Gaps) > 0 || coverage.Units != 1 {
		t.Error(coverage)
	}
}

func TestBitFieldsInAMemberDifferAcrossByteOrders(t *testing.T) {
	dir := build(t, "gcc -g -c a.c -o out", map[string]string{"a.c": "struct flags { unsigned a : 3, b : 29; };\nstruct packet { struct flags f; } p;\n"})
	policy := mustParse(t, "[[type]]\nmatch = 'packet'\nsame_on = ['i386-linux', 'powerpc-linux']")
	if result := check.Run(auditorsOf(t, dir+"/out"), check.Options{Policy: policy}); !strings.Contains(messages(result), "has bit-fields") {
		t.Error(result.Findings)
	}
}

func TestADraftPinsAnonymousMembersAndBlessesNoLeak(t *testing.T) {
	dir := build(t, "gcc -g -c a.c -o out", map[string]string{
		"frame.h": "#pragma pack(1)\n", "clock.h": reading,
		"a.c": "#include \"frame.h\"\n#include \"clock.h\"\n#pragma pack(2)\n" +
			"struct holder { struct reading r; int n; } h;\nstruct wire { char tag; int len; union { short s; char c; }; } w;\n",
	})
	auditors := auditorsOf(t, dir+"/out")
	var text bytes.Buffer
	if err := check.NewDraft(auditors, check.Options{Sources: sourcesIn(dir)}).Write(&text); err != nil {
		t.Fatal(err)
	}
	const want = "match = \"wire\"\npack = 2\nsize = 8\n[type.offsets]\ntag = 0\nlen = 2\ns = 6\nc = 6\n" +
		"[type.types]\ntag = \"char\"\nlen = \"int32_t\"\ns = \"int16_t\"\nc = \"char\"\n"
	if _, rules, _ := strings.Cut(text.String(), "[[type]]\n"); rules != want {
		t.Errorf("got\n%s", &text)
	}
}

func TestALibraryWithoutDebugInfoIsNoPass(t *testing.T) {
	member := func(archive, name string) model.File {
		return model.File{Path: archive + "(" + name + ")", Archive: archive, Member: name}
	}
	result := check.Run(auditorsOf(t, oracle.Fixture("bin/demo-apple.a")), check.Options{
		StrippedBinaries: []model.File{{Path: "libbare.so"}, {Path: "CMakeFiles/3.25/CompilerIdC/a.out"}},
		StrippedObjects: []model.File{
			{Path: "start.o"}, member("libbare.a", "a.o"), member("libbare.a", "a.o"), member(oracle.Fixture("bin/demo-apple.a"), "start.o"),
			member("libimport.dll.a", "d000001.o"), member("import.lib", "import.dll"),
		},
	})
	if got := summary(result); got != "error missing-debug-info libbare.a; error missing-debug-info libbare.so" || result.Coverage.Gaps[0].Count != 4 {
		t.Error(got, result.Coverage.Gaps)
	}
}
