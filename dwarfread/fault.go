package dwarfread

import (
	"errors"
	"runtime/debug"
)

// ErrFileChanged is the error for an input that shrinks while it is mapped.
var ErrFileChanged = errors.New("the file changed while it was being read; try again when it is complete")

// WithMapping runs a job that reads mapped files, and turns the memory fault
// from one that has shrunk into ErrFileChanged.
func WithMapping(job func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = ErrFileChanged
		default:
			panic(cause)
		}
	}()
	return job()
}
