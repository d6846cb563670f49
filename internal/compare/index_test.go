package compare_test

import (
	"slices"
	"testing"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/model"
)

func TestAnIndexSelectsWhatAFullSearchDoes(t *testing.T) {
	var records []*model.Record
	for name, file := range map[string]string{
		"net::Header": "src/net/wire.h", "disk::Header": "src/disk.h", "HeaderList": "/usr/include/list.h", "Box<char*>": "box.h",
		"Box<unsigned long>": "box.h", "Box<net::Header>::Lid": "box.h", "(anonymous namespace)::Lid": "a b.cpp",
	} {
		records = append(records, &model.Record{Name: name, Sites: []model.Site{{File: file, Dir: "/top"}}})
	}
	records[0].Aliases = []string{"first_t"}
	index := compare.NewIndex(records)
	for text, count := range map[string]int{
		"Header": 2, "::Header": 0, "struct net::Header": 1, "*ead*": 4, "Head?r": 2, "[nd]*::Header": 2, "{net,disk}::*": 2, "*": 7, "first_t": 1, "*st_t": 1,
		"Box": 2, "Box<char *>": 1, "Box<long unsigned int>": 1, "Box<*>": 2, "Lid": 2, "Nothing*": 0, "": 0,
	} {
		pattern := compare.ParsePattern(text)
		if got := index.Named(pattern); len(got) != count || !slices.Equal(got, pattern.Select(records)) {
			t.Errorf("%q selects %d records; want %d", text, len(got), count)
		}
	}
	if got := index.Near(compare.ParsePattern("Haeder")); !slices.Equal(got, []string{"net::Header", "disk::Header"}) {
		t.Errorf("near names: %q", got)
	}
	for text, count := range map[string]int{"src": 2, "net/*.h": 1, "*.h": 6, "/top": 6, "ox.h": 0, "a b.cpp": 1, "{box,disk}.h": 4} {
		pattern, _ := compare.ParsePathPattern(text)
		want := slices.DeleteFunc(slices.Clone(records), func(r *model.Record) bool { return !pattern.Matches(r) })
		if got := index.DeclaredIn(pattern); len(got) != count || !slices.Equal(got, want) {
			t.Errorf("%q selects %d records; want %d", text, len(got), count)
		}
	}
}
