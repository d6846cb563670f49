// Package object reads the containers that hold debug info, ELF, PE/COFF, Mach-O and
// WebAssembly, into one form: the target, the debug sections inflated on demand and
// relocated, the pointers to debug info kept elsewhere, and the loaded image.
package object

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/structlens/structlens/internal/dwarfread"
	"github.com/structlens/structlens/internal/mapped"
	"github.com/structlens/structlens/internal/pdbread"
	"github.com/structlens/structlens/model"
)

// File is one executable, library, object or debug file. It aliases the bytes
// that it was parsed from.
type File struct {
	Format string // "ELF", "PE", "COFF", "Mach-O" or "WebAssembly"
	Target *model.Target
	Linked bool
	// Executable is set for a linked file that is a program, not a library.
	Executable bool

	Sections Sections
	Split    Sections       // those of a .dwo or .dwp file
	CodeView pdbread.Object // of a COFF object
	BTF      BTF            // of an ELF file
	HasCTF   bool           // which is not read

	BuildID    []byte // the GNU build ID, or the Mach-O UUID
	DebugLink  *Link  // to a separate debug file
	Supplement *Link  // to the file that dwz moved shared entries into
	PDB        *Link
	// DebugElsewhere is the path or URL of a WebAssembly module's debug file. Nothing
	// shows whether a file there is from the same build.
	DebugElsewhere string

	Image Image
	// DebugSection returns one that is not among Sections, by its bare name, as it is stored.
	// It is nil if Map is.
	DebugSection func(name string) []byte
	// Map tells where the linker put things. It is nil if the format does not.
	Map func() *Map

	exporter exporter // nil for a format that has no exports
	ownInfo  []byte   // .debug_info, if it is a copy
}

// BTF is the sections in the BPF Type Format.
type BTF struct {
	Types []byte
	// Base outlines the kernel's types, in a module that is to fit several kernels.
	Base []byte
}

// Link names another file and tells how to recognise it.
type Link struct {
	Name string
	ID   []byte // a build ID, checksum or GUID
	CRC  uint32 // of a whole debug file
	Age  uint32 // of a PDB
}

// errTruncated is the error for a file that ends before its headers say.
var errTruncated = errors.New("the file is truncated; copy or build it again")

// Sections holds the DWARF sections that the reader uses, by bare name: "info"
// for .debug_info.
type Sections map[string]dwarfread.Section

// DWARF returns the sections for the reader, crediting their units to path.
func (s Sections) DWARF(path string, target *model.Target) *dwarfread.File {
	return &dwarfread.File{
		Path: path, BigEndian: target.BigEndian,
		Info: s["info"], Types: s["types"], Abbrev: s["abbrev"], Str: s["str"], StrOffsets: s["str_offsets"],
		Line: s["line"], LineStr: s["line_str"], Addr: s["addr"], CUIndex: s["cu_index"], TUIndex: s["tu_index"],
	}
}

// UnitBytes returns the size of all units, after inflating.
func (s Sections) UnitBytes() int64 { return s["info"].Len() + s["types"].Len() }

// dwarfName returns the bare name of a section that the reader uses, or "".
func dwarfName(section string) string {
	if strings.HasPrefix(section, ".text") || strings.HasPrefix(section, ".rel") || section == ".group" {
		return "" // nearly all of a C++ object's
	}
	// MinGW's GCC gives each type unit such a section.
	if strings.HasPrefix(section, ".gnu.linkonce.wi.") {
		return "info"
	} else if strings.HasPrefix(section, ".gnu.linkonce.wt.") {
		return "types"
	}
	for _, prefix := range []string{".debug_", ".zdebug_", "__debug_", "__zdebug_", ".gnu.debuglto_.debug_"} {
		name, ok := strings.CutPrefix(section, prefix)
		if !ok {
			continue
		}
		name, _, _ = strings.Cut(strings.TrimSuffix(name, ".dwo"), "$")
		switch name {
		case "info", "types", "abbrev", "str", "str_offsets", "line", "line_str", "addr", "cu_index", "tu_index":
			return name
		case "str_offs": // Mach-O has room for sixteen characters
			return "str_offsets"
		}
	}
	return ""
}

// isSplit reports whether a debug section belongs to a .dwo or .dwp file.
func isSplit(section string) bool {
	return strings.HasSuffix(section, ".dwo") || strings.HasSuffix(section, "_index")
}

// slice returns size bytes of data from offset.
func slice(data []byte, offset, size uint64) ([]byte, error) {
	if offset > uint64(len(data)) || size > uint64(len(data))-offset {
		return nil, errTruncated
	}
	return data[offset : offset+size : offset+size], nil
}

