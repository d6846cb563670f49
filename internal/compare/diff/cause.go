package diff

import (
	"cmp"
	"slices"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// because adds reasons for a cause. The first cause that is given counts.
func (c *comparison) because(cause Cause, reasons ...Reason) {
	c.Cause = cmp.Or(c.Cause, cause)
	c.Reasons = append(c.Reasons, reasons...)
}

// findCause goes from what the record's own source must have changed to what
// only its surroundings can have. The first is the cause; all give reasons.
func (c *comparison) findCause() {
	if IsMirror(c.holders[0]) {
		c.because(CauseMembers)
		return
	}
	for _, cause := range []Cause{CauseBases, CauseVPtr, CauseMembers} {
		if slices.Contains(c.own, cause) {
			c.because(cause)
		}
	}
	for _, pair := range c.holders {
		c.compareKeywords(pair)
		c.comparePacking(pair)
		c.compareAttributes(pair)
	}
	for _, cause := range []Cause{CauseAlignment, CauseVTable, CausePassing} {
		if slices.Contains(c.own, cause) {
			c.because(cause)
		}
	}
	switch {
	case c.enumsByRule:
		c.because(CauseABIRule, EnumsResized{Types: c.enums, ShortEnums: true})
	case c.enums != nil:
		for _, name := range c.enumNames {
			c.CausedBy = lists.AppendOnce(c.CausedBy, name)
		}
		c.because(CauseMemberType, EnumsResized{Types: c.enums})
	}
	if c.byRule != nil {
		c.because(CauseABIRule, c.byRule...)
	}
	if c.CausedBy != nil {
		c.because(CauseMemberType)
	}
	if c.Cause == "" {
		c.compareRules()
	}
	if c.Cause == "" {
		c.blameTheUnseen()
	}
}

// compareKeywords finds a struct that has become a union, or the reverse. A member that
// has only moved into an anonymous union, or out of one, is neither.
func (c *comparison) compareKeywords(pair Pair) {
	was, is := pair.Old.Decl.Kind == model.Union, pair.New.Decl.Kind == model.Union
	if was != is && (pair == c.holders[0] || haveSameMemberNames(pair.Old, pair.New)) {
		c.because(CauseMembers, when(is, NowUnion, NoLongerUnion))
	}
}

func (c *comparison) readings(pair Pair) (older, newer *fit.Fit, ok bool) {
	older, newer = c.older.Solver().Solve(pair.Old), c.newer.Solver().Solve(pair.New)
	return older, newer, older.Verdict.IsExplained() && newer.Verdict.IsExplained()
}

// comparePacking blames packing if a side is packed, and no one way of packing fits both.
func (c *comparison) comparePacking(pair Pair) {
	older, newer, ok := c.readings(pair)
	if !ok || !older.Best.IsPacked() && !newer.Best.IsPacked() {
		return
	}
	attribute := func(f *fit.Fit) bool {
		return slices.ContainsFunc(f.Readings, func(r *fit.Reading) bool { return r.Trial.Decl.Packed })
	}
	if overlap(older.Pack, newer.Pack) || attribute(older) && attribute(newer) {
		return
	}
	packed := func(t *rules.Trial) { t.Decl.Pack, t.Decl.Packed = 0, true }
	if older.Best.Trial.Dialect.PackNonPOD != newer.Best.Trial.Dialect.PackNonPOD &&
		c.older.Solver().Reproduces(pair.Old, packed) && c.newer.Solver().Reproduces(pair.New, packed) {
		c.because(CauseABIRule, PackedNonPODRule)
		return
	}
	// A part that changed may be all that makes the record look packed.
	suspects := slices.Concat(older.Suspects, newer.Suspects)
	if slices.ContainsFunc(c.Parts, func(p *Change) bool {
		return slices.Contains(suspects, p.Old.Record) || slices.Contains(suspects, p.New.Record)
	}) {
		return
	}
	c.because(CausePacking, Repacked{packingOf(older), packingOf(newer)})
	asClang15 := func(t *rules.Trial) { packed(t); t.Dialect.PackNonPOD = true }
	for _, side := range []struct {
		*fit.Solver
		*model.Record
	}{{c.older.Solver(), pair.Old}, {c.newer.Solver(), pair.New}} {
		if side.Decl.Producer.Compiler == model.Clang && side.Reproduces(side.Record, asClang15) && !side.Reproduces(side.Record, packed) {
			c.because(CausePacking, ClangABICompat)
		}
	}
	for _, suspect := range suspects {
		c.because(CausePacking, PackingSuspect{suspect.Name})
	}
}

func packingOf(f *fit.Fit) *Packing {
	if !f.Best.IsPacked() {
		return nil
	}
	return &Packing{f.Pack}
}

// compareAttributes looks for alignment attributes that differ and have effect.
func (c *comparison) compareAttributes(pair Pair) {
	older, newer, ok := c.readings(pair)
	if !ok {
		return
	}
	if was, is := raisedAlignment(older.Best), raisedAlignment(newer.Best); was != is {
		c.because(CauseAlignment, Realigned{Old: was, New: is})
	}
	before, after := alignedMembers(c.older, older.Best), alignedMembers(c.newer, newer.Best)
	for i := range pair.New.Decl.Members {
		label := pair.New.Decl.Members[i].Label()
		existed := func(m model.Member) bool { return m.Label() == label }
		if before[label] != after[label] && slices.ContainsFunc(pair.Old.Decl.Members, existed) {
			c.because(CauseAlignment, Realigned{label, before[label], after[label]})
		}
	}
}

// raisedAlignment returns what a record's attribute asks for, or zero if that has no effect.
func raisedAlignment(r *fit.Reading) model.Bytes {
	if r.Trial.Decl.Align > r.Shape.NaturalAlign {
		return r.Trial.Decl.Align
	}
	return 0
}

// alignedMembers returns, by label, the alignments that an attribute on a member or
// on its typedef sets.
func alignedMembers(a *compare.Auditor, r *fit.Reading) map[string]model.Bytes {
	found := map[string]model.Bytes{}
	for _, m := range r.Trial.Decl.Members {
		x, err := a.Solver().Engine.Measure(&r.Trial, m.Type)
		if err != nil {
			continue
		}
		byTypedef := x.Align != x.Natural
		if record := m.Type.Stored(); record != nil {
			own, err := a.Solver().Engine.Measure(&r.Trial, TypeOf(record))
			byTypedef = err == nil && x.Align != own.Align
		}
		if m.Align > x.Align || byTypedef {
			found[m.Label()] = max(m.Align, x.Align)
		}
	}
	return found
}

// blameTheUnseen settles a change for which the debug info shows no reason.
func (c *comparison) blameTheUnseen() {
	for _, t := range []*compare.Type{c.New, c.Old} {
		for part := range t.Decl.PartTypes() {
			if !part.IsDefined() {
				elem, _ := part.Element()
				c.CausedBy = lists.AppendOnce(c.CausedBy, elem.Name)
			}
		}
	}
	if c.CausedBy != nil {
		c.because(CauseMemberType, DeclaredSuspects{c.CausedBy})
	} else {
		c.because(CauseABIRule, NoVisibleReason)
	}
}

// sameOptions reports whether both sides are known to be built alike. Only GCC
// records its options.
func (c *comparison) sameOptions() bool {
	older, newer := c.Old.Decl.Producer, c.New.Decl.Producer
	return c.Old.Target == c.New.Target && older.Compiler == model.GCC && newer.Compiler == model.GCC && slices.Equal(older.Flags, newer.Flags)
}
