package snapshot_test

import (
	"bytes"
	"testing"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/fixture/oracle"
	"github.com/structlens/structlens/internal/load"
	"github.com/structlens/structlens/internal/load/snapshot"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

func write(t testing.TB, programs []*model.Program) []byte {
	t.Helper()
	var selections []snapshot.Selection
	for _, p := range programs {
		selections = append(selections, snapshot.Selection{Program: p, Records: p.Records})
	}
	var text bytes.Buffer
	if err := snapshot.Write(&text, selections); err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

func open(t testing.TB, paths ...string) []*model.Program {
	t.Helper()
	result, err := load.Paths(t.Context(), paths, load.Options{})
	if err != nil || len(result.Losses) > 0 {
		t.Fatal(paths, err, result)
	}
	return result.Programs
}

// FuzzRead requires that a text is refused whole, or else can be audited and
// saved as a snapshot that opens.
func FuzzRead(f *testing.F) {
	for _, name := range []string{"demo", "demo-msvc.pdb", "demo-apple.a", "textbook-i386-mingw.o"} {
		text := write(f, open(f, oracle.Fixture("bin/"+name)))
		f.Add(append(bytes.TrimSpace(text), " unchecked"...)) // or hardly a mutation would open
	}
	f.Add(oracle.Read(f, version1))
	f.Fuzz(func(t *testing.T, data []byte) {
		if parts, err := snapshot.Read("input", data); err != nil {
			if parts != nil || prose.Printable(err.Error()) != err.Error() {
				t.Fatalf("%d parts beside the error %q", len(parts), err)
			}
			return
		}
		result, err := load.Bytes(t.Context(), "input", data, load.Options{})
		if err != nil {
			return // it holds no type, or one beyond the limits
		}
		for _, p := range result.Programs {
			compare.NewAuditor(p).Types(&compare.Filter{})
		}
		if _, err := snapshot.Read("copy", write(t, result.Programs)); err != nil {
			t.Fatalf("its own snapshot does not open: %v", err)
		}
	})
}
