package check

import (
	"cmp"
	"io/fs"
	"path"
	"strings"

	"github.com/structlens/structlens/internal/compare/source"
	"github.com/structlens/structlens/internal/compdb"
	"github.com/structlens/structlens/model"
)

// Sources say where the source files are. Paths use forward slashes, and but for
// the keys of PrefixMap are absolute.
type Sources struct {
	// FS has the root of absolute paths as its own.
	FS fs.FS
	// WorkingDir is what relative recorded paths start from.
	WorkingDir string
	// Root, if set, is where the tree lies now.
	Root      string
	PrefixMap []Prefix
	// IncludePath is added to that of every unit.
	IncludePath []string
	// Commands are the entries of a compilation database.
	Commands []compdb.Entry
	// Preprocess, if set, runs a command's compiler with -E. Several may run at once.
	Preprocess func(*compdb.Command) ([]byte, error)
}

// Prefix replaces the start of recorded paths.
type Prefix struct{ Old, New string }

// locator turns recorded paths into those of this machine.
type locator struct {
	*Sources
	tree     *source.Tree
	prefixes []Prefix // those given, and then those learnt from Root
}

// path returns where a file lies now. If it is there, the letter case is that of the disk.
func (l *locator) path(recorded string) string {
	moved := l.moved(recorded)
	return cmp.Or(l.tree.Spelling(moved), moved)
}

// real returns the path by which the tree knows a file.
func (l *locator) real(recorded string) string {
	moved := l.moved(recorded)
	return cmp.Or(l.tree.Real(moved), moved)
}

// familiar turns a real path back into one below the folder that the user has named.
func (l *locator) familiar(name string) string {
	for _, dir := range []string{l.WorkingDir, l.Root} {
		if target := l.tree.Real(dir); target != "" && strings.HasPrefix(name, target+"/") {
			return dir + name[len(target):]
		}
	}
	return name
}

// moved applies the prefixes to a recorded path, and makes it absolute.
func (l *locator) moved(recorded string) string {
	for _, p := range l.prefixes {
		rest, ok := strings.CutPrefix(recorded, p.Old)
		endsAtFolder := rest == "" || rest[0] == '/' || strings.HasSuffix(p.Old, "/")
		if ok && p.Old != "" && endsAtFolder {
			return path.Join(p.New, rest)
		}
	}
	if model.IsAbsolute(recorded) {
		return path.Clean(recorded)
	}
	return path.Join(cmp.Or(l.Root, l.WorkingDir), recorded)
}

func (l *locator) exists(name string) bool {
	name = l.tree.Spelling(name)
	if name == "" {
		return false
	}
	info, err := fs.Stat(l.FS, strings.TrimPrefix(name, "/"))
	return err == nil && info.Mode().IsRegular()
}

// learn finds where a unit's main file lies under Root: at the longest tail of
// its recorded path that exists there.
func (l *locator) learn(recorded string) {
	known := l.moved(recorded)
	redirected := known != recorded || strings.HasPrefix(known, l.Root+"/")
	if l.Root == "" || redirected && l.exists(known) {
		return
	}
	for tail, more := recorded, true; more; _, tail, more = strings.Cut(tail, "/") {
		if old := strings.TrimSuffix(recorded, tail); len(old) > 1 && l.exists(path.Join(l.Root, tail)) {
			l.prefixes = append(l.prefixes, Prefix{strings.TrimSuffix(old, "/"), l.Root})
			return
		}
	}
}

// site returns a site whose Path is the file on this machine, if it is there.
func (l *locator) site(s model.Site) model.Site {
	if l == nil || s.File == "" || !l.exists(l.path(s.Path())) {
		return s
	}
	found := l.path(s.Path())
	s.Dir = l.path(s.Dir)
	if s.Path() != found {
		s.File = found
	}
	return s
}

// shown writes a site for a message. A file under the working directory is
// named from there, and not from the folder in which the compiler ran.
func (l *locator) shown(s model.Site) string {
	if l != nil && s.File != "" {
		found := l.path(s.Path())
		if rest, ok := strings.CutPrefix(found, strings.TrimSuffix(l.WorkingDir, "/")+"/"); ok && l.exists(found) {
			s.File = rest
		}
	}
	return s.String()
}
