package source

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

// packAfter tells what is in force in a header that is included after another.
func packAfter(header string) string {
	tree := NewTree(fstest.MapFS{
		"main.c":  {Data: []byte("#include \"first.h\"\n#include \"next.h\"\n")},
		"first.h": {Data: []byte(header)},
		"next.h":  {Data: []byte("struct next { int i; };\n")},
	}, neverStale)
	for _, span := range tree.Follow(&Unit{Main: tree.File("/main.c")}, nil).Spans {
		if span.File.Path == "/next.h" {
			return strings.TrimSpace(fmt.Sprint(span.Value, " ", map[Doubt]string{OnCondition: "a condition", OnMacro: "a macro"}[span.Doubt]))
		}
	}
	return "none"
}

func TestAnIncludeGuardOfAnyFormIsNoCondition(t *testing.T) {
	for header, want := range map[string]string{
		"#ifndef A\n#define A\n#pragma pack(1)\n#endif\n":                     "1",
		"#if !defined A\n#pragma once\n#define A\n#pragma pack(1)\n#endif\n":  "1",
		"#pragma once\n#ifndef A\n#pragma pack(1)\n#define A\n#endif // A\n":  "1",
		"#ifndef A\n#define A A\n#pragma pack(1)\n#endif\n":                   "1",
		"#ifndef MSGPACK_H\n#define MSGPACK_H 1\n#pragma pack(1)\n#endif\n":   "1",
		"#ifndef NATURAL\n#pragma pack(1)\n#endif\n":                          "1 a condition",
		"#ifndef WIDTH\n#pragma pack(1)\n#define WIDTH 4\n#endif\nint after;": "1 a condition",
	} {
		if got := packAfter(header); got != want {
			t.Errorf("%q: got %s; want %s", header, got, want)
		}
	}
}

func TestOnlyARawStringHidesTheLinesAfterIt(t *testing.T) {
	for prefix, want := range map[string]string{"R": "none", "LR": "none", "u8R": "none", "ERR": "1", "CR": "1"} {
		if got := packAfter("char *s = " + prefix + "\"bad(%d)\";\n#pragma pack(1)\n// )bad\"\n;"); got != want {
			t.Errorf("%s: got %s; want %s", prefix, got, want)
		}
	}
}

func TestPacketsAndPackagesAreNoPacking(t *testing.T) {
	for word, want := range map[string]bool{"PACKED": true, "PACKET_PACKED": true, "PACKET_SIZE": false, "PACKAGE_PACKET": false} {
		if looksLikePacking(word) != want {
			t.Errorf("%s: want %v", word, want)
		}
	}
}

func TestAMacroOfAnyNameMayStandForADirective(t *testing.T) {
	const push, pragma = "#pragma pack(push, 1)\nstruct a { char c; }", "#define DO(x) _Pragma(#x)\n"
	for header, want := range map[string]string{
		"#define END_WIRE _Pragma(\"pack(pop)\")\n" + push + ";\nEND_WIRE\n":             "none",
		"#define END_WIRE __pragma(pack(pop))\n" + push + "; END_WIRE\n":                 "none",
		pragma + push + ";\nDO(pack(pop))\n":                                             "none",
		pragma + "#define END_WIRE DO(pack(pop))\n" + push + ";\nEND_WIRE\n":             "none",
		pragma + "#define END_WIRE DO(pack(pop))\n" + push + ";\n":                       "1",
		"#define end_wire _Pragma(\"pack(pop)\")\n" + push + ";\nend_wire\n":             "none",
		"#define S(x) #x\n#define P(n) _Pragma(S(pack(n)))\n#define go P\ngo(4)\n":       "4",
		"#define CHECK(x) assert(x)\nvoid f() {\nCHECK(pack(2));\nEXPECT(pack(4));\n}\n": "none",
		pragma + "DO(pack(2))\n": "2 a macro",
	} {
		if got := packAfter(header); got != want {
			t.Errorf("%q: got %s; want %s", header, got, want)
		}
	}
}

func TestAMacroOfAnyNameMayStandForThePackedAttribute(t *testing.T) {
	tree := NewTree(fstest.MapFS{"a.h": {Data: []byte(`#define __wire __attribute__((packed))
#define TIGHT __attribute__((__packed__))
#define EXPORT __attribute__((visibility("default")))
struct __wire before { int i; };
typedef struct after { int i; } TIGHT after_t;
struct EXPORT neither { int i; } NEITHER;
`)}}, neverStale)
	var attributed []string
	file := tree.File("/a.h")
	trace := tree.Follow(&Unit{Main: file}, nil)
	for _, class := range file.Classes {
		if trace.Attributes[Place{file, class.Line}] == Yes {
			attributed = append(attributed, class.Name)
		}
	}
	if got := strings.Join(attributed, " "); got != "before after" {
		t.Error(got)
	}
}

// openCounter counts how often each file is opened.
type openCounter struct {
	fstest.MapFS
	opened map[string]int
}

func (c openCounter) Open(name string) (fs.File, error) {
	c.opened[name]++
	return c.MapFS.Open(name)
}

func TestEachRegularFileIsReadOnceAndNoOtherAtAll(t *testing.T) {
	unit := &fstest.MapFile{Data: []byte("#include \"a.h\"\n#include \"sub/../a.h\"\n#include \"pipe.h\"\n#include \"huge.h\"\n")}
	files := openCounter{fstest.MapFS{
		"one.c": unit, "two.c": unit, "a.h": {Data: []byte("#pragma pack(1)\n")},
		"pipe.h": {Data: []byte("x"), Mode: fs.ModeNamedPipe}, "huge.h": {Data: make([]byte, maxFileSize+1)},
	}, map[string]int{}}
	tree := NewTree(files, neverStale)
	for _, main := range []string{"/one.c", "/two.c"} {
		tree.Follow(&Unit{Main: tree.File(main)}, nil)
	}
	if got := fmt.Sprint(files.opened); got != "map[a.h:1 one.c:1 two.c:1]" {
		t.Error(got)
	}
}
