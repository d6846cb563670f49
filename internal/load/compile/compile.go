// Package compile turns a C or C++ source or header into an object that describes all
// its types, with the user's own compiler.
package compile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// Options say how to compile.
type Options struct {
	// Flags are the user's, such as -I and -D. Paths in them start from the working folder.
	Flags []string
	// Target is the ABI to compile for; nil for the compiler's own.
	Target *model.Target
}

// Object is a compiled source.
type Object struct {
	Data []byte
	// Command is what made it, without the temporary output.
	Command string

	job job
	way way
}

// Error is a compiler's refusal.
type Error struct {
	Command string
	Message []string // the lines that it wrote, safe to print
}

// Error has the first lines of the message. Later errors mostly follow from those.
func (e *Error) Error() string {
	const most = 30
	lines := e.Message[:min(len(e.Message), most)]
	if len(e.Message) > most {
		lines = append(slices.Clip(lines), "and "+prose.Count(len(e.Message)-most, "more line"))
	}
	return "`" + e.Command + "` failed:\n" + strings.Join(lines, "\n")
}

// Cause returns the first line that reports an error.
func (e *Error) Cause() string {
	for _, line := range e.Message {
		if strings.Contains(line, "error: ") {
			return line
		}
	}
	return e.Message[0]
}

// Source compiles the file at a path, whose contents are given.
func Source(ctx context.Context, path string, contents []byte, options Options) (*Object, error) {
	dir, err := os.MkdirTemp("", "structlens-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	failures := map[language]error{}
	for _, in := range languagesOf(path, options.Flags) {
		object, err := job{options, path, in, dir}.run(ctx)
		if err == nil || ctx.Err() != nil {
			return object, ctx.Err()
		}
		failures[in] = err
	}
	if failures[inC] == nil || failures[inCPlusPlus] != nil && onlyCPlusPlus.Match(contents) {
		return nil, failures[inCPlusPlus]
	}
	return nil, failures[inC]
}

// job is one source in one language.
type job struct {
	Options
	path     string
	language language
	dir      string // temporary
}

// run tries each way to reach the target. If all fail, the first says why.
func (j job) run(ctx context.Context) (*Object, error) {
	ways, err := j.ways(ctx)
	if err != nil {
		return nil, err
	}
	var first error
	for _, w := range ways {
		object, err := j.try(ctx, w)
		if err == nil {
			return object, nil
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}

func (j job) try(ctx context.Context, w way) (*Object, error) {
	// These would leave the debug info out of the object.
	flags := slices.DeleteFunc(slices.Clone(j.Flags), func(flag string) bool {
		return strings.HasPrefix(flag, "-flto") || strings.HasPrefix(flag, "-gsplit-dwarf")
	})
	path := j.path
	if strings.HasPrefix(path, "-") || strings.HasPrefix(path, "@") {
		path = "./" + path // or it would be read as a flag, or as a file of flags
	}
	command := slices.Concat(w.command, w.flags, flags, w.debugFlags(j.language), []string{"-c", "-x", string(j.language), path})
	shown := prose.Printable(shellquote.Join(command...))

	output := filepath.Join(j.dir, "source.o")
	command = append(command, "-w", "-o", output)
	if w.freestanding && j.language == inCPlusPlus {
		if err := writeStandardHeaders(j.dir); err != nil {
			return nil, err
		}
		command = append(command, "-idirafter", j.dir)
	}
	run := exec.CommandContext(ctx, command[0], command[1:]...)
	// If it is stopped, its own files go with ours, and its children are not waited for.
	run.Env, run.WaitDelay = append(os.Environ(), "TMPDIR="+j.dir), time.Second
	if message, err := run.CombinedOutput(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return nil, &Error{shown, linesOf(message, err)}
	}
	data, err := os.ReadFile(output)
	if err != nil {
		return nil, fmt.Errorf("`%s` wrote no object", shown)
	}
	return &Object{data, shown, j, w}, nil
}

func linesOf(message []byte, ending error) (lines []string) {
	for line := range bytes.Lines(bytes.TrimSpace(message)) {
		lines = append(lines, prose.Printable(strings.TrimRight(string(line), "\r\n")))
	}
	if lines == nil {
		return []string{ending.Error()}
	}
	return lines
}
