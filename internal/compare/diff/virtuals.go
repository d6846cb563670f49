package diff

import (
	"slices"

	"github.com/structlens/structlens/internal/compare/slots"
	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/model"
)

// VirtualPair is a virtual function in both builds.
type VirtualPair struct{ Old, New *model.Virtual }

// pairVirtuals pairs the functions that two classes declare, the surest first, and
// returns the rest.
func (m Meanings) pairVirtuals(a, b *model.Record) (pairs []VirtualPair, removed, added []*model.Virtual) {
	p := &pairing[*model.Virtual]{virtualsOf(a), virtualsOf(b), func(x, y *model.Virtual) { pairs = append(pairs, VirtualPair{x, y}) }}
	always := func(_, _ *model.Virtual) bool { return true }
	pairBy(p, func(v *model.Virtual) string { return m.key(v.Signature()) }, always)

	// An override that comes or goes must not be taken for another function.
	p.older = slices.DeleteFunc(p.older, func(v *model.Virtual) bool { return slots.IsInherited(a, v) })
	p.newer = slices.DeleteFunc(p.newer, func(v *model.Virtual) bool { return slots.IsInherited(b, v) })

	type namedSlot struct {
		name string
		slot int
	}
	name := func(v *model.Virtual) string { return m.key(v.Name) }
	sameSlots := m.older.Program.Target.Microsoft() == m.newer.Program.Target.Microsoft()
	hasSlot := func(v, _ *model.Virtual) bool { return sameSlots && v.Slot != model.Unknown }
	pairBy(p, func(v *model.Virtual) namedSlot { return namedSlot{name(v), v.Slot} }, hasSlot)
	pairBy(p, name, m.sameParameters)
	pairBy(p, name, always)
	pairBy(p, func(v *model.Virtual) int { return v.Slot }, hasSlot)
	return pairs, p.older, p.newer
}

func virtualsOf(r *model.Record) (list []*model.Virtual) {
	for i := range r.Decl.Virtuals {
		list = append(list, &r.Decl.Virtuals[i])
	}
	return list
}

func (m Meanings) sameParameters(a, b *model.Virtual) bool {
	return a.Type == nil || b.Type == nil || a.Type.Const == b.Type.Const &&
		slices.EqualFunc(a.Type.Params, b.Type.Params, func(x, y *model.Type) bool { return !m.Compare(x, y).Found() })
}

// compareVirtuals finds the slots that hold something else. The functions that come and
// go are told first, as they push the others.
func (c *comparison) compareVirtuals() {
	older, newer := c.Old.Record, c.New.Record
	if len(older.Decl.Virtuals)+len(newer.Decl.Virtuals) == 0 || slots.HasUnlisted(older) || slots.HasUnlisted(newer) {
		return
	}
	pairs, removed, added := c.pairVirtuals(older, newer)
	var moves SlotsMoved
	for _, pair := range pairs {
		if differ(pair.Old.Slot, pair.New.Slot, model.Unknown) {
			moves = append(moves, SlotMoved{pair.New.Signature(), pair.Old.Slot, pair.New.Slot})
		}
	}
	inherited := c.inheritsChangedSlots()
	before := len(c.own)
	c.reportVirtuals(removed, older, false, moves != nil)
	c.reportVirtuals(added, newer, true, moves != nil)
	for _, pair := range pairs {
		c.compareVirtual(pair, inherited)
	}
	switch {
	case moves == nil:
	case inherited || len(c.own) > before: // the cause has been told
		c.detail(moves)
	case c.Old.Target.Microsoft() != c.New.Target.Microsoft():
		c.byRule = append(c.byRule, c.slotRule())
		c.detail(moves)
	default:
		c.blame(CauseVTable, moves)
	}
	c.moved = c.moved || moves != nil
	c.changesSlots = moves != nil || len(c.own) > before
}

func (c *comparison) inheritsChangedSlots() bool {
	return slices.ContainsFunc(c.Parts, func(part *Change) bool {
		return part.changesSlots && slices.ContainsFunc(c.New.Decl.Bases, func(b model.Base) bool { return b.Type.Record == part.New.Record })
	})
}

// reportVirtuals describes the functions that only one side has.
func (c *comparison) reportVirtuals(list []*model.Virtual, class *model.Record, added, othersMove bool) {
	for _, v := range list {
		if !othersMove && slots.MayInheritUnseen(class) {
			c.unseen = lists.AppendOnce(c.unseen, Unseen{Override: v.Label()})
		} else {
			c.blame(CauseVTable, VirtualUnpaired{v.Label(), v.Slot, added})
		}
	}
}

func (c *comparison) compareVirtual(pair VirtualPair, baseChanged bool) {
	a, b := pair.Old, pair.New
	if a.Type == nil || b.Type == nil || a.IsDestructor() || baseChanged && slots.IsInherited(c.New.Record, b) {
		return
	}
	found := c.Compare(a.Type, b.Type)
	older, newer := a.Type.Declare(a.Name), b.Type.Declare(b.Name)
	switch {
	case found.Found():
		c.reinterpret(CauseVTable, c.key(older) == c.key(newer), found, VirtualReplaced{older, newer, b.Slot, found})
	case c.forCallers && c.alike && b.Pure && !a.Pure:
		c.blame(CauseVTable, VirtualNowPure{b.Signature()})
	case c.alike && c.key(a.Name) != c.key(b.Name):
		c.renamed = true
		c.detail(MemberRenamed{"virtual " + a.Signature(), b.Signature()})
	}
}

// slotRule names the function for which the two C++ ABIs first count otherwise.
func (c *comparison) slotRule() Reason {
	seen := map[string]bool{}
	for _, v := range c.New.Decl.Virtuals {
		switch {
		case v.IsDestructor():
			return SlotRule{Function: v.Label(), Destructor: true}
		case seen[v.Name]:
			return SlotRule{Function: v.Label()}
		}
		seen[v.Name] = true
	}
	return OtherClassABI
}
