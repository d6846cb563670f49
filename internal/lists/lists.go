// Package lists holds the few operations on slices that the standard library lacks.
// All keep the order of the items, so that output does not vary from run to run.
package lists

import (
	"iter"
	"slices"
)

// AppendOnce appends an item that is not there yet. It is meant for short lists.
func AppendOnce[T comparable](items []T, item T) []T {
	if slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}

// DistinctBy drops, in place, all but the first of the items that have one key.
func DistinctBy[T any, Key comparable](items []T, keyOf func(T) Key) []T {
	seen := map[Key]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		key := keyOf(item)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

// Distinct drops, in place, each item that equals an earlier one.
func Distinct[T comparable](items []T) []T {
	return DistinctBy(items, func(item T) T { return item })
}

// GroupBy gathers the items that have one key.
func GroupBy[T any, Key comparable](items []T, keyOf func(T) Key) map[Key][]T {
	groups := make(map[Key][]T, len(items))
	for _, item := range items {
		key := keyOf(item)
		groups[key] = append(groups[key], item)
	}
	return groups
}

// Runs yields each stretch of a list whose elements are alike.
func Runs[T any](list []T, alike func(a, b T) bool) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for len(list) > 0 {
			count := 1
			for count < len(list) && alike(list[0], list[count]) {
				count++
			}
			if !yield(list[:count]) {
				return
			}
			list = list[count:]
		}
	}
}
