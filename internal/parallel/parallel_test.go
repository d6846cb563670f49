package parallel

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestForVisitsEachIndexOnce(t *testing.T) {
	for _, count := range []int{0, 1, 63, 64, 65, 1000} {
		visits := make([]int, count)
		For(count, Neighbours, func(i int) { visits[i]++ })
		if i := slices.IndexFunc(visits, func(n int) bool { return n != 1 }); i >= 0 {
			t.Errorf("index %d of %d had %d visits", i, count, visits[i])
		}
	}
}

func TestSortAgreesWithTheLibraryOnAnyNumberOfCores(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for cores := 1; cores <= 5; cores++ {
		list := make([]int, 30_000+cores)
		for i := range list {
			list[i] = random.IntN(10_000)
		}
		want := slices.Sorted(slices.Values(list))
		if sortOn(cores, list, cmp.Compare); !slices.Equal(list, want) {
			t.Errorf("on %d cores the list is not sorted", cores)
		}
	}
}
