package model

import (
	"iter"
	"slices"
	"testing"
)

func TestPostOrderYieldsEachNodeOnceAfterItsChildren(t *testing.T) {
	// d is shared, and leads back to a.
	graph := map[rune]string{'a': "bc", 'b': "d", 'c': "de", 'd': "a", 'x': "c"}
	children := func(node rune) iter.Seq[rune] { return slices.Values([]rune(graph[node])) }
	if got := string(slices.Collect(PostOrder(children, 'a', 'x'))); got != "dbecax" {
		t.Error(got)
	}
}

func TestPostOrderWalksALongChain(t *testing.T) {
	const length = 200_000
	last := Void
	for range length {
		last = &Type{Kind: KindPointer, Elem: last}
	}
	if all := slices.Collect(PostOrder((*Type).Children, last)); len(all) != length+1 || all[0] != Void {
		t.Error(len(all))
	}
}
