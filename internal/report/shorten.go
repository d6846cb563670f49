package report

import "strings"

// fitName shortens a name to a width: first its template arguments from the
// inside out, then its middle.
func fitName(name string, width int) string {
	if len(name) <= width || width <= 0 {
		return name
	}
	const deepest = 4
	for depth := deepest; depth >= 1 && len(name) > width; depth-- {
		name = elideArguments(name, depth)
	}
	if runes := []rune(name); len(runes) > width {
		head := (width - 1) / 3
		return string(runes[:head]) + "…" + string(runes[len(runes)-(width-1-head):])
	}
	return name
}

// elideArguments replaces the template arguments at a depth with an ellipsis.
func elideArguments(name string, limit int) string {
	var out strings.Builder
	depth := 0
	for _, r := range name {
		if r == '>' && depth > 0 {
			depth--
		}
		if depth < limit {
			out.WriteRune(r)
		}
		if r == '<' {
			depth++
			if depth == limit {
				out.WriteRune('…')
			}
		}
	}
	return out.String()
}

// fitPath shortens a path to a width by dropping its first folders.
func fitPath(path string, width int) string {
	rest := path
	for width > 0 && len(rest) > width-2 && len(path) > width && strings.Contains(rest, "/") {
		_, rest, _ = strings.Cut(rest, "/")
	}
	if rest == path {
		return path
	}
	return "…/" + rest
}
