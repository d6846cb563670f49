package reorder

import (
	"sync"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// room is a planner's memory. An audit plans for most types and keeps only a number,
// so one type after another uses the same.
type room struct {
	units    arena[unit]
	orders   arena[*unit]
	numbers  arena[int]
	ends     arena[model.Span]
	segments arena[segment]
	cells    []cell

	// The latest question to the engine, and its answer.
	asked   rules.Trial
	members []model.Member
	lead    model.Type
	answer  rules.Shape
}

var planners = sync.Pool{New: func() any { return new(planner) }}

func openPlanner(engine *rules.Engine, trial *rules.Trial, shape *rules.Shape, options Options) *planner {
	p := planners.Get().(*planner)
	p.Options, p.engine, p.trial, p.shape = options, engine, trial, shape
	return p
}

func (p *planner) close() {
	p.units.free()
	p.orders.free()
	p.numbers.free()
	p.ends.free()
	p.room.segments.free()
	planners.Put(p)
}

// arena hands out lists that last until all are freed.
type arena[T any] struct{ block []T }

// take returns n zero values.
func (a *arena[T]) take(n int) []T {
	start := len(a.block)
	if start+n > cap(a.block) {
		start, a.block = 0, make([]T, 0, max(2*cap(a.block), n))
	}
	a.block = a.block[:start+n]
	clear(a.block[start:])
	return a.block[start : start+n : start+n]
}

// empty returns a list with room for n.
func (a *arena[T]) empty(n int) []T { return a.take(n)[:0] }

func (a *arena[T]) free() { a.block = a.block[:0] }
