package load

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/ulikunitz/xz"

	"github.com/structlens/structlens/internal/load/btf"
	"github.com/structlens/structlens/internal/load/compile"
	"github.com/structlens/structlens/internal/load/object"
	"github.com/structlens/structlens/internal/load/snapshot"
	"github.com/structlens/structlens/internal/mapped"
	"github.com/structlens/structlens/internal/parallel"
	"github.com/structlens/structlens/internal/pdbread"
	"github.com/structlens/structlens/internal/prose"
)

// maxContainerDepth allows for a compressed universal archive.
const maxContainerDepth = 3

// opener finds the debug info in an input of one format, and has it read.
type opener func(l *loader, in input, data []byte) error

// openerFor tells a file's format by its first bytes. It returns nil for a
// file that is no binary and holds none.
func openerFor(data []byte) opener {
	switch {
	case parserFor(data) != nil:
		return (*loader).readBinary
	case pdbread.IsPDB(data):
		return (*loader).readLonePDB
	case btf.Is(data):
		return (*loader).readLoneBTF
	case snapshot.Is(data):
		return (*loader).readSnapshot
	case object.IsArchive(data):
		return (*loader).readArchive
	case object.IsFat(data):
		return (*loader).readFat
	case object.IsWasmComponent(data):
		return (*loader).readComponent
	case wrapperFor(data) != nil:
		return (*loader).readWrapped
	default:
		return nil
	}
}

func parserFor(data []byte) func([]byte) (*object.File, error) {
	switch {
	case bytes.HasPrefix(data, []byte("\x7fELF")):
		return object.ParseELF
	case object.IsMachO(data):
		return object.ParseMachO
	case object.IsWasm(data):
		return object.ParseWasm
	case object.IsCOFF(data) && !object.IsARM64EC(data):
		return object.ParseCOFF
	default:
		return nil
	}
}

func (l *loader) readContents(in input, data []byte) error {
	open := openerFor(data)
	switch {
	case l.ctx.Err() != nil:
		return l.ctx.Err()
	case open == nil && l.mayCompile(in):
		return l.readSource(in, data)
	case open == nil:
		return describeOther(in.name, data)
	case in.depth >= maxContainerDepth && parserFor(data) == nil:
		return fmt.Errorf("archives and compression nest deeper than the limit of %d", maxContainerDepth)
	default:
		return open(l, in, data)
	}
}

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

// readSnapshot passes over one that is merely found: in a build folder it is a
// baseline, not a product.
func (l *loader) readSnapshot(in input, data []byte) error {
	if in.found {
		return ErrNotBinary
	}
	return l.take(in, snapshotReader{data}, nil)
}

func (l *loader) readArchive(in input, data []byte) error {
	// Archivers flatten those. One that named itself would multiply the work at each level.
	if in.external && object.IsThinArchive(data) {
		return errors.New("it is a thin archive within a thin archive")
	}
	members, err := object.ArchiveMembers(data)
	inputs := memberInputs(in, members)
	parallel.For(len(members), 1, func(i int) { l.settle(inputs[i], l.readMember(inputs[i], members[i])) })
	return err
}

// readComponent passes over the modules without debug info, as every component has some:
// the adapters that its tools have added.
func (l *loader) readComponent(in input, data []byte) error {
	members, err := object.WasmParts(data)
	if err != nil {
		return err
	}
	outcome := errLinked
	for i, member := range memberInputs(in, members) {
		if err := l.readContents(member, members[i].Data); !errors.Is(err, ErrNoDebugInfo) {
			l.settle(member, err)
			outcome = nil
		}
	}
	return outcome
}

func (l *loader) readFat(in input, data []byte) error {
	members, err := object.FatSlices(data)
	for _, m := range members {
		slice := in
		slice.depth++
		err := l.readContents(slice, m.Data)
		if err != nil && m.Name != "" {
			err = fmt.Errorf("for %s: %w", m.Name, err)
		}
		l.settle(slice, err)
	}
	return err
}

func memberInputs(archive input, members []object.Member) (inputs []input) {
	repeats := map[string]int{}
	for _, m := range members {
		in := input{
			name: archive.name + "(" + prose.Printable(m.Name) + ")", path: archive.path, found: true, depth: archive.depth + 1,
			archive: archive.name, member: prose.Printable(m.Name), inNamedArchive: !archive.found || archive.inNamedArchive, external: archive.external,
		}
		repeats[m.Name]++
		if repeats[m.Name] > 1 {
			in.name += fmt.Sprintf("#%d", repeats[m.Name])
		}
		inputs = append(inputs, in)
	}
	return inputs
}

func (l *loader) readMember(in input, m object.Member) error {
	if !m.External {
		return mapped.Guard(func() error { return l.readContents(in, m.Data) })
	}
	in.path, in.external = besides(in.path, m.Name), true
	return l.readPath(in)
}

// besides resolves a path that a file records, relative to that file's folder.
func besides(file, recorded string) string {
	if filepath.IsAbs(recorded) {
		return recorded
	}
	return filepath.Join(filepath.Dir(file), recorded)
}

func wrapperFor(data []byte) func(io.Reader) (io.ReadCloser, error) {
	switch {
	case bytes.HasPrefix(data, []byte("\x1f\x8b")):
		return func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }
	case bytes.HasPrefix(data, []byte("\x28\xb5\x2f\xfd")), bytes.HasPrefix(data, []byte("\x50\x2a\x4d\x18")): // pzstd starts with a frame to skip
		return object.InflateZstd
	case bytes.HasPrefix(data, []byte("\xfd7zXZ\x00")):
		return func(r io.Reader) (io.ReadCloser, error) {
			stream, err := xz.NewReader(r)
			return io.NopCloser(stream), err
		}
	default:
		return nil
	}
}

func (l *loader) readWrapped(in input, data []byte) error {
	contents, err := unwrap(data)
	if err != nil {
		return err
	}
	in.depth++
	return l.readContents(in, contents)
}

func cannotUnwrap(err error) error {
	return fmt.Errorf("decompressing: %w; if it is not damaged, decompress it first", err)
}

// unwrap decompresses a file. Of one that holds no binary, it returns only the
// first bytes.
func unwrap(data []byte) ([]byte, error) {
	const enoughToRecognise = 64
	stream, err := wrapperFor(data)(bytes.NewReader(data))
	if err != nil {
		return nil, cannotUnwrap(err)
	}
	defer stream.Close()
	limit := object.InflationLimit(len(data))
	var contents bytes.Buffer
	_, err = io.CopyN(&contents, stream, enoughToRecognise)
	if err == nil && openerFor(contents.Bytes()) != nil {
		_, err = io.CopyN(&contents, stream, limit)
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, cannotUnwrap(err)
	case int64(contents.Len()) > limit:
		return nil, fmt.Errorf("it decompresses to more than the limit of %d bytes; decompress it first", limit)
	default:
		return contents.Bytes(), nil
	}
}
