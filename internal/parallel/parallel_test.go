package parallel

import (
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"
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

func TestNestedLoopsStayWithinTheCores(t *testing.T) {
	const cores = 4
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
	var mutex sync.Mutex
	atWork, most, done := 0, 0, 0
	count := func(change int) {
		mutex.Lock()
		defer mutex.Unlock()
		atWork += change
		most, done = max(most, atWork), done+max(change, 0)
	}
	For(20, 1, func(int) {
		For(20, 1, func(int) {
			count(1)
			time.Sleep(100 * time.Microsecond)
			count(-1)
		})
	})
	// One that has waited goes on at once, though its core may have been lent.
	if done != 400 || most < 2 || most > 2*cores {
		t.Errorf("%d jobs ran, up to %d at once", done, most)
	}
}

func TestDoWaitsForEachJob(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 4} {
		runtime.GOMAXPROCS(cores)
		Do()
		var runs [3]int
		slowly := func(i int) func() {
			return func() {
				time.Sleep(time.Duration(i) * time.Millisecond)
				runs[i]++
			}
		}
		Do(slowly(0), slowly(1), slowly(2))
		if runs != [3]int{1, 1, 1} {
			t.Errorf("on %d cores the jobs ran %v times", cores, runs)
		}
	}
}
