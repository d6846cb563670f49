package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

func (c *comparison) because(cause Cause, reason string) {
	if c.Cause == "" {
		c.Cause = cause
	}
	if reason != "" {
		c.Reasons = appendOnce(c.Reasons, reason)
	}
}

// findCause goes from what the record's own source must have changed to what
// only its surroundings can have. The first is the cause; all give reasons.
func (c *comparison) findCause() {
	for _, cause := range []Cause{CauseBases, CauseVPtr, CauseMembers} {
		if slices.Contains(c.own, cause) {
			c.because(cause, "")
		}
	}
	for _, pair := range c.holders {
		c.comparePacking(pair)
		c.compareAttributes(pair)
	}
	if slices.Contains(c.own, CauseVTable) {
		c.because(CauseVTable, "")
	}
	switch list := prose.Join(c.enums, "and"); {
	case c.enumsByRule:
		c.because(CauseABIRule, "one build has short enums (-fshort-enums, the default of GCC for bare-metal ARM), which changes the width of "+list+"; or the underlying type has changed")
	case c.enums != nil:
		for _, name := range c.enums {
			c.CausedBy = append(c.CausedBy, strings.TrimPrefix(name, "enum "))
		}
		c.because(CauseMemberType, "the width of "+list+" has changed")
	}
	for _, resize := range c.resizedBy {
		c.because(CauseABIRule, resize)
	}
	if c.CausedBy != nil {
		c.because(CauseMemberType, "")
	}
	if c.Cause == "" {
		c.compareRules()
	}
	if c.Cause == CauseMemberType && c.CausedBy == nil || c.Cause == "" {
		c.blameTheUnseen()
	}
}

func (c *comparison) readings(pair Pair) (older, newer *fit.Fit, ok bool) {
	older, newer = c.older.Solver().Solve(pair.Old), c.newer.Solver().Solve(pair.New)
	return older, newer, older.Verdict.IsExplained() && newer.Verdict.IsExplained()
}

// comparePacking blames packing if no one pack value, or none, fits both sides.
func (c *comparison) comparePacking(pair Pair) {
	older, newer, ok := c.readings(pair)
	if !ok || !older.Best.IsPacked() && !newer.Best.IsPacked() {
		return
	}
	attribute := func(f *fit.Fit) bool {
		return slices.ContainsFunc(f.Readings, func(r *fit.Reading) bool { return r.Trial.Decl.Packed })
	}
	if slices.ContainsFunc(older.Pack, func(pack model.Bytes) bool { return slices.Contains(newer.Pack, pack) }) || attribute(older) && attribute(newer) {
		return
	}
	packed := func(t *rules.Trial) { t.Decl.Pack, t.Decl.Packed = 0, true }
	if older.Best.Trial.Dialect.PackNonPOD != newer.Best.Trial.Dialect.PackNonPOD &&
		c.older.Solver().Reproduces(pair.Old, packed) && c.newer.Solver().Reproduces(pair.New, packed) {
		c.because(CauseABIRule, "the packed attribute passes over members that are not POD under GCC and clang from 16, "+
			"and packs them under earlier clang and on Apple systems")
		return
	}
	// A part that changed may be all that makes the record look packed.
	suspects := slices.Concat(older.Suspects, newer.Suspects)
	if slices.ContainsFunc(c.Parts, func(p *Change) bool {
		return slices.Contains(suspects, p.Old.Record) || slices.Contains(suspects, p.New.Record)
	}) {
		return
	}
	switch {
	case !older.Best.IsPacked():
		c.because(CausePacking, packing(newer)+" is now in force")
	case !newer.Best.IsPacked():
		c.because(CausePacking, packing(older)+" is no longer in force")
	default:
		c.because(CausePacking, packing(newer)+" is now in force, in place of "+packing(older))
	}
	asClang15 := func(t *rules.Trial) { packed(t); t.Dialect.PackNonPOD = true }
	for _, side := range []struct {
		*fit.Solver
		*model.Record
	}{{c.older.Solver(), pair.Old}, {c.newer.Solver(), pair.New}} {
		if side.Decl.Producer.Compiler == model.Clang && side.Reproduces(side.Record, asClang15) && !side.Reproduces(side.Record, packed) {
			c.because(CausePacking, "or the packed attribute reaches members that are not POD in only one build, through -fclang-abi-compat=15, which clang does not record")
		}
	}
	for _, suspect := range suspects {
		c.because(CausePacking, "the packing may be that of "+suspect.Name+": the debug info cannot tell")
	}
}

