package fit

import (
	"slices"
	"sync"

	"github.com/structlens/structlens/rules"
)

// workspace is the room in which one goroutine tries the readings of one record.
// Nearly all of them are dropped, so the next record uses the same memory, and
// the few that last are copied out.
type workspace struct {
	*Solver
	edits   stack[edit]
	guessed stack[rules.Shape] // stand-ins; they share their lists with lasting shapes
	open    []*edit
	seen    map[uint64]int
	// found is what reproduces the layout so far, the likeliest first.
	found []*edit
	// collected are the alternatives so far.
	collected, earlier []candidate
}

// stack hands out values that hold what their last user left.
type stack[T any] struct {
	values []*T
	used   int
}

func (s *stack[T]) push() *T {
	if s.used == len(s.values) {
		s.values = append(s.values, new(T))
	}
	s.used++
	return s.values[s.used-1]
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func (s *Solver) openWorkspace() *workspace {
	w := workspaces.Get().(*workspace)
	w.Solver = s
	return w
}

func (w *workspace) close() {
	const mostEdits = 4096 // what a rare, long search took is given back
	if len(w.edits.values) <= mostEdits {
		w.rewind(mark{})
		w.Solver, w.found = nil, w.found[:0]
		workspaces.Put(w)
	}
}

// mark is how much of a workspace is in use.
type mark struct{ edits, guessed int }

func (w *workspace) mark() mark { return mark{w.edits.used, w.guessed.used} }

// rewind drops all that was made since a mark.
func (w *workspace) rewind(m mark) { w.edits.used, w.guessed.used = m.edits, m.guessed }

// edit returns a copy of a reading, to be changed and then run.
func (w *workspace) edit(r *Reading) *edit {
	e := w.edits.push()
	standIns := e.Trial.StandIns[:0]
	e.Trial, e.Shape, e.ownMembers = r.Trial, nil, false
	e.Trial.StandIns, e.Assumptions = append(standIns, r.Trial.StandIns...), append(e.Assumptions[:0], r.Assumptions...)
	return e
}

// standIn returns a copy of a shape, to be changed.
func (w *workspace) standIn(of *rules.Shape) *rules.Shape {
	shape := w.guessed.push()
	*shape = *of
	return shape
}

// run predicts an edit's layout, and holds it against the observed one. It
// reports false if the engine refuses.
func (w *workspace) run(e *edit) bool {
	if w.Engine.TryInto(&e.shapeRoom, &e.Trial) != nil {
		return false
	}
	e.Shape = &e.shapeRoom
	e.miss = e.firstMismatch()
	return true
}

func (w *workspace) matches(e *edit) bool { return w.run(e) && e.miss.isNone() }

// keep copies a reading that has been run out of the workspace.
func (w *workspace) keep(e *edit) *Reading {
	kept := &Reading{Trial: e.Trial, Shape: e.Shape, Assumptions: append([]Assumption(nil), e.Assumptions...)}
	trial := &kept.Trial
	if members, recorded := trial.Decl.Members, trial.Class.Decl.Members; len(members) != len(recorded) || len(members) > 0 && &members[0] != &recorded[0] {
		trial.Decl.Members = slices.Clone(members)
	}
	trial.StandIns = append([]*rules.Shape(nil), trial.StandIns...)
	for i, standIn := range trial.StandIns {
		if slices.Contains(w.guessed.values[:w.guessed.used], standIn) {
			trial.StandIns[i] = new(*standIn)
		}
	}
	if kept.Shape == &e.shapeRoom {
		kept.Shape, _ = w.Engine.Try(trial) // it has been laid out before
	}
	return kept
}
