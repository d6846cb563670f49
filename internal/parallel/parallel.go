// Package parallel spreads work on a list over all cores.
package parallel

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// Neighbours is a batch size for records, which share parts, and so cache lines,
// with those beside them.
const Neighbours = 64

// For calls work for each index below count, and waits. A core takes a batch of
// them at a time.
func For(count, batch int, work func(i int)) {
	var next atomic.Int64
	drain := func() {
		for end := int(next.Add(int64(batch))); end-batch < count; end = int(next.Add(int64(batch))) {
			for i := end - batch; i < min(end, count); i++ {
				work(i)
			}
		}
	}
	var group sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, (count-1)/batch) {
		group.Go(drain)
	}
	drain()
	group.Wait()
}

// Sort is [slices.SortFunc]. Where elements compare equal, their order may depend
// on the number of cores.
func Sort[T any](list []T, compare func(a, b T) int) { sortOn(runtime.GOMAXPROCS(0), list, compare) }

func sortOn[T any](cores int, list []T, compare func(a, b T) int) {
	const worthSplitting = 4096
	if cores < 2 || len(list) < worthSplitting {
		slices.SortFunc(list, compare)
		return
	}
	halves := [2][]T{slices.Clone(list[:len(list)/2]), list[len(list)/2:]}
	For(2, 1, func(i int) { sortOn((cores+i)/2, halves[i], compare) })
	for i, left, right := 0, halves[0], halves[1]; len(left) > 0; i++ {
		if len(right) > 0 && compare(right[0], left[0]) < 0 {
			list[i], right = right[0], right[1:]
		} else {
			list[i], left = left[0], left[1:]
		}
	}
}
