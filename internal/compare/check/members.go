package check

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/model"
)

// Members holds a value for some members, by paths as offsetof takes them: "len",
// "peer.port", "slots[2].key".
type Members[T model.Bytes | model.Bits | string] map[string]T

func (m Members[T]) paths() []string { return slices.Sorted(maps.Keys(m)) }

// byValue returns the paths from the lowest value up.
func (m Members[T]) byValue() []string {
	return slices.SortedStableFunc(slices.Values(m.paths()), func(a, b string) int { return cmp.Compare(m[a], m[b]) })
}

// findMember finds a member by its path in a record, its anonymous members or its
// bases. The field is Predicted if a virtual base on the way is.
func findMember(layouts model.Layouts, r *model.Record, path string, complete bool) (model.Field, bool) {
	end := strings.IndexAny(path+".", ".[")
	for f := range layouts.EachField(r, complete) {
		if f.Kind == model.FieldMember && f.Name != "" && f.Name == path[:end] {
			return findWithin(layouts, f, path[end:])
		}
	}
	for _, f := range layouts.Fields(r, complete) {
		if f.Type != nil && f.Type.Stored() != nil && f.Offset != model.Unknown && (f.Kind.IsBase() || f.Name == "") {
			if inner, found := findMember(layouts, f.Type.Stored(), path, !f.Kind.IsBase()); found {
				return placedIn(f, inner), true
			}
		}
	}
	return model.Field{}, false
}

func placedIn(outer, inner model.Field) model.Field {
	inner.Offset += outer.Offset
	inner.Predicted = inner.Predicted || outer.Predicted
	return inner
}

// findWithin follows what is left of a path after a member's name.
func findWithin(layouts model.Layouts, f model.Field, path string) (model.Field, bool) {
	switch t := f.Type.Underlying(); {
	case path == "":
		return f, true
	case path[0] == '.' && t.Kind != model.KindArray && t.Stored() != nil:
		inner, found := findMember(layouts, t.Stored(), path[1:], true)
		return placedIn(f, inner), found
	case path[0] == '[' && t.Kind == model.KindArray:
		digits, rest, closed := strings.Cut(path[1:], "]")
		index, err := strconv.ParseUint(digits, 10, 31)
		skipped := t.Elem.RecordedSize().Times(int64(index))
		if err != nil || !closed || skipped == model.Unknown || t.Count > 0 && int64(index) >= t.Count {
			return f, false
		}
		f.Type, f.Span = t.Elem, model.Span{Offset: f.Offset + skipped.Bits(), Size: t.Elem.RecordedSize().Bits()}
		return findWithin(layouts, f, rest)
	default:
		return f, false
	}
}
