package compare

import (
	"bytes"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
)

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
