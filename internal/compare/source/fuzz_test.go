package source

import (
	"bytes"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/structlens/structlens/internal/fixture/oracle"
)

const everyDirective = `#ifndef A_H
#define A_H
#define PACK_BEGIN _Pragma("pack(push, 1)")
#define PACKING 4
#include <pshpack2.h>
struct A { char c; } __attribute__((packed));
#include <poppack.h>
#if defined(_MSC_VER) && !defined X || 0
__pragma(pack(push, outer, PACKING))
#elif 1
#pragma pack(pop, outer, \
  8) /* R"x( */
#else
PACK_BEGIN
#endif
#include "main.c"
#pragma pack()
#endif
`

func neverStale(*File, []byte) bool { return false }

// FuzzFollow follows two files that may include each other, in both dialects.
// What it finds must lie inside them.
func FuzzFollow(f *testing.F) {
	f.Add([]byte("#include \"net.h\"\nstruct B { int i; };\n"), []byte(everyDirective))
	f.Add(oracle.Read(f, oracle.Fixture("demo/demo.cpp")), oracle.Read(f, oracle.Fixture("demo/net.h")))
	f.Add(oracle.Read(f, oracle.Fixture("cases/leaked-pack.c")), oracle.Read(f, oracle.Fixture("cases/textbook.cpp")))
	f.Fuzz(func(t *testing.T, main, header []byte) {
		files := fstest.MapFS{"main.c": {Data: main}, "net.h": {Data: header}}
		lines := func(file *File) int { return bytes.Count(files[file.Path[1:]].Data, []byte("\n")) + 1 }
		for _, gcc := range []bool{false, true} {
			tree := NewTree(files, neverStale)
			unit := &Unit{Main: tree.File("/main.c"), GCC: gcc}
			for _, span := range tree.Follow(unit).Spans {
				if span.Line < 1 || span.Line > lines(span.Setting.File) || !slices.Contains([]int{0, 1, 2, 4, 8, 16}, span.Value) {
					t.Fatalf("%s:%d sets %d", span.Setting.File.Path, span.Line, span.Value)
				}
			}
			for _, file := range tree.Files() {
				for _, class := range file.Classes {
					if class.Line < 1 || class.Open > lines(file) || file.ClassAt(class.Line, class.Name) == nil {
						t.Fatalf("%s: %+v is misplaced", file.Path, class)
					}
					if asked := tree.Asked(unit, file, class.Line); asked != nil && asked.Setting.File != file {
						t.Fatalf("%s is said to ask for what %s sets", file.Path, asked.Setting.File.Path)
					}
				}
			}
		}
	})
}
