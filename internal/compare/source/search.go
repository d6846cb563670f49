package source

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
)

// Search tells where a unit's includes are looked for.
type Search struct {
	// Dir is where the compiler ran, and where a forced include is looked for first.
	Dir string
	// Quoted is searched for "name" only, and then Angled for that and for <name>.
	Quoted, Angled []string
	// Guesses are folders that headers are known to have come from. They are tried last.
	Guesses []string
	// Includers is set if "name" is looked for beside every open file, as MSVC does.
	Includers bool
}

// finder finds the includes of one unit.
type finder struct {
	*Tree
	*Search
	folders  []string // Quoted, Angled and Guesses
	isSystem []bool   // for each folder
	found    map[query]result
}

type query struct {
	name   string
	start  int
	quoted bool
}

type result struct {
	file *File
	dir  string // that of its name, which is another if the file is a link
	next int    // where #include_next goes on: the folder after that which has it
}

func newFinder(t *Tree, s *Search) finder {
	r := finder{Tree: t, Search: s, folders: slices.Concat(s.Quoted, s.Angled, s.Guesses), found: map[query]result{}}
	for _, folder := range r.folders {
		r.isSystem = append(r.isSystem, t.isSystem.get(folder, func() bool { return model.IsSystemPath(folder + "/") }))
	}
	return r
}

func (r *finder) find(e *include, from *visit, forced bool) result {
	switch {
	case e.computed:
		return result{}
	case model.IsAbsolute(e.name):
		return r.first([]string{path.Dir(e.name)}, path.Base(e.name), false, 0)
	}
	q := query{name: e.name, quoted: e.quoted}
	if !e.quoted {
		q.start = len(r.Quoted)
	}
	var beside []string
	switch {
	case e.next:
		q.start = max(q.start, from.next)
	case forced:
		beside = []string{r.Dir}
	case e.quoted:
		for v := from; v != nil && (v == from || r.Includers); v = v.outer {
			beside = append(beside, cmp.Or(v.dir, path.Dir(v.file.Path)))
		}
	}
	if found := r.first(beside, e.name, true, 0); found.file != nil {
		return found
	}
	found := r.search(q)
	if e.next && found.file == from.file {
		found = r.search(query{e.name, found.next, e.quoted})
	}
	if found.file == nil {
		return r.first(beside, e.name, false, 0)
	}
	return found
}

// first returns the file of the first folder that has a name, with next as it is given.
func (r *finder) first(folders []string, name string, sameCase bool, next int) result {
	for _, dir := range folders {
		key := lookup{dir, name, sameCase}
		if found := r.lookups.get(key, func() result { return r.look(key) }); found.file != nil {
			found.next = next
			return found
		}
	}
	return result{}
}

// lookup is a name in a folder.
type lookup struct {
	dir, name string
	sameCase  bool
}

func (t *Tree) look(l lookup) result {
	if strings.HasPrefix(l.name, "../") {
		l.dir = cmp.Or(t.Real(l.dir), l.dir) // the way up from a link starts at its target
	}
	spelled := t.Spelling(path.Join(l.dir, l.name))
	if spelled == "" || l.sameCase && path.Base(spelled) != path.Base(l.name) {
		return result{}
	}
	return result{file: t.File(spelled), dir: path.Dir(spelled)}
}

func (r *finder) search(q query) result {
	found, known := r.found[q]
	if !known {
		found = r.searchIn(q, true)
		if found.file == nil {
			found = r.searchIn(q, false)
		}
		r.found[q] = found
	}
	return found
}

func (r *finder) searchIn(q query, sameCase bool) result {
	given := len(r.Quoted) + len(r.Angled)
	// A project's own time.h is not what <time.h> means, unless the command line says so.
	onlySystem := !q.quoted && isStandardName(q.name)
	for i := q.start; i < len(r.folders); i++ {
		near := r.folders[i : i+1 : i+1]
		if i >= given && !r.isSystem[i] {
			if onlySystem {
				continue
			}
			// "net/if.h" from the folder ".../include/net" was found through its parent.
			near = slices.Compact(append(near, strings.TrimSuffix(near[0], "/"+path.Dir(q.name)), path.Dir(near[0])))
		}
		if found := r.first(near, q.name, sameCase, i+1); found.file != nil {
			return found
		}
	}
	return result{}
}

// standardHeaders are those of standard C, and the usual ones of POSIX, Windows and the
// compilers: a cross compiler's are not on this machine.
var standardHeaders = strings.Fields(`assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal
	stdalign stdarg stdatomic stdbit stdbool stdckdint stddef stdint stdio stdlib stdnoreturn string tgmath threads time uchar wchar wctype
	dirent dlfcn fcntl netdb poll pthread strings unistd io process windows winsock2 ws2tcpip arm_neon arm_acle cpuid unwind`)

func isStandardName(name string) bool {
	name = strings.ToLower(name)
	isCxx := path.Ext(name) == "" && !strings.Contains(name, "/")
	return isCxx || strings.HasPrefix(name, "sys/") || strings.HasSuffix(name, "intrin.h") || slices.Contains(standardHeaders, strings.TrimSuffix(name, ".h"))
}

// isToolchainHeader reports whether an include that was not found is one that
// can be trusted to leave packing as it was.
func (r *finder) isToolchainHeader(e *include) bool {
	return !e.computed && (isStandardName(e.name) || !e.quoted && r.Spelling(path.Join("/usr/include", e.name)) != "")
}