func packing(f *fit.Fit) string {
	if len(f.Pack) == 0 {
		return "the packed attribute"
	}
	var values []string
	for _, pack := range f.Pack {
		values = append(values, fmt.Sprintf("pack(%d)", pack))
	}
	return prose.Join(values, "or")
}

// compareAttributes looks for alignment attributes that differ and have effect.
func (c *comparison) compareAttributes(pair Pair) {
	older, newer, ok := c.readings(pair)
	if !ok {
		return
	}
	raised := func(a *compare.Auditor, f *fit.Fit) map[string]model.Bytes {
		found, decl := map[string]model.Bytes{}, &f.Best.Trial.Decl
		for i := range decl.Members {
			m := &decl.Members[i]
			if x, err := a.Solver().Engine.Measure(&f.Best.Trial, m.Type); err == nil && (m.Align > x.Align || m.Type.Stored() == nil && x.Align != x.Natural) {
				found[m.Label()] = max(m.Align, x.Align)
			}
		}
		if decl.Align > f.Best.Shape.NaturalAlign {
			found["the type"] = decl.Align
		}
		return found
	}
	before, after := raised(c.older, older), raised(c.newer, newer)
	subjects := []string{"the type"}
	for i := range pair.New.Decl.Members {
		subjects = append(subjects, pair.New.Decl.Members[i].Label())
	}
	for _, subject := range subjects {
		existed := func(m model.Member) bool { return m.Label() == subject }
		switch was, is := before[subject], after[subject]; {
		case was == is || subject != subjects[0] && !slices.ContainsFunc(pair.Old.Decl.Members, existed):
		case is == 0:
			c.because(CauseAlignment, fmt.Sprintf("%s is no longer aligned to %d", subject, was))
		default:
			c.because(CauseAlignment, fmt.Sprintf("%s is now aligned to %d", subject, is))
		}
	}
}

// compareRules explains a change in which the declarations look the same.
func (c *comparison) compareRules() {
	older, newer, ok := c.readings(c.holders[0])
	if !ok {
		return
	}
	was, is := older.Best.Trial.Dialect, newer.Best.Trial.Dialect
	switch from, to := c.Old.Target, c.New.Target; {
	case from.Microsoft() != to.Microsoft() && (len(c.New.Decl.Bases) > 0 || len(c.New.Object.VPtrs) > 0):
		c.because(CauseABIRule, "Microsoft's C++ ABI places bases and hidden pointers otherwise than Itanium's")
	case was.MicrosoftBitFields != is.MicrosoftBitFields && c.hasBitFields():
		if is.MicrosoftBitFields {
			c.because(CauseABIRule, "Microsoft bit-field rules now apply: bit-fields of different sizes do not share a unit")
		} else {
			c.because(CauseABIRule, "Microsoft bit-field rules no longer apply")
		}
	default:
		c.compareBaseTails(older.Best, newer.Best)
		c.compareMemberAlignments(older.Best, newer.Best)
	}
	if c.Cause != "" {
		return
	}
	for _, side := range []struct {
		words      string
		own, other *compare.Type
	}{{"it now seems that ", c.New, c.Old}, {"it no longer seems that ", c.Old, c.New}} {
		for _, assumption := range side.own.Assumptions {
			if !slices.Contains(side.other.Assumptions, assumption) {
				c.because(causeOfAssumption(assumption), side.words+assumption)
			}
		}
	}
	if c.Cause == "" && (was != is || c.Old.Target != c.New.Target) {
		c.because(CauseABIRule, "the two compilers or targets lay out the same declaration differently")
	}
}

