package compdb

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// These bound one run of a preprocessor.
const (
	maxOutput = 256 << 20
	maxTime   = 5 * time.Minute
)

// PreprocessArguments returns those that make the compiler print the preprocessed unit
// with its macros, and write no file.
func (c *Command) PreprocessArguments() []string {
	arguments := []string{"-E", "-dD", "-w"}
	if c.Microsoft {
		arguments = []string{"-E", "-w"}
	}
	if c.Microsoft && strings.Contains(programName(c.Compiler), "clang") {
		arguments = append(arguments, "-Xclang", "-dD")
	}
	for _, o := range c.options() {
		// A precompiled header serves -E too: clang reads the header that it was made from.
		if o.meaning == unwanted || o.meaning == output {
			continue
		}
		for _, a := range o.arguments {
			arguments = append(arguments, a.words()...)
		}
	}
	return arguments
}

// writingVariables make GCC or clang write a file, whatever the command line says.
var writingVariables = []string{"DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES", "CC_PRINT_HEADERS", "CC_PRINT_OPTIONS", "CC_LOG_DIAGNOSTICS"}

// Preprocess runs the command's compiler with -E, and returns what it prints.
func (c *Command) Preprocess(ctx context.Context) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, maxTime)
	defer cancel()
	program := c.Compiler
	if strings.ContainsAny(program, `/\`) {
		program = filepath.FromSlash(Resolve(c.Dir, program))
	}
	cmd := exec.CommandContext(ctx, program, c.PreprocessArguments()...) //nolint:gosec // the user has asked for the build's own commands
	cmd.Dir, cmd.WaitDelay = c.Dir, time.Second
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(writingVariables, name)
	})
	// CMake's and Meson's "cc" may be a link to ccache, which would count the call.
	cmd.Env = append(cmd.Env, "CCACHE_DISABLE=1")
	text, complaints := &limitedBuffer{full: cancel}, &limitedBuffer{full: cancel}
	cmd.Stdout, cmd.Stderr = text, complaints
	switch err := cmd.Run(); {
	case err == nil:
		return text.buffer.Bytes(), nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, fmt.Errorf("%s ran for more than %v", c.Compiler, maxTime)
	case text.overflowed:
		return nil, fmt.Errorf("%s printed more than %d MiB", c.Compiler, maxOutput>>20)
	default:
		return nil, explain(c.Compiler, complaints.buffer.String(), err)
	}
}

// errorLine matches "a.c:1:2: error: ..." and "a.c(1): fatal error C1083: ...", but no file that is named error.h.
var errorLine = regexp.MustCompile(`\berror( \w+)? ?:`)

// explain prefers the compiler's first error to its exit status.
func explain(compiler, complaints string, err error) error {
	for line := range strings.Lines(complaints) {
		if errorLine.MatchString(line) {
			return errors.New(strings.TrimSpace(line))
		}
	}
	if errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("%s is not on the PATH", compiler)
	}
	return fmt.Errorf("%s: %w", compiler, err)
}

type limitedBuffer struct {
	buffer     bytes.Buffer
	full       func()
	overflowed bool
}

func (b *limitedBuffer) Write(data []byte) (int, error) {
	if b.buffer.Len()+len(data) > maxOutput {
		b.overflowed = true
		b.full()
		return 0, io.ErrShortWrite
	}
	return b.buffer.Write(data)
}
