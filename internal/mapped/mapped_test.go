package mapped

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func mapFile(t *testing.T, contents []byte) (f *File, path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "input")
	if err := os.WriteFile(path, contents, 0o600); err != nil {
		t.Fatal(err)
	}
	f, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(f.Close)
	return f, path
}

func TestBytesCanBeReadAfterDone(t *testing.T) {
	for _, size := range []int{0, 1, 3*os.Getpagesize() + 1} {
		want := bytes.Repeat([]byte{'x'}, size)
		f, _ := mapFile(t, want)
		unmapped := bytes.Clone(want)
		Done(f.Data)
		Done(unmapped)
		if !bytes.Equal(f.Data, want) || !bytes.Equal(unmapped, want) {
			t.Errorf("%d bytes have changed", size)
		}
	}
}

func TestErrorsLeaveOutThePath(t *testing.T) {
	dir := t.TempDir()
	if _, err := Open(dir); err == nil || strings.Contains(err.Error(), dir) {
		t.Errorf("a folder: %v", err)
	}
	if _, err := Open(filepath.Join(dir, "missing")); !errors.Is(err, fs.ErrNotExist) || strings.Contains(err.Error(), dir) {
		t.Errorf("a missing file: %v", err)
	}
}

func TestFileThatShrinksIsAnError(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems may keep a mapped file's pages, or refuse to shrink it")
	}
	f, path := mapFile(t, make([]byte, 2*os.Getpagesize()))
	if err := os.Truncate(path, 0); err != nil {
		t.Fatal(err)
	}
	err := Guard(func() error {
		if f.Data[len(f.Data)-1] != 0 {
			return errors.New("the contents have changed")
		}
		return nil
	})
	if !errors.Is(err, ErrFileChanged) {
		t.Errorf("got %v", err)
	}
}

func TestGuardHidesNoOtherPanic(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "a bug" {
			t.Errorf("recovered %v", cause)
		}
	}()
	_ = Guard(func() error { panic("a bug") })
}
