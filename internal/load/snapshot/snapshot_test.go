package snapshot_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/fixture/oracle"
	"github.com/structlens/structlens/internal/load/snapshot"
)

// version1 stands for the baselines that users have committed: never write it again.
const version1 = "testdata/version1.snapshot"

// outline gives a type's place and size, and its fields at byte or byte:bit offsets.
func outline(t *compare.Type) string {
	text := fmt.Sprintf("%s %v %d:", t.Name, t.Site(), t.Layout.Size)
	for _, f := range t.Fields() {
		text += fmt.Sprintf(" %s@%d", f.Name, f.Offset.Floor())
		if f.Offset%8 != 0 {
			text += fmt.Sprintf(":%d", f.Offset%8)
		}
	}
	return text + "\n"
}

// The layouts are worked out by hand from fixtures/demo. Microsoft's have a
// 4-byte long and a vbptr, and do not reuse a base's tail padding.
var demoLayouts = map[string]string{
	"x86_64-linux": `Counters demo.cpp:38 128: produced@0 consumed@64
Device demo.cpp:22 16: vptr@0 id@8
Port demo.cpp:34 48: Reader@0 Writer@16 duplex@26 Device@32
Reader demo.cpp:26 32: vptr@0 mode@8 Device@16
Server demo.cpp:17 232: sessions@0 count@224
Session demo.cpp:4 56: open@0 started@8 peer@16 encrypted@24 buffer@32 retries@40 received@48
Status demo.cpp:43 4: ready@0 lane@0:4
Writer demo.cpp:30 32: vptr@0 queued@8 Device@16
net::Header net.h:12 6: tag@0 len@2
net::Peer net.h:26 8: address@0 port@4
net::Sample net.h:19 32: channel@0 time@8 value@16 flags@24 gain@25:2
`,
	"x86_64-msvc": `Counters demo.cpp:38 128: produced@0 consumed@64
Device demo.cpp:22 16: vptr@0 id@8
Port demo.cpp:34 72: Reader@0 Writer@24 duplex@48 Device@56
Reader demo.cpp:26 40: vptr@0 vbptr@8 mode@16 Device@24
Server demo.cpp:17 232: sessions@0 count@224
Session demo.cpp:4 56: open@0 started@8 peer@16 encrypted@24 buffer@32 retries@40 received@48
Status demo.cpp:43 4: ready@0 lane@0:4
Writer demo.cpp:30 40: vptr@0 vbptr@8 queued@16 Device@24
net::Header net.h:12 6: tag@0 len@2
net::Peer net.h:26 8: address@0 port@4
net::Sample net.h:19 24: channel@0 time@8 value@16 flags@20 gain@21:2
`,
}

func TestVersion1AlwaysOpensWhole(t *testing.T) {
	text := string(oracle.Read(t, version1))
	windows := oracle.Write(t, t.TempDir(), "windows", "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{version1, windows, oracle.Write(t, t.TempDir(), "powershell", wide)} {
		programs := open(t, path)
		if len(programs) != len(demoLayouts) {
			t.Fatalf("%s has %d ABIs", path, len(programs))
		}
		for _, program := range programs {
			got := ""
			for _, subject := range compare.NewAuditor(program).Types(&compare.Filter{}) {
				got += outline(subject)
			}
			if want := demoLayouts[program.Target.Name]; got != want {
				t.Errorf("%s, %s: got\n%swant\n%s", path, program.Target.Name, got, want)
			}
		}
	}
}

func TestASnapshotThatIsCutAnywhereIsRefused(t *testing.T) {
	whole := bytes.TrimSpace(oracle.Read(t, version1))
	for n := range len(whole) {
		allButTheChecksum := bytes.HasSuffix(bytes.TrimSpace(whole[:n]), []byte("\nend"))
		if _, err := snapshot.Read("cut", whole[:n]); err == nil && !allButTheChecksum {
			t.Fatalf("the first %d bytes open", n)
		}
	}
}

