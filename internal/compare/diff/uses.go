package diff

import (
	"iter"
	"slices"

	"github.com/structlens/structlens/model"
)

// Use is a record or an enum that both builds have at the same place in a type.
type Use struct {
	Old, New *model.Type
	// Indirect is set if the last step to it went through a pointer or a reference.
	Indirect bool
	// Passed is set if a function takes or returns it by value, and Returned for the latter.
	Passed, Returned bool
}

// Walker follows pairs of types in step. It goes through each pair of function types once.
type Walker struct {
	// Watched names the typedefs that count as uses too.
	Watched map[string]bool
	seen    map[[2]*model.Type]bool
}

// Uses returns the records and enums that two types lead to, as far as they agree. It
// does not look into a record.
func (w *Walker) Uses(m Meanings, older, newer *model.Type) []Use {
	return w.appendUses(nil, m, Use{Old: older, New: newer}, false)
}

func (w *Walker) appendUses(list []Use, m Meanings, use Use, sameTypedef bool) []Use {
	sameTypedef = sameTypedef || sharesTypedef(use.Old, use.New)
	for t := use.Old; len(w.Watched) > 0 && (t.Kind == model.KindTypedef || t.Kind == model.KindQualified); t = t.Elem {
		if w.Watched[t.Name] && slices.Contains(typedefNames(use.New), t.Name) {
			list = append(list, Use{Old: t, New: t})
		}
	}
	a, b := bare(use.Old), bare(use.New)
	if familyOf(a) != familyOf(b) {
		return list
	}
	switch familyOf(a) {
	case pointers, memberPointers:
		return w.appendUses(list, m, Use{Old: a.Elem, New: b.Elem, Indirect: true}, sameTypedef)
	case arrays:
		return w.appendUses(list, m, Use{Old: a.Elem, New: b.Elem, Indirect: use.Indirect}, sameTypedef)
	case functions:
		return w.appendSignature(list, m, a, b)
	default:
	}
	isEnum := a.Kind == model.KindEnum && b.Kind == model.KindEnum
	if isEnum || a.Kind == model.KindRecord && !m.compareRecordNames(a, b, sameTypedef).Found() {
		use.Old, use.New = a, b
		return append(list, use)
	}
	return list
}

func (w *Walker) appendSignature(list []Use, m Meanings, a, b *model.Type) []Use {
	if w.seen[[2]*model.Type{a, b}] {
		return list
	}
	if w.seen == nil {
		w.seen = map[[2]*model.Type]bool{}
	}
	w.seen[[2]*model.Type{a, b}] = true
	list = w.appendUses(list, m, Use{Old: a.Elem, New: b.Elem, Passed: true, Returned: true}, false)
	for i := range min(len(a.Params), len(b.Params)) {
		list = w.appendUses(list, m, Use{Old: a.Params[i], New: b.Params[i], Passed: true}, false)
	}
	return list
}

// Part is a base, a member or a virtual function that a record has in both builds.
type Part struct {
	Name     string // empty for a base
	Old, New *model.Type
	// OldAccess and NewAccess are those of a member.
	OldAccess, NewAccess model.Access
}

// SharedParts yields what two records have in common. It needs no layout rules.
func (m Meanings) SharedParts(a, b *model.Record) iter.Seq[Part] {
	return func(yield func(Part) bool) {
		more := true
		for _, older := range a.Decl.Bases {
			if newer := m.baseLike(older.Type, b); newer != nil {
				more = more && yield(Part{Old: older.Type, New: newer})
			}
		}
		older, newer := leaves(model.Recorded, a, leaf{}, false, nil), leaves(model.Recorded, b, leaf{}, false, nil)
		partners := pairByPath(older, newer)
		pairByPlace(older, newer, partners, func(x, y *leaf) bool { return x.opened == y.opened })
		for i, partner := range partners {
			if partner != noPartner && (!older[partner].opened || !newer[i].opened) {
				x, y := &older[partner], &newer[i]
				more = more && yield(Part{x.path, x.Type, y.Type, x.Access, y.Access})
			}
		}
		if len(a.Decl.Virtuals) == 0 {
			return
		}
		virtuals, _, _ := m.pairVirtuals(a, b)
		for _, pair := range virtuals {
			if pair.Old.Type != nil && pair.New.Type != nil {
				more = more && yield(Part{Name: pair.Old.Name + "()", Old: pair.Old.Type, New: pair.New.Type})
			}
		}
	}
}

// baseLike returns the base of a class that stands for one in the other build, or nil.
func (m Meanings) baseLike(base *model.Type, class *model.Record) (found *model.Type) {
	for _, other := range class.Decl.Bases {
		if m.key(recordName(other.Type)) == m.key(recordName(base)) {
			return other.Type
		}
		if found == nil && !m.compareRecordNames(base, other.Type, false).Found() {
			found = other.Type
		}
	}
	return found
}
