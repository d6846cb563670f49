package fit

import (
	"slices"

	"github.com/structlens/structlens/model"
)

// powers is a set of alignments or pack values: their sum.
type powers model.Bytes

func (p *powers) add(n model.Bytes) { *p |= powers(n) }

// usualLists saves each type two lists of its own.
var usualLists = func() (lists [256][]model.Bytes) {
	for p := range lists {
		lists[p] = powers(p).spell()
	}
	return lists
}()

// list returns the members, ascending.
func (p powers) list() []model.Bytes {
	if p < powers(len(usualLists)) {
		return usualLists[p]
	}
	return p.spell()
}

func (p powers) spell() (list []model.Bytes) {
	for ; p > 0; p &= p - 1 {
		list = append(list, model.Bytes(p&-p))
	}
	return slices.Clip(list)
}
