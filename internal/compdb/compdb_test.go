package compdb

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/structlens/structlens/model"
)

func hostWith(files map[string]string) Host {
	return Host{
		Locate: func(recorded string) string { return strings.Replace(recorded, "/old/", "/new/", 1) },
		Read: func(path string) (string, bool) {
			text, ok := files[path]
			return text, ok
		},
	}
}

func expand(t *testing.T, command string, files map[string]string) *Command {
	t.Helper()
	c, err := (&Entry{Directory: "/b", File: "/Data/a.c", Command: command}).Expand(hostWith(files))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// The cases are those of Microsoft's "Parsing C command-line arguments".
func TestWindowsQuoting(t *testing.T) {
	for line, want := range map[string][]string{
		`"a b c" d e`:        {"a b c", "d", "e"},
		`"ab\"c" "\\" d`:     {`ab"c`, `\`, "d"},
		`a\\\b d"e f"g h`:    {`a\\\b`, "de fg", "h"},
		`a\\\"b c d`:         {`a\"b`, "c", "d"},
		`a\\\\"b c" d e`:     {`a\\b c`, "d", "e"},
		`a"b"" c d`:          {`ab" c d`},
		"O'Brien\r\n\"\"\tx": {"O'Brien", "", "x"},
	} {
		if got := splitWindows(line); !slices.Equal(got, want) {
			t.Errorf("%s: got %q; want %q", line, got, want)
		}
	}
}

func TestTheSearchPathHasTheCompilersOrder(t *testing.T) {
	for command, want := range map[string]string{
		"cc -idirafter last -isystem sys -Ia -iquote q -I b -Ia": "[/b/q] [/b/a /b/b /b/sys /b/last]",
		"cc -Isys -Ia -isystem sys":                              "[] [/b/a /b/sys]",
		"cc -Ia -I- -Ib":                                         "[/b/a] [/b/b]",
		"cc --sysroot=/r -I=/inc --include-directory=a":          "[] [/r/inc /b/a /r/usr/local/include /r/usr/include]",
		"cc -iprefix /p/ -iwithprefix x -iwithprefixbefore y":    "[] [/p/y /p/x]",
		"cc -Wp,-Ia,-I,b -Xpreprocessor -Ic -Xlinker -Id /Inc.c": "[] [/b/a /b/b /b/c]",
		"cc -I/old/inc -isystem /old/sys":                        "[] [/new/inc /new/sys]",
		`cl /external:I ext -IC:\sdk /I "my inc" -imsvc crt`:     "[] [C:/sdk /b/my inc /b/ext /b/crt]",
	} {
		if s := expand(t, command, nil).Setup(); fmt.Sprint(s.Quoted, s.Angled) != want {
			t.Errorf("%s: got %v %v; want %s", command, s.Quoted, s.Angled, want)
		}
	}
}

func TestMacrosForcedIncludesAndPacking(t *testing.T) {
	for command, want := range map[string]string{
		`cc -DA -D B=2 -UA '-DF(x)=x + 1' -fpack-struct`:                              `["#define A 1" "#define B 2" "#undef A" "#define F(x) x + 1"] [] {-fpack-struct 1}`,
		`cc -fpack-struct=2 -fno-pack-struct -imacros m.h --include=a.h`:              `[] [m.h a.h] { 0}`,
		`clang -Xclang -include-pch -Xclang p.hxx.pch -Xclang -include -Xclang p.hxx`: `[] [p.hxx] { 0}`,
		`clang -include-pch inc/p.h.pch`:                                              `[] [inc/p.h] { 0}`,
		`clang-cl.exe /DA#3 /FIinc\p.h /Zp2 /clang:-DB /Data/a.c`:                     `["#define A 3" "#define B 1"] [inc/p.h] {/Zp2 2}`,
	} {
		s := expand(t, command, nil).Setup()
		if got := fmt.Sprintf("%q %v %v", s.Macros, s.Forced, s.Packing); got != want {
			t.Errorf("%s: got %s; want %s", command, got, want)
		}
	}
}

func TestResponseFilesNestButNotForEver(t *testing.T) {
	files := map[string]string{"/b/a.rsp": "'-Imy inc'\n@sub/b.rsp", "/b/sub/b.rsp": "-DB", "/b/loop.rsp": "@loop.rsp @loop.rsp"}
	if got := expand(t, "cc @a.rsp -c", files).Arguments; !slices.Equal(got, []string{"-Imy inc", "-DB", "-c"}) {
		t.Errorf("got %q", got)
	}
	_, err := (&Entry{Directory: "/b", Command: "cc @loop.rsp"}).Expand(hostWith(files))
	if err == nil || !strings.Contains(err.Error(), "more than 256 response files") {
		t.Error(err)
	}
}

func TestOnlyTheLoadersPathsAreNoResponseFiles(t *testing.T) {
	got := expand(t, "cc @xpath/a.rsp -rpath @loader_path -install_name @rpath/z.dylib", map[string]string{"/b/xpath/a.rsp": "-DA"}).Arguments
	if !slices.Equal(got, []string{"-DA", "-rpath", "@loader_path", "-install_name", "@rpath/z.dylib"}) {
		t.Errorf("got %q", got)
	}
}

func TestTheCompilersErrorIsToldFromAFileNamedSo(t *testing.T) {
	for _, want := range []string{"b.h:1:10: fatal error: c.h: No such file or directory", "b.h(1): fatal error C1083: Cannot open include file"} {
		if got := explain("cc", "In file included from error.h:1,\n"+want+"\n", nil); got.Error() != want {
			t.Errorf("got %q", got)
		}
	}
}

func TestPreprocessingKeepsNoOptionThatWrites(t *testing.T) {
	for command, want := range map[string]string{
		"sccache cc -MD -MT a.o -MF a.d -o a.o -O2 -c a.c":                       "-E -dD -w -O2 a.c",
		"cc -Wp,-MMD,a.d,-DA -MJ a.json -oa.o -save-temps=obj -ftime-trace a.c":  "-E -dD -w -Wp,-DA a.c",
		"clang -Xclang -dependency-file -Xclang a.d -Xclang -DA -m32 a.c":        "-E -dD -w -Xclang -DA -m32 a.c",
		`cl /MD /Foa.obj /Fd: a.pdb /Yup.h /Fpp.pch /FIp.h /showIncludes /c a.c`: "-E -w /MD /FIp.h a.c",
		`clang-cl -clang:-MD -clang:-MFa.d /Fo:a.obj -c -- -a.c`:                 "-E -w -Xclang -dD -- -a.c",
	} {
		if got := strings.Join(expand(t, command, nil).PreprocessArguments(), " "); got != want {
			t.Errorf("%s: got %s; want %s", command, got, want)
		}
	}
}

func TestWhatIsNoDatabaseIsRefusedWithItsCause(t *testing.T) {
	for text, want := range map[string]string{
		`{"file": "a.c"}`:   "unexpected object",
		`[{"file": "a.c"}]`: `entry 1 needs "file", and "command" or "arguments"`,
		`[{"file": "a.c",`:  "unexpected end",
	} {
		if _, err := Parse([]byte(text), "/b"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

// FuzzParse requires that every folder of a compilation database comes out absolute.
func FuzzParse(f *testing.F) {
	f.Add([]byte(`[{"directory": "/b", "file": "../a.c", "command": "cc -I inc '-DX=a b' -Wp,-MD,a.d @r -Xclang -include -UY -c ../a.c"}]`))
	f.Add([]byte(`[{"directory": "C:\\b", "file": "a.c", "arguments": ["cl", "/Iinc", "/FI", "pre.h", "/DX=0", "--"]}]`))
	f.Fuzz(func(t *testing.T, text []byte) {
		entries, _ := Parse(text, "/build")
		for _, entry := range entries {
			command, _ := entry.Expand(hostWith(nil))
			command.PreprocessArguments()
			setup := command.Setup()
			for _, name := range slices.Concat(setup.Quoted, setup.Angled, []string{command.File}) {
				if !model.IsAbsolute(name + "/") {
					t.Fatalf("%q is relative", name)
				}
			}
		}
	})
}
