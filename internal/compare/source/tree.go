package source

import (
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// maxFileSize is the largest file that is read as source.
const maxFileSize = 16 << 20

// Tree reads source files, each once.
type Tree struct {
	fsys    fs.FS
	isStale func(f *File, contents []byte) bool
	files   map[string]*File // nil for one that cannot be read
	// holders lists the folders in which an included name has been found.
	holders map[string][]string
	// attributes holds the macros that any file defines as a packed attribute.
	attributes map[string]bool
}

// NewTree returns a tree over a file system whose root is that of absolute
// paths. It asks isStale about each file that it reads.
func NewTree(fsys fs.FS, isStale func(f *File, contents []byte) bool) *Tree {
	return &Tree{fsys: fsys, isStale: isStale, files: map[string]*File{}, holders: map[string][]string{}, attributes: map[string]bool{}}
}

// File returns the file at a clean absolute path, or nil if that is not a
// regular file of sane size.
func (t *Tree) File(name string) *File {
	file, known := t.files[name]
	if !known {
		if contents, ok := t.read(strings.TrimPrefix(name, "/")); ok {
			file = parse(name, contents)
			file.Stale = t.isStale(file, contents)
			for _, macro := range file.attributes {
				t.attributes[macro] = true
			}
		}
		t.files[name] = file
	}
	return file
}

func (t *Tree) read(name string) ([]byte, bool) {
	info, err := fs.Stat(t.fsys, name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return nil, false
	}
	// Some files of the kernel claim to be regular and empty, and then block.
	if info.Size() == 0 {
		return nil, true
	}
	file, err := t.fsys.Open(name)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	contents, err := io.ReadAll(io.LimitReader(file, info.Size()))
	return contents, err == nil
}

// Files returns the files that have been read, in no order.
func (t *Tree) Files() (files []*File) {
	for _, f := range t.files {
		if f != nil {
			files = append(files, f)
		}
	}
	return files
}

// IsAttributed reports whether an attribute or a macro in a class's definition
// may pack it, as far as the files read so far tell.
func (t *Tree) IsAttributed(c *Class) bool {
	return c.attributed || slices.ContainsFunc(c.words, func(word string) bool { return t.attributes[word] })
}

// resolver finds the includes of one unit.
type resolver struct {
	*Tree
	*Unit
	folders map[string]bool
	found   map[string]*File
}

func (r *resolver) resolve(from *File, include *event) *File {
	if include.computed {
		return nil
	}
	if path.IsAbs(include.name) {
		return r.File(path.Clean(include.name))
	}
	if include.quoted {
		if f := r.File(path.Join(path.Dir(from.Path), include.name)); f != nil {
			return f
		}
	}
	f, known := r.found[include.name]
	if !known {
		f = r.search(include.name)
		r.found[include.name] = f
	}
	return f
}

// search tries the unit's include path in order, and then the folders that its
// headers are known to have come from.
func (r *resolver) search(name string) *File {
	for _, dir := range r.IncludePath {
		if f := r.File(path.Join(dir, name)); f != nil {
			return f
		}
	}
	for _, dir := range r.holders[name] {
		if r.folders[dir] {
			return r.File(path.Join(dir, name))
		}
	}
	// "net/if.h" from the folder ".../include/net" was found through its parent.
	suffix := "/" + path.Dir(name)
	for _, folder := range r.Folders {
		for _, dir := range []string{folder, strings.TrimSuffix(folder, suffix), path.Dir(folder)} {
			if f := r.File(path.Join(dir, name)); f != nil {
				r.holders[name] = append(r.holders[name], dir)
				r.folders[dir] = true
				return f
			}
		}
	}
	return nil
}

// toolchainHeaders are those of standard C, and the usual ones of POSIX and
// Windows: a cross compiler's are not on this machine.
var toolchainHeaders = strings.Fields(`assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal
	stdalign stdarg stdatomic stdbit stdbool stdckdint stddef stdint stdio stdlib stdnoreturn string tgmath threads time uchar wchar wctype
	dirent dlfcn fcntl netdb poll pthread strings unistd immintrin intrin io process windows winsock2 ws2tcpip`)

// isToolchainHeader reports whether an include that was not found is one that
// can be trusted to leave packing as it was.
func (r *resolver) isToolchainHeader(include *event) bool {
	if include.computed {
		return false
	}
	name := strings.ToLower(include.name)
	if path.Ext(name) == "" || strings.HasPrefix(name, "sys/") || slices.Contains(toolchainHeaders, strings.TrimSuffix(name, ".h")) {
		return true
	}
	return !include.quoted && r.File(path.Join("/usr/include", include.name)) != nil
}
