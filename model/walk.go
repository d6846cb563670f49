package model

import (
	"iter"
	"slices"
)

// PostOrder yields the roots and all that they lead to, each once and after its
// children, except where those lead back to it. With [Type.Children] it follows every
// edge of the graph, and with [Declaration.Parts] what is held by value.
func PostOrder[Node comparable](children func(Node) iter.Seq[Node], roots ...Node) iter.Seq[Node] {
	type step struct {
		node   Node
		opened bool // its children lie above it on the stack
	}
	return func(yield func(Node) bool) {
		seen := map[Node]bool{}
		var stack []step
		push := func(nodes iter.Seq[Node]) {
			start := len(stack)
			for node := range nodes {
				stack = append(stack, step{node: node})
			}
			slices.Reverse(stack[start:])
		}
		push(slices.Values(roots))
		for len(stack) > 0 {
			top := &stack[len(stack)-1]
			if !top.opened && !seen[top.node] {
				top.opened, seen[top.node] = true, true
				push(children(top.node))
				continue
			}
			stack = stack[:len(stack)-1]
			if top.opened && !yield(top.node) {
				return
			}
		}
	}
}
