package main

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/structlens/structlens/internal/fixture/oracle"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"structlens": main, "interrupted-write": interruptedWrite})
}

// TestScripts runs the command as a user does. Each script has the fixture binaries in
// bin/; their sources are in $SOURCES. One that builds its own says what it "needs".
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Values[testKey{}] = env.T()
			env.Setenv("SOURCES", oracle.Fixture("demo"))
			return os.CopyFS(env.WorkDir+"/bin", os.DirFS(oracle.Fixture("bin")))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": withArguments(2, expectStatus), "fails": withArguments(2, expectFailure),
			"cut": withArguments(3, cutFile), "replace": withArguments(4, replaceInFile), "holds": withArguments(2, expectFiles),
			"unseal": withArguments(1, dropChecksum), "needs": withArguments(1, needPrograms),
		},
	})
}

func withArguments(least int, command func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, arguments []string) {
		if negated || len(arguments) < least {
			ts.Fatalf("the command takes no ! and at least %d arguments", least)
		}
		command(ts, arguments)
	}
}

type testKey struct{}

// needPrograms is "needs PROGRAM...", which ends a script as [oracle.Need] does a test.
func needPrograms(ts *testscript.TestScript, programs []string) {
	t, _ := ts.Value(testKey{}).(testing.TB)
	oracle.Need(t, programs...)
}

// expectStatus is "status N ARGUMENT...": structlens must exit with N.
func expectStatus(ts *testscript.TestScript, arguments []string) {
	status := 0
	err := ts.Exec("structlens", arguments[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	if ts.Check(err); strconv.Itoa(status) != arguments[0] {
		ts.Fatalf("status %d; want %s", status, arguments[0])
	}
}

// expectFailure is "fails PATTERN ARGUMENT...": structlens must exit with 2, and
// print nothing but one line of error that matches.
func expectFailure(ts *testscript.TestScript, arguments []string) {
	expectStatus(ts, append([]string{"2"}, arguments[1:]...))
	line := regexp.MustCompile(`^structlens: .*` + arguments[0] + `.*\n$`)
	if ts.ReadFile("stdout") != "" || !line.MatchString(ts.ReadFile("stderr")) {
		ts.Fatalf("want no result, and one line that matches %s", line)
	}
}

// cutFile is "cut FROM TO N": it copies the first N bytes.
func cutFile(ts *testscript.TestScript, arguments []string) {
	n, err := strconv.Atoi(arguments[2])
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(arguments[1]), []byte(ts.ReadFile(arguments[0])[:n]), 0o600))
}

// replaceInFile is "replace FROM TO OLD NEW", where the last two may have Go's escapes.
func replaceInFile(ts *testscript.TestScript, arguments []string) {
	unescape := func(text string) string {
		text, err := strconv.Unquote(`"` + text + `"`)
		ts.Check(err)
		return text
	}
	contents, old := ts.ReadFile(arguments[0]), unescape(arguments[2])
	if !strings.Contains(contents, old) {
		ts.Fatalf("%s has no %q", arguments[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(arguments[1]), []byte(strings.ReplaceAll(contents, old, unescape(arguments[3]))), 0o600))
}

// expectFiles is "holds FOLDER NAME...": the folder must have just these files.
func expectFiles(ts *testscript.TestScript, arguments []string) {
	names, err := fs.Glob(os.DirFS(ts.MkAbs(arguments[0])), "*")
	if ts.Check(err); !slices.Equal(names, arguments[1:]) {
		ts.Fatalf("%s holds %v", arguments[0], names)
	}
}

// dropChecksum is "unseal SNAPSHOT", which lets an edited snapshot open.
func dropChecksum(ts *testscript.TestScript, arguments []string) {
	contents := strings.TrimSpace(ts.ReadFile(arguments[0])) + " unchecked\n"
	ts.Check(os.WriteFile(ts.MkAbs(arguments[0]), []byte(contents), 0o600))
}
