package dwarfread

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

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
	if _, err := io.ReadFull(stream, data); err != nil {
		return nil, err
	}
	return data, expectEnd(stream)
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
	// UniqueStrings promises that Str holds no string twice, and that the
	// Scanner reads no other such file. An offset then identifies a string.
	UniqueStrings bool

	Info, Types, Abbrev, Str, StrOffsets, Line, LineStr Section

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

	lines lineSource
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
	number     int64 // tells sources apart without keeping them alive

	// These are set by loadTables.
	abbrev, str, strOffsets, line, lineStr []byte
	contributions                          map[unitKey]contribution
	loadTables                             func() error

	// directory is built on the first reference from one unit to another.
	directory func() (*directory, error)
	linked    chan struct{} // closed when that happens

	foreign []foreignUnits // by worker

	mutex     sync.Mutex
	units     map[unitKey]*model.Unit
	skeletons []*Skeleton
	completed []*Skeleton
	versions  uint8 // one bit for each DWARF version met
}

// unitKey is the place of a unit in its file.
type unitKey struct {
	section sectionID
	offset  int64
}

var sources atomic.Int64

func newSource(file *File, workers int) *source {
	s := &source{
		File: file, number: sources.Add(1), linked: make(chan struct{}),
		foreign: make([]foreignUnits, workers), units: map[unitKey]*model.Unit{},
	}
	s.loadTables = sync.OnceValue(s.readTables)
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

func (s *source) readTables() (err error) {
	for _, table := range []struct {
		name string
		from Section
		to   *[]byte
	}{
		{".debug_abbrev", s.Abbrev, &s.abbrev},
		{".debug_str", s.Str, &s.str},
		{".debug_str_offsets", s.StrOffsets, &s.strOffsets},
		{".debug_line", s.Line, &s.line},
		{".debug_line_str", s.LineStr, &s.lineStr},
	} {
		if *table.to, err = table.from.Bytes(); err != nil {
			return fmt.Errorf("%s: %w", table.name, err)
		}
	}
	if IsZeroFilled(s.str) || IsZeroFilled(s.strOffsets) {
		return ErrZeroFilled
	}
	if !s.UniqueStrings {
		warm(s.str)
		warm(s.strOffsets)
	}
	if s.supplement != nil {
		if err := s.supplement.loadTables(); err != nil {
			return fmt.Errorf("supplementary file: %w", err)
		}
	}
	return s.readPackageIndexes()
}

// warm brings a small table into the cache. Reading all of it in order takes less
// time than the misses of looking names up here and there.
func warm(table []byte) {
	const fitsInCache = 4 << 20
	if len(table) <= fitsInCache {
		bytes.Count(table, []byte{0})
	}
}
