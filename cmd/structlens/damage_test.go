package main

import (
	"bytes"
	"flag"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/structlens/structlens/internal/fixture/oracle"
)

var (
	damagedCount = flag.Int("damaged", 1000, "damaged files to try")
	damagedFrom  = flag.String("damaged-from", oracle.Fixture("bin/*"), "glob of the files to damage")
)

func intactFiles(t testing.TB) (files [][]byte) {
	paths, err := filepath.Glob(*damagedFrom)
	if err != nil || len(paths) == 0 {
		t.Fatal(paths, err)
	}
	for _, path := range paths {
		files = append(files, oracle.Read(t, path))
	}
	return files
}

func damage(random *rand.Rand, intact []byte) []byte {
	data := slices.Clone(intact)
	if random.IntN(10) == 0 {
		return data[:random.IntN(len(data))]
	}
	for range 1 << random.IntN(6) {
		at := random.IntN(len(data))
		for tries := 0; data[at] == 0 && tries < 20; tries++ { // most of a small binary is filler
			at = random.IntN(len(data))
		}
		switch random.IntN(4) {
		case 0:
			data[at] ^= 1 << random.IntN(8)
		case 1:
			data[at] = byte(random.Uint32())
		case 2:
			copy(data[at:], "\xff\xff\xff\x7f")
		default:
			copy(data[at:min(at+4, len(data))], data[random.IntN(len(data)):])
		}
	}
	return data
}

// tryEveryCommand requires a result or a clear failure, soon, and nothing that
// a terminal would obey.
func tryEveryCommand(t *testing.T, dir string, data []byte) {
	path := filepath.Join(dir, "input")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, arguments := range [][]string{
		{"audit", path, "--format", "json"},
		{"show", path, "--explain", "--reorder", "--expand"},
		{"predict", path, "--abi", "i386-msvc,arm-none"},
		{"check", path},
		{"diff", oracle.Fixture("bin/demo"), path},
		{"snapshot", path},
	} {
		var stdout, stderr bytes.Buffer
		start := time.Now()
		status := run(arguments, &stdout, &stderr)
		if took := time.Since(start); took > 20*time.Second {
			t.Fatalf("%v took %v", arguments, took)
		}
		if (status == statusFailure) != strings.HasPrefix(stderr.String(), "structlens: ") {
			t.Fatalf("%v: status %d with %q", arguments, status, &stderr)
		}
		_, _ = io.Copy(&stdout, &stderr)
		if bytes.ContainsFunc(stdout.Bytes(), func(r rune) bool { return r < ' ' && r != '\n' || r >= 0x7f && r < 0xa0 }) {
			t.Fatalf("%v printed a control character", arguments)
		}
	}
}

func TestDamagedFilesEndInAResultOrAClearError(t *testing.T) {
	files, dir, random := intactFiles(t), t.TempDir(), rand.New(rand.NewPCG(1, 2))
	for i := range *damagedCount {
		tryEveryCommand(t, dir, damage(random, files[i%len(files)]))
	}
}

func FuzzCommands(f *testing.F) {
	for _, data := range intactFiles(f) {
		f.Add(data)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) { tryEveryCommand(t, dir, data) })
}
