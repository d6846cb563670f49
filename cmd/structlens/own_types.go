package main

import (
	"cmp"
	"slices"

	"github.com/structlens/structlens/model"
)

// ownFirst puts the types that a source declares first, in its own order. It leaves out
// those of system headers, which are hundreds, unless there are no others.
func ownFirst(records []chosen) []chosen {
	var own, included []chosen
	for _, c := range records {
		switch program := c.auditor.Program; {
		case len(program.Sources) == 0:
			return records
		case program.IsInSource(c.record):
			own = append(own, c)
		case c.record.Site().File != "" && !model.IsSystemPath(c.record.Site().File):
			included = append(included, c)
		}
	}
	if own == nil && included == nil {
		return records
	}
	slices.SortStableFunc(own, func(a, b chosen) int { return cmp.Compare(a.record.Site().Line, b.record.Site().Line) })
	return append(own, included...)
}
