package diff

import (
	"iter"
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
)

// comparePassing finds a class that is no longer, or is now, trivial for calls. Where
// something else has changed in it, that is told instead.
func (c *comparison) comparePassing() {
	if c.forCallers || !c.sameLanguage || c.own != nil || c.CausedBy != nil {
		return
	}
	isMicrosoft := c.Old.Target.Microsoft()
	if isMicrosoft != c.New.Target.Microsoft() {
		return
	}
	switch before, after := c.Passing(c.holders[0]); {
	case before == after:
	case differ(before, after, model.UnknownPassing):
		c.blame(CausePassing, PassingChanged{ByAddress: after == model.ByAddress, Microsoft: isMicrosoft})
	case isMicrosoft:
		c.needsBodies = true
	}
}

// Passing tells how each side passes a record.
func (c *Comparer) Passing(pair Pair) (before, after model.Passing) {
	return c.passingOf(c.older.Program, pair.Old), c.passingOf(c.newer.Program, pair.New)
}

func (c *Comparer) passingOf(p *model.Program, root *model.Record) model.Passing {
	undecidedParts := func(r *model.Record) iter.Seq[*model.Record] {
		if _, known := c.passing[r]; known || r.Decl.Passing != model.UnknownPassing {
			return slices.Values([]*model.Record(nil))
		}
		return r.Decl.Parts()
	}
	for r := range model.PostOrder(undecidedParts, root) {
		if _, known := c.passing[r]; !known {
			c.passing[r] = c.derivePassing(p, r)
		}
	}
	return c.passing[root]
}

// derivePassing works from the special members, unless the compiler has given the answer.
func (c *Comparer) derivePassing(p *model.Program, r *model.Record) model.Passing {
	const nonTrivial = model.ProvidedDestructor | model.ProvidedCopyOrMove
	d := &r.Decl
	holds := func(way model.Passing) bool {
		return d.AnyPart(func(part *model.Record) bool { return c.passing[part] == way })
	}
	isDynamic := len(r.Layout.Pointers) > 0 || slices.ContainsFunc(d.Bases, func(b model.Base) bool { return b.Virtual })
	switch {
	case d.Passing != model.UnknownPassing:
		return d.Passing
	case d.Language != model.CPlusPlus:
		return model.ByValue
	case isDynamic, holds(model.ByAddress), SurelyProvided(p, r)&nonTrivial != 0:
		return model.ByAddress
	case d.Special&nonTrivial != 0, d.HoldsDeclared(), holds(model.UnknownPassing):
		return model.UnknownPassing
	case c.layoutsOnly && d.Special&(model.ProvidedDefaultOrCopy|model.DefaultedConstructor) != 0:
		return model.UnknownPassing
	default:
		return model.ByValue
	}
}

// SurelyProvided returns the special members of a class that cannot be "= default". Only
// GCC records that. Elsewhere it takes a body to show it, as a trivial member has none.
func SurelyProvided(p *model.Program, class *model.Record) (sure model.Special) {
	d := &class.Decl
	if d.Special == 0 || d.Producer.Compiler == model.GCC && d.Producer.Major >= 7 && !slices.Contains(d.Producer.Flags, "-gstrict-dwarf") {
		return d.Special
	}
	if d.Special&model.ProvidedDefaultOrCopy == 0 {
		sure = model.ProvidedConstructor // no other constructor can be "= default"
	}
	scope := class.Name + "::"
	inScope := func(e *model.Entity) int { return compareStart(e.Name, scope) }
	for _, function := range model.EqualRange(p.All(model.Function), inScope) {
		if function.Defined && model.Scope(function.Name) == scope {
			sure |= SpecialOf(function)
		}
	}
	return sure & d.Special
}

// SpecialOf tells what a class provides by having a body for a function. Two kinds
// may have one though they are "= default": an assignment, which a DLL exports with its
// class, and a default constructor, which runs the initialisers of members.
func SpecialOf(function *model.Entity) model.Special {
	if !function.Method {
		return 0
	}
	name, class := model.BareName(function.Name), model.BareName(strings.TrimSuffix(model.Scope(function.Name), "::"))
	parameters := function.Type.Underlying().Params
	copies := len(parameters) == 1 && isReferenceTo(parameters[0], class)
	switch {
	case name == "~"+class:
		return model.ProvidedDestructor
	case name == class && copies:
		return model.ProvidedConstructor | model.ProvidedCopyOrMove
	case name == class && len(parameters) > 0:
		return model.ProvidedConstructor
	default:
		return 0
	}
}

func isReferenceTo(t *model.Type, class string) bool {
	t = t.Underlying()
	isReference := t.Kind == model.KindReference || t.Kind == model.KindRValueReference
	return isReference && model.BareName(recordName(t.Elem.Underlying())) == class
}
