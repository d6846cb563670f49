package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/structlens/structlens/internal/fixture/oracle"
)

// interruptedWrite is a program that is interrupted halfway through its result.
func interruptedWrite() {
	_ = writeFile(os.Args[1], nil, func(w io.Writer) error {
		_, _ = io.WriteString(w, "half")
		self, _ := os.FindProcess(os.Getpid())
		err := self.Signal(syscall.SIGTERM)
		time.Sleep(time.Minute)
		return err
	})
}

func TestAnInterruptedWriteLeavesOnlyTheOldFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot interrupt itself there")
	}
	path := oracle.Write(t, t.TempDir(), "report", "old")
	run := exec.CommandContext(t.Context(), "interrupted-write", path)
	if err := run.Run(); run.ProcessState.ExitCode() != 128+int(syscall.SIGTERM) {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(path + "*")
	if contents := string(oracle.Read(t, path)); len(files) != 1 || contents != "old" {
		t.Errorf("%v; the report holds %q", files, contents)
	}
}
