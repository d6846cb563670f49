package main

import (
	"bytes"
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/structlens/structlens/internal/fixture/oracle"
)

var everyBuilder = flag.Bool("builders", false, "build every pair of releases with every toolchain, and not each with two")

// builder makes the library "lib" from "lib.c" or "lib.cpp". In its commands, SOURCE stands
// for that and CC for its compiler.
type builder struct {
	name, c, cpp string
	commands     []string
}

var builders = []builder{
	{"gcc", "gcc", "g++", []string{"CC -w -g -fPIC -shared SOURCE -o lib"}},
	{"clang", "clang-19", "clang++-19", []string{"CC -w -g -fstandalone-debug -fPIC -shared SOURCE -o lib"}},
	{"mingw", "x86_64-w64-mingw32-gcc", "x86_64-w64-mingw32-g++", []string{"CC -w -g -shared SOURCE -o lib.dll", "mv lib.dll lib"}},
	{"msvc", "clang-19", "clang++-19", []string{
		"CC --target=x86_64-pc-windows-msvc -w -g -gcodeview -fstandalone-debug -fno-rtti -c SOURCE -o lib.obj",
		"lld-link-19 -lldmingw -export-all-symbols /dll /noentry /nodefaultlib /force:unresolved /debug /opt:noref lib.obj /out:lib /pdb:lib.pdb",
	}},
	{"apple", "clang-19", "clang++-19", []string{
		"CC --target=arm64-apple-macos12 -w -g -c SOURCE -o lib.o",
		"ld64.lld-19 -dylib -arch arm64 -platform_version macos 12 12 -undefined dynamic_lookup -install_name lib lib.o -o lib",
		"dsymutil-19 lib",
	}},
}

// edit is a change to a library's header, and what a command should say of it.
type edit struct {
	name string
	// header has the old and the new text of each difference as «old|new».
	// So may source, which includes it.
	header, source string
	cpp            bool
	status         int
	says, lacks    string // patterns
	flags          string
	// only and except list the builders that can show the change, or cannot.
	only, except string
}

var choice = regexp.MustCompile(`«([^|»]*)\|([^»]*)»`)

// build returns the paths of the old library and the new one.
func (e edit) build(t *testing.T, b builder) (paths [2]string) {
	source, compiler := "lib.c", b.c
	if e.cpp {
		source, compiler = "lib.cpp", b.cpp
	}
	for side := range paths {
		dir, pick := t.TempDir(), fmt.Sprint("${", side+1, "}")
		oracle.Write(t, dir, "api.h", choice.ReplaceAllString(e.header, pick)+"\n")
		oracle.Write(t, dir, source, "#include \"api.h\"\n"+choice.ReplaceAllString(e.source, pick)+"\n")
		for _, command := range b.commands {
			oracle.Run(t, dir, strings.Fields(strings.NewReplacer("CC", compiler, "SOURCE", source).Replace(command))...)
		}
		paths[side] = filepath.Join(dir, "lib")
	}
	return paths
}

func runCommand(arguments ...string) (status int, output string) {
	var both bytes.Buffer
	return run(arguments, &both, &both), both.String()
}

// tryEdits holds a command to each edit, from the old library and from its snapshot.
func tryEdits(t *testing.T, command string, snapshotFlags []string, edits []edit) {
	if testing.Short() {
		t.Skip("it builds many libraries")
	}
	for i, e := range edits {
		able := slices.DeleteFunc(slices.Clone(builders), func(b builder) bool {
			return e.only != "" && !strings.Contains(e.only, b.name) || strings.Contains(e.except, b.name)
		})
		if len(able) > 2 && !*everyBuilder {
			able = []builder{able[0], able[1+i%(len(able)-1)]}
		}
		for _, b := range able {
			t.Run(e.name+"/"+b.name, func(t *testing.T) {
				t.Parallel()
				paths := e.build(t, b)
				baseline := paths[0] + ".snapshot"
				if status, output := runCommand(slices.Concat([]string{"snapshot", paths[0], "-o", baseline}, snapshotFlags)...); status != statusOK {
					t.Fatal(output)
				}
				for _, older := range []string{paths[0], baseline} {
					status, output := runCommand(slices.Concat([]string{command, older, paths[1]}, strings.Fields(e.flags))...)
					isSaid := regexp.MustCompile(e.says).MatchString(output) && (e.lacks == "" || !regexp.MustCompile(e.lacks).MatchString(output))
					if status != e.status || !isSaid {
						t.Fatalf("from %s, want status %d, /%s/ and no /%s/; got %d:\n%s", filepath.Base(older), e.status, e.says, e.lacks, status, output)
					}
				}
			})
		}
	}
}
