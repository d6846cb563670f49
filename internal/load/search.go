package load

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"syscall"

	"github.com/structlens/structlens/internal/dwarfread"
	"github.com/structlens/structlens/internal/load/object"
	"github.com/structlens/structlens/internal/mapped"
)

// search looks for a file in several places, and remembers them for the
// message if it is in none.
type search struct {
	binary *binary
	paths  []string
	tried  []string
}

// try offers the file at path to accept, and keeps it open if accept takes it.
func (s *search) try(path string, accept func(data []byte) error) bool {
	real := realPath(path)
	if slices.Contains(s.paths, real) {
		return false
	}
	s.paths = append(s.paths, real)
	file, err := mapped.Open(path)
	if err == nil {
		s.binary.noteOpened(path)
		err = mapped.Guard(func() error { return offer(file.Data, accept) })
		if err == nil {
			s.binary.opened = append(s.binary.opened, file)
			return true
		}
		file.Close()
	}
	s.note(path, err)
	return false
}

// note remembers a place that was tried in vain.
func (s *search) note(path string, err error) {
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		path = fmt.Sprintf("%s (%v)", path, err)
	}
	s.tried = append(s.tried, path)
}

func offer(data []byte, accept func(data []byte) error) (err error) {
	if wrapperFor(data) != nil {
		if data, err = unwrap(data); err != nil {
			return err
		}
	}
	switch {
	case isLFSPointer(data):
		return errLFSPointer
	case isPortablePDB(data):
		return errPortablePDB
	default:
		return accept(data)
	}
}

// tryObject returns the binary at path, or the part of a universal one, that
// matches accepts.
func (s *search) tryObject(path string, matches func(f *object.File, data []byte) bool) (found *object.File) {
	s.try(path, func(data []byte) (err error) {
		parts := []object.Member{{Data: data}}
		if object.IsFat(data) {
			parts, err = object.FatSlices(data)
		}
		for _, part := range parts {
			parse := parserFor(part.Data)
			if parse == nil {
				return ErrNotBinary
			}
			var f *object.File
			f, err = parse(part.Data)
			switch {
			case err != nil:
			case !matches(f, part.Data):
				err = dwarfread.ErrOtherBuild
			case f.Sections.UnitBytes() == 0 && f.Sections["str"].Len() == 0:
				err = ErrNoDebugInfo
			default:
				found = f
				return nil
			}
		}
		return err
	})
	return found
}

// places ends a message with where the search looked.
func (s *search) places() string {
	if len(s.tried) == 0 {
		return ""
	}
	return "; tried " + strings.Join(s.tried, ", ")
}
