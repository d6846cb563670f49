package source

import (
	"bytes"
	"cmp"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/structlens/structlens/model"
)

// maxFileSize is the largest file that is read as source.
const maxFileSize = 16 << 20

// Tree reads source files, each once. It is safe for concurrent use.
type Tree struct {
	fsys     fs.FS
	match    func(f *File, raw, text []byte) Match
	files    memo[string, *File] // nil for one that cannot be read
	real     memo[string, string]
	isSystem memo[string, bool] // by folder
	stubs    memo[string, *File]
	lookups  memo[lookup, result]
	folders  memo[string, *folder]
}

// memo works out the value of each key once.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) get(key K, compute func() V) V {
	once, known := m.values.Load(key)
	if !known {
		once, _ = m.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	get, _ := once.(func() V)
	return get()
}

// NewTree returns a tree over a file system whose root is that of absolute paths.
// It asks match about each file that it reads, with its bytes and with those as text.
func NewTree(fsys fs.FS, match func(f *File, raw, text []byte) Match) *Tree {
	return &Tree{fsys: fsys, match: match}
}

// File returns the file at a clean absolute path in any letter case, or nil if that
// is not a regular file of sane size.
func (t *Tree) File(name string) *File {
	name = t.Real(name)
	if name == "" {
		return nil
	}
	return t.files.get(name, func() *File {
		raw, ok := t.read(name)
		if !ok {
			return nil
		}
		text := decode(raw)
		file := parse(name, text)
		file.Match = t.match(file, raw, text)
		return file
	})
}

// LinkFS is a file system that can resolve the symbolic links in an absolute path.
type LinkFS interface{ Resolve(name string) string }

// Real returns the one path of a file that has many, or "" if there is no such file.
func (t *Tree) Real(name string) string {
	name = t.Spelling(name)
	links, ok := t.fsys.(LinkFS)
	if !ok || name == "" {
		return name
	}
	return t.real.get(name, func() string { return links.Resolve(name) })
}

// fileOrStub serves a file that the compiler has read, even if the tree cannot.
func (t *Tree) fileOrStub(name string) *File {
	if file := t.File(name); file != nil {
		return file
	}
	return t.stubs.get(name, func() *File { return &File{Path: name, system: model.IsSystemPath(name), firstStatement: 1} })
}

// Text returns the contents of a file that is not source, such as a response file.
func (t *Tree) Text(name string) (string, bool) {
	raw, ok := t.read(name)
	return string(decode(raw)), ok
}

// decode returns UTF-8 in which each line ends with a line feed.
func decode(raw []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw) // it mends what it cannot decode
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
}

func fsName(name string) string {
	return cmp.Or(strings.Trim(name, "/"), ".")
}

func (t *Tree) read(name string) ([]byte, bool) {
	info, err := fs.Stat(t.fsys, fsName(name))
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return nil, false
	}
	// Some files of the kernel claim to be regular and empty, and then block.
	if info.Size() == 0 {
		return nil, true
	}
	file, err := t.fsys.Open(fsName(name))
	if err != nil {
		return nil, false
	}
	defer file.Close()
	contents := make([]byte, info.Size())
	_, err = io.ReadFull(file, contents)
	return contents, err == nil
}

// folder is a directory as it is spelled on disk.
type folder struct {
	path   string
	listed bool
	names  map[string]string // each by itself, and in lower case
}

// Spelling returns a path as the disk has it, or "" if there is no such file. Sources
// from Windows and macOS, and the paths in a PDB, do not keep to one letter case.
func (t *Tree) Spelling(name string) string {
	dir, base := path.Split(name)
	if dir == "" || base == "" {
		return name
	}
	f := t.folder(dir)
	switch {
	case f == nil:
		return ""
	case !f.listed:
		return path.Join(f.path, base)
	}
	spelled := f.names[base]
	if spelled == "" {
		spelled = f.names[strings.ToLower(base)]
	}
	switch {
	case spelled == "":
		return ""
	case spelled == base && f.path == dir:
		return name
	default:
		return f.path + spelled
	}
}

// folder takes a path that ends with a slash, and returns nil if there is no such folder.
func (t *Tree) folder(dir string) *folder {
	return t.folders.get(dir, func() *folder {
		f := &folder{path: dir, names: map[string]string{}}
		if dir != "/" {
			f.path = t.Spelling(strings.TrimSuffix(dir, "/")) + "/"
			if f.path == "/" {
				return nil
			}
		}
		name := fsName(f.path)
		if info, err := fs.Stat(t.fsys, name); err != nil || !info.IsDir() {
			return nil
		}
		entries, err := fs.ReadDir(t.fsys, name)
		f.listed = err == nil // a folder that cannot be listed may still be entered
		for _, entry := range entries {
			f.names[strings.ToLower(entry.Name())] = entry.Name()
		}
		for _, entry := range entries {
			f.names[entry.Name()] = entry.Name()
		}
		return f
	})
}
