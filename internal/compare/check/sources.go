package check

import (
	"crypto/md5" //nolint:gosec // DWARF 5 records this checksum
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare/source"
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
	// Commands holds, by main file, what a compilation database says.
	Commands map[string]Command
}

// Prefix replaces the start of recorded paths.
type Prefix struct{ Old, New string }

// Command is the part of a compiler's command line that bears on includes.
type Command struct {
	IncludePath []string
	Forced      []string // by -include
	// Macros tells which names it defines and undefines.
	Macros map[string]bool
}

// locator turns recorded paths into those of this machine.
type locator struct {
	*Sources
	prefixes []Prefix // those given, and then those learnt from Root
}

func (l *locator) path(recorded string) string {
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
	return path.Join(l.base(), recorded)
}

func (l *locator) base() string {
	if l.Root != "" {
		return l.Root
	}
	return l.WorkingDir
}

func (l *locator) exists(name string) bool {
	info, err := fs.Stat(l.FS, strings.TrimPrefix(name, "/"))
	return err == nil && info.Mode().IsRegular()
}

// learn finds where a unit's main file lies under Root: at the longest tail of
// its recorded path that exists there.
func (l *locator) learn(recorded string) {
	known := l.path(recorded)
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

// commands returns the compilation database as it would read had it been
// written where the tree lies now.
func (l *locator) commands() map[string]Command {
	relocate := func(recorded []string) (paths []string) {
		for _, name := range recorded {
			paths = append(paths, l.path(name))
		}
		return paths
	}
	commands := map[string]Command{}
	for file, c := range l.Commands {
		commands[l.path(file)] = Command{relocate(c.IncludePath), relocate(c.Forced), c.Macros}
	}
	return commands
}

// declaration is a record at its place in a source file.
type declaration struct {
	*model.Record
	site model.Site
}

// isStale reports whether a file differs from the one that the declarations
// were compiled from: by checksum or, without one, by what is on their lines.
func isStale(f *source.File, contents []byte, declarations []declaration) bool {
	var lines []string
	var sum [md5.Size]byte
	for _, d := range declarations {
		if d.site.MD5 != "" && d.site.MD5 != string(make([]byte, md5.Size)) {
			if sum == [md5.Size]byte{} {
				sum = md5.Sum(contents) //nolint:gosec // see the import
			}
			if d.site.MD5 != string(sum[:]) {
				return true
			}
			continue
		}
		if lines == nil {
			lines = strings.Split(string(contents), "\n")
		}
		if d.site.Line > len(lines) || d.site.Line > 0 && !isDeclaredOn(f, lines[d.site.Line-1], d) {
			return true
		}
	}
	return false
}

func bareName(r *model.Record) string {
	name, _, _ := strings.Cut(model.Unqualified(r.Name), "<")
	return name
}

func isDeclaredOn(f *source.File, line string, d declaration) bool {
	name := bareName(d.Record)
	class := f.ClassAt(d.site.Line, name)
	switch {
	case class != nil && (class.Name == name || class.Name == "" || d.Anonymous || d.NamedByTypedef):
		return true
	case strings.Contains(line, name):
		return true
	default:
		// A macro may declare anything, and a lambda is a class too.
		isCallOrLambda := class == nil && strings.ContainsAny(line, "([")
		isMacro := func(word string) bool {
			return len(word) > 3 && word == strings.ToUpper(word) && word != strings.ToLower(word)
		}
		return isCallOrLambda || d.Anonymous && d.Local || slices.ContainsFunc(strings.Fields(line), isMacro)
	}
}
