package load

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/load/compile"
	"github.com/structlens/structlens/internal/load/object"
	"github.com/structlens/structlens/internal/mapped"
)

var errEmpty = errors.New("the file is empty; build it again")

func isNamedAsObject(name string) bool {
	return slices.Contains([]string{".o", ".obj", ".ko"}, filepath.Ext(strings.TrimSuffix(name, ")")))
}

// unreadObject is the error for an object whose types can be read only once it is linked.
type unreadObject struct{ form, otherwise string }

func (e unreadObject) Error() string {
	return fmt.Sprintf("%v: it is %s; give the linked binary, or %s", ErrNoDebugInfo, e.form, e.otherwise)
}

func (unreadObject) Unwrap() error { return ErrNoDebugInfo }

func isNamedAsBinary(name string) bool {
	extensions := []string{".a", ".lib", ".so", ".dll", ".dylib", ".exe", ".elf", ".pdb", ".debug", ".wasm"}
	return isNamedAsObject(name) || slices.Contains(extensions, strings.ToLower(filepath.Ext(name)))
}

var (
	errLFSPointer  = errors.New("it is a Git LFS pointer, not the file itself; run `git lfs pull`")
	errPortablePDB = fmt.Errorf("%w that structlens reads: it is a .NET portable PDB, which describes no native types", ErrNotBinary)
)

func isLFSPointer(data []byte) bool { return bytes.HasPrefix(data, []byte("version https://git-lfs.")) }

func isPortablePDB(data []byte) bool { return bytes.HasPrefix(data, []byte("BSJB")) }

// describeOther says what to do about a file that no reader takes.
func describeOther(name string, data []byte) error {
	starts := func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) }
	switch {
	case len(data) == 0 && isNamedAsObject(name):
		return errEmpty
	case len(data) == 0:
		return fmt.Errorf("%w: %s", ErrNotBinary, errEmpty.Error())
	case isLFSPointer(data) && isNamedAsBinary(name):
		return errLFSPointer
	case isLFSPointer(data):
		return fmt.Errorf("%w: %s", ErrNotBinary, errLFSPointer.Error())
	case isPortablePDB(data):
		return errPortablePDB
	case compile.IsSource(name):
		return fmt.Errorf("%w but source code; compile it with `cc -g -fno-eliminate-unused-debug-types -c` and give the object", ErrNotBinary)
	case mapped.IsZeroFilled(data) && isNamedAsObject(name):
		return mapped.ErrZeroFilled
	case starts("BC\xc0\xde"), starts("\xde\xc0\x17\x0b"):
		return unreadObject{"LLVM bitcode", "build without -flto"}
	case object.IsLinkTimeCOFF(data):
		return unreadObject{"MSVC's /GL code", "build without /GL"}
	case object.IsARM64EC(data):
		return unreadObject{"ARM64EC code", "check the x64 build, whose layouts it shares"}
	default:
		return fmt.Errorf("%w; give an ELF, PE, Mach-O or WebAssembly file, a PDB, BTF, a C or C++ source, a static library, a snapshot or a folder of them", ErrNotBinary)
	}
}
