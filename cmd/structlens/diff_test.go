package main

import (
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/structlens/structlens/internal/fixture/oracle"
)

const (
	usesS      = "struct S s;"
	definesF   = "int S::f() { return 0; } S *make(S *s) { return s; }"
	onItanium  = "gcc clang mingw apple"
	onX87Linux = "gcc clang"
)

func TestDiffSeesAnotherMeaningInTheSamePlace(t *testing.T) {
	edits := []edit{
		{name: "sign", header: "struct S { «unsigned|int» level : 4; };", says: "unsigned int level : 4 is now int level : 4"},
		{name: "byte order", header: `struct «|__attribute__((scalar_storage_order("big-endian")))» S { unsigned a : 4, b : 28; };`, only: "gcc"},
		{name: "alignment raised", header: "struct «|__attribute__((aligned(16)))» S { long long a, b; };", except: "msvc", says: "from 8 to 16"},
		{name: "packed and aligned", header: "struct __attribute__((packed «|, aligned(8)»)) S { char c; int i; char d[3]; };", except: "msvc", says: "from 1 to 8"},
		{name: "first member aligned", header: "struct S { «|_Alignas(16)» long long a; long long b; };", except: "msvc", says: "from 8 to 16"},
		{name: "typedef aligned", header: "typedef struct { int a[4]; } T «|__attribute__((aligned(16)))»;", source: "T t;", only: onX87Linux, says: "from 4 to 16", lacks: "abi-rule"},
		{name: "tag's typedef aligned", header: alignedTypedef, source: "T t;", only: onELF, says: `T: still 32 bytes \[alignment\].*\s+.*from 4 to 32`, lacks: "S:"},
		{name: "member's typedef aligned", header: alignedTypedef + "struct H { T t; };", source: "struct H h;", only: onELF, says: "t is now aligned to 32", lacks: "abi-rule"},
		{name: "aligned behind its typedef", header: "typedef struct «|__attribute__((aligned(32)))» S { int a[8]; } T;", source: "T t;", only: onELF, lacks: "T:"},
		{name: "now a union", header: "typedef «struct|union» { int a, b; } T;", source: "T t;", says: "has become a union", lacks: "abi-rule"},
		{name: "inner union", header: "struct S { «union|struct» { int a, b; } u; };", says: "has become a struct", lacks: "abi-rule"},
		{name: "array shape", header: "struct S { int m«[2][8]|[8][2]»; };"},
		{name: "flexible element", header: "struct S { long long n; «float|double» d[]; };"},
		{name: "float format", header: "struct S { «long double|__float128» x; };", only: onX87Linux},
		{name: "pointee", header: "struct S { «float|double» *xs; };"},
		{name: "callback", header: "struct S { int (*read)(void *, «|short, »int); };"},
		{name: "replaced member", header: "struct S { «void (*on_open)(void)|const char *path»; };", lacks: "named"},
		{name: "enumerator", header: "enum K { A, «ROPE,|» MOTOR }; struct S { enum K k; };", says: "MOTOR goes from 2 to 1"},
		{name: "constants", header: "enum { «X, Y|Y, X» }; struct S { int a; };", source: usesS + " int f(void) { return X; }", only: onELF, says: "X goes from 0 to 1"},
		{name: "destructor", cpp: true, header: "struct S { int a, b; «|~S() {}» };", source: "int f(S s) { return s.a; }", says: "trivial for calls"},
		{name: "defaulted destructor", cpp: true, header: "struct S { int a; ~S() «= default;|{}» };", source: "int f(S s) { return s.a; }", only: onItanium},
		{name: "virtual appended", cpp: true, header: "struct S { virtual int f(); «|virtual int flush() = 0;» };", source: definesF, says: "flush"},
		{name: "virtual replaced", cpp: true, header: "struct S { virtual int f(); virtual int «g()|h(double)» = 0; };", source: definesF},
		{name: "virtual result", cpp: true, header: "struct S { virtual int f(); virtual «int|double» size() = 0; };", source: definesF},
	}
	for i := range edits {
		edits[i].status = statusFound
		if edits[i].source == "" {
			edits[i].source = usesS
		}
	}
	tryEdits(t, "diff", nil, edits)
}

