package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/structlens/structlens/internal/compare/check"
	"github.com/structlens/structlens/internal/compdb"
	"github.com/structlens/structlens/model"
)

const compilationDatabase = "compile_commands.json"

// sourceFlags say where the sources are.
type sourceFlags struct {
	root, database string
	prefixes       []check.Prefix
	includePath    []string
	preprocess     bool
}

func (f *sourceFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.root, "source-root", "", "the `folder` in which the source tree lies now")
	addFlag(cmd, "prefix-map", "look for files recorded under OLD in NEW (repeatable)", &parsedFlag{kind: "OLD=NEW", parse: func(text string) error {
		recorded, now, ok := strings.Cut(text, "=")
		if !ok || recorded == "" {
			return errors.New("give OLD=NEW")
		}
		f.prefixes = append(f.prefixes, check.Prefix{Old: model.WithSlashes(recorded), New: absolute(now)})
		return nil
	}})
	cmd.Flags().StringArrayVarP(&f.includePath, "include-dir", "I", nil, "also look for headers in this `folder` (repeatable)")
	cmd.Flags().StringVar(&f.database, "compile-commands", "", "take include paths and macros from this `file` (default: "+compilationDatabase+" beside the input, or here)")
	cmd.Flags().BoolVar(&f.preprocess, "preprocess", false, "run each suspect unit's compiler with -E, as the compilation database says")
}

// absolute returns a path in the form that package check takes.
func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		path = full
	}
	return filepath.ToSlash(path)
}

func (f *sourceFlags) resolve(ctx context.Context, inputs []string, output *outputFlags) (*check.Sources, error) {
	s := &check.Sources{FS: &hostFS{output: output}, WorkingDir: absolute("."), PrefixMap: f.prefixes}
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
	database := cmp.Or(f.database, findDatabase(inputs[0], filepath.Dir(inputs[0]), f.root, "."))
	if database == "" && f.preprocess {
		return nil, errors.New("--preprocess needs a compilation database, and no " + compilationDatabase + " was found; name one with --compile-commands")
	}
	if database == "" {
		return s, nil
	}
	if f.preprocess {
		s.Preprocess = func(c *compdb.Command) ([]byte, error) { return c.Preprocess(ctx) }
	}
	output.spare(database)
	text, err := readSmallFile(database)
	if err != nil {
		return nil, err
	}
	if s.Commands, err = compdb.Parse(text, absolute(filepath.Dir(database))); err != nil {
		return nil, fmt.Errorf("%s: it is no compilation database (%w); generate it again, or name another with --compile-commands", database, err)
	}
	return s, nil
}

// findDatabase returns the compilation database in the first folder that has one, or "".
func findDatabase(dirs ...string) string {
	for _, dir := range dirs {
		path := filepath.Join(dir, compilationDatabase)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path
		}
	}
	return ""
}

// hostFS is the whole machine: "usr/include/stdio.h", or "C:/src/a.h".
// What is read from it is spared by the output.
type hostFS struct {
	output *outputFlags
	mutex  sync.Mutex
}

func hostPath(name string) string {
	switch {
	case model.IsAbsolute(name):
		return name
	case model.IsAbsolute(name + "/"): // a drive
		return name + "/"
	default:
		return "/" + name
	}
}

func (h *hostFS) Open(name string) (fs.File, error) {
	h.mutex.Lock()
	h.output.spare(hostPath(name))
	h.mutex.Unlock()
	return os.Open(hostPath(name))
}

func (*hostFS) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(hostPath(name)) }

func (*hostFS) Resolve(name string) string {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return filepath.ToSlash(target)
	}
	return name
}

func (*hostFS) Stat(name string) (fs.FileInfo, error) { return os.Stat(hostPath(name)) }

// repository returns the top of the git checkout around a folder, or the folder.
func repository(dir string) string {
	for top := dir; top != filepath.Dir(top); top = filepath.Dir(top) {
		if _, err := os.Stat(filepath.Join(top, ".git")); err == nil {
			return filepath.ToSlash(top)
		}
	}
	return dir
}
