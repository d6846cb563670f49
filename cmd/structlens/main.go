// Command structlens reads struct and class layouts out of compiled binaries,
// and holds them against the rules of their ABI.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
)

// The exit statuses.
const (
	statusOK      = 0
	statusFound   = 1 // diff, compat or check did its job, and the answer is no
	statusFailure = 2
)

// errFound ends a command that has reported what it was asked to catch.
var errFound = errors.New("found")

func main() {
	if os.Getenv("GOGC") == "" {
		collectLess()
	}
	os.Exit(run(os.Args[1:], os.Stdout, os.Stderr))
}

func run(arguments []string, stdout, stderr io.Writer) int {
	root := newRoot()
	// Cobra keeps each flag that has a completion for good, which many runs in one
	// process cannot afford. So they are added only when the shell asks.
	if len(arguments) > 0 && strings.HasPrefix(arguments[0], cobra.ShellCompRequestCmd) {
		addCompletions(root)
	}
	root.SetArgs(arguments)
	root.SetOut(stdout)
	root.SetErr(stderr)
	switch err := root.Execute(); {
	case err == nil:
		return statusOK
	case len(flatten(err)) == 0:
		return statusFound
	default:
		printError(stderr, err)
		return statusFailure
	}
}

// printError writes one line for each of the errors that err joins.
func printError(w io.Writer, err error) {
	const most = 20
	lines := flatten(err)
	for _, line := range lines[:min(len(lines), most)] {
		fmt.Fprintln(w, "structlens:", line)
	}
	if len(lines) > most {
		fmt.Fprintf(w, "structlens: and %d more errors\n", len(lines)-most)
	}
}

// flatten lists the failures that err joins. Having found something is none.
func flatten(err error) (list []error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, inner := range joined.Unwrap() {
			list = append(list, flatten(inner)...)
		}
	} else if !errors.Is(err, errFound) {
		list = append(list, err)
	}
	return list
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "structlens",
		Short: "Read struct and class layouts out of headers and compiled binaries",
		Long: `structlens reads struct and class layouts out of headers and compiled binaries
(DWARF in ELF, PE, Mach-O and WebAssembly; PDB; BTF), holds them against the rules of
their ABI, and reports padding, vptr placement and packing.

Exit status: 0 on success, 1 if diff, compat or check found something, 2 on any failure.`,
		Example: `  structlens show wire.h --explain
  structlens audit build/app
  structlens show build/app net::Header --explain
  structlens predict build/app net::Header --abi arm-none,x86_64-msvc`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cmd.SetOut(cmd.ErrOrStderr())
			return errors.Join(cmd.Help(), errors.New("no command given"))
		},
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return usageError(cmd, err) })
	root.AddCommand(newAudit(), newShow(), newPredict(), newDiff(), newCompat(), newSnapshot(), newDecode(), newCheck(), newEmit(), newMan())
	return root
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
}

var needsPath = needs(1, "a PATH: a binary with debug info, a source or header, or a folder")

// needs checks that a command has its arguments.
func needs(least int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, arguments []string) error {
		if len(arguments) < least {
			return usageError(cmd, fmt.Errorf("%s needs %s", cmd.Name(), what))
		}
		return nil
	}
}