func causeOfAssumption(text string) Cause {
	switch {
	case strings.Contains(text, " is packed"):
		return CausePacking
	case strings.Contains(text, " is aligned"):
		return CauseAlignment
	case strings.Contains(text, "bit-field") || strings.Contains(text, "no_unique_address"):
		return CauseMembers
	default:
		return CauseABIRule
	}
}

func (c *comparison) hasBitFields() bool {
	return slices.ContainsFunc(c.holders, func(pair Pair) bool {
		return slices.ContainsFunc(pair.New.Decl.Members, func(m model.Member) bool { return m.BitField })
	})
}

func (c *comparison) compareBaseTails(older, newer *fit.Reading) {
	for i := 0; i < min(len(c.Old.Decl.Bases), len(c.New.Decl.Bases)); i++ {
		before, errBefore := c.older.Solver().Engine.ShapeIn(&older.Trial, c.Old.Decl.Bases[i].Type.Record)
		after, errAfter := c.newer.Solver().Engine.ShapeIn(&newer.Trial, c.New.Decl.Bases[i].Type.Record)
		if errBefore != nil || errAfter != nil || before.BaseSize == after.BaseSize || after.Empty {
			continue
		}
		base, now := after.Class, "now"
		if after.BaseSize > before.BaseSize {
			now = "no longer"
		}
		reason := fmt.Sprintf("%s's tail padding is %s reused", base.Name, now)
		// Clang does not record "= default", so it may be meant on either side.
		special, dialect := before.Class.Decl.Special|base.Decl.Special, newer.Trial.Dialect
		if (before.Class.Decl.Special == 0) != (base.Decl.Special == 0) || special == 0 || older.Trial.Dialect == dialect && !c.compilersDiffer() {
			c.CausedBy = appendOnce(c.CausedBy, base.Name)
			c.because(CauseMemberType, reason+": whether it is POD has changed, through a constructor, an initialiser or a private member")
			continue
		}
		if dialect.NonPOD = 0; after.BaseSize < before.BaseSize {
			dialect.NonPOD = special
		}
		c.because(CauseABIRule, reason+": "+rules.PODRule(dialect, special))
	}
}

func (c *comparison) compilersDiffer() bool {
	return c.Old.Decl.Producer.Brief() != c.New.Decl.Producer.Brief() || c.Old.Decl.Producer.Compiler == model.Clang && c.Old.Decl.Special == c.New.Decl.Special
}

func (c *comparison) compareMemberAlignments(older, newer *fit.Reading) {
	before, after := older.Placements(), newer.Placements()
	for i := 0; i < len(before) && len(before) == len(after) && c.Old.Target != c.New.Target; i++ {
		if before[i].Align != after[i].Align {
			c.because(CauseABIRule, fmt.Sprintf("%s aligns to %d on %s, and to %d on %s",
				builtInName(c.New.Decl.Members[i].Type), before[i].Align, c.Old.Target.Name, after[i].Align, c.New.Target.Name))
		}
	}
}

// blameTheUnseen settles a change for which the debug info shows no reason.
func (c *comparison) blameTheUnseen() {
	for _, t := range []*compare.Type{c.New, c.Old} {
		for part := range t.Decl.PartTypes() {
			if elem, _ := part.Element(); !part.IsDefined() {
				c.CausedBy = appendOnce(c.CausedBy, elem.Name)
			}
		}
	}
	if c.CausedBy != nil {
		c.because(CauseMemberType, "probably "+prose.Join(c.CausedBy, "or")+" has changed, which is only declared")
	}
	c.because(CauseABIRule, "")
	if c.Reasons == nil {
		c.Reasons = []string{"the declarations look the same, and the debug info does not show why the layouts differ"}
	}
}

// sameOptions reports whether both sides are known to be built alike. Only GCC
// records its options.
func (c *comparison) sameOptions() bool {
	older, newer := c.Old.Decl.Producer, c.New.Decl.Producer
	return c.Old.Target == c.New.Target && older.Compiler == model.GCC && newer.Compiler == model.GCC && slices.Equal(older.Flags, newer.Flags)
}
