package lists

import (
	"slices"
	"strings"
	"testing"
)

func TestFirstOfEqualItemsKeepsItsPlace(t *testing.T) {
	for name, c := range map[string]struct{ got, want []string }{
		"a new item":   {AppendOnce([]string{"b"}, "a"), []string{"b", "a"}},
		"a known item": {AppendOnce([]string{"b", "a"}, "b"), []string{"b", "a"}},
		"equal items":  {Distinct([]string{"b", "a", "b", "A"}), []string{"b", "a", "A"}},
		"items by key": {DistinctBy([]string{"b", "A", "B", "a"}, strings.ToLower), []string{"b", "A"}},
		"a group":      {GroupBy([]string{"b", "A", "B"}, strings.ToLower)["b"], []string{"b", "B"}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("%s: got %q; want %q", name, c.got, c.want)
		}
	}
}
