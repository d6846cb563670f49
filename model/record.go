package model

import (
	"iter"
	"path"
	"slices"
	"sort"
	"strconv"
)

// Record is a struct, class or union. One Record stands for all copies with
// the same qualified name and layout.
type Record struct {
	Name    string
	Aliases []string // typedef names, sorted
	// Anonymous is set if Name is only a description.
	Anonymous bool
	// NamedByTypedef is set if the record has no tag, and Name is its typedef's.
	NamedByTypedef bool
	// Local is set for a type in a function or an anonymous namespace, which
	// belongs to its unit.
	Local bool

	Sites []Site
	Units UnitSet // those that define it

	Decl   Declaration
	Layout Layout
}

// Site is a place in the source.
type Site struct {
	File string // with forward slashes; relative to Dir if it lies inside it
	Dir  string // the compilation directory
	Line int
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

// CleanPath tidies a recorded path, and keeps an empty one empty.
func CleanPath(file string) string {
	if file == "" {
		return ""
	}
	return path.Clean(file)
}

// IsAbsolute reports whether a recorded path is absolute, on the Unix or
// Windows machine that recorded it.
func IsAbsolute(file string) bool {
	return path.IsAbs(file) || len(file) > 2 && file[1] == ':' && file[2] == '/'
}

// Site returns the first declaration site, or the zero Site.
func (r *Record) Site() Site {
	if len(r.Sites) == 0 {
		return Site{}
	}
	return r.Sites[0]
}

// PartTypes yields the types of the direct bases and then of the members.
func (d *Declaration) PartTypes() iter.Seq[*Type] {
	return func(yield func(*Type) bool) {
		for i := range d.Bases {
			if !yield(d.Bases[i].Type) {
				return
			}
		}
		for i := range d.Members {
			if !yield(d.Members[i].Type) {
				return
			}
		}
	}
}

// Parts yields the records that d holds by value: bases, members and array
// elements. One may appear more than once.
func (d *Declaration) Parts() iter.Seq[*Record] {
	return func(yield func(*Record) bool) {
		for t := range d.PartTypes() {
			if part := t.Stored(); part != nil && !yield(part) {
				return
			}
		}
	}
}

// VirtualBaseTypes returns the direct and indirect virtual bases of d in
// inheritance graph order.
func (d *Declaration) VirtualBaseTypes() []*Type {
	var found []*Type
	seen := map[*Record]bool{}
	var visit func(*Declaration)
	visit = func(d *Declaration) {
		for _, base := range d.Bases {
			same := func(t *Type) bool { return SameClass(t, base.Type) }
			if base.Virtual && !slices.ContainsFunc(found, same) {
				found = append(found, base.Type)
			}
			if class := base.Type.Record; class != nil && !seen[class] {
				seen[class] = true
				visit(&class.Decl)
			}
		}
	}
	visit(d)
	return found
}

// Program is everything read from the inputs of one ABI.
type Program struct {
	Target  *Target
	Files   []File
	Units   []*Unit   // in input order
	Records []*Record // by name, then by site and layout
}

// Named returns the records with a qualified name: more than one if copies differ.
func (p *Program) Named(name string) []*Record {
	start := sort.Search(len(p.Records), func(i int) bool { return p.Records[i].Name >= name })
	rest := p.Records[start:]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].Name != name })]
}

// File is one binary that was read.
type File struct {
	Path       string
	Format     string // for a reader: "ELF, DWARF 5"
	DebugFile  string // where the debug info was found, if elsewhere
	DebugBytes int64  // of type information, after inflating
}

// Alias is a typedef name for a record.
type Alias struct {
	Name string
	Type *Type // of KindRecord
}

// NoteUnlistedVirtuals adds a nameless virtual function to a class whose vptr
// nothing else accounts for. Debug info may leave out implicit and unused ones.
func (r *Record) NoteUnlistedVirtuals() {
	hasVirtualBase := slices.ContainsFunc(r.Decl.Bases, func(b Base) bool { return b.Virtual })
	if r.Layout.OwnPointer(FieldVPtr) != Unknown && len(r.Decl.Virtuals) == 0 && !hasVirtualBase {
		r.Decl.Virtuals = []Virtual{{Slot: Unknown}}
	}
}
