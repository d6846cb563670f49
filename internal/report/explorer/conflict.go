package explorer

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/check"
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// conflict is the pair of layouts that one finding names, in the finding's order.
type conflict struct {
	key    string
	types  [2]*compare.Type
	titles [2]string
	change *diff.Change
}

// nextFindingKey names the views of the finding that will be added next.
func (b *builder) nextFindingKey() string { return "finding-" + strconv.Itoa(len(b.Findings)+1) }

// addRivals gives both layouts of a conflict a view of the two, and returns their entries.
// The records are one pair for each ABI on which the conflict holds.
func (b *builder) addRivals(key string, problem *check.Conflict, records []*model.Record) (about []entryID) {
	for pair := range slices.Chunk(records, 2) {
		a := b.auditors[pair[0]]
		if b.comparers[a] == nil {
			b.comparers[a] = diff.NewComparer(a, a)
		}
		c := conflict{
			key: key, types: [2]*compare.Type{a.Type(pair[0]), a.Type(pair[1])},
			titles: [2]string{sideTitle(problem.Sides[0]), sideTitle(problem.Sides[1])},
			change: b.comparers[a].Records(pair[0], pair[1]),
		}
		for _, r := range pair {
			id := b.reach(r)
			if !slices.Contains(about, id) {
				b.subjects[id].conflicts = append(b.subjects[id].conflicts, c)
				about = append(about, id)
			}
		}
	}
	return about
}

// sideTitle names one unit that has a layout, and counts the others.
func sideTitle(side check.Side) string {
	if len(side.Units) == 0 {
		return "Observed"
	}
	title := "In " + cmp.Or(side.Units[0].File, side.Units[0].Input)
	if more := len(side.Units) - 1 + side.MoreUnits; more > 0 {
		title += " and " + prose.Count(more, "more unit")
	}
	return title
}

// drawConflict draws a conflict for the entry of one of its sides.
func (b *builder) drawConflict(c conflict, own *compare.Type) view {
	left, right := c.types[0], c.types[1]
	rival := right
	if own.Record == right.Record {
		rival = left
	}
	v := b.contrast(c.titles[0], b.outline(left, left.Record), c.titles[1], b.outline(right, right.Record), c.change)
	v.Key, v.Title = c.key, b.texts.add("Beside "+cmp.Or(labelOf(rival), rival.Name))
	return v
}
