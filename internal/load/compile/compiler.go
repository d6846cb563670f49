package compile

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/structlens/structlens/model"
)

// compiler is a program that takes GCC's flags.
type compiler struct {
	command  []string
	variable string // in which the user has named it, if any
	clang    bool
	target   *model.Target // its own; nil if that has no rules
}

// variables are those that may name the compiler of each language, the better first.
// The driver for one language also compiles the other, and for the same machine.
var variables = map[language][]string{inC: {"CC", "CXX"}, inCPlusPlus: {"CXX", "CC"}}

var usualNames = map[language][]string{inC: {"cc", "gcc"}, inCPlusPlus: {"c++", "g++"}}

// usualCompiler returns the user's choice, or else the machine's.
func usualCompiler(ctx context.Context, in language) (compiler, error) {
	for _, variable := range variables[in] {
		if value := strings.TrimSpace(os.Getenv(variable)); value != "" {
			command, err := commandIn(value)
			if err != nil {
				return compiler{}, fmt.Errorf("cannot run the compiler in $%s: %w", variable, err)
			}
			c := identify(ctx, command...)
			c.variable = variable
			return c, nil
		}
	}
	if name := firstInstalled(append(usualNames[in], clangNames()...)); name != "" {
		return identify(ctx, name), nil
	}
	return compiler{}, fmt.Errorf("it is source code, and no compiler was found; install %s or clang, or name one in $%s", usualNames[in][1], variables[in][0])
}

// commandIn reads a program with any flags. A path alone needs no quotes, even on Windows.
func commandIn(value string) ([]string, error) {
	if _, err := exec.LookPath(value); err == nil {
		return []string{value}, nil
	}
	command, err := shellquote.Split(value)
	if err == nil && len(command) == 0 {
		err = exec.ErrNotFound
	}
	if err == nil {
		_, err = exec.LookPath(command[0])
	}
	return command, err
}

// clangNames has those under which Debian installs each version too, the newest first.
func clangNames() []string {
	const newest, oldest = 30, 11
	names := []string{"clang"}
	for version := newest; version >= oldest; version-- {
		names = append(names, "clang-"+strconv.Itoa(version))
	}
	return names
}

func firstInstalled(names []string) string {
	for _, name := range names {
		if _, err := exec.LookPath(name); err == nil {
			return name
		}
	}
	return ""
}

var targetLine = regexp.MustCompile(`(?m)^Target: (\S+)`)

// identify asks a compiler what it is. One that does not say is taken for GCC, and
// speaks for itself when it is run.
func identify(ctx context.Context, command ...string) compiler {
	ask := exec.CommandContext(ctx, command[0], append(slices.Clone(command[1:]), "-v")...)
	ask.Env = append(os.Environ(), "LC_ALL=C")
	answer, _ := ask.CombinedOutput()
	c := compiler{command: command, clang: model.ParseProducer(string(answer)).Compiler == model.Clang}
	if match := targetLine.FindSubmatch(answer); match != nil {
		c.target = model.FindTarget(string(match[1]))
	}
	return c
}

// debugFlags have every type described in full, though nothing uses it.
func (c compiler) debugFlags(in language) []string {
	flags := []string{"-g", "-fno-eliminate-unused-debug-types"}
	switch {
	case c.clang:
		return append(flags, "-fstandalone-debug")
	case c.target != nil && c.target.Arch == "avr":
		flags = append(flags, "-gdwarf-4") // its default is stabs
	}
	if in == inCPlusPlus {
		flags = append(flags, "-femit-class-debug-always")
	}
	return flags
}
