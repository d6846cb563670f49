package main

import (
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/structlens/structlens/internal/mapped"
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
	inputs []string // every file that the run has read, which must not be overwritten
}

func (f *outputFlags) add(cmd *cobra.Command, formats ...format) {
	if len(formats) > 0 {
		addChoice(cmd, &f.format, "format", "output format", formats...)
	}
	if slices.Contains(formats, formatHTML) {
		f.addCacheLine(cmd, "size of a cache line")
	}
	cmd.Flags().StringVarP(&f.path, "output", "o", "", "write to this `file` instead of standard output")
}

func (f *outputFlags) addCacheLine(cmd *cobra.Command, usage string) {
	f.view.CacheLine = 64
	addFlag(cmd, "cache-line", usage, bytesFlag(&f.view.CacheLine, 1, "64"))
}

// spare notes files that the run has read.
func (f *outputFlags) spare(paths ...string) { f.inputs = append(f.inputs, paths...) }

// write hands render the place for the result.
func (f *outputFlags) write(cmd *cobra.Command, render func(io.Writer, report.Style) error) error {
	if f.path == "" || f.path == "-" {
		out := cmd.OutOrStdout()
		width := terminalWidth(out)
		return render(out, report.Style{Width: width, Color: width > 0 && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"})
	}
	if err := writeFile(f.path, f.inputs, func(w io.Writer) error { return render(w, report.Style{}) }); err != nil {
		return fmt.Errorf("writing %s: %w", f.path, mapped.WithoutPath(err))
	}
	return nil
}

// comparison is the report of diff or compat, which have the same formats.
type comparison interface {
	Text(io.Writer, report.Style) error
	JSON(io.Writer) error
	Markdown(io.Writer) error
}

// writeComparison calls page for the HTML format.
func (f *outputFlags) writeComparison(cmd *cobra.Command, out comparison, page func(io.Writer) error) error {
	return f.write(cmd, func(w io.Writer, style report.Style) error {
		switch f.format {
		case formatJSON:
			return out.JSON(w)
		case formatMarkdown:
			return out.Markdown(w)
		case formatHTML:
			return page(w)
		default:
			return out.Text(w, style)
		}
	})
}
