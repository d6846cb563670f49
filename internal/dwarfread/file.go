package dwarfread

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/structlens/structlens/internal/mapped"
	"github.com/structlens/structlens/internal/parallel"
	"github.com/structlens/structlens/model"
)

// Section is one DWARF section, with its relocations applied.
type Section struct {
	Data []byte
	// Inflate, for a compressed section, replaces Data. Each call starts a new
	// stream of Size bytes.
	Inflate func() (io.ReadCloser, error)
	Size    int64
}

// Len returns the size of the section's contents.
func (s Section) Len() int64 {
	if s.Inflate != nil {
		return s.Size
	}
	return int64(len(s.Data))
}

// Bytes returns the contents of the section, inflating them if need be.
func (s Section) Bytes() ([]byte, error) {
	if s.Inflate == nil {
		return s.Data, nil
	}
	stream, err := s.Inflate()
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	data := make([]byte, s.Size)
	if err := readFull(stream, data); err != nil {
		return nil, err
	}
	return data, expectEnd(stream)
}

// readFull fills data from a stream that is being inflated.
func readFull(stream io.Reader, data []byte) error {
	_, err := io.ReadFull(stream, data)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("shorter than its header says")
	}
	return err
}

// expectEnd reads past the last byte, which makes a stream verify its checksum.
func expectEnd(stream io.Reader) error {
	_, err := io.ReadFull(stream, make([]byte, 1))
	switch {
	case err == nil:
		return errors.New("longer than its header says")
	case errors.Is(err, io.EOF):
		return nil
	default:
		return err
	}
}

// File is the DWARF of one binary, or of a part that was split from it.
type File struct {
	Path      string // the input that its units are credited to
	BigEndian bool
	// Linked is set if its addresses are final.
	Linked bool
	// UniqueStrings promises that Str holds no string twice, and that the
	// Scanner reads no other such file. An offset then identifies a string.
	UniqueStrings bool
	// Wanted, if not nil, has the linker's names of the only functions and variables to read.
	Wanted map[string]bool

	Info, Types, Abbrev, Str, StrOffsets, Line, LineStr, Addr Section

	// RangeSection, if not nil, asks for the code of each unit. It returns "ranges" or "rnglists".
	RangeSection func(name string) []byte

	// Supplement holds what dwz moved out of this file.
	Supplement *File

	// Skeletons, for a .dwo or .dwp file, are the units in the binary that its
	// own units complete, by ID. The index sections are those of a .dwp file.
	Skeletons        map[uint64]*Skeleton
	CUIndex, TUIndex Section
}

// Skeleton is a unit whose entries lie in a .dwo or .dwp file.
type Skeleton struct {
	ID   uint64
	Name string // of the .dwo file
	Unit *model.Unit

	lines     lineSource
	addresses addressTable
}

// sectionID tells the two sections that hold units apart.
type sectionID uint8

const (
	infoSection sectionID = iota
	typesSection
)

func (s sectionID) String() string { return [...]string{".debug_info", ".debug_types"}[s] }

// source is a File while it is being scanned.
type source struct {
	*File
	supplement *source

	// These are set by loadTables.
	abbrev, str, strOffsets, line, lineStr []byte
	lineStarts                             map[uint64]int // where in line each table lies, if that has only headers
	contributions                          map[unitKey]contribution

	// addr is inflated when a variable first needs it.
	addr func() ([]byte, error)
	// So are these, when a unit does.
	ranges, rangeLists func() []byte

	// directory is built on the first reference from one unit to another.
	directory func() (*directory, error)
	linked    atomic.Bool // set when that happens

	foreign []foreignUnits // by worker

	mutex     sync.Mutex
	units     map[unitKey]*model.Unit
	skeletons []*Skeleton
	completed []*Skeleton
	statics   []*model.Static
	code      []CodeRange
	versions  uint8 // one bit for each DWARF version met
}

// unitKey is the place of a unit in its file.
type unitKey struct {
	section sectionID
	offset  int64
}

func newSource(file *File, workers int) *source {
	s := &source{File: file, foreign: make([]foreignUnits, workers), units: map[unitKey]*model.Unit{}}
	s.ranges = sync.OnceValue(func() []byte { return file.RangeSection("ranges") })
	s.rangeLists = sync.OnceValue(func() []byte { return file.RangeSection("rnglists") })
	s.addr = sync.OnceValues(file.Addr.Bytes)
	s.directory = sync.OnceValues(s.readDirectory)
	if file.Supplement != nil {
		s.supplement = newSource(file.Supplement, workers)
	}
	return s
}

func (s *source) section(id sectionID) Section {
	if id == typesSection {
		return s.Types
	}
	return s.Info
}

// loadTables gets the sections that units refer to, and those of a supplementary file.
func (s *source) loadTables() error {
	tables := []struct {
		name string
		get  func() ([]byte, error)
		to   *[]byte
	}{
		{".debug_str", s.Str.Bytes, &s.str},
		{".debug_line", s.lineHeaders, &s.line},
		{".debug_abbrev", s.Abbrev.Bytes, &s.abbrev},
		{".debug_str_offsets", s.StrOffsets.Bytes, &s.strOffsets},
		{".debug_line_str", s.LineStr.Bytes, &s.lineStr},
	}
	errs, batch := make([]error, len(tables)), len(tables)
	if s.Str.Inflate != nil {
		batch = 1 // only inflating is worth another core
	}
	parallel.For(len(tables), batch, func(i int) {
		errs[i] = mapped.Guard(func() (err error) {
			if *tables[i].to, err = tables[i].get(); err != nil {
				return fmt.Errorf("%s: %w", tables[i].name, err)
			}
			return nil
		})
	})
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	if mapped.IsZeroFilled(s.str) || mapped.IsZeroFilled(s.strOffsets) {
		return mapped.ErrZeroFilled
	}
	if s.supplement != nil {
		if err := s.supplement.loadTables(); err != nil {
			return fmt.Errorf("supplementary file: %w", err)
		}
	}
	return s.readPackageIndexes()
}
