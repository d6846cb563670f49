package rules

import (
	"errors"
	"fmt"

	"github.com/structlens/structlens/model"
)

var (
	// ErrIncomplete is wrapped by the error for a base or member whose type is
	// only declared.
	ErrIncomplete = errors.New("only declared")
	// ErrTooLarge is wrapped by the error for a record beyond the limits of
	// size or of the number of subobjects.
	ErrTooLarge = errors.New("too large to lay out")
)

// Engine lays records out for one target, and remembers each result for the
// records that hold it. Several goroutines may run trials at once, provided that
// the bases and member types of each have already been laid out or adopted.
type Engine struct {
	target   *model.Target
	outcomes model.PerRecord[outcome]
}

type outcome struct {
	shape *Shape
	err   error
}

// New returns an engine for a target, which must not be marked NoRules. Passing
// the Records of a [model.Program] is optional: it makes the engine faster for
// those, and lets several goroutines adopt different ones at once.
func New(target *model.Target, listed ...*model.Record) *Engine {
	return &Engine{target: target, outcomes: model.NewPerRecord[outcome](listed)}
}

// Target returns the engine's target.
func (e *Engine) Target() *model.Target { return e.target }

// LayOut predicts the layout of a record as it is declared. The result is
// remembered, so later changes to the declaration have no effect on it.
func (e *Engine) LayOut(class *model.Record) (*Shape, error) {
	known := e.outcomes.Get(class)
	if known.shape == nil && known.err == nil {
		// Only a record that holds itself meets this entry before it is replaced.
		e.outcomes.Set(class, outcome{err: fmt.Errorf("%s holds itself", class.Name)})
		known.shape, known.err = e.Try(e.TrialOf(class))
		e.outcomes.Set(class, known)
	}
	return known.shape, known.err
}

// Adopt makes s the shape of its class in all later predictions.
func (e *Engine) Adopt(s *Shape) { e.outcomes.Set(s.Class, outcome{shape: s}) }

// Trial asks for a record's layout under some assumptions.
type Trial struct {
	Class *model.Record
	// Decl is used in place of the class's own. If the result is to be adopted or
	// used as a stand-in, it must keep the class's bases and virtual functions.
	Decl    model.Declaration
	Dialect Dialect
	// StandIns replace the shapes of bases and member types. Of two for one
	// class the later counts.
	StandIns []*Shape
	// Explain asks for the Steps of the shape.
	Explain bool
}

// TrialOf returns a trial of a record as it is declared, in the dialect of its
// compiler. The trial shares the declaration's lists: clone one before changing it.
func (e *Engine) TrialOf(class *model.Record) *Trial {
	return &Trial{Class: class, Decl: class.Decl, Dialect: DialectOf(class.Decl.Producer, e.target)}
}

// Try predicts a layout and does not remember it.
func (e *Engine) Try(t *Trial) (*Shape, error) {
	shape := new(Shape)
	if err := e.TryInto(shape, t); err != nil {
		return nil, err
	}
	return shape, nil
}

// TryInto is like [Engine.Try], but reuses the memory of a shape, for callers
// that try many layouts and keep few. It also overwrites the lists in any
// shallow copy of that shape.
func (e *Engine) TryInto(shape *Shape, t *Trial) error {
	if e.target.Microsoft() {
		var b microsoft
		b.begin(e, t, shape)
		if b.err == nil {
			b.layOut()
		}
		return b.finish()
	}
	var b itanium
	b.begin(e, t, shape)
	if b.err == nil {
		b.layOut()
	}
	return b.finish()
}

// Measure returns the size and alignment that a type has as a member in a trial.
func (e *Engine) Measure(t *Trial, of *model.Type) (extent Extent, err error) {
	b := builder{Trial: t, engine: e, target: e.target}
	b.measure(&extent, of)
	return extent, b.err
}

// ShapeIn returns the shape that a class has as a part in a trial: its stand-in
// if there is one, and otherwise what [Engine.LayOut] gives.
func (e *Engine) ShapeIn(t *Trial, class *model.Record) (*Shape, error) {
	if standIn := t.standIn(class); standIn != nil {
		return standIn, nil
	}
	return e.LayOut(class)
}

func (t *Trial) standIn(class *model.Record) *Shape {
	for i := len(t.StandIns) - 1; i >= 0; i-- {
		if t.StandIns[i].Class == class {
			return t.StandIns[i]
		}
	}
	return nil
}

// Ignores reports whether a pack value has no effect on the target. Microsoft's
// rules ignore one above the size of a pointer.
func (e *Engine) Ignores(pack model.Bytes) bool {
	return e.target.Microsoft() && pack > e.target.Pointer
}

// Unlimited reports whether a pack value is sure to change nothing, so that a caller
// need not try it. The trial must be unpacked, and align at least its alignment.
func (e *Engine) Unlimited(t *Trial, align, pack model.Bytes) bool {
	if pack < align {
		return e.Ignores(pack)
	}
	// Under System V, any pack value lets bit-fields straddle their units.
	return e.target.Microsoft() || !t.Decl.HasBitFields()
}
