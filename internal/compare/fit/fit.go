package fit

import (
	"sync/atomic"

	"github.com/structlens/structlens/model"
)

// Verdict is the outcome for one type.
type Verdict uint8

// The verdicts.
const (
	Natural Verdict = iota
	Packed
	Adjusted
	Incomplete
	Unexplained
	Foreign
)

// Verdicts lists all verdicts in order.
var Verdicts = []Verdict{Natural, Packed, Adjusted, Incomplete, Unexplained, Foreign}

func (v Verdict) String() string {
	return [...]string{"natural", "packed", "adjusted", "incomplete", "unexplained", "foreign"}[v]
}

// IsExplained reports whether the rules reproduce the layout, with or without assumptions.
func (v Verdict) IsExplained() bool { return v == Natural || v == Packed || v == Adjusted }

// PackValues are the values that #pragma pack takes.
var PackValues = []model.Bytes{1, 2, 4, 8, 16}

// Fit is what the solver found for one record.
type Fit struct {
	Verdict Verdict
	// Proven is set if the debug info itself shows packing.
	Proven bool
	// Layout is the record's own, with the sizes and offsets that only the rules can give.
	Layout model.Layout
	// Pack lists the pack values that reproduce the layout. The list is shared.
	Pack []model.Bytes
	// Suspects are part types whose packing would explain the layout as well as
	// the record's own.
	Suspects []*model.Record
	// Best is the most plausible reading. For an unexplained record it is the
	// plain prediction, which does not match. It is nil if there is none.
	Best *Reading
	// Readings are those that reproduce the layout, Best first. Where Best is not
	// packed, only [Solver.Readings] is sure to list it under each pack value.
	Readings []*Reading
	// Remarks tell what could not be found out.
	Remarks []Remark

	alignments   powers                        // of all readings
	alternatives atomic.Pointer[[]alternative] // nil until they are needed
}

// Alignments returns those that the record may have, ascending. The list is shared.
func (f *Fit) Alignments() []model.Bytes { return f.alignments.list() }
