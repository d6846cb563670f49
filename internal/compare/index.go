package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/parallel"
	"github.com/structlens/structlens/model"
)

// Index finds what a pattern selects without looking at every record, for a caller
// with many patterns. It is not safe for concurrent use.
type Index struct {
	records []*model.Record
	// These are built when they are first needed.
	byOwnName map[string]*namesakes
	names     *wordIndex
	files     []declaringFile
	paths     *wordIndex
}

type declaringFile struct {
	path    string
	records []int32
}

// NewIndex returns an index of some records, which keeps their order.
func NewIndex(records []*model.Record) *Index { return &Index{records: records} }

// Named is [Pattern.Select] over all records.
func (x *Index) Named(p *Pattern) []*model.Record {
	// A star may be a pointer's, and then the pattern is a name after all.
	group := cmp.Or(x.ownNames()[ownName(p.name)], new(namesakes))
	found := p.selectLiterally(group.spelled(p.name))
	isInstance := strings.Contains(p.name, "<")
	if found == nil && isInstance {
		found = p.selectLiterally(group.meaning(p.canonical))
	}
	switch {
	case found != nil, p.glob == nil && isInstance:
		return found
	case p.glob == nil:
		return p.Select(group.records)
	}
	if x.names == nil {
		x.names = newWordIndex(len(x.records), func(i int) []string { return namesOf(x.records[i]) })
	}
	return p.selectByGlob(x.numbered(x.names.mayMatch(p.name)))
}

// Near is [Pattern.Near] over all records.
func (x *Index) Near(p *Pattern) []string {
	want := searchKey(p.name)
	var records []*model.Record
	for own, group := range x.ownNames() {
		if _, isNear := nearness(want, strings.ToLower(own)); isNear {
			records = append(records, group.records...)
		}
	}
	return p.Near(records)
}

func namesOf(r *model.Record) []string { return append([]string{r.Name}, r.Aliases...) }

// namesakes are the records that have one own name. A template may have thousands.
type namesakes struct {
	records []*model.Record
	// These find them by each end of their names, and are built when they are first needed.
	bySpelling, byMeaning recordsByName
}

type recordsByName map[string][]*model.Record

func (m recordsByName) add(key string, r *model.Record) {
	if list := m[key]; len(list) == 0 || list[len(list)-1] != r {
		m[key] = append(list, r)
	}
}

func (n *namesakes) spelled(name string) []*model.Record {
	if n.bySpelling == nil {
		n.bySpelling = n.byEnds(func(name string) string { return name })
	}
	return n.bySpelling[name]
}

func (n *namesakes) meaning(canonical string) []*model.Record {
	if n.byMeaning == nil {
		n.byMeaning = n.byEnds(model.CanonicalName)
	}
	return n.byMeaning[canonical]
}

func (n *namesakes) byEnds(rewrite func(string) string) recordsByName {
	const batch = 64
	names := make([][]string, len(n.records))
	parallel.For(len(names), batch, func(i int) {
		for _, name := range namesOf(n.records[i]) {
			names[i] = append(names[i], rewrite(name))
		}
	})
	found := recordsByName{}
	for i, r := range n.records {
		for _, name := range names[i] {
			for end := name; end != ""; end = model.DropScope(end) {
				found.add(end, r)
			}
		}
	}
	return found
}

func (x *Index) ownNames() map[string]*namesakes {
	if x.byOwnName == nil {
		lists := recordsByName{}
		for _, r := range x.records {
			for _, name := range namesOf(r) {
				lists.add(ownName(name), r)
			}
		}
		x.byOwnName = make(map[string]*namesakes, len(lists))
		for own, records := range lists {
			x.byOwnName[own] = &namesakes{records: records}
		}
	}
	return x.byOwnName
}

// ownName returns the word that every spelling of a name has after its last scope.
func ownName(name string) string {
	for word := range words(model.Unqualified(name)) {
		return word
	}
	return ""
}

// DeclaredIn returns the records that a pattern matches.
func (x *Index) DeclaredIn(p PathPattern) []*model.Record {
	if x.paths == nil {
		x.indexFiles()
	}
	var found []int32
	for _, i := range x.paths.mayMatch(p.text) {
		if p.matchesPath(x.files[i].path) {
			found = append(found, x.files[i].records...)
		}
	}
	slices.Sort(found)
	return x.numbered(slices.Compact(found))
}

func (x *Index) indexFiles() {
	numbers := map[model.Site]int{}
	for i, r := range x.records {
		for _, site := range r.Sites {
			file := model.Site{File: site.File, Dir: site.Dir}
			number, known := numbers[file]
			if !known {
				number = len(x.files)
				numbers[file] = number
				x.files = append(x.files, declaringFile{path: file.Path()})
			}
			x.files[number].records = append(x.files[number].records, int32(i))
		}
	}
	x.paths = newWordIndex(len(x.files), func(i int) []string { return []string{x.files[i].path} })
}

func (x *Index) numbered(numbers []int32) []*model.Record {
	records := make([]*model.Record, len(numbers))
	for i, number := range numbers {
		records[i] = x.records[number]
	}
	return records
}
