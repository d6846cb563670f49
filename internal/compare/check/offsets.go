package check

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/model"
)

// Offsets says where members lie, by paths as offsetof takes them: "len",
// "peer.port", "slots[2].key".
type Offsets[T model.Bytes | model.Bits] map[string]T

// paths returns the members from the lowest offset up.
func (o Offsets[T]) paths() []string {
	return slices.SortedFunc(maps.Keys(o), func(a, b string) int { return cmp.Or(cmp.Compare(o[a], o[b]), strings.Compare(a, b)) })
}

// memberOffset finds a member by its path in a record, its anonymous members or its bases.
func memberOffset(layouts model.Layouts, r *model.Record, path string, complete bool) (model.Bits, bool) {
	end := strings.IndexAny(path+".", ".[")
	fields := layouts.Fields(r, complete)
	for _, f := range fields {
		if f.Kind == model.FieldMember && f.Name != "" && f.Name == path[:end] {
			at, found := offsetWithin(layouts, f.Type, path[end:])
			return f.Offset + at, found
		}
	}
	for _, f := range fields {
		if f.Type != nil && f.Type.Stored() != nil && f.Offset != model.Unknown && (f.Kind.IsBase() || f.Name == "") {
			if at, found := memberOffset(layouts, f.Type.Stored(), path, !f.Kind.IsBase()); found {
				return f.Offset + at, true
			}
		}
	}
	return 0, false
}

// offsetWithin follows what is left of a path after a member's name.
func offsetWithin(layouts model.Layouts, t *model.Type, path string) (model.Bits, bool) {
	t = t.Underlying()
	switch {
	case path == "":
		return 0, true
	case path[0] == '.' && t.Kind != model.KindArray && t.Stored() != nil:
		return memberOffset(layouts, t.Stored(), path[1:], true)
	case path[0] == '[' && t.Kind == model.KindArray:
		digits, rest, closed := strings.Cut(path[1:], "]")
		index, err := strconv.ParseUint(digits, 10, 31)
		skipped := t.Elem.RecordedSize().Times(int64(index))
		if err != nil || !closed || skipped == model.Unknown || t.Count > 0 && int64(index) >= t.Count {
			return 0, false
		}
		at, found := offsetWithin(layouts, t.Elem, rest)
		return skipped.Bits() + at, found
	default:
		return 0, false
	}
}
