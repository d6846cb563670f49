package structlens_test

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/structlens/structlens"
	"github.com/structlens/structlens/internal/fixture/oracle"
)

// Port has a virtual base, whose offset neither format gives with the type.
func TestTypesAreFinishedWhenOpened(t *testing.T) {
	for path, want := range map[string]int64{"bin/demo": 32, "bin/demo-msvc.pdb": 56, "bin/demo-apple.a": 32} {
		build, err := structlens.Open(t.Context(), structlens.Options{}, oracle.Fixture(path))
		if err != nil {
			t.Fatal(err)
		}
		port := build.Find("Port")[0]
		last := port.Fields[len(port.Fields)-1]
		if last.Name != "Device" || int64(last.Offset.Floor()) != want || port.Verdict != structlens.Natural || len(port.Unknown) > 0 {
			t.Errorf("%s: %s at bit %d in a type that is %v", path, last.Name, last.Offset, port.Verdict)
		}
	}
}

func TestWhatCanBeReadComesWithTheErrorForTheRest(t *testing.T) {
	cut := oracle.Write(t, t.TempDir(), "cut", string(oracle.Read(t, oracle.Fixture("bin/demo"))[:9000]))
	build, err := structlens.Open(t.Context(), structlens.Options{}, oracle.Fixture("bin/demo"), cut)
	if err == nil || !strings.Contains(err.Error(), cut) || len(build.Find("Session")) != 1 {
		t.Error(build, err)
	}
}

func TestABinaryWithoutDebugInfoIsToldApart(t *testing.T) {
	stripped := bytes.ReplaceAll(oracle.Read(t, oracle.Fixture("bin/demo")), []byte(".debug_"), []byte(".other_"))
	if _, err := structlens.Read(t.Context(), structlens.Options{}, "stripped", bytes.NewReader(stripped)); !errors.Is(err, structlens.ErrNoDebugInfo) {
		t.Error(err)
	}
}

func TestACancelledReadGivesNoPartialBuild(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, name := range []string{"demo", "demo-msvc.pdb"} {
		data := oracle.Read(t, oracle.Fixture("bin/"+name))
		if build, err := structlens.Read(ctx, structlens.Options{}, name, bytes.NewReader(data)); build != nil || !errors.Is(err, context.Canceled) {
			t.Error(name, build, err)
		}
	}
}

func TestASourceIsCompiledOnlyOnRequest(t *testing.T) {
	header := oracle.Write(t, t.TempDir(), "a.h", "struct S { char c[SIZE]; };")
	if _, err := structlens.Open(t.Context(), structlens.Options{CompilerFlags: []string{"-DSIZE=3"}}, header); err == nil || !strings.Contains(err.Error(), "source code") {
		t.Errorf("unasked: %v", err)
	}
	oracle.Need(t, "cc")
	build, err := structlens.Open(t.Context(), structlens.Options{Compile: true, CompilerFlags: []string{"-DSIZE=3"}}, header)
	if err != nil || build.Programs[0].Named("S")[0].Layout.Size != 3 {
		t.Errorf("asked: %v", err)
	}
}
