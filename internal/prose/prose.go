// Package prose holds the few rules by which numbers, lists and text from a binary
// are written for a reader.
package prose

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/structlens/structlens/model"
)

// Printable replaces control characters and invalid UTF-8 with escapes such as
// \x1b. Readers pass all text from a binary through it, so that none can act on
// a terminal or forge a line of output.
func Printable(text string) string {
	start := 0
	for start < len(text) && text[start] >= ' ' && text[start] <= '~' {
		start++
	}
	if start == len(text) {
		return text
	}
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if strconv.IsGraphic(r) && (r != utf8.RuneError || size > 1) {
			out.WriteString(text[:size])
		} else {
			quoted := strconv.Quote(text[:size])
			out.WriteString(quoted[1 : len(quoted)-1])
		}
		text = text[size:]
	}
	return out.String()
}

// Count writes a number with its noun: "1 hole", "2 holes".
func Count[T ~int | ~int64](n T, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.FormatInt(int64(n), 10) + " " + noun
}

// Bits writes a size in bytes, with any odd bits: "3 bytes 2 bits".
func Bits(b model.Bits) string {
	switch {
	case b%8 == 0:
		return Count(b/8, "byte")
	case b < 8:
		return Count(b, "bit")
	default:
		return Count(b/8, "byte") + " " + Count(b%8, "bit")
	}
}

// Bytes writes a size: "3 bytes".
func Bytes(b model.Bytes) string { return Count(b, "byte") }

// Join writes a list in prose: "1, 2 or 4".
func Join(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " " + conjunction + " " + items[len(items)-1]
}

// Digits writes each of a list of sizes as a number.
func Digits(sizes []model.Bytes) []string {
	digits := make([]string, len(sizes))
	for i, size := range sizes {
		digits[i] = strconv.FormatInt(int64(size), 10)
	}
	return digits
}

// PrintablePath is Printable for a recorded path, with forward slashes.
func PrintablePath(path []byte) string { return Printable(model.WithSlashes(string(path))) }
