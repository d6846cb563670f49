package diff

import (
	"regexp"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/model"
)

// ForCallers makes the comparer pass what a program that was built against the old side
// does not notice: a reserved member that is put to use, and an enum's count that grows.
// It also leaves it to the caller to ask how a class is passed.
func (c *Comparer) ForCallers() *Comparer {
	c.forCallers = true
	return c
}

// IsStandard reports whether a record belongs to the C or C++ library that a build has
// used. Those keep their ABI while they rename and retype their members.
func IsStandard(r *model.Record) bool {
	return (strings.HasPrefix(r.Name, "std::") || strings.HasPrefix(r.Name, "_")) && model.IsSystemPath(r.Site().Path())
}

var (
	reservedName = regexp.MustCompile(`(?i)^(m?_*|.*_|[a-z]{1,3})(reserved|rsvd?|resv|unused|spare|padding|filler|mbz)(_?[a-z]?_?\d*_*|_for_\w+)$|^(m?_*|.*_)(pad|dummy|future)_?\d*_*$`)
	// notReserved are words that end like the reserved names, and plain words.
	notReserved = regexp.MustCompile(`(?i)preserved|^(is|has|num|bytes|n)_?(reserved|unused)`)
	counterName = regexp.MustCompile(`(?i:(^|_)(max|count|cnt|last|num|nr|end|sentinel)(_|$))|[a-z](Max|Count|Last|End)$|^k?(Num|Max)[A-Z]`)
)

func isReserved(name string) bool {
	return reservedName.MatchString(name) && !notReserved.MatchString(name)
}

// spendReserves leaves out the reserved members that have changed, and notes those that
// lie in their place now.
func (c *comparison) spendReserves(older, newer []leaf) (_, _ []leaf) {
	older, spent, reserves := c.dropChangedReserves(older, newer)
	existed := map[string]bool{}
	for i := range older {
		existed[older[i].path] = !reserves[older[i].path]
	}
	newer = slices.DeleteFunc(newer, func(l leaf) bool {
		if existed[l.path] {
			return false
		}
		if isReserved(l.Name) {
			return true
		}
		liesInReserve := slices.ContainsFunc(spent, func(s model.Span) bool { return s.Offset <= l.Offset && l.End() <= s.End() })
		if liesInReserve && !l.isOnlyAName() {
			c.extended = true
			c.detail(ReserveUsed(l.member()))
		}
		return liesInReserve
	})
	return older, newer
}

// dropChangedReserves returns the other old members, the bytes that are free now, and the
// paths of the members that held those.
func (c *comparison) dropChangedReserves(older, newer []leaf) (kept []leaf, spent []model.Span, reserves map[string]bool) {
	after := lists.GroupBy(newer, func(l leaf) string { return l.path })
	reserves = map[string]bool{}
	var last leaf // the latest reserve, whose own members follow it
	for _, l := range older {
		now := after[l.path]
		switch {
		case last.opened && isInside(l.path, last.path):
		case l.Size == model.Unknown, !isReserved(l.Name), len(now) == 1 && now[0].Span == l.Span && c.staysTheSame(&l, &now[0]):
			kept = append(kept, l)
		default:
			last, reserves[l.path] = l, true
			spent = appendJoined(spent, l.Span)
		}
	}
	return kept, spent, reserves
}

// appendJoined extends the last span instead, if the new one starts within it or at its end.
func appendJoined(spans []model.Span, next model.Span) []model.Span {
	if len(spans) > 0 {
		if last := &spans[len(spans)-1]; last.Offset <= next.Offset && next.Offset <= last.End() {
			last.Size = max(last.Size, next.End()-last.Offset)
			return spans
		}
	}
	return append(spans, next)
}

func isInside(path, outer string) bool {
	return len(path) > len(outer) && path[:len(outer)] == outer && path[len(outer)] == '.'
}

// isGrownCounter reports whether an enumerator only counts those before it, of which
// there are more now.
func isGrownCounter(e, now model.Enumerator, older, newer *model.Enum) bool {
	isLast := func(enum *model.Enum) bool { return enum.Enumerators[len(enum.Enumerators)-1].Name == e.Name }
	return now.Value > e.Value && isLast(older) && isLast(newer) && len(newer.Enumerators) > len(older.Enumerators) && counterName.MatchString(e.Name)
}

// isRegrouped reports whether a member has become a struct of the same scalars, or the
// reverse, as "void *links[2]" may become a struct with two pointers.
func (c *comparison) isRegrouped(a, b *leaf) bool {
	if (a.Type.Stored() == nil) == (b.Type.Stored() == nil) || a.opened || b.opened || a.Size == model.Unknown {
		return false
	}
	older, newer := scalarsOf(c.Old.Flattener, a), scalarsOf(c.New.Flattener, b)
	return len(older) > 0 && slices.EqualFunc(older, newer, func(x, y cell) bool {
		return x.Span == y.Span && !x.loose && !y.loose && !c.Compare(x.Type, y.Type).Found()
	})
}

// scalarsOf takes a member apart, arrays too. It returns nil for one that has too many parts.
func scalarsOf(f *model.Flattener, l *leaf) (scalars []cell) {
	member := *l
	member.Offset, member.union = 0, nil
	for _, c := range appendLeaf(nil, f, cell{member, l.BitField}) {
		elem, count := c.Type.Element()
		if int64(len(scalars))+count > maxCells {
			return nil
		}
		size := c.scalarSize()
		for i := range model.Bits(count) {
			part := leaf{Span: model.Span{Offset: c.Offset + i*size, Size: size}, Member: &model.Member{Type: elem}}
			scalars = append(scalars, cell{part, c.loose})
		}
	}
	return scalars
}
