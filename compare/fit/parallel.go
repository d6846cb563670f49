package fit

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/structlens/structlens/model"
)

// SolveAll is Solve for many records, on all cores. A record needs only those
// that it holds, so those at one depth are judged side by side.
func (s *Solver) SolveAll(records []*model.Record) {
	var levels [][]*model.Record
	depths := make(map[*model.Record]int, len(records))
	var depthOf func(*model.Record) int
	depthOf = func(r *model.Record) int {
		depth, known := depths[r]
		if known || s.fits[r] != nil {
			return depth
		}
		for part := range r.Decl.Parts() {
			depth = max(depth, depthOf(part))
		}
		if depth == len(levels) {
			levels = append(levels, nil)
		}
		levels[depth], depths[r] = append(levels[depth], r), depth+1
		return depth + 1
	}
	for _, r := range records {
		depthOf(r)
	}
	for _, level := range levels {
		fits := make([]*Fit, len(level))
		var next atomic.Int64
		work := func() {
			for i := next.Add(1) - 1; i < int64(len(level)); i = next.Add(1) - 1 {
				fits[i] = s.fit(level[i])
			}
		}
		const worthAGoroutine = 32
		var group sync.WaitGroup
		for range min(runtime.GOMAXPROCS(0)-1, len(level)/worthAGoroutine) {
			group.Go(work)
		}
		work()
		group.Wait()
		for i, r := range level {
			s.keep(r, fits[i])
		}
	}
}