// cstring returns the text in table from offset to the next NUL.
func cstring(table []byte, offset uint64) []byte {
	text, _, _ := bytes.Cut(table[min(offset, uint64(len(table))):], []byte{0})
	return text
}

// Debug info shrinks about fivefold, so a claim far beyond that is a bomb.
const (
	maxInflationRatio = 200
	alwaysInflated    = 64 << 20
)

// InflationLimit returns how large data of a given size may become.
func InflationLimit(compressed int) int64 {
	return max(alwaysInflated, int64(compressed)*maxInflationRatio)
}

type decompressor func(io.Reader) (io.ReadCloser, error)

// InflateZstd opens a Zstandard stream.
func InflateZstd(r io.Reader) (io.ReadCloser, error) {
	d, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(false), zstd.WithDecoderMaxWindow(1<<27))
	if err != nil {
		return nil, err
	}
	return d.IOReadCloser(), nil
}

func compressedSection(data []byte, size uint64, open decompressor) (dwarfread.Section, error) {
	if size > uint64(InflationLimit(len(data))) {
		return dwarfread.Section{}, fmt.Errorf("%d compressed bytes claim to hold %d, over the limit of %d times", len(data), size, maxInflationRatio)
	}
	return dwarfread.Section{
		Size: int64(size),
		Inflate: func() (io.ReadCloser, error) {
			compressed := bytes.NewReader(data)
			stream, err := open(compressed)
			return &inflater{stream, compressed, data}, err
		},
	}, nil
}

// inflater lets go of the compressed bytes as it passes them.
type inflater struct {
	io.ReadCloser
	compressed *bytes.Reader
	held       []byte
}

// Read may be called on a goroutine that has no guard of its own.
func (r *inflater) Read(into []byte) (n int, err error) {
	const step = 2 << 20
	if passed := len(r.held) - r.compressed.Len(); passed > step {
		mapped.Done(r.held[:passed])
		r.held = r.held[passed:]
	}
	err = mapped.Guard(func() (err error) {
		n, err = r.ReadCloser.Read(into)
		return err
	})
	return n, err
}

// plainSection wraps the contents of a section, which may be compressed in the
// GNU style that marks it by name.
func plainSection(name string, data []byte) (dwarfread.Section, error) {
	const headerSize = len("ZLIB") + 8
	if !strings.Contains(name, "zdebug_") || len(data) < headerSize || string(data[:4]) != "ZLIB" {
		return dwarfread.Section{Data: data}, nil
	}
	return compressedSection(data[headerSize:], readUint(data[4:headerSize], true), zlib.NewReader)
}

// readUint decodes up to eight bytes.
func readUint(data []byte, bigEndian bool) (value uint64) {
	switch {
	case len(data) == 8 && !bigEndian:
		return le.Uint64(data)
	case len(data) == 4 && !bigEndian:
		return uint64(le.Uint32(data))
	}
	for i, b := range data {
		if bigEndian {
			value = value<<8 | uint64(b)
		} else {
			value |= uint64(b) << (8 * i)
		}
	}
	return value
}

// readInt decodes up to eight bytes as a signed number.
func readInt(data []byte, bigEndian bool) int64 {
	unused := 64 - 8*len(data)
	return int64(readUint(data, bigEndian)) << unused >> unused
}

func writeUint(data []byte, value uint64, bigEndian bool) {
	if len(data) == 4 && !bigEndian {
		le.PutUint32(data, uint32(value))
		return
	}
	for i := range data {
		if bigEndian {
			data[len(data)-1-i] = byte(value >> (8 * i))
		} else {
			data[i] = byte(value >> (8 * i))
		}
	}
}

// guarded runs one of the standard library's parsers, which may panic on a
// damaged file.
func guarded[T any](parse func(io.ReaderAt) (T, error), data []byte) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("its headers are damaged: %v", cause)
		}
	}()
	result, err = parse(bytes.NewReader(data))
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		err = errTruncated
	case err != nil:
		err = fmt.Errorf("its headers are damaged: %w", err)
	}
	return result, err
}

// findTarget returns the target for a machine, with or without rules.
func findTarget(arch, system string, pointer model.Bytes, bigEndian bool) *model.Target {
	const smallestWord = 4 // of a file, also for a 16-bit machine
	if t := model.FindTarget(arch + "-" + system); t != nil && t.BigEndian == bigEndian && max(t.Pointer, smallestWord) == pointer {
		return t
	}
	return model.UnknownTarget(arch, system, pointer, bigEndian)
}
