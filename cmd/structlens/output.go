package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/structlens/structlens/internal/report"
)

type format string

const (
	formatText     format = "text"
	formatJSON     format = "json"
	formatCSV      format = "csv"
	formatMarkdown format = "markdown"
	formatSARIF    format = "sarif"
	formatJUnit    format = "junit"
	formatHTML     format = "html"
)

// outputFlags say where results go, and in which form.
type outputFlags struct {
	format format
	path   string
	view   report.View
	inputs []string // which must not be overwritten
}

func (f *outputFlags) add(cmd *cobra.Command, formats ...format) {
	if len(formats) > 0 {
		addChoice(cmd, &f.format, "format", "output format", formats...)
	}
	if slices.Contains(formats, formatHTML) {
		f.addCacheLine(cmd, "size of a cache line, which is one row of a byte map in html")
	}
	cmd.Flags().StringVarP(&f.path, "output", "o", "", "write to this `file` instead of standard output")
}

func (f *outputFlags) addCacheLine(cmd *cobra.Command, usage string) {
	f.view.CacheLine = 64
	addFlag(cmd, "cache-line", usage, bytesFlag(&f.view.CacheLine, 1, "64"))
}

// write hands render the place for the result.
func (f *outputFlags) write(cmd *cobra.Command, render func(io.Writer, report.Style) error) error {
	if f.path == "" || f.path == "-" {
		out := cmd.OutOrStdout()
		width := terminalWidth(out)
		return render(out, report.Style{Width: width, Color: width > 0 && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"})
	}
	if err := f.replaceFile(func(w io.Writer) error { return render(w, report.Style{}) }); err != nil {
		return fmt.Errorf("writing %s: %w", f.path, err)
	}
	return nil
}

// replaceFile writes beside the file and renames, so that a failed run leaves
// the old one whole. A device or a pipe is written in place.
func (f *outputFlags) replaceFile(render func(io.Writer) error) error {
	path, mode := f.path, os.FileMode(0o666)
	if old, err := os.Stat(path); err == nil && !old.Mode().IsRegular() {
		return writeFile(path, os.O_WRONLY, 0, render)
	} else if err == nil {
		for _, input := range f.inputs {
			if info, err := os.Stat(input); err == nil && os.SameFile(info, old) {
				return errors.New("it is one of the inputs")
			}
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
		mode = old.Mode().Perm()
	}
	temporary := fmt.Sprintf("%s.%d.tmp", path, os.Getpid())
	err := writeFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode, render)
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil && !errors.Is(err, os.ErrExist) {
		_ = os.Remove(temporary) // it may never have been made
	}
	if pathError, ok := errors.AsType[*os.PathError](err); ok {
		return pathError.Err
	}
	return err
}

func writeFile(path string, flags int, mode os.FileMode, render func(io.Writer) error) error {
	file, err := os.OpenFile(path, flags, mode)
	if err != nil {
		return err
	}
	return errors.Join(render(file), file.Close())
}
