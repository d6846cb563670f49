package diff

import (
	"fmt"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/model"
)

// leaf is a named member, of the record or of an anonymous record within it.
// Formats do not agree on where those begin and end.
type leaf struct {
	path string
	model.Span
	*model.Member
	holder *model.Record
	// opened is set for a member of an anonymous type, whose own members follow it.
	opened bool
}

// maxLeaves bounds a list that nested anonymous types could make exponential.
const maxLeaves = 1 << 20

// leavesOf lists the members of a type, with or without those of its bases.
func leavesOf(t *compare.Type, withBases bool) []leaf {
	return leaves(t.Flattener, t.Record, 0, "", withBases, nil)
}

func leaves(f *model.Flattener, r *model.Record, at model.Bits, prefix string, withBases bool, list []leaf) []leaf {
	for i := 0; i < len(r.Decl.Bases) && withBases && len(list) < maxLeaves; i++ {
		if base := r.Decl.Bases[i]; !base.Virtual && base.Type.Record != nil {
			list = leaves(f, base.Type.Record, at+r.Layout.Bases[i].Bits(), prefix, true, list)
		}
	}
	for i := 0; i < len(r.Decl.Members) && len(list) < maxLeaves; i++ {
		m, span := &r.Decl.Members[i], f.Layouts(r).Members[i].Span
		span.Offset += at
		inner := m.Type.Stored()
		opened := inner != nil && (inner.Anonymous || m.Name == "")
		if m.Name != "" {
			list = append(list, leaf{prefix + m.Name, span, m, r, opened})
		}
		if opened && m.Name == "" {
			list = leaves(f, inner, span.Offset, prefix, true, list)
		} else if opened {
			list = leaves(f, inner, span.Offset, prefix+m.Name+".", true, list)
		}
	}
	return list
}

func templateOf(name string) string {
	template, _, _ := strings.Cut(name, "<")
	return template
}

// endRun reports a run of moved members, if one has begun, and starts afresh.
func (c *comparison) endRun(run *MembersMoved) {
	if run.Count > 0 {
		c.moved = true
		c.detail(*run)
	}
	*run = MembersMoved{}
}

func (c *comparison) compareMembers() {
	older, newer := leavesOf(c.Old, false), leavesOf(c.New, false)
	partners := c.pairMembers(older, newer)
	kept := make([]bool, len(older))
	var run MembersMoved
	reordered, previous := false, -1
	for i, partner := range partners {
		b := &newer[i]
		if partner < 0 {
			c.endRun(&run)
			c.blame(CauseMembers, MemberAdded(b.member()))
			continue
		}
		a := &older[partner]
		by := b.Offset - a.Offset
		kept[partner] = true
		if partner < previous && by != 0 {
			reordered = true
		}
		previous = partner
		c.holders = appendHolder(c.holders, Pair{a.holder, b.holder})
		if by != run.New-run.Old {
			c.endRun(&run)
		}
		if d := c.compareTypes(a, b); d != nil {
			c.endRun(&run)
			c.detail(d)
		}
		if by == 0 {
			continue
		}
		if run.Count == 0 {
			run = MembersMoved{First: b.path, Old: a.Offset, New: b.Offset}
		}
		run.Last = b.path
		run.Count++
	}
	c.endRun(&run)
	for i := range older {
		if !kept[i] {
			c.blame(CauseMembers, MemberRemoved(older[i].member()))
		}
	}
	if reordered {
		c.own = append(c.own, CauseMembers)
		c.Reasons = append(c.Reasons, MembersReordered)
	}
}

func appendHolder(holders []Pair, pair Pair) []Pair {
	const most = 64
	if len(holders) < most && holders[len(holders)-1] != pair {
		return appendOnce(holders, pair)
	}
	return holders
}

func (l *leaf) member() Member {
	declared := l.Type.Declare(l.path)
	if l.BitField {
		declared += fmt.Sprintf(" : %d", l.Width)
	}
	return Member{declared, l.Span}
}

// pairMembers returns, for each new member, its old self or -1: the one with
// its name or, failing that, the one that had its place.
func (c *comparison) pairMembers(older, newer []leaf) []int {
	byPath := make(map[string][]int, len(older))
	for i := range older {
		byPath[older[i].path] = append(byPath[older[i].path], i)
	}
	partners, taken := make([]int, len(newer)), make([]bool, len(older))
	for i := range newer {
		partners[i] = -1
		if same := byPath[newer[i].path]; len(same) > 0 {
			partners[i], byPath[newer[i].path] = same[0], same[1:]
			taken[same[0]] = true
		}
	}
	byPlace := map[model.Span][]int{}
	for i := range older {
		if !taken[i] {
			byPlace[older[i].Span] = append(byPlace[older[i].Span], i)
		}
	}
	for i := range newer {
		there := byPlace[newer[i].Span]
		if partners[i] < 0 && len(there) > 0 && storageOf(older[there[0]].Type) == storageOf(newer[i].Type) {
			partners[i], byPlace[newer[i].Span] = there[0], there[1:]
			c.renamed = true
			c.detail(MemberRenamed{older[there[0]].path, newer[i].path})
		}
	}
	return partners
}
