package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
)

// Order is a way to rank types.
type Order string

// The orders. All but ByName put the largest first.
const (
	BySaving  Order = "saving"
	ByTotal   Order = "total"
	ByPadding Order = "padding"
	ByNested  Order = "nested"
	BySize    Order = "size"
	ByName    Order = "name"
)

// Orders lists all orders, the default first.
var Orders = []Order{BySaving, ByTotal, ByPadding, ByNested, BySize, ByName}

// Sort ranks types. Padding that explicit alignment asks for does not count.
func Sort(types []*Type, order Order) {
	// Each key is worked out once, as its parts lie far apart in memory.
	type ranked struct {
		*Type
		key   rank
		place int
	}
	byName := func(a, b *Type) int { return strings.Compare(a.Name, b.Name) }
	if !slices.IsSortedFunc(types, byName) {
		slices.SortStableFunc(types, byName)
	}
	list := make([]*ranked, len(types))
	for i, t := range types {
		list[i] = &ranked{t, order.rankOf(t), i}
	}
	slices.SortFunc(list, func(a, b *ranked) int { return cmp.Or(slices.Compare(b.key[:], a.key[:]), a.place-b.place) })
	for i := range list {
		types[i] = list[i].Type
	}
}

// rank is compared number by number, and the highest comes first.
type rank [4]model.Bits

func (order Order) rankOf(t *Type) rank {
	var own model.Bits
	if t.InSource {
		own = 1
	}
	switch waste := t.Avoidable(); order {
	case BySaving:
		return rank{own, t.Saving.Bits(), waste}
	case ByTotal:
		return rank{own, t.TotalSaving().Bits(), t.Saving.Bits(), waste}
	case ByPadding:
		return rank{own, waste, t.Saving.Bits()}
	case ByNested:
		return rank{own, t.Object.Nested, waste}
	case BySize:
		return rank{own, t.Layout.Size.Bits(), waste}
	default:
		return rank{own}
	}
}