func TestDamageIsNamedWithItsLine(t *testing.T) {
	const intact = "structlens snapshot 1\nabi i386-linux\nstruct a size=4 c\n  member i : int\ntype int int size=4\nend\n"
	for _, c := range []struct{ old, new, want string }{
		{"snapshot 1", "snapshot 3", "the snapshot has version 3"},
		{"i386-linux", "vax", `line 2 is damaged: the ABI "vax" is unknown`},
		{"size=4 c", "size=-4 c", `line 3 is damaged: "-4" is not a size`},
		{"size=4 c", "c", "line 3 is damaged: size= is missing"},
		{"  member", "<<<<<<< HEAD\n  member", "line 4 is damaged: a merge has left a conflict"},
		{": int", ": long", `line 4 is damaged: the type "long" is not defined`},
		{": int", ": record a", "line 2 is damaged: in its section, a holds itself"},
		{"end\n", "end\nend\n", "line 7 is damaged"},
		{"end\n", "end of part\n", "the snapshot is cut short"},
	} {
		if _, err := snapshot.Read("damaged", []byte(strings.Replace(intact, c.old, c.new, 1))); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%q: got %v; want %s", c.new, err, c.want)
		}
	}
}

func snapshotOf(t *testing.T, compiler, source string) []byte {
	t.Helper()
	dir := t.TempDir()
	oracle.Run(t, dir, append(strings.Fields(compiler), "-g", "-c", "-o", "a.o", oracle.Write(t, dir, "src/a.cpp", source))...)
	return write(t, open(t, dir+"/a.o"))
}

func TestTheBuildFolderLeavesNoTrace(t *testing.T) {
	// Clang names these template arguments by the full path of their file.
	const source = `template <class T> struct Box { T held; Box *next; };
struct { int a; } unnamed; enum { none } level;
Box<decltype(unnamed)> one; Box<decltype(level)> two;
int f(int k) { auto get = [k] { return k; }; Box<decltype(get)> three{get}; return three.held(); }
`
	for _, compiler := range []string{"g++", "clang++-19", "clang++-19 --target=x86_64-pc-windows-msvc -gcodeview"} {
		first, second := snapshotOf(t, compiler, source), snapshotOf(t, compiler, source)
		if _, err := snapshot.Read("first", first); err != nil || !bytes.Equal(first, second) {
			t.Errorf("%s: %v\n%s\n%s", compiler, err, first, second)
		}
	}
}

func TestANewMemberTouchesFewLines(t *testing.T) {
	const source = "struct a {\n%s int x, y, z;\n} a;\nstruct b { int i; } b;\nstruct c { int j; } c;\n"
	before := snapshotOf(t, "g++", fmt.Sprintf(source, ""))
	changed := ""
	for line := range bytes.Lines(snapshotOf(t, "g++", fmt.Sprintf(source, "int first;\n"))) {
		if text, _, _ := bytes.Cut(line, []byte(" crc=")); !bytes.Contains(before, text) {
			changed += strings.TrimSpace(string(text)) + "\n"
		}
	}
	if changed != "struct a size=16 c++\nmember first : int signed=4\ndown b lines=4\n" {
		t.Error(changed)
	}
}

func TestASnapshotThatHasLostALineDoesNotOpen(t *testing.T) {
	lines := strings.SplitAfter(string(write(t, open(t, oracle.Fixture("bin/demo")))), "\n")
	for i, lost := range lines {
		_, err := snapshot.Read("input", []byte(strings.Join(lines[:i], "")+strings.Join(lines[i+1:], "")))
		if blank := strings.TrimSpace(lost) == ""; (err == nil) != blank {
			t.Errorf("without %q: %v", lost, err)
		}
	}
}

func TestEditsToUnrelatedTypesMerge(t *testing.T) {
	withNewMemberIn := func(edited ...int) string {
		source := ""
		for i := range 9 {
			extra := ""
			if slices.Contains(edited, i) {
				extra = fmt.Sprintf("\n  enum { e%d } added;", i)
			}
			source += fmt.Sprintf("struct s%d {\n  int a;%s\n} v%[1]d;\n", i, extra)
		}
		return string(snapshotOf(t, "g++", source))
	}
	for _, edited := range [][2]int{{1, 7}, {3, 4}} {
		dir := t.TempDir()
		oracle.Write(t, dir, "base", withNewMemberIn())
		oracle.Write(t, dir, "ours", withNewMemberIn(edited[0]))
		oracle.Write(t, dir, "theirs", withNewMemberIn(edited[1]))
		oracle.Run(t, dir, "git", "merge-file", "ours", "base", "theirs")
		if got, want := string(write(t, open(t, dir+"/ours"))), withNewMemberIn(edited[:]...); got != want {
			t.Errorf("the merge gives\n%s\nand not\n%s", got, want)
		}
	}
}
