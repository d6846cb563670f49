package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/lists"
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
	// union is the outermost union that it lies in, if any.
	union *model.Record
}

// maxLeaves bounds a list that nested anonymous types could make exponential.
const maxLeaves = 1 << 20

// leavesOf lists the members of a type, with or without those of its bases.
func leavesOf(t *compare.Type, withBases bool) []leaf {
	return leaves(t.Flattener.Layouts, t.Record, leaf{}, withBases, nil)
}

// leaves adds the members of r, which lies where outer says.
func leaves(layoutOf model.Layouts, r *model.Record, outer leaf, withBases bool, list []leaf) []leaf {
	if r.Decl.Kind == model.Union {
		outer.union = cmp.Or(outer.union, r)
	}
	for i := 0; i < len(r.Decl.Bases) && withBases && len(list) < maxLeaves; i++ {
		if base := r.Decl.Bases[i]; !base.Virtual && base.Type.Record != nil {
			inner := outer
			inner.Offset += r.Layout.Bases[i].Bits()
			list = leaves(layoutOf, base.Type.Record, inner, true, list)
		}
	}
	for i := 0; i < len(r.Decl.Members) && len(list) < maxLeaves; i++ {
		m := &r.Decl.Members[i]
		l := leaf{path: outer.path + m.Name, Span: layoutOf(r).Members[i].Span, Member: m, holder: r, union: outer.union}
		l.Offset += outer.Offset
		inner := m.Type.Stored()
		l.opened = inner != nil && (inner.Anonymous || m.Name == "")
		if m.Name != "" {
			list = append(list, l)
			l.path += "."
		}
		if l.opened {
			list = leaves(layoutOf, inner, l, true, list)
		}
	}
	return list
}

// isOnlyAName reports whether l is no more than a name for the members that follow it.
func (l *leaf) isOnlyAName() bool {
	return l.opened && l.Type.Underlying().Record != nil && len(l.Type.Stored().Decl.Members) > 0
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
	if c.forCallers {
		older, newer = c.spendReserves(older, newer)
	}
	for _, l := range slices.Concat(older, newer) {
		if !l.Type.IsDefined() {
			c.undefined = append(c.undefined, l.path)
		}
	}
	partners := c.pairMembers(older, newer)
	c.compareNewMembers(older, newer, partners)
	for i, isKept := range havePartners(len(older), partners) {
		if !isKept {
			c.reportRemoved(&older[i], newer)
		}
	}
	if areReordered(older, newer, partners) {
		c.own = append(c.own, CauseMembers)
		c.Reasons = append(c.Reasons, MembersReordered)
	}
}

// compareNewMembers tells, in the order of the new side, what is added, retyped or moved.
func (c *comparison) compareNewMembers(older, newer []leaf, partners []int) {
	keptUnions := map[*model.Record]bool{}
	for i, partner := range partners {
		if partner != noPartner && newer[i].union != nil {
			keptUnions[newer[i].union] = true
		}
	}
	var run MembersMoved
	for i, partner := range partners {
		if partner == noPartner {
			c.endRun(&run)
			c.reportAdded(&newer[i], keptUnions[newer[i].union])
		} else {
			c.compareMember(&older[partner], &newer[i], &run)
		}
	}
	c.endRun(&run)
}

// compareMember adds a member that has moved to the run, which ends at any other change.
func (c *comparison) compareMember(a, b *leaf, run *MembersMoved) {
	c.holders = appendHolder(c.holders, Pair{a.holder, b.holder})
	if b.Offset-a.Offset != run.New-run.Old {
		c.endRun(run)
	}
	if d := c.compareTypes(a, b); d != nil {
		c.endRun(run)
		c.detail(d)
	}
	if a.Offset == b.Offset {
		return
	}
	if run.Count == 0 {
		*run = MembersMoved{First: b.path, Old: a.Offset, New: b.Offset}
	}
	run.Last = b.path
	run.Count++
}

// areReordered reports whether a member has moved behind one that used to follow it.
func areReordered(older, newer []leaf, partners []int) bool {
	previous := noPartner
	for i, partner := range partners {
		if partner == noPartner {
			continue
		}
		hasMoved := older[partner].Offset != newer[i].Offset
		if hasMoved && isReserved(newer[i].Name) {
			continue // its name is often used again
		}
		if hasMoved && partner < previous {
			return true
		}
		previous = partner
	}
	return false
}

// reportAdded takes a new branch of a union for harmless. If it does not fit, then
// something moves or grows too.
func (c *comparison) reportAdded(l *leaf, isBranch bool) {
	switch {
	case l.isOnlyAName() || c.isHidden(l, c.New, c.Old):
	case isBranch:
		c.extended, c.branches = true, true
		c.detail(MemberAdded(l.member()))
	default:
		c.blame(CauseMembers, MemberAdded(l.member()))
	}
}

// isHidden reports whether l belongs to an anonymous type that the other side only
// declares, and notes it if so.
func (c *comparison) isHidden(l *leaf, own, other *compare.Type) bool {
	covers := func(unknown model.Span) bool { return unknown.Offset <= l.Offset && l.Offset < unknown.End() }
	if l.holder == own.Record || !slices.ContainsFunc(other.Object.Unknown, covers) && !c.liesInUndefined(l) {
		return false
	}
	if len(c.unseen) == 0 {
		c.unseen = []Unseen{{Type: l.holder.Name}}
	}
	return true
}

// liesInUndefined reports whether a side only declares the type of a member that holds l.
func (c *comparison) liesInUndefined(l *leaf) bool {
	return slices.ContainsFunc(c.undefined, func(outer string) bool { return isInside(l.path, outer) })
}

// reportRemoved takes the loss of a second name for a renaming.
func (c *comparison) reportRemoved(l *leaf, newer []leaf) {
	if l.isOnlyAName() || c.isHidden(l, c.Old, c.New) {
		return
	}
	if l.union != nil {
		if i := slices.IndexFunc(newer, func(other leaf) bool { return other.Span == l.Span && c.staysTheSame(l, &other) }); i >= 0 {
			c.renamed = true
			c.detail(MemberRenamed{l.path, newer[i].path})
			return
		}
	}
	c.blame(CauseMembers, MemberRemoved(l.member()))
}

// staysTheSame reports whether two members have one type.
func (c *comparison) staysTheSame(a, b *leaf) bool {
	older, newer := a.Type.Stored(), b.Type.Stored()
	if older == nil || newer == nil || a.opened && b.opened {
		return !c.Compare(a.Type, b.Type).Found()
	}
	return older.Name == newer.Name || c.isUnharmed(Pair{older, newer})
}

func appendHolder(holders []Pair, pair Pair) []Pair {
	const most = 64
	if len(holders) < most && holders[len(holders)-1] != pair {
		return lists.AppendOnce(holders, pair)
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
