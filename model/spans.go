package model

import (
	"cmp"
	"slices"
)

// union sorts spans and joins those that touch. It reuses the slice.
func union(spans []Span) []Span {
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.Offset, b.Offset) })
	joined := spans[:0]
	for _, s := range spans {
		if last := len(joined) - 1; last >= 0 && s.Offset <= joined[last].End() {
			joined[last].Size = max(joined[last].End(), s.End()) - joined[last].Offset
		} else if s.Size > 0 {
			joined = append(joined, s)
		}
	}
	return joined
}

// gaps returns the parts of 0..size that a union of spans leaves free.
func gaps(covered []Span, size Bits) []Span {
	free := make([]Span, 0, 32)
	var at Bits
	for _, s := range covered {
		if end := min(s.Offset, size); end > at {
			free = append(free, Span{at, end - at})
		}
		at = max(at, s.End())
	}
	if at < size {
		free = append(free, Span{at, size - at})
	}
	return append([]Span(nil), free...) // no longer than it must be
}

// Total returns the sum of the sizes of spans.
func Total(spans []Span) (sum Bits) {
	for _, s := range spans {
		sum += s.Size
	}
	return sum
}

// extend appends s, joining it to the last span where it follows directly.
func extend(spans []Span, s Span) []Span {
	if last := len(spans) - 1; last >= 0 && spans[last].End() == s.Offset {
		spans[last].Size += s.Size
		return spans
	}
	return append(spans, s)
}

func appendShifted(dst, spans []Span, by Bits) []Span {
	for _, s := range spans {
		dst = extend(dst, Span{s.Offset + by, s.Size})
	}
	return dst
}
