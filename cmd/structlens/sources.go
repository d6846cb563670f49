package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/structlens/structlens/internal/compare/check"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

const compilationDatabase = "compile_commands.json"

// sourceFlags say where the sources are.
type sourceFlags struct {
	root, database string
	prefixes       []check.Prefix
	includePath    []string
}

func (f *sourceFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.root, "source-root", "", "the `folder` in which the source tree lies now")
	addFlag(cmd, "prefix-map", "look for files recorded under OLD in NEW (repeatable)", &parsedFlag{kind: "OLD=NEW", parse: func(text string) error {
		recorded, now, ok := strings.Cut(text, "=")
		if !ok || recorded == "" {
			return errors.New("give OLD=NEW")
		}
		f.prefixes = append(f.prefixes, check.Prefix{Old: strings.ReplaceAll(recorded, `\`, "/"), New: absolute(now)})
		return nil
	}})
	cmd.Flags().StringArrayVarP(&f.includePath, "include-dir", "I", nil, "also look for headers in this `folder` (repeatable)")
	cmd.Flags().StringVar(&f.database, "compile-commands", "", "take include paths from this `file` (default: "+compilationDatabase+" beside the input, or here)")
}

// absolute returns a path in the form that package check takes.
func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		path = full
	}
	return filepath.ToSlash(path)
}

// requireFolder keeps a mistyped folder from passing for one with nothing to find.
func requireFolder(flag, path string) error {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return fmt.Errorf("%s %s: no such folder", flag, prose.Printable(path))
	}
	return nil
}

func (f *sourceFlags) resolve(inputs []string, output *outputFlags) (*check.Sources, error) {
	s := &check.Sources{FS: hostFS{output}, WorkingDir: absolute("."), PrefixMap: f.prefixes}
	if f.root != "" {
		if err := requireFolder("--source-root", f.root); err != nil {
			return nil, err
		}
		s.Root = absolute(f.root)
	}
	for _, prefix := range f.prefixes {
		if err := requireFolder("--prefix-map", prefix.New); err != nil {
			return nil, err
		}
	}
	for _, dir := range f.includePath {
		if err := requireFolder("-I", dir); err != nil {
			return nil, err
		}
		s.IncludePath = append(s.IncludePath, absolute(dir))
	}
	database := f.database
	for _, dir := range []string{inputs[0], filepath.Dir(inputs[0]), f.root, "."} {
		if info, err := os.Stat(filepath.Join(dir, compilationDatabase)); database == "" && err == nil && info.Mode().IsRegular() {
			database = filepath.Join(dir, compilationDatabase)
		}
	}
	if database == "" {
		return s, nil
	}
	output.spare(database)
	text, err := readSmallFile(database)
	if err != nil {
		return nil, err
	}
	if s.Commands, err = check.ParseCommands(text, absolute(filepath.Dir(database))); err != nil {
		return nil, fmt.Errorf("%s: %w", database, err)
	}
	return s, nil
}

// hostFS is the whole machine: "usr/include/stdio.h", or "C:/src/a.h".
// What is read from it is spared by the output.
type hostFS struct{ output *outputFlags }

func hostPath(name string) string {
	if model.IsAbsolute(name) {
		return name
	}
	return "/" + name
}

func (h hostFS) Open(name string) (fs.File, error) {
	h.output.spare(hostPath(name))
	return os.Open(hostPath(name))
}

func (hostFS) Stat(name string) (fs.FileInfo, error) { return os.Stat(hostPath(name)) }

// repository returns the top of the git checkout around a folder, or the folder.
func repository(dir string) string {
	for top := dir; top != filepath.Dir(top); top = filepath.Dir(top) {
		if _, err := os.Stat(filepath.Join(top, ".git")); err == nil {
			return filepath.ToSlash(top)
		}
	}
	return dir
}
