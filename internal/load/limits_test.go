package load

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/structlens/structlens/internal/fixture/oracle"
	"github.com/structlens/structlens/internal/load/link"
	"github.com/structlens/structlens/internal/mapped"
	"github.com/structlens/structlens/model"
)

func TestACompressionBombIsRefused(t *testing.T) {
	var bomb bytes.Buffer
	w := gzip.NewWriter(&bomb)
	if _, err := w.Write(append([]byte("\x7fELF"), make([]byte, 100<<20)...)); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	_, err := Paths(t.Context(), []string{oracle.Write(t, t.TempDir(), "bomb.gz", bomb.String())}, Options{})
	if err == nil || !strings.Contains(err.Error(), "more than the limit") {
		t.Error(err)
	}
}

func TestAFileThatShrinksWhileMappedIsAnError(t *testing.T) {
	if runtime.GOOS == "windows" {
		return // Windows does not let a mapped file shrink
	}
	path := oracle.Write(t, t.TempDir(), "demo", string(oracle.Read(t, oracle.Fixture("bin/demo"))))
	// The first report of progress comes after the headers and before the units.
	shrink := func(_, _ int64) { _ = os.Truncate(path, 0) }
	if _, err := Paths(t.Context(), []string{path}, Options{Progress: shrink}); !errors.Is(err, mapped.ErrFileChanged) {
		t.Error(err)
	}
}

func TestAThinArchiveThatListsItselfEnds(t *testing.T) {
	member := fmt.Sprintf("%-48s%-10d`\n", "loop.a/", 0)
	_, err := Paths(t.Context(), []string{oracle.Write(t, t.TempDir(), "loop.a", "!<thin>\n"+strings.Repeat(member, 50))}, Options{})
	if err == nil || !strings.Contains(err.Error(), "within a thin archive") {
		t.Error(err)
	}
}

func TestAnExponentialHierarchyIsRefused(t *testing.T) {
	records := []*model.Record{{Name: "L0", Layout: model.Layout{Size: 1}}}
	for level := 1; level < 50; level++ {
		below := records[level-1]
		base := model.Base{Type: &model.Type{Kind: model.KindRecord, Record: below}}
		records = append(records, &model.Record{
			Name: fmt.Sprint("L", level), Decl: model.Declaration{Bases: []model.Base{base, base}},
			Layout: model.Layout{Size: 2 * below.Layout.Size, Bases: []model.Bytes{0, below.Layout.Size}},
		})
	}
	if err := link.Program(&model.Program{}, model.Harvest{Records: records}); err == nil || !strings.Contains(err.Error(), "inherits more") {
		t.Error(err)
	}
}
