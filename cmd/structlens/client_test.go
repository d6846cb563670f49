package main

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/structlens/structlens/internal/fixture/library"
	"github.com/structlens/structlens/internal/fixture/oracle"
)

var clientSeeds = flag.Uint64("clients", 4, "generate this many libraries, each with a client and ten edits")

func buildGenerated(t *testing.T, compiler string, l *library.Library) (dir string) {
	dir = t.TempDir()
	oracle.Write(t, dir, "api.h", l.Header())
	oracle.Write(t, dir, "lib.cpp", l.Source())
	oracle.Run(t, dir, compiler, "-w", "-g", "-fPIC", "-shared", "lib.cpp", "-o", "libgenerated.so")
	return dir
}

// runClient counts a crash as part of the output.
func runClient(t *testing.T, client, libraryDir string) string {
	command := exec.CommandContext(t.Context(), client)
	command.Dir, command.Env = libraryDir, []string{"LD_LIBRARY_PATH=" + libraryDir}
	output, err := command.Output()
	return fmt.Sprint(string(output), err)
}

func TestCompatFailsWheneverAClientNotices(t *testing.T) {
	if testing.Short() || runtime.GOOS != "linux" {
		t.Skip("it builds and runs ELF libraries")
	}
	const editsEach = 10
	for seed := range *clientSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			compiler := []string{"g++", "clang++-19"}[seed%2]
			old := buildGenerated(t, compiler, library.New(seed))
			oracle.Write(t, old, "client.cpp", library.New(seed).Client())
			oracle.Run(t, old, compiler, "-w", "client.cpp", "-L.", "-lgenerated", "-o", "client")
			client := filepath.Join(old, "client")
			want, noticed := runClient(t, client, old), 0
			for i := range uint64(editsEach) {
				edited := library.New(seed)
				edits, isHarmless := edited.Edit(seed*editsEach + i)
				dir := buildGenerated(t, compiler, edited)
				differs := runClient(t, client, dir) != want
				status, output := runCommand("compat", filepath.Join(old, "libgenerated.so"), filepath.Join(dir, "libgenerated.so"))
				if differs && status != statusFound || isHarmless && (differs || status != statusOK) || status == statusFailure {
					t.Errorf("after %q the client differs: %v; compat gives %d:\n%s\n%s\n%s", edits, differs, status, output, library.New(seed).Header(), edited.Header())
				}
				if differs {
					noticed++
				}
				t.Logf("harmless=%v noticed=%v status=%d %q", isHarmless, differs, status, edits)
			}
			if noticed == 0 && *clientSeeds <= 4 {
				t.Error("the client noticed no edit, so nothing was tested")
			}
		})
	}
}
