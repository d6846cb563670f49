package reorder

import (
	"slices"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// Options say what may move.
type Options struct {
	// Head keeps the members that start before this offset where they are.
	Head model.Bits
	// FreeLast lets a final array of one element move, if that saves more. Old code
	// uses such an array as a flexible one.
	FreeLast bool
	// AcrossAligned lets members pass one with an explicit alignment. The holes
	// before those usually keep two threads off one cache line.
	AcrossAligned bool
	// FewestMoves spends time on keeping the order as it is.
	FewestMoves bool
}

// Result is a smaller order.
type Result struct {
	Decl  model.Declaration // with its members in the new order
	Moved []bool            // for each of those; only with FewestMoves
	Shape *rules.Shape
	// Unnamed is for the caller to fill with the declarations of the records in it
	// that have no name, and so must be written out with it.
	Unnamed map[*model.Record]model.Declaration
}

// Smallest returns the smallest order that it finds, or nil if that saves nothing.
// The shape is the trial's own.
func Smallest(engine *rules.Engine, trial *rules.Trial, shape *rules.Shape, options Options) *Result {
	if trial.Decl.Kind == model.Union || len(trial.Decl.Members) < 2 {
		return nil
	}
	p := &planner{Options: options, engine: engine, trial: trial, shape: shape}
	if len(trial.Decl.Bases)+len(shape.Layout.Pointers) > 0 {
		p.start = p.nextFreeByte(trial.Decl, nil)
	}
	var best *Result
	var segments []segment
	least := shape.Size
	for _, way := range groupings {
		cut := p.segments(way)
		if cut == nil {
			continue
		}
		if result := p.result(p.shrink(cut)); result != nil && result.Shape.Size < least {
			best, segments, least = result, cut, result.Shape.Size
		}
	}
	if best != nil && options.FewestMoves {
		if gentler := p.result(p.moveFewest(segments, least)); gentler != nil && gentler.Shape.Size == least {
			return gentler
		}
	}
	return best
}

// Saving returns what the order that Smallest finds would save.
func Saving(engine *rules.Engine, trial *rules.Trial, shape *rules.Shape, options Options) model.Bytes {
	if result := Smallest(engine, trial, shape, options); result != nil {
		return shape.Size - result.Shape.Size
	}
	return 0
}

// planner orders the members of one record.
type planner struct {
	Options
	engine *rules.Engine
	trial  *rules.Trial
	shape  *rules.Shape
	start  model.Bits // the first free bit after bases and vptr
	table  []cell     // for interleave, which a large record calls thousands of times
}

// result lays the record out in an order. It returns nil if that is the declared
// order, or if the engine refuses.
func (p *planner) result(order []*unit) *Result {
	origins := make([]int, 0, len(p.trial.Decl.Members))
	for _, u := range order {
		origins = append(origins, u.members...)
	}
	if slices.IsSorted(origins) {
		return nil
	}
	trial := *p.trial
	trial.Decl.Members = p.membersAt(origins)
	shape, err := p.engine.Try(&trial)
	if err != nil {
		return nil
	}
	result := &Result{Decl: trial.Decl, Shape: shape}
	if p.FewestMoves {
		result.Moved = movedAmong(origins)
	}
	return result
}

func (p *planner) membersAt(indexes []int) []model.Member {
	members := make([]model.Member, len(indexes))
	for at, i := range indexes {
		members[at] = p.trial.Decl.Members[i]
	}
	return members
}
