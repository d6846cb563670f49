package diff

import (
	"slices"

	"github.com/structlens/structlens/internal/lists"
)

// maxRivals bounds the candidates that each item is weighed against in one pass.
const maxRivals = 64

func nearest[T any](rivals []T) []T { return rivals[:min(len(rivals), maxRivals)] }

// pairing pairs the items of two builds in passes, each of which takes what is left.
type pairing[T comparable] struct {
	older, newer []T // still without a partner
	found        func(a, b T)
}

// pairBy gives each old item the first new one that has its key and belongs with it.
func pairBy[T, K comparable](p *pairing[T], key func(T) K, belong func(a, b T) bool) {
	waiting, taken := lists.GroupBy(p.newer, key), map[T]bool{}
	p.older = slices.DeleteFunc(p.older, func(a T) bool {
		own := key(a)
		rivals := waiting[own]
		i := slices.IndexFunc(nearest(rivals), func(b T) bool { return belong(a, b) })
		if i < 0 {
			return false
		}
		p.found(a, rivals[i])
		taken[rivals[i]] = true
		// Closing the gap from the front moves no more than were weighed.
		copy(rivals[1:], rivals[:i])
		waiting[own] = rivals[1:]
		return true
	})
	p.newer = slices.DeleteFunc(p.newer, func(b T) bool { return taken[b] })
}
