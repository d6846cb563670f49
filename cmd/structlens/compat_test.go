package main

import "testing"

const (
	onELF          = "gcc clang"
	takesS         = "int f(struct S *s) { return s != 0; }"
	alignedTypedef = "struct S { int a[8]; }; typedef struct S T «|__attribute__((aligned(32)))»;"
	takesValue     = "int f(struct S s) { return sizeof s; }"
)

func TestCompatFindsBreaks(t *testing.T) {
	edits := []edit{
		{name: "function removed", source: "int f(void) { return 1; } «int gone(void) { return 2; }|»", says: `int gone\(\) is gone`},
		{name: "parameter", source: "int f(«int|double» x) { return x; }", says: `int f\(int\) is now int f\(double\)`},
		{name: "parameter added", source: "void f(«|int x») {}"},
		{name: "result", source: "«int|long long» f(void) { return 1; }"},
		{name: "result gone", source: "«int|void» f(int x) {}"},
		{name: "overload", cpp: true, source: "int f(«int|short» x) { return x; }", says: `is gone; new is int f\(short\)`},
		{name: "typedef", header: "typedef «int|long long» id;", source: "int f(id x) { return x; }", says: "long long"},
		{name: "convention", source: "«|__attribute__((ms_abi))» int f(int a) { return a; }", only: "clang", says: "ms_abi"},
		{name: "now static", cpp: true, header: "struct S { int n; «|static» int f(int); };", source: "int S::f(int x) { return x; } S s;"},
		{name: "now pure", cpp: true, header: "struct S { virtual int f() «|= 0»; virtual int g(); };", source: "int S::f() { return 1; } int S::g() { return 2; }", except: "mingw", says: "now pure"},
		{name: "function to variable", source: "int f«(void) { return 1; }| = 1;»", says: "now a variable"},

		{name: "variable grew", source: "int table[«4|8»] = {1};"},
		{name: "variable const", source: "«|const» int limit = 3;", says: "now const"},
		{name: "variable thread-local", source: "«|__thread» int depth = 1; int f(void) { return depth; }", only: "gcc clang apple", says: "now thread-local"},
		{name: "variable aligned", source: "«|_Alignas(64)» char buffer[64] = {1};", except: "msvc", says: "alignment goes from 1 to 64"},
		{name: "variable's type", header: "struct S { int a «|, b»; };", source: "struct S s = {1};", says: "reached by the variable s → S", lacks: `\[variable\]`},

		{name: "enum parameter", header: "enum M { «|NONE,» READ, WRITE };", source: "int f(enum M m) { return m; }", says: "f → M"},
		{name: "enum in a header", header: "enum M { «|NONE,» READ, WRITE };", source: "int f(int m) { return (enum M)m == WRITE; }", except: "msvc apple", says: "header is public"},
		{name: "enum's title", header: "enum M { «|NONE,» READ };", source: "int f(enum M m) { return m; }", says: "M: still 4 bytes"},
		{name: "enum resized", cpp: true, header: "enum M : «char|int» { READ };", source: "int f(M *m) { return *m; }", says: "1 break"},
		{
			name: "two pointers", header: "struct Leaf { int «a, b|b, a»; }; struct Root { struct Leaf *leaf; };",
			source: "int visit(struct Root *r) { return r->leaf->a; }", says: "reached by visit → Root::leaf → Leaf",
		},
		{name: "callback's argument", header: "struct E { int «a, b|b, a»; }; struct S { void (*on)(struct E *); };", source: takesS + " static struct E e; int g(void) { return e.a; }"},
		{name: "through this", cpp: true, header: "class S { «|int m;» int n; public: int f(); };", source: "int S::f() { return n; }", says: "S::f → S"},
		{name: "root first", header: "struct In { int a «|, b»; }; struct S { struct In in; };", source: takesS, says: `2 breaks, from 1 root cause`},
		{name: "slots", cpp: true, header: "struct S { «|virtual int e();» virtual int f(); };", source: "int S::f() { return 1; } «|int S::e() { return 2; }» S s;"},
		{name: "map's element", cpp: true, header: "#include <map>\nstruct E { int «a, b|b, a»; };", source: "int f(std::map<int, E> &m) { return m[1].a; }", only: "gcc"},
		{name: "map's argument", cpp: true, header: "#include <map>\nstruct S { std::map<int, «int|float»> m; };", source: takesS, only: "gcc"},
		{name: "explicit instance", cpp: true, header: "template <class T> struct B { T «a, b|b, a»; T get() { return a; } };", source: "template struct B<int>;", only: onELF},
		{name: "instance gone", cpp: true, header: "template <class T> T twice(T x) { return 2 * x; }", source: "template int twice(int); «template long twice(long);|»", only: onELF},
		{name: "source named as a header", source: "struct S { int «a, b|b, a»; };" + takesS, flags: "--headers *.c"},
		{name: "typedef aligned", header: alignedTypedef, source: "int f(T *p) { return *p->a; }", only: onELF, says: `(?s)T: .*from 4 to 32.*f → T.*1 break`},
		{name: "scalar's typedef aligned", header: "typedef float V «|__attribute__((aligned(16)))»; struct S { V *v; };", source: takesS, only: onELF, says: "S::v → V"},
		{
			name: "exception", cpp: true, header: "#include <exception>\nstruct Base : std::exception {}; struct Failure : Base { int «line, code|code, line»; };",
			source: "void f() { throw Failure(); }", only: onELF, says: "typeinfo for Failure → Failure",
		},
		{name: "ref-qualifier", cpp: true, header: "struct S { int f() «|&»; };", source: "int S::f() «|&» { return 1; }", only: onELF, says: `new is S::f\(\) &`},

		{name: "by address", cpp: true, header: "struct S { int a, b; «|~S() {}» };", source: takesValue, says: "no longer trivial for calls"},
		{name: "by address through a member", cpp: true, header: "struct M { int a; «|~M() {}» }; struct S { M m; };", source: takesValue, says: "no longer trivial for calls"},
		{name: "copied by its own rule", cpp: true, header: "struct S { int a; «|S(const S &);» };", source: "«|S::S(const S &) {}»" + takesValue, says: "trivial for calls"},
		{name: "destructor gone", cpp: true, header: "struct S { int a; «~S() {}|» };", source: takesValue, only: "msvc", says: "now trivial for calls"},
		{name: "no copies", cpp: true, header: "struct S { int a; «|S(const S &) = delete;» };", source: takesValue, except: "msvc", says: "by its address"},
		{name: "other registers", header: "struct S { «int|float» x, y; };", source: takesValue},
		{name: "branch takes registers", header: "struct S { union { float x; «|int bits;» }; };", source: takesValue, only: "gcc clang apple", says: "floating-point.*integer"},
		{name: "reserve takes registers", header: "struct S { float x; «float reserved|int id»; };", source: takesValue, only: "gcc clang apple", says: "registers"},
		{name: "inline constructor", cpp: true, header: "struct S { int a; «|S(int) {}» };", source: "S f(S *s) { return *s; }", only: "msvc", says: "now returned in memory"},
		{name: "returned in memory", cpp: true, header: "struct S { int a; «|S(int);» };", source: "«|S::S(int) {}» S f(S *s) { return *s; }", only: "msvc", says: "now returned in memory"},
	}
	for i := range edits {
		edits[i].status = statusFound
	}
	tryEdits(t, "compat", []string{"--exports"}, edits)
}

