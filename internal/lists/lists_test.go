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

func TestRunsEndWhereNeighboursDiffer(t *testing.T) {
	for list, want := range map[string][]string{"": nil, "a": {"a"}, "a A b a": {"a A", "b", "a"}, "a b B b": {"a", "b B b"}} {
		var got []string
		for run := range Runs(strings.Fields(list), strings.EqualFold) {
			got = append(got, strings.Join(run, " "))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q; want %q", list, got, want)
		}
	}
}

func TestRunsStopWhenAsked(t *testing.T) {
	calls := 0
	Runs([]string{"a", "b"}, strings.EqualFold)(func([]string) bool {
		calls++
		return false
	})
	if calls != 1 {
		t.Errorf("%d runs were yielded", calls)
	}
}
