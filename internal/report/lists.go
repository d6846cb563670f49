package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/prose"
)

// each converts all items of a list.
func each[T, U any](items []T, convert func(T) U) (converted []U) {
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// listSome names the first items of a list, and counts the rest.
func listSome[T any](items []T, most int, name func(T) string) string {
	names := strings.Join(each(items[:min(len(items), most)], name), ", ")
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", names, len(items)-most)
	}
	return names
}

// andMore writes the first items of a list in prose, and counts the rest of a total.
func andMore(first []string, total int) string {
	if total > len(first) {
		first = append(slices.Clip(first), fmt.Sprintf("%d more", total-len(first)))
	}
	return prose.Join(first, "and")
}
