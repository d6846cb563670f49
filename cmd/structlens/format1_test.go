package main

import (
	"bytes"
	"strings"
	"testing"

	"github.com/structlens/structlens/internal/fixture/oracle"
)

// Format 1 has no signs, enumerators or pointees. What it lacks is not a change.
func TestAFormat1SnapshotDiffsCleanAgainstItsBinaries(t *testing.T) {
	const snapshot = "../../internal/load/snapshot/testdata/version1.snapshot"
	dir := t.TempDir()
	for _, name := range []string{"demo", "demo-msvc.dll", "demo-msvc.pdb"} {
		oracle.Write(t, dir, name, string(oracle.Read(t, oracle.Fixture("bin/"+name))))
	}
	for _, sides := range [][]string{{snapshot, dir}, {dir, snapshot}} {
		var out bytes.Buffer
		status := run(append([]string{"diff", "--fail-on", "any"}, sides...), &out, &out)
		if status != statusOK || !strings.Contains(out.String(), "22 types compared; no layout changed") {
			t.Errorf("diff %v: status %d\n%s", sides, status, &out)
		}
	}
}
