package check

import (
	"cmp"
	"errors"
	"slices"

	"github.com/structlens/structlens/model"
)

const (
	usualCacheLine   model.Bytes = 64
	largestCacheLine model.Bytes = 4096
)

func (r *TypeRule) validateLines() error {
	isRepeated := func(paths []string) bool {
		return len(slices.Compact(slices.Sorted(slices.Values(paths)))) < len(paths)
	}
	switch {
	case r.CacheLine != nil && (!r.CacheLine.IsAlignment() || *r.CacheLine > largestCacheLine):
		return errors.New("cache_line must be a power of two, up to 4096")
	case (r.CacheLine != nil || r.LineAligned) && r.SameLine == nil && r.OtherLines == nil:
		return errors.New("cache_line and starts_cache_line serve same_cache_line and separate_cache_lines; give one of those")
	case r.SameLine != nil && len(r.SameLine) == 0:
		return errors.New("same_cache_line needs a member")
	case r.OtherLines != nil && len(r.OtherLines) < 2:
		return errors.New("separate_cache_lines needs two members or more")
	case isRepeated(r.SameLine) || isRepeated(r.OtherLines):
		return errors.New("same_cache_line or separate_cache_lines names a member twice")
	default:
		return nil
	}
}

// stretch is the first and the last byte of a member.
type stretch struct {
	path        string
	first, last model.Bytes
}

// lines holds some members to a requirement about cache lines, wherever an object may start.
// It reports the first breach that it finds.
func (r *holding) lines(key Key, paths []string) outcome {
	line := *cmp.Or(r.CacheLine, new(usualCacheLine))
	o := outcome{Requirement: Requirement{Key: key, Members: paths, Value: int64(line)}}
	var members []stretch
	for _, path := range paths {
		f, found := findMember(r.subject.Flattener.Layouts, r.subject.Record, path, true)
		o.breach = cmp.Or(unless(found, NoSuchMember), unless(f.Size != model.Unknown, WidthUnseen))
		if o.breach != nil {
			o.Member = path
			return o
		}
		if f.Predicted {
			o.evidence = Predicted
		}
		// A flexible array has no size, and counts by its first byte.
		members = append(members, stretch{path, f.Offset.Floor(), (f.Offset + max(f.Size, 1) - 1).Floor()})
	}
	slices.SortStableFunc(members, func(a, b stretch) int { return cmp.Compare(a.first, b.first) })
	alignment := r.leastAlignment()
	if r.LineAligned {
		alignment = line
	}
	for start := model.Bytes(0); start < line; start += alignment {
		lineOf := func(offset model.Bytes) model.Bytes { return (start + offset) / line }
		for i, m := range members {
			if key == KeySameLine && lineOf(m.last) != lineOf(members[0].first) {
				o.breach = WrongLines{members[0].path, m.path, start, alignment}
				return o
			}
			if key == KeyOtherLines && i > 0 && lineOf(m.first) <= lineOf(members[i-1].last) {
				o.breach = WrongLines{members[i-1].path, m.path, start, alignment}
				return o
			}
		}
	}
	return o
}

func (r *holding) leastAlignment() model.Bytes {
	likely := r.subject.LikelyAlignments()
	if len(likely) == 0 {
		return 1
	}
	least := slices.Min(likely)
	if pack := r.DeclaredPack[r.subject.Record]; pack != 0 && r.subject.Decl.Align == 0 {
		return min(least, pack)
	}
	return least
}
