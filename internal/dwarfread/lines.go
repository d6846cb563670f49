package dwarfread

import (
	"path"

	"github.com/zeebo/xxh3"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// lineSource is the place of a line table.
type lineSource struct {
	source *source
	offset uint64
}

// fileTable is the list of files in a line table's header. It is read when
// the unit's first record asks, and a path is joined when one needs it.
type fileTable struct {
	loaded bool
	dirs   []folder
	names  []fileName
}

type folder struct {
	name []byte
	hash uint64 // of the name, and of the unit's own directory
}

func (u *unit) folder(name []byte) folder {
	return folder{name, mix(xxh3.HashString(u.origin.Dir), xxh3.Hash(name)) | 1}
}

type fileName struct {
	name []byte
	dir  uint64
	md5  []byte
	file *sourceFile
}

// sourceFile is a resolved path, shared by the units of one worker.
type sourceFile struct {
	model.Site
	print uint64
}

var noFile = &sourceFile{}

func (u *unit) fileTable() *fileTable {
	if u.files == nil {
		u.files = u.sharedFileTable()
	}
	if !u.files.loaded {
		u.files.loaded = true
		if u.lines.source != nil && len(u.lines.source.line) > 0 && !u.readFileTable() {
			u.fail(u.root, "the unit's line table is damaged")
		}
	}
	return u.files
}

// sharedFileTable serves the units that others refer to. Many partial units or
// type units use one line table.
func (u *unit) sharedFileTable() *fileTable {
	f, key := u.worker.foreignUnits(u.source), fileTableKey{u.lines, u.origin.Dir}
	if f.files[key] == nil {
		f.files[key] = new(fileTable)
	}
	return f.files[key]
}

type fileTableKey struct {
	lineSource
	dir string
}

// folders returns the directories in the unit's line table.
func (u *unit) folders() []string {
	dirs := u.fileTable().dirs
	folders := make([]string, 0, len(dirs))
	for _, dir := range dirs {
		if len(dir.name) == 0 {
			continue
		}
		if u.worker.folders.get(dir.hash) == "" {
			u.worker.folders.set(dir.hash, prose.PrintablePath(dir.name))
		}
		folders = append(folders, u.worker.folders.get(dir.hash))
	}
	return folders
}

// sourceFile returns the file with the given number in the unit's line table.
func (u *unit) sourceFile(number int64) *sourceFile {
	t := u.fileTable()
	if uint64(number) >= uint64(len(t.names)) || len(t.names[number].name) == 0 {
		return noFile
	}
	f := &t.names[number]
	if f.file == nil {
		if f.dir < uint64(len(t.dirs)) {
			f.file = u.internFile(t.dirs[f.dir], f)
		} else {
			f.file = u.internFile(u.folder(nil), f)
		}
	}
	return f.file
}

func (u *unit) internFile(dir folder, f *fileName) *sourceFile {
	// Units may have been built from different versions of one file.
	key := mix(dir.hash+xxh3.Hash(f.md5), xxh3.Hash(f.name)) | 1
	if file := u.worker.files.get(key); file != nil {
		return file
	}
	joined := prose.PrintablePath(f.name)
	if !model.IsAbsolute(joined) {
		joined = path.Join(prose.PrintablePath(dir.name), joined)
	}
	file := &sourceFile{Site: model.SiteOf(joined, u.origin.Dir)}
	file.MD5, file.print = string(f.md5), xxh3.HashString(file.Path())
	u.worker.files.set(key, file)
	return file
}

// lineHeaders returns .debug_line. Of a compressed one it keeps only the start of each
// table, which is a hundredth of it.
func (s *source) lineHeaders() ([]byte, error) {
	if s.Line.Inflate == nil {
		return s.Line.Data, nil
	}
	stream, err := s.Line.Inflate()
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	var headers, table []byte
	s.lineStarts = map[uint64]int{}
	for at := int64(0); at < s.Line.Size; at += int64(len(table)) {
		if table, err = s.appendUnit(table[:0], stream, s.Line.Size-at); err != nil {
			return nil, err
		}
		c := cursor{data: table, bigEndian: s.BigEndian}
		_, offsetSize := c.initialLength()
		if version := c.uint(2); version >= 5 {
			c.skip(2) // address and segment sizes
		}
		c.skip(c.uint(int(offsetSize)))
		s.lineStarts[uint64(at)], headers = len(headers), append(headers, table[:c.pos]...)
	}
	return headers, expectEnd(stream)
}

// readFileTable reads a line table's header (DWARF 5, section 6.2.4).
func (u *unit) readFileTable() (ok bool) {
	s, t := u.lines.source, u.files
	c := cursor{data: s.line, bigEndian: s.BigEndian}
	if start, known := s.lineStarts[u.lines.offset]; known {
		c.pos = start
	} else if s.lineStarts == nil {
		c.skip(u.lines.offset)
	} else {
		return false
	}
	c.data, c.pos = c.data[c.pos:], 0 // keeps the offsets of inline strings small
	f := u.format
	_, f.offsetSize = c.initialLength()
	version := c.uint(2)
	if version >= 5 {
		c.skip(2) // address and segment sizes
	}
	c.skip(uint64(f.offsetSize) + 4) // header length and line parameters
	if version >= 4 {
		c.skip(1) // operations per instruction
	}
	c.skip(max(c.uint(1), 1) - 1) // opcode lengths

	if version >= 5 {
		u.readPathList(&c, f, func(dir fileName) { t.dirs = append(t.dirs, u.folder(dir.name)) })
		if len(t.dirs) > 0 && prose.PrintablePath(t.dirs[0].name) == u.origin.Dir {
			t.dirs[0] = u.folder(nil)
		}
		u.readPathList(&c, f, func(file fileName) { t.names = append(t.names, file) })
		return !c.bad
	}
	t.dirs, t.names = append(t.dirs, u.folder(nil)), append(t.names, fileName{}) // both count from 1
	for dir := c.cstring(); len(dir) > 0; dir = c.cstring() {
		t.dirs = append(t.dirs, u.folder(dir))
	}
	for name := c.cstring(); len(name) > 0; name = c.cstring() {
		t.names = append(t.names, fileName{name: name, dir: c.uleb()})
		c.uleb() // time
		c.uleb() // size
	}
	return !c.bad
}

// readPathList reads the directories or the files of a DWARF 5 line table.
func (u *unit) readPathList(c *cursor, f format, add func(fileName)) {
	const contentPath, contentDirectory, contentMD5 = 1, 2, 5
	type column struct {
		content uint64
		encoding
	}
	columns := make([]column, c.uint(1))
	for i := range columns {
		columns[i] = column{c.uleb(), f.encoding(c.uleb())}
	}
	for count := c.uleb(); count > 0 && !c.bad; count-- {
		start := c.pos
		var row fileName
		for _, col := range columns {
			at := c.pos
			switch value, kind := c.read(col.encoding, f); col.content {
			case contentPath:
				var ok bool
				if row.name, ok = u.resolveText(u.lines.source, c.data, value, kind); !ok {
					c.fail()
				}
			case contentDirectory:
				row.dir = value
			case contentMD5:
				row.md5 = c.data[at:c.pos]
			}
		}
		if c.pos == start {
			c.fail() // rows of no size would let a short table claim any number
		}
		add(row)
	}
}
