package diff

import (
	"slices"

	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/model"
)

// storage is what a member's bytes mean, whatever its type is called.
type storage uint8

const (
	asInteger storage = iota
	asFloat
	asPointer
	asRecord
)

func storageOf(t *model.Type) storage {
	elem, _ := t.Element()
	for elem.Kind == model.KindVector || elem.Kind == model.KindComplex {
		elem, _ = elem.Elem.Element()
	}
	switch {
	case elem.Kind == model.KindScalar && elem.Scalar.IsFloat():
		return asFloat
	case elem.Kind == model.KindScalar || elem.Kind == model.KindEnum:
		return asInteger
	case elem.Kind == model.KindRecord || elem.Kind == model.KindOpaque:
		return asRecord
	default:
		return asPointer
	}
}

// compareTypes returns how a member's type or size changed, or nil.
func (c *comparison) compareTypes(a, b *leaf) Detail {
	older, olderCount := a.Type.Element()
	newer, newerCount := b.Type.Element()
	sizesKnown := a.Size != model.Unknown && b.Size != model.Unknown
	if (older.Kind == model.KindOpaque) != (newer.Kind == model.KindOpaque) && !sizesKnown {
		c.unseen = lists.AppendOnce(c.unseen, Unseen{Member: b.path})
		return nil
	}
	resized := sizesKnown && a.Size != b.Size
	sameText := c.key(a.Type.String()) == c.key(b.Type.String())
	if c.forCallers && !resized && c.isRegrouped(a, b) {
		c.renamed = true
		return MemberRetyped{a.member(), b.member()}
	}
	if c.isRedeclared(a, b, resized, sameText) {
		c.own, c.moved = append(c.own, CauseMembers), c.moved || resized
		if sameText && !resized {
			return MemberReinterpreted{a.member(), b.member(), mismatch(InRecord, older, newer)}
		}
		if sameText && !a.BitField && !b.BitField {
			return MemberResized{a.member(), b.member()}
		}
		return MemberRetyped{a.member(), b.member()}
	}
	c.moved = c.moved || resized
	if a.opened && b.opened {
		return nil // its members follow, and tell the change
	}
	if !resized {
		c.compareMeaning(a, b, sameText)
	}
	c.compareEnum(older, newer)
	switch {
	case storageOf(a.Type) == asRecord && storageOf(b.Type) == asRecord:
		c.comparePart(older, newer)
	case !resized:
	case older.Kind == model.KindEnum && newer.Kind == model.KindEnum:
		c.enums = lists.AppendOnce(c.enums, b.Type.Underlying().String())
		c.enumNames = lists.AppendOnce(c.enumNames, EnumName(newer))
		c.enumsByRule = !c.sameOptions() && older.LeastSize() == newer.LeastSize() && older.LeastSize() == min(older.Size, newer.Size)
	case c.Old.Target == c.New.Target && older.Name != newer.Name:
		c.CausedBy = lists.AppendOnce(c.CausedBy, b.Type.String()) // a typedef for another type
	default:
		before, after := a.Size/model.Bits(max(olderCount, 1)), b.Size/model.Bits(max(newerCount, 1))
		c.byRule = lists.AppendOnce(c.byRule, Reason(BuiltInResized{builtIn(b.Type), before, after}))
	}
	if !resized {
		return nil
	}
	return MemberResized{a.member(), b.member()}
}

// isRedeclared reports whether a member's own declaration must have been edited,
// as opposed to the definition of the type that it names.
func (c *comparison) isRedeclared(a, b *leaf, resized, sameText bool) bool {
	older, olderCount := a.Type.Element()
	newer, newerCount := b.Type.Element()
	kind := storageOf(a.Type)
	bothRecords := kind == asRecord && storageOf(b.Type) == asRecord
	switch {
	case kind != storageOf(b.Type) && !sameText:
		return true
	case resized && (olderCount != newerCount || a.BitField || b.BitField):
		return true
	case kind != asRecord:
		otherElement := older.Kind != newer.Kind || older.Scalar != newer.Scalar || older.Name != newer.Name
		return resized && !sameText && otherElement
	case !bothRecords || a.opened || b.opened || c.sameName(older, newer) || c.labels[Pair{older.Record, newer.Record}] != "":
		return false
	case older.Record == nil || newer.Record == nil:
		return resized
	default:
		// A record under another name is another type, unless its layout is the same too.
		return !c.isUnharmed(Pair{older.Record, newer.Record})
	}
}

// compareMeaning looks at a member that has kept its size.
func (c *comparison) compareMeaning(a, b *leaf, sameText bool) {
	found := c.Compare(a.Type, b.Type)
	// A record that is held by value has been compared by what it holds.
	byName := found.Aspect == InRecord || found.Aspect == InRecordName
	if found.Found() && (found.Indirect || !byName) {
		c.reinterpret(CauseMembers, sameText, found, MemberReinterpreted{a.member(), b.member(), found})
	}
}

// reinterpret notes that bytes mean something else. If their declaration reads the
// same on two targets, then the targets are the cause.
func (c *comparison) reinterpret(cause Cause, sameText bool, found Mismatch, d Detail) {
	if c.Old.Target != c.New.Target && (sameText || found.Old == found.New) {
		c.byRule = lists.AppendOnce(c.byRule, Reason(OtherRules))
		c.detail(d)
	} else {
		c.blame(cause, d)
	}
}

func builtIn(t *model.Type) BuiltIn {
	for t.Kind == model.KindArray || t.Kind == model.KindQualified {
		t = t.Elem
	}
	if elem, _ := t.Element(); slices.Contains([]model.Kind{model.KindPointer, model.KindReference, model.KindRValueReference}, elem.Kind) {
		return BuiltIn{Pointer: true}
	}
	return BuiltIn{Name: t.String()}
}
