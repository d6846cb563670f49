// Package compdb reads a compilation database, compile_commands.json, as its format
// and the compilers define it, and runs a unit's own preprocessor.
//
// Paths have forward slashes, whichever system wrote them.
package compdb

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/structlens/structlens/model"
)

// Entry is one run of a compiler. A file may have several.
type Entry struct {
	// Directory and File are absolute.
	Directory, File string
	// Arguments has the command line as words, or else Command has it as text.
	Arguments []string
	Command   string
}

// Parse reads a database that lies in dir.
func Parse(raw []byte, dir string) (entries []Entry, err error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err == nil {
		err = json.Unmarshal(text, &entries)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("it has an unexpected %s before byte %d", mismatch.Value, mismatch.Offset)
	}
	if err != nil {
		return nil, err
	}
	for i := range entries {
		e := &entries[i]
		if e.File == "" || e.Command == "" && len(e.Arguments) == 0 {
			return nil, fmt.Errorf(`entry %d needs "file", and "command" or "arguments"`, i+1)
		}
		e.Directory = Resolve(dir, e.Directory)
		e.File = Resolve(e.Directory, e.File)
	}
	return entries, nil
}

// Resolve returns the clean absolute path of a file that is named from a folder.
func Resolve(dir, file string) string {
	return path.Clean(model.Site{File: model.WithSlashes(file), Dir: dir}.Path())
}
