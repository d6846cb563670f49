// Package mapped reads files through memory, and survives one that changes meanwhile.
package mapped

import (
	"bytes"
	"errors"
	"runtime/debug"
)

// ErrFileChanged is the error for an input that shrinks while it is mapped.
var ErrFileChanged = errors.New("the file changed while it was being read; try again when it is complete")

// ErrZeroFilled is the error for an input that has its full size but not all its contents.
var ErrZeroFilled = errors.New("it ends in zeros, as an unfinished copy does; copy or build it again")

// IsZeroFilled reports whether a table ends in more zeros than any entry has. Read
// as it is, it would pass for one without sections or names.
func IsZeroFilled(table []byte) bool { return bytes.HasSuffix(table, make([]byte, 64)) }

// Guard runs a job that reads mapped files, and turns the memory fault
// from one that has shrunk into ErrFileChanged.
func Guard(job func() error) (err error) {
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
