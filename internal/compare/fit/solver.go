package fit

import (
	"slices"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// Solver fits the records of one program. It can solve several of those at once,
// each after its parts.
type Solver struct {
	// Engine knows each solved record by its best reading.
	Engine *rules.Engine
	fits   model.PerRecord[*Fit]
	// settled is set if no part may have another shape than the engine knows.
	settled bool
	// onlyAligns is set if no gap may be put down to bit-fields where alignment is the likelier cause.
	onlyAligns bool
}

// NewSolver returns a solver for a program, whose target need not have rules.
func NewSolver(p *model.Program) *Solver {
	return &Solver{Engine: rules.New(p.Target, p.Records...), fits: model.NewPerRecord[*Fit](p.Records)}
}

// Layout returns the completed layout of a solved record. Of any other, such as one
// that a caller has laid out itself, it returns the record's own.
func (s *Solver) Layout(r *model.Record) *model.Layout {
	if f := s.fits.Get(r); f != nil {
		return &f.Layout
	}
	return &r.Layout
}

// Solve fits a record, after all that it holds.
func (s *Solver) Solve(r *model.Record) *Fit {
	if f := s.fits.Get(r); f != nil {
		return f
	}
	for part := range r.Needs() {
		s.Solve(part)
	}
	f := s.judge(r)
	if f.Verdict.IsExplained() {
		f.completeFromReading(r)
		s.Engine.Adopt(f.Best.Shape)
	} else {
		s.Engine.Adopt(s.completeWithoutReading(r, f))
	}
	s.fits.Set(r, f)
	return f
}

// Readings returns all that reproduce the layout of a record, the best first.
func (s *Solver) Readings(r *model.Record) []*Reading {
	f := s.Solve(r)
	all := slices.Clip(f.Readings)
	for _, pack := range f.Pack {
		if !keepsPackings(f.Best) && !s.changesNothing(f.Best, pack) {
			all = append(all, s.repack(f.Best, pack))
		}
	}
	return all
}

// Reproduces reports whether a record's best reading still gives its layout after
// a change.
func (s *Solver) Reproduces(r *model.Record, change func(*rules.Trial)) bool {
	best := s.Solve(r).Best
	return best != nil && s.varyIfMatching(best, func(other *Reading) { change(&other.Trial) }) != nil
}