func TestDiffPairsTypesThatHaveNoNameInCommon(t *testing.T) {
	const other = " struct O { int x; } o;"
	tryEdits(t, "diff", nil, []edit{
		{name: "renamed tag", header: "typedef struct «a {|b { short id;» int fd; } T;", source: "T t;" + other, status: statusFound},
		{name: "other instance", cpp: true, header: "template <int N> struct B { char d[N]; }; typedef B<«16|32»> T;", source: "T t;" + other, status: statusFound},
		{name: "behind a pointer", header: "typedef struct { «int a, b|double b; int a»; } *H; struct S { H p; };", source: usesS, status: statusFound},
		{name: "variable", header: "struct { «int a, b|int b, a»; } config;", source: other, status: statusFound},
		{name: "parameter", header: "struct «a {|b { short id;» int fd; };", source: "int f(struct «a|b» *p) { return p->fd; }" + other, status: statusFound},
		{name: "tag added", header: "typedef struct «|t_s» { int a; } T;", source: "T t;" + other},
	})
}

func TestDiffPassesWhatIsHarmless(t *testing.T) {
	const secondName = "struct S { int model; «int focus|union { int focus, focal; }»; };"
	tryEdits(t, "diff", nil, []edit{
		{name: "second name", header: secondName, source: usesS, says: "1 extended"},
		{name: "fail on extended", header: secondName, source: usesS, flags: "--fail-on extended", status: statusFound},
		{name: "alignment spelled out", header: "struct «|__attribute__((aligned(8)))» S { long long a; char c; int i __attribute__((packed)); char d[3]; };", source: usesS, except: "msvc"},
		{name: "union named", header: "struct S { int k; union { int a; short b; } «|u»; };", source: usesS},
		{name: "fail on renamed", header: "struct S { int «a|b»; };", source: usesS, flags: "--fail-on renamed", status: statusFound},
		{name: "enumerator appended", header: "enum K { A, B «|, C» }; struct S { enum K k; };", source: usesS},
		{name: "const and void", header: "struct O; struct S { «|const» char *name; «void|struct O» *owner; };", source: usesS},
		{name: "retyped, not moved", header: "struct S { int a; «float|int» b; };", source: usesS, flags: "--fail-on moved"},
		{name: "moved", header: "struct S { int «a, b|b, a»; };", source: usesS, flags: "--fail-on moved", status: statusFound},
		{name: "excluded", header: "struct S { «int|float» a; }; struct O { int x; } o;", source: usesS, flags: "--exclude S"},
		{
			name: "only declared", cpp: true, only: "gcc", flags: "--all", says: "both sides only declare them: Both",
			header: "struct A { virtual void a(); int x; }; struct B { virtual void b(); int y; }; struct Both : «A, B|B, A» { void m(); };",
			source: "void A::a() {} void B::b() {} void Both::m() { x = 1; }",
		},
	})
}

func TestAMirrorIsHeldAgainstItsCStruct(t *testing.T) {
	const rust = "%s pub struct Slice { pub length: u32, pub bytes: *mut u8 }\n#[no_mangle] pub fn length(s: &Slice) -> u32 { s.length }"
	const golang = "package main\ntype Slice struct { Length %s; Bytes *byte }\nvar s Slice\nfunc main() { println(&s) }"
	rustc, goBuild := "rustc -A warnings -g --crate-type=lib --emit=obj -o mirror", "go build -o mirror"
	for _, c := range []struct {
		file, source, command, name string
		status                      int
	}{
		{"mirror.rs", fmt.Sprintf(rust, "#[repr(C)]"), rustc, "mirror::Slice", statusOK},
		{"mirror.rs", fmt.Sprintf(rust, ""), rustc, "mirror::Slice", statusFound}, // rustc puts the pointer first
		{"mirror.go", fmt.Sprintf(golang, "uint32"), goBuild, "main.Slice", statusOK},
		{"mirror.go", fmt.Sprintf(golang, "uint16"), goBuild, "main.Slice", statusFound},
	} {
		t.Run(c.file, func(t *testing.T) {
			command := append(strings.Fields(c.command), c.file)
			if _, err := exec.LookPath(command[0]); err != nil || testing.Short() || runtime.GOARCH == "386" {
				t.Skip("it builds with", command[0], "for the machine that gcc builds for")
			}
			dir := t.TempDir()
			oracle.Write(t, dir, "native.c", "struct Slice { unsigned length; unsigned char *bytes; } s;")
			oracle.Write(t, dir, c.file, c.source)
			oracle.Run(t, dir, "gcc", "-g", "-c", "native.c")
			oracle.Run(t, dir, command...)
			if status, output := runCommand("diff", dir+"/native.o", dir+"/mirror", "--pair", "Slice="+c.name); status != c.status {
				t.Errorf("status %d; want %d:\n%s", status, c.status, output)
			}
		})
	}
}
