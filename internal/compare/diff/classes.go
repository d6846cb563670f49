package diff

import (
	"slices"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
)

func (c *comparison) compareBases() {
	p := &pairing[*model.Field]{basesOf(c.Old), basesOf(c.New), c.compareBase}
	sameKind := func(a, b *model.Field) bool { return a.Kind == b.Kind }
	pairBy(p, func(base *model.Field) string { return c.key(base.Name) }, sameKind)

	// Compilers spell a template's arguments in their own ways.
	template := func(base *model.Field) string { return model.WithoutArguments(base.Name) }
	pairBy(p, template, func(a, b *model.Field) bool { return sameKind(a, b) && a.Offset == b.Offset })
	pairBy(p, template, sameKind)
	pairBy(p, func(base *model.Field) model.Span { return base.Span }, c.isRenamedBase)

	c.reportBases(p.older, c.Old, false)
	c.reportBases(p.newer, c.New, true)
	if c.moved && c.own == nil && !c.sameBaseOrder() {
		c.blame(CauseBases, BasesReordered{})
	}
}

func basesOf(t *compare.Type) (bases []*model.Field) {
	for _, field := range t.Fields() {
		if field.Kind.IsBase() {
			bases = append(bases, &field)
		}
	}
	return bases
}

// isRenamedBase reports whether the base in one place has kept its layout, under a name that
// replaces its old one throughout.
func (c *comparison) isRenamedBase(a, b *model.Field) bool {
	if a.Kind != b.Kind || a.Type.Record == nil || b.Type.Record == nil || c.knows(newSide, a.Name) || c.knows(oldSide, b.Name) {
		return false
	}
	change := c.Records(a.Type.Record, b.Type.Record)
	return change == nil || change.Kind.IsHarmless()
}

func (c *comparison) compareBase(older, newer *model.Field) {
	if model.WithoutArguments(older.Name) != model.WithoutArguments(newer.Name) && c.key(older.Name) != c.key(newer.Name) {
		c.renamed = true
		c.detail(MemberRenamed{"base " + older.Name, newer.Name})
	}
	c.comparePart(older.Type, newer.Type)
	known := older.Offset != model.Unknown && newer.Offset != model.Unknown
	guessed := older.Kind == model.FieldVirtualBase && c.placesVirtualBasesByGuess()
	if older.Offset != newer.Offset && known && !guessed {
		c.moved = true
		c.detail(BaseMoved{older.Name, older.Offset, newer.Offset})
	}
}

// placesVirtualBasesByGuess reports whether both sides have the same virtual bases
// and the same size, but only one has a table of their offsets. The other's come from
// the rules, so an offset that differs shows a wrong guess and not a change.
func (c *comparison) placesVirtualBasesByGuess() bool {
	older, newer := c.Old.Layout.VirtualBases, c.New.Layout.VirtualBases
	return len(older) > 0 && c.Old.Target == c.New.Target && c.Old.Layout.Size == c.New.Layout.Size &&
		slices.EqualFunc(older, newer, func(a, b model.VirtualBase) bool {
			return a.FromTable != b.FromTable && c.key(a.Type.Name) == c.key(b.Type.Name)
		})
}

// reportBases describes the bases that only one side has. One that takes no
// room and moves nothing is no change of layout.
func (c *comparison) reportBases(bases []*model.Field, of *compare.Type, added bool) {
	for _, base := range bases {
		direct := slices.ContainsFunc(of.Decl.Bases, func(b model.Base) bool { return model.SameClass(b.Type, base.Type) })
		if !direct {
			continue // it comes with another base, which tells the change
		}
		d := BaseUnpaired{Name: base.Name, Added: added, Virtual: base.Kind == model.FieldVirtualBase}
		d.Empty = base.Size == 0 && !d.Virtual && c.Old.Layout.Size == c.New.Layout.Size
		if d.Empty {
			c.detail(d)
		} else {
			c.blame(CauseBases, d)
		}
	}
}

// sameBaseOrder compares the non-virtual bases, whose order every format keeps.
func (c *comparison) sameBaseOrder() bool {
	isVirtual := func(b model.Base) bool { return b.Virtual }
	older := slices.DeleteFunc(slices.Clone(c.Old.Decl.Bases), isVirtual)
	newer := slices.DeleteFunc(slices.Clone(c.New.Decl.Bases), isVirtual)
	return len(older) != len(newer) || slices.EqualFunc(older, newer, func(a, b model.Base) bool {
		return model.WithoutArguments(a.Type.Name) == model.WithoutArguments(b.Type.Name)
	})
}

func (c *comparison) compareVPtrs() {
	if c.Old.Verdict == fit.Incomplete || c.New.Verdict == fit.Incomplete {
		if len(c.Old.Decl.Bases)+len(c.New.Decl.Bases) > 0 {
			return // a base may hide one
		}
	}
	isUnplaced := func(base model.VirtualBase) bool { return base.Offset == model.Unknown }
	if slices.ContainsFunc(c.Old.Layout.VirtualBases, isUnplaced) || slices.ContainsFunc(c.New.Layout.VirtualBases, isUnplaced) {
		return
	}
	older, newer := c.Old.VPtrOffsets(), c.New.VPtrOffsets()
	guessed := len(older) == len(newer) && c.placesVirtualBasesByGuess()
	someMayBeHidden := c.hasUnknownBytes() && older != nil && newer != nil
	if slices.Equal(older, newer) || guessed || someMayBeHidden {
		return
	}
	c.moved = true
	c.detail(VPtrsChanged{older, newer})
	hadVirtuals, hasVirtuals := len(c.Old.Decl.Virtuals) > 0, len(c.New.Decl.Virtuals) > 0
	if len(older) != len(newer) && hadVirtuals != hasVirtuals {
		c.own = append(c.own, CauseVPtr)
	}
}
