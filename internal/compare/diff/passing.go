package diff

import (
	"iter"
	"slices"

	"github.com/structlens/structlens/model"
)

// comparePassing finds a class that is no longer, or is now, trivial for calls. Where
// something else has changed in it, that is told instead.
func (c *comparison) comparePassing() {
	if c.forCallers || !c.sameLanguage || c.own != nil || c.CausedBy != nil {
		return
	}
	if change, found := c.Passing(c.Old.Record, c.New.Record); found {
		c.blame(CausePassing, change)
	}
}

// Passing tells whether one side passes a class by its address, and the other by value.
func (c *Comparer) Passing(older, newer *model.Record) (change PassingChanged, found bool) {
	if c.older.Program.Target.Microsoft() != c.newer.Program.Target.Microsoft() {
		return change, false
	}
	before, after := c.PassingOf(older), c.PassingOf(newer)
	return PassingChanged{ByAddress: after == model.ByAddress}, differ(before, after, model.UnknownPassing)
}

// PassingOf tells how a record of either side is passed.
func (c *Comparer) PassingOf(root *model.Record) model.Passing {
	undecidedParts := func(r *model.Record) iter.Seq[*model.Record] {
		if _, known := c.passing[r]; known || r.Decl.Passing != model.UnknownPassing {
			return slices.Values([]*model.Record(nil))
		}
		return r.Decl.Parts()
	}
	for r := range model.PostOrder(undecidedParts, root) {
		if _, known := c.passing[r]; !known {
			c.passing[r] = c.derivePassing(r)
		}
	}
	return c.passing[root]
}

// derivePassing works from the special members, unless the compiler has given the answer.
func (c *Comparer) derivePassing(r *model.Record) model.Passing {
	d := &r.Decl
	holds := func(way model.Passing) bool {
		return d.AnyPart(func(part *model.Record) bool { return c.passing[part] == way })
	}
	provides := d.Special&(model.ProvidedDestructor|model.ProvidedCopyOrMove) != 0
	// Only GCC tells "= default" from a body. A PDB does not either, but has nothing better.
	isSure := d.Producer.Compiler == model.GCC && d.Producer.Major >= 7 && !slices.Contains(d.Producer.Flags, "-gstrict-dwarf") || c.older.Program.Target.Microsoft()
	switch {
	case d.Passing != model.UnknownPassing:
		return d.Passing
	case d.Language != model.CPlusPlus:
		return model.ByValue
	case len(r.Layout.Pointers) > 0, slices.ContainsFunc(d.Bases, func(b model.Base) bool { return b.Virtual }), provides && isSure, holds(model.ByAddress):
		return model.ByAddress
	case provides, d.HoldsDeclared(), holds(model.UnknownPassing):
		return model.UnknownPassing
	case c.layoutsOnly && d.Special&(model.ProvidedDefaultOrCopy|model.DefaultedConstructor) != 0:
		return model.UnknownPassing
	default:
		return model.ByValue
	}
}
