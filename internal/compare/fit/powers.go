package fit

import (
	"slices"

	"github.com/structlens/structlens/model"
)

// powers is a set of alignments or pack values. As they are powers of two, each is
// one bit of it.
type powers model.Bytes

func (p *powers) add(n model.Bytes) { *p |= powers(n) }

// sharedLists holds the list for each small set. Without it, these lists would be a
// tenth of the memory that the fits of a large program take.
var sharedLists = func() (lists [256][]model.Bytes) {
	for p := range lists {
		lists[p] = powers(p).newList()
	}
	return lists
}()

// list returns the members, ascending. The list may be shared.
func (p powers) list() []model.Bytes {
	if p < powers(len(sharedLists)) {
		return sharedLists[p]
	}
	return p.newList()
}

func (p powers) newList() (list []model.Bytes) {
	for rest := model.Bytes(p); rest > 0; rest -= rest.MostAlignment() {
		list = append(list, rest.MostAlignment())
	}
	return slices.Clip(list)
}
