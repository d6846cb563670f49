// Package parallel spreads work over the cores that are free. Its loops may nest.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Neighbours is a batch size for records, which share parts, and so cache lines,
// with those beside them.
const Neighbours = 64

// For calls work for each index below count, and waits. A core takes a batch of
// them at a time.
func For(count, batch int, work func(i int)) {
	taken := 0
	Drain(func() (func(), bool) {
		start, end := taken, min(taken+batch, count)
		taken = end
		return func() {
			for i := start; i < end; i++ {
				work(i)
			}
		}, end < count
	})
}

// Do runs some jobs, and waits.
func Do(jobs ...func()) { For(len(jobs), 1, func(i int) { jobs[i]() }) }

// Drain runs the jobs that next hands out, up to the one after which it reports no
// more, and waits. Only one call of next is under way at a time.
func Drain(next func() (job func(), more bool)) {
	q := &queue{next: next}
	q.work()
	busy.Add(-1) // a core that only waits is free for others
	q.helpers.Wait()
	busy.Add(1)
}

// busy counts the goroutines at work beside the program's own.
var busy atomic.Int64

type queue struct {
	mutex   sync.Mutex
	next    func() (func(), bool) // nil after the last job
	helpers sync.WaitGroup
}

func (q *queue) work() {
	for job := q.take(); job != nil; job = q.take() {
		job()
	}
}

// take also calls in a helper, if a core is free and more jobs will follow.
func (q *queue) take() func() {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.next == nil {
		return nil
	}
	job, more := q.next()
	if !more {
		q.next = nil
	} else if n := busy.Load(); n+1 < int64(runtime.GOMAXPROCS(0)) && busy.CompareAndSwap(n, n+1) {
		q.helpers.Go(func() {
			defer busy.Add(-1)
			q.work()
		})
	}
	return job
}
