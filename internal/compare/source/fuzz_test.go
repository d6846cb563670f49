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

func neverStale(*File, []byte, []byte) Match { return Matches }

// FuzzFollow follows two files that may include each other, in both dialects.
// What it finds must lie inside them.
func FuzzFollow(f *testing.F) {
	f.Add([]byte("#include \"net.h\"\nstruct B { int i; };\n"), []byte(everyDirective))
	f.Add([]byte("# 1 \"main.c\"\n# 1 \"net.h\" 1\n#pragma pack(1)\n# 2 \"main.c\" 2\nstruct B { int i; };\n"), []byte(everyDirective))
	f.Add(oracle.Read(f, oracle.Fixture("demo/demo.cpp")), oracle.Read(f, oracle.Fixture("demo/net.h")))
	f.Add(oracle.Read(f, oracle.Fixture("cases/leaked-pack.c")), oracle.Read(f, oracle.Fixture("cases/textbook.cpp")))
	f.Fuzz(func(t *testing.T, main, header []byte) {
		files := fstest.MapFS{"main.c": {Data: main}, "net.h": {Data: header}}
		lines := func(file *File) int { return bytes.Count(decode(files[file.Path[1:]].Data), []byte("\n")) + 1 }
		for _, gcc := range []bool{false, true} {
			tree := NewTree(files, neverStale)
			unit := &Unit{Main: tree.File("/main.c"), GCC: gcc}
			trace := tree.Follow(unit, nil)
			for _, span := range trace.Spans {
				at := span.Blame().Place
				if at.Line < 1 || at.Line > lines(at.File) || !slices.Contains([]int{0, 1, 2, 4, 8, 16}, span.Value) {
					t.Fatalf("%s:%d sets %d", at.File.Path, at.Line, span.Value)
				}
			}
			for _, file := range trace.Files {
				tree.Alone(unit, file)
				for _, class := range file.Classes {
					if class.Line < 1 || class.Open > lines(file) || file.ClassAt(class.Line, class.Name) == nil {
						t.Fatalf("%s: %+v is misplaced", file.Path, class)
					}
				}
			}
			if exact := tree.FollowPreprocessed(unit, main, func(name string) string { return "/" + name }); exact != nil {
				for _, opening := range exact.Openings {
					if !opening.IsMeant() && opening.Blame().File == nil {
						t.Fatalf("%+v has no file to blame", opening)
					}
				}
			}
		}
	})
}
