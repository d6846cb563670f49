package compare

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/structlens/structlens/model"
)

// inParallel calls work, on all cores, for each index below count.
func inParallel(count int, work func(i int)) {
	const batch = 64 // neighbours share parts, and so cache lines
	var next atomic.Int64
	drain := func() {
		for end := int(next.Add(batch)); end-batch < count; end = int(next.Add(batch)) {
			for i := end - batch; i < min(end, count); i++ {
				work(i)
			}
		}
	}
	var group sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, count/batch) {
		group.Go(drain)
	}
	drain()
	group.Wait()
}

// bottomUp calls visit, on all cores, once for each of some of the program's
// records and of those that they hold. It is done with a record's parts first.
func (a *Auditor) bottomUp(records []*model.Record, visit func(*model.Record)) {
	// No record holds itself, so those who wait for one cannot wait in a circle.
	visited := make([]sync.Once, len(a.Program.Records))
	var descend func(*model.Record)
	descend = func(r *model.Record) {
		visited[r.Number].Do(func() {
			for part := range r.Needs() {
				descend(part)
			}
			visit(r)
		})
	}
	inParallel(len(records), func(i int) { descend(records[i]) })
}
