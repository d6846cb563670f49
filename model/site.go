package model

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// Site is a place in the source.
type Site struct {
	File string // with forward slashes; see SiteOf
	Dir  string // the compilation directory
	Line int
	MD5  string // of the file, raw; empty if it is not recorded
}

// SiteOf returns the start of a file that a compiler named while it ran in a
// directory. The file is made relative to that, so that it reads the same
// wherever the tree is built, unless it is a system header or lies in another tree.
func SiteOf(file, dir string) Site {
	if file == "" {
		return Site{Dir: dir}
	}
	site := Site{File: path.Clean(file), Dir: dir}
	up := ""
	for base := path.Clean(dir); !isTop(base); base = path.Dir(base) {
		if rest, ok := strings.CutPrefix(site.File, base+"/"); ok {
			if up == "" || !IsSystemPath(site.File) {
				site.File = up + rest
			}
			break
		}
		up += "../"
	}
	return site
}

// isTop reports whether a clean path is a root, a drive, or where a relative path starts.
// That two paths share such a folder does not put them in one tree.
func isTop(dir string) bool {
	return dir == "/" || dir == "." || strings.HasSuffix(dir, ":") || strings.HasPrefix(dir, "..")
}

func (s Site) String() string {
	if s.Line == 0 {
		return s.File
	}
	return s.File + ":" + strconv.Itoa(s.Line)
}

// Path returns the file's path as the compiler saw it.
func (s Site) Path() string {
	if IsAbsolute(s.File) {
		return s.File
	}
	return path.Join(s.Dir, s.File)
}

// InHeader reports whether the file is not named like a source. A source that other files
// include is still no header: it is compiled anew each time, and shares nothing.
func (s Site) InHeader() bool {
	sources := []string{".c", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".m", ".mm", ".cu", ".ino"}
	return !slices.Contains(sources, strings.ToLower(path.Ext(s.File)))
}

// SamePlace reports whether two sites have one base name and line. One header is
// reached by many paths.
func (s Site) SamePlace(other Site) bool {
	return s.Line == other.Line && s.File != "" && path.Base(s.File) == path.Base(other.File)
}

// WithSlashes returns a path from any system in the form that sites have. Unlike
// filepath.ToSlash, it does the same on every host.
func WithSlashes(file string) string { return strings.ReplaceAll(file, `\`, "/") }

// IsAbsolute reports whether a recorded path is absolute, on the Unix or
// Windows machine that recorded it.
func IsAbsolute(file string) bool {
	return path.IsAbs(file) || len(file) > 2 && file[1] == ':' && file[2] == '/'
}