func TestCompatPassesWhatUsersDoNotNotice(t *testing.T) {
	const keeps = "int f(void) { return 1; } "
	tryEdits(t, "compat", []string{"--exports"}, []edit{
		{name: "addition", source: keeps + "«|int g(void) { return 2; }»", says: "^(?s).*Compatible.*1 addition"},
		{name: "result added", source: "«void|int» f(int x) {}"},
		{name: "const pointee", source: "int f(«|const» char *s) { return *s; }"},
		{name: "unreached type", header: "struct Cache { «|short b;» int a; };", source: "static struct Cache c; int f(void) { return c.a++; }"},
		{name: "opaque handle", header: "struct S;", source: "struct S { «|short added;» int fd; };" + takesS, says: `taken as private: S \(lib.c\)`},
		{name: "outside the headers", header: "struct S { int «a, b|b, a»; };", source: takesS, flags: "--headers public", says: "Not seen: any type"},
		{name: "reserved member", header: "struct S { int a; int «reserved|priority»; };", source: takesS},
		{name: "reserved array", header: "struct S { int a; «char reserved[8]|int id; char reserved[4]»; };", source: takesS},
		{name: "enumerator appended", header: "enum M { READ, «|WRITE,» M_COUNT };", source: "int f(enum M m) { return m; }"},
		{name: "regrouped", header: "struct Q { struct Q *next, *prev; }; struct S { «void *q[2]|struct Q q»; };", source: takesS, says: "built again"},
		{name: "renamed", header: "struct S { int «a|b»; };", source: takesS, says: "(?s)built again.*a is now named b"},
		{name: "narrower member", cpp: true, header: "struct S { «|private:» int a; };", source: takesS, says: "(?s)built again.*now private"},
		{name: "narrower method", cpp: true, header: "struct S { int a; «|private:» int f(); };", source: "int S::f() { return a; }", only: onItanium, says: "now private"},
		{name: "defaulted destructor", cpp: true, header: "struct S { int a; «|~S() = default;» };", source: takesValue},
		{name: "defaulted copy", cpp: true, header: "struct S { int a; «|S(const S &) = default;» };", source: takesValue, except: "msvc", says: "Compatible"},
		{name: "defaulted copy in a PDB", cpp: true, header: "struct S { int a; «|S(const S &) = default;» };", source: takesValue, only: "msvc", says: "Not seen: whether a value of S", lacks: "Compatible"},
		{name: "defaulted beside a constructor", cpp: true, header: "struct S { int a; S(int); «|~S() = default;» };", source: takesValue, only: "msvc"},
		{name: "defaulted in a result", cpp: true, header: "struct S { int a; «|S() = default; ~S() = default;» };", source: "S f(S *s) { return *s; }", only: "msvc"},
		{
			name: "exception of its own", cpp: true, header: "#include <exception>", only: onELF,
			source: "struct Stop : std::exception { int «a, b|b, a»; }; void f() { try { throw Stop(); } catch (Stop &) {} }",
		},
		{name: "aligned typedef unused", header: alignedTypedef, source: "static T t; int f(struct S *p) { return *p->a + t.a[0]++; }", only: onELF},
		{name: "typedef's alignment spelled out", header: "typedef struct S { int a; } T «|__attribute__((aligned(4)))»;", source: "int f(T *p) { return p->a; }", only: onELF},
		{name: "destructor behind a pointer", cpp: true, header: "struct S { int a; «|~S() {}» };", source: "int f(S *s) { return s->a; }"},
		{
			name: "interface that is only declared", cpp: true, header: "struct S { virtual int a() = 0; };", source: "int f(S *s) { return s->a(); }",
			only: "gcc", says: "Not seen: 1 type .*: S;", lacks: "Compatible",
		},
		{name: "inline gone", cpp: true, header: "inline int one() { return 1; }", source: "int f() { return «one()|1»; }", only: "gcc clang apple"},
		{
			name: "template for its own use", cpp: true, header: "template <class T> struct B { T «a, b|b, a»; T get() { return a; } };",
			source: "int f() { B<int> b{}; return b.get(); }", only: "gcc clang apple",
		},
		{
			name: "private implementation", cpp: true, header: "class W { struct Impl; Impl *impl; public: int f(); };",
			source: "struct W::Impl { «|int m;» int n; int «get|read»(); }; int W::Impl::«get|read»() { return n; } int W::f() { return impl->n; }",
		},
		{name: "override added", cpp: true, header: "struct B { virtual int f(); }; struct S : B { virtual int g(); «|int f();» };", source: "int B::f() { return 1; } int S::g() { return 2; } «|int S::f() { return 3; }» S s;"},
	})
}
