package compare

import (
	"bytes"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
)

// Index finds what a pattern selects without looking at every record, for a caller
// with many patterns. It is not safe for concurrent use.
type Index struct {
	records []*model.Record
	// These are built when they are first needed.
	byOwnName map[string][]*model.Record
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
	if p.glob == nil {
		return p.Select(x.withOwnName(p.name))
	}
	// A star may be a pointer's, and then the pattern is a name after all.
	if found := p.selectLiterally(x.withOwnName(p.name)); found != nil {
		return found
	}
	if x.names == nil {
		x.names = newWordIndex(len(x.records), func(i int) []string { return append([]string{x.records[i].Name}, x.records[i].Aliases...) })
	}
	return p.selectByGlob(x.numbered(x.names.mayMatch(p.name)))
}

func (x *Index) withOwnName(name string) []*model.Record {
	if x.byOwnName == nil {
		x.byOwnName = map[string][]*model.Record{}
		for _, r := range x.records {
			x.addOwnName(r.Name, r)
			for _, alias := range r.Aliases {
				x.addOwnName(alias, r)
			}
		}
	}
	return x.byOwnName[ownName(name)]
}

func (x *Index) addOwnName(name string, r *model.Record) {
	key := ownName(name)
	if list := x.byOwnName[key]; len(list) == 0 || list[len(list)-1] != r {
		x.byOwnName[key] = append(list, r)
	}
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

// wordIndex knows which of some numbered items have a word in their texts.
type wordIndex struct {
	count int
	items map[string]*[]int32
	// vocabulary has each word once, between spaces.
	vocabulary []byte
}

func newWordIndex(count int, textsOf func(int) []string) *wordIndex {
	x := &wordIndex{count: count, items: map[string]*[]int32{}}
	for i := range count {
		for _, text := range textsOf(i) {
			for word := range words(text) {
				if list := x.items[word]; list == nil {
					x.items[word] = &[]int32{int32(i)}
				} else if (*list)[len(*list)-1] != int32(i) {
					*list = append(*list, int32(i))
				}
			}
		}
	}
	x.vocabulary = []byte(" " + strings.Join(slices.Collect(maps.Keys(x.items)), " ") + " ")
	return x
}

// mayMatch returns, in order, the items that have the rarest word of a glob.
func (x *wordIndex) mayMatch(glob string) (fewest []int32) {
	// What follows a class, a choice or an escape need not be in the text as it stands.
	if end := strings.IndexAny(glob, `[{\`); end >= 0 {
		glob = glob[:end]
	}
	narrowed := false
	for word := range words(glob) {
		if items := x.containing(word); !narrowed || len(items) < len(fewest) {
			fewest, narrowed = items, true
		}
	}
	for i := 0; !narrowed && i < x.count; i++ {
		fewest = append(fewest, int32(i))
	}
	slices.Sort(fewest)
	return slices.Compact(fewest)
}

// containing lists an item once for each of its words that has a part in it.
func (x *wordIndex) containing(part string) (items []int32) {
	for from := 0; ; {
		at := bytes.Index(x.vocabulary[from:], []byte(part))
		if at < 0 {
			return items
		}
		at += from
		start := bytes.LastIndexByte(x.vocabulary[:at], ' ') + 1
		from = at + bytes.IndexByte(x.vocabulary[at:], ' ')
		items = append(items, *x.items[string(x.vocabulary[start:from])]...)
	}
}

// words yields the runs of letters, digits and underscores in a text.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for i := 0; i <= len(text); i++ {
			if i < len(text) && model.IsWordByte(text[i]) {
				continue
			}
			if i > start && !yield(text[start:i]) {
				return
			}
			start = i + 1
		}
	}
}
