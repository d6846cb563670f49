package diff

import (
	"slices"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/model"
)

// compareRules explains a change in which the declarations look the same.
func (c *comparison) compareRules() {
	older, newer, ok := c.readings(c.holders[0])
	if !ok {
		return
	}
	was, is := older.Best.Trial.Dialect, newer.Best.Trial.Dialect
	switch from, to := c.Old.Target, c.New.Target; {
	case from.Microsoft() != to.Microsoft() && (len(c.New.Decl.Bases) > 0 || len(c.New.Object.VPtrs) > 0):
		c.because(CauseABIRule, OtherClassABI)
	case was.MicrosoftBitFields != is.MicrosoftBitFields && c.hasBitFields():
		if is.MicrosoftBitFields {
			c.because(CauseABIRule, MicrosoftBitFieldsOn)
		} else {
			c.because(CauseABIRule, MicrosoftBitFieldsOff)
		}
	default:
		c.compareBaseTails(older.Best, newer.Best)
		c.compareMemberAlignments(older.Best, newer.Best)
	}
	if c.Cause != "" {
		return
	}
	c.compareAssumptions(c.New, c.Old)
	c.compareAssumptions(c.Old, c.New)
	if c.Cause == "" && (was != is || c.Old.Target != c.New.Target) {
		c.because(CauseABIRule, OtherRules)
	}
}

// compareAssumptions blames what has to be assumed of one side and not of the other.
func (c *comparison) compareAssumptions(own, other *compare.Type) {
	shared := other.Caveats().Assumptions
	for _, claim := range own.Caveats().Assumptions {
		if !slices.Contains(shared, claim) {
			c.because(topicCauses[claim.Kind.Topic()], Assumed{claim, own == c.New})
		}
	}
}

var topicCauses = map[fit.Topic]Cause{
	fit.AboutABIRule: CauseABIRule, fit.AboutPacking: CausePacking, fit.AboutAlignment: CauseAlignment, fit.AboutHiddenMembers: CauseMembers,
}

func (c *comparison) hasBitFields() bool {
	return slices.ContainsFunc(c.holders, func(pair Pair) bool { return pair.New.Decl.HasBitFields() })
}

func (c *comparison) compareBaseTails(older, newer *fit.Reading) {
	for i := 0; i < min(len(c.Old.Decl.Bases), len(c.New.Decl.Bases)); i++ {
		before, errBefore := c.older.Solver().Engine.ShapeIn(&older.Trial, c.Old.Decl.Bases[i].Type.Record)
		after, errAfter := c.newer.Solver().Engine.ShapeIn(&newer.Trial, c.New.Decl.Bases[i].Type.Record)
		if errBefore != nil || errAfter != nil || before.BaseSize == after.BaseSize || after.Empty {
			continue
		}
		base := after.Class
		reason := TailReuse{Base: base.Name, ReusedNow: after.BaseSize < before.BaseSize}
		was, is := before.Class.Decl.Special, base.Decl.Special
		sameRules := older.Trial.Dialect == newer.Trial.Dialect && !c.compilersMayDiffer()
		if was == 0 && is == 0 && c.onlyCompilersDiffer(before.Class, base) {
			was, is = model.MemberInitializer, model.MemberInitializer // debug info shows all else that they disagree on
			sameRules = false
		}
		if was == 0 || is == 0 || sameRules {
			c.CausedBy = lists.AppendOnce(c.CausedBy, base.Name)
			c.because(CauseMemberType, reason)
			continue
		}
		reason.ByRule = true
		// Clang does not record "= default", so what either side records counts for both.
		reason.Special = was | is
		reason.Dialect = newer.Trial.Dialect
		reason.Dialect.NonPOD = 0
		if reason.ReusedNow {
			reason.Dialect.NonPOD = reason.Special
		}
		c.because(CauseABIRule, reason)
	}
}

// onlyCompilersDiffer reports whether two compilers or sets of options were given what
// looks like one class.
func (c *comparison) onlyCompilersDiffer(older, newer *model.Record) bool {
	sameAccess := func(a, b model.Member) bool { return a.Access == b.Access }
	return (older.Decl.Producer.Brief() != newer.Decl.Producer.Brief() || c.Old.Target != c.New.Target) &&
		slices.EqualFunc(older.Decl.Members, newer.Decl.Members, sameAccess) && c.Records(older, newer) == nil
}

// compilersMayDiffer takes two builds by clang, which records no options, to differ
// in them unless the class's own special members have changed.
func (c *comparison) compilersMayDiffer() bool {
	older, newer := &c.Old.Decl, &c.New.Decl
	return older.Producer.Brief() != newer.Producer.Brief() || older.Producer.Compiler == model.Clang && older.Special == newer.Special
}

func (c *comparison) compareMemberAlignments(older, newer *fit.Reading) {
	before, after := older.Placements(), newer.Placements()
	if len(before) != len(after) || c.Old.Target == c.New.Target {
		return
	}
	for i := range before {
		if before[i].Align != after[i].Align {
			c.because(CauseABIRule, BuiltInRealigned{builtIn(c.New.Decl.Members[i].Type), before[i].Align, after[i].Align, c.Old.Target.Name, c.New.Target.Name})
		}
	}
}
