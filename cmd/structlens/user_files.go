package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/structlens/structlens/internal/compare/check"
	"github.com/structlens/structlens/internal/prose"
)

// readPolicy returns nil if none is named and the current folder has none. It notes the
// path of the one that it reads.
func readPolicy(named *string) (*check.Policy, error) {
	path := cmp.Or(*named, defaultPolicy)
	text, err := readSmallFile(path)
	switch {
	case *named == "" && errors.Is(err, fs.ErrNotExist):
		return nil, nil //nolint:nilnil // no policy is no error
	case err != nil:
		return nil, fmt.Errorf("reading the policy: %w", err)
	}
	*named = path
	return check.ParsePolicy(prose.Printable(path), string(text))
}

// readSmallFile reads a file that the user wrote.
func readSmallFile(path string) ([]byte, error) {
	const limit = 256 << 20
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, limit+1))
	if len(text) > limit {
		return nil, &fs.PathError{Op: "read", Path: path, Err: fmt.Errorf("it is larger than the limit of %d MiB", limit>>20)}
	}
	return text, err
}

// requireFolder keeps a mistyped folder from passing for one with nothing to find.
func requireFolder(flag, path string) error {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return fmt.Errorf("%s %s: no such folder", flag, prose.Printable(path))
	}
	return nil
}
