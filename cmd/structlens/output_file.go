package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"
)

// descriptorPath matches the names of files that the shell has opened for us.
var descriptorPath = regexp.MustCompile(`^/(dev|proc/\w+)/fd/\d+$`)

// writeFile writes a result to a path that is none of the inputs. A regular file is
// replaced whole or not at all; a stream, a device or a pipe is appended to.
func writeFile(path string, inputs []string, render func(io.Writer) error) error {
	old, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return replaceFile(followLinks(path), nil, render)
	}
	if err != nil {
		return err
	}
	isOld := func(info fs.FileInfo, err error) bool { return err == nil && os.SameFile(info, old) }
	switch {
	case old.Mode().IsRegular() && slices.ContainsFunc(inputs, func(input string) bool { return isOld(os.Stat(input)) }):
		return errors.New("it is one of the inputs")
	case isOld(os.Stdout.Stat()):
		return render(os.Stdout)
	case isOld(os.Stderr.Stat()):
		return render(os.Stderr)
	case old.Mode().Perm()&0o222 == 0: // the system would let root write to it
		return errors.New("it is read-only")
	}
	// Renaming over a file needs no permission to write to it, so opening it comes first.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	if !old.Mode().IsRegular() || descriptorPath.MatchString(path) {
		return errors.Join(render(file), file.Close())
	}
	_ = file.Close() // nothing was written
	return replaceFile(followLinks(path), old, render)
}

// followLinks returns where a chain of symbolic links ends, though no file may be there
// yet. The chain must not be a loop.
func followLinks(path string) string {
	target, err := os.Readlink(path)
	if err != nil {
		return path
	}
	if !filepath.IsAbs(target) {
		dir, _ := filepath.Split(path)
		target = dir + target // Join would resolve ".." without regard to linked folders
	}
	return followLinks(target)
}

// replaceFile writes beside a file, which need not exist, and then renames.
func replaceFile(path string, old fs.FileInfo, render func(io.Writer) error) error {
	temporary, mode := fmt.Sprintf("%s.%d.tmp", path, os.Getpid()), fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	defer removeOnSignal(temporary)()
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if old != nil {
		_ = file.Chmod(mode) // undoes the umask, on the file systems that have modes
	}
	err = errors.Join(render(file), file.Close())
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary) // the first error is the one to report
	}
	return err
}

// removeOnSignal has an interrupted run remove a file as it ends, until stop is called.
func removeOnSignal(path string) (stop func()) {
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	go func() {
		if number, ok := (<-signals).(syscall.Signal); ok {
			_ = os.Remove(path) // it may not exist yet, or any more
			os.Exit(128 + int(number))
		}
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
	}
}
