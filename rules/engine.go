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
// records that hold it. Trials may run at the same time once all their parts
// have been laid out or adopted; nothing else may.
type Engine struct {
	target   *model.Target
	outcomes map[*model.Record]outcome
}

type outcome struct {
	shape *Shape
	err   error
}

// New returns an engine for a target that has rules.
func New(target *model.Target) *Engine {
	return &Engine{target: target, outcomes: map[*model.Record]outcome{}}
}

// Target returns the engine's target.
func (e *Engine) Target() *model.Target { return e.target }

// LayOut predicts the layout of a record as it is declared.
func (e *Engine) LayOut(class *model.Record) (*Shape, error) {
	known, ok := e.outcomes[class]
	if !ok {
		e.outcomes[class] = outcome{err: fmt.Errorf("%s holds itself", class.Name)}
		known.shape, known.err = e.Try(e.TrialOf(class))
		e.outcomes[class] = known
	}
	return known.shape, known.err
}

// Adopt makes s the shape of its class in all later predictions.
func (e *Engine) Adopt(s *Shape) { e.outcomes[s.Class] = outcome{shape: s} }

// Trial asks for a record's layout under some assumptions.
type Trial struct {
	Class   *model.Record
	Decl    model.Declaration // used in place of the class's own
	Dialect Dialect
	// StandIns replace the shapes of bases and member types. Of two for one
	// class the later counts.
	StandIns []*Shape
	Explain  bool
}

// TrialOf returns the trial that assumes nothing.
func (e *Engine) TrialOf(class *model.Record) *Trial {
	return &Trial{Class: class, Decl: class.Decl, Dialect: DialectOf(class.Decl.Producer, e.target)}
}

// Try predicts a layout and does not remember it.
func (e *Engine) Try(t *Trial) (*Shape, error) {
	b := builder{Trial: t, engine: e, target: e.target}
	if b.begin(); b.err != nil {
		return nil, b.err
	}
	if e.target.Microsoft() {
		(&microsoft{builder: &b}).layOut()
	} else {
		(&itanium{builder: &b}).layOut()
	}
	if b.checkSize(b.shape.Size); b.err != nil {
		return nil, b.err
	}
	b.shape.Layout.Size, b.shape.Layout.Align = b.shape.Size, b.shape.Align
	b.shape.NaturalAlign = min(b.shape.NaturalAlign, b.shape.Align)
	return b.shape, nil
}

// Measure returns the size and alignment that a type has as a member in a trial.
func (e *Engine) Measure(t *Trial, of *model.Type) (Extent, error) {
	b := builder{Trial: t, engine: e, target: e.target}
	extent := b.measure(of)
	return extent, b.err
}

// ShapeIn returns the shape that a class has in a trial.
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

// Unlimited reports whether a pack value is sure to change nothing in the shape
// of an unpacked trial, which saves trying it.
func (e *Engine) Unlimited(t *Trial, shape *Shape, pack model.Bytes) bool {
	return pack >= shape.Align && !hasBitField(&t.Decl)
}
