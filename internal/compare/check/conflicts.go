package check

import (
	"slices"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
)

// conflict is two variants that differ, and may meet.
type conflict struct {
	*diff.Change
	sides    [2]*variant
	meeting  Meeting
	severity compare.Severity
}

// conflictFinder finds the conflicts in the program of one ABI.
type conflictFinder struct {
	matcher
	auditor  *compare.Auditor
	comparer *diff.Comparer
}

func (c *checker) findConflicts(a *compare.Auditor) {
	groups := namesakesIn(a.Program)
	if len(groups) == 0 {
		return
	}
	f := conflictFinder{matcher{binaries: newBinaries(a.Program), instances: instances{program: a.Program}}, a, diff.NewComparer(a, a)}
	for _, v := range slices.Concat(groups...) {
		v.homes = f.homesOf(v.units)
	}
	f.readSymbols(groups, c.Symbols)
	var conflicts []*conflict
	gravest := map[string]compare.Severity{}
	for _, variants := range groups {
		for i := 1; i < len(variants); i++ {
			if found := f.gravestConflict(variants[i], rivalsOf(variants, i)); found != nil {
				conflicts = append(conflicts, found)
				if known, isKnown := gravest[found.Name]; !isKnown || found.severity < known {
					gravest[found.Name] = found.severity
				}
			}
		}
	}
	for _, found := range conflicts {
		// A conflict that only follows from a part's is left to that part's finding.
		isToldByPart := slices.ContainsFunc(found.CausedBy, func(name string) bool {
			severity, conflicts := gravest[name]
			// A part that is the toolchain's affair becomes the user's once it moves something.
			return conflicts && (severity <= found.severity || !found.movesMembers())
		})
		if found.Cause != diff.CauseMemberType || !isToldByPart {
			c.reportConflict(a, found)
		}
	}
}

func (c *conflict) movesMembers() bool {
	return c.sides[0].size() != c.sides[1].size() || !c.Old.Layout.SamePlaces(c.New.Layout)
}

// differsOnlyInPointees reports whether all bytes mean the same, but for the name of some
// struct that a pointer leads to. C code renames those with macros.
func (c *conflict) differsOnlyInPointees() bool {
	return len(c.Details) > 0 && len(c.Reasons)+len(c.CausedBy) == 0 && !slices.ContainsFunc(c.Details, func(detail diff.Detail) bool {
		d, isReinterpreted := detail.(diff.MemberReinterpreted)
		return !isReinterpreted || !d.Mismatch.Indirect || d.Mismatch.Aspect != diff.InRecord && d.Mismatch.Aspect != diff.InRecordName
	})
}

// readSymbols reads the symbols of those units for which the sources leave open whether
// their types meet.
func (f *conflictFinder) readSymbols(groups [][]*variant, read func([]*model.Unit) []*model.Program) {
	var names []string
	var units []*model.Unit
	for _, variants := range groups {
		if open := f.openUnits(variants); open != nil {
			names = append(names, variants[0].name)
			units = append(units, open...)
		}
	}
	withSymbols := f.program
	if read != nil && units != nil {
		for _, p := range read(units) {
			if p.Target.Rules().Name == f.program.Target.Rules().Name {
				withSymbols = p
			}
		}
	}
	f.symbols = newSymbolUses(withSymbols, f.binaries, names)
}

// openUnits returns the units whose symbols could tell whether some variants meet.
func (f *conflictFinder) openUnits(variants []*variant) (units []*model.Unit) {
	open := map[*variant]bool{}
	for i, v := range variants {
		for _, rival := range rivalsOf(variants, i) {
			if open[v] && open[rival] {
				continue
			}
			_, settled := f.bySources(rival, v)
			if (!settled && !f.isToolchains(rival, v) || f.isResizedSystemType(rival, v)) && f.change(rival, v) != nil {
				open[v], open[rival] = true, true
			}
		}
	}
	for _, v := range variants {
		if open[v] {
			units = append(units, v.units...)
		}
	}
	return units
}

// change returns nil unless some byte has another place or meaning.
func (f *conflictFinder) change(a, b *variant) (change *diff.Change) {
	if a.record == nil {
		change = f.comparer.Enums(a.enum, b.enum)
	} else {
		change = f.comparer.Records(a.record, b.record)
	}
	if change == nil || change.Kind != diff.Changed {
		return nil
	}
	return change
}

func (f *conflictFinder) isPacked(v *variant) bool {
	return v.record != nil && f.auditor.Type(v.record).Verdict == fit.Packed
}

// gravestConflict holds a variant against the first of the rivals that it meets most surely.
func (f *conflictFinder) gravestConflict(v *variant, rivals []*variant) (gravest *conflict) {
	for _, rival := range rivals {
		meeting := f.meeting(rival, v)
		if meeting.Kind == Apart && !isOneTextTwice(rival, v) {
			continue
		}
		found := f.compare(rival, v, meeting)
		if found == nil && meeting.isSure() {
			return nil // v agrees with the rival, so the rival's conflicts speak for both
		}
		if found != nil && (gravest == nil || found.severity < gravest.severity) {
			gravest = found
		}
	}
	return gravest
}

// compare returns nil if two variants do not conflict.
func (f *conflictFinder) compare(usual, odd *variant, meeting Meeting) *conflict {
	// The packed side goes second, so that packing reads as what was added.
	if f.isPacked(usual) && !f.isPacked(odd) {
		usual, odd = odd, usual
	}
	change := f.change(usual, odd)
	if change == nil {
		return nil
	}
	// Builds of one text differ in their macros on purpose, and never in their packing.
	isRepacked := change.Cause == diff.CausePacking
	if isRepacked && !meeting.isSure() && (meeting.Kind == TwinBuilds || isOneTextTwice(usual, odd)) {
		meeting = Meeting{Kind: ByDefinition}
	}
	if f.isResizedSystemType(usual, odd) && meeting.isSure() {
		if symbol := f.symbols.shared(usual, odd); symbol != "" {
			return &conflict{change, [2]*variant{usual, odd}, Meeting{ThroughSymbol, symbol}, compare.Error}
		}
	}
	found := &conflict{change, [2]*variant{usual, odd}, meeting, compare.Error}
	switch {
	case meeting.Kind == Apart, change.IsEnum && f.isToolchains(usual, odd):
		return nil
	case f.isToolchains(usual, odd) && !isRepacked:
		found.severity = compare.Note
	case !meeting.isSure(), found.differsOnlyInPointees():
		found.severity = compare.Warning
	}
	return found
}

// isToolchains reports whether the user can do nothing about two variants.
func (f *conflictFinder) isToolchains(a, b *variant) bool {
	return f.isSystem(a) && f.isSystem(b) || a.isRuntimeOnly() || b.isRuntimeOnly()
}

// isResizedSystemType reports whether the user's own units give a struct of the system two
// sizes, as _FILE_OFFSET_BITS does. That does harm once they pass it to each other.
func (f *conflictFinder) isResizedSystemType(a, b *variant) bool {
	return a.size() != b.size() && f.isSystem(a) && f.isSystem(b) && !a.isRuntimeOnly() && !b.isRuntimeOnly() && shareHeader(a, b)
}

func (f *conflictFinder) isSystem(v *variant) bool {
	if v.record != nil {
		return f.auditor.Type(v.record).System
	}
	return model.IsSystemPath(v.site().File) || len(v.sites) == 0
}

func (v *variant) isRuntimeOnly() bool {
	return len(v.units) > 0 && !slices.ContainsFunc(v.units, func(u *model.Unit) bool { return !u.IsRuntime() })
}

func (c *checker) reportConflict(a *compare.Auditor, found *conflict) {
	problem := Conflict{Cause: found.Cause, Reasons: found.Reasons, Details: found.Details, CausedBy: found.CausedBy, Meeting: found.meeting, Enum: found.IsEnum}
	first, second := found.sides[0], found.sides[1]
	inOneFile := first.site().Path() == second.site().Path() || shareHeader(first, second)
	for i, v := range found.sides {
		side := &problem.Sides[i]
		side.Size = v.size()
		side.Units, side.MoreUnits = c.unitList(v.units, hasSeveralInputs(a.Program))
		if !inOneFile || first.site().Line != second.site().Line {
			side.Place = c.locator.shown(v.site())
		}
	}
	if found.meeting.Kind == CallsUnseen && found.severity == compare.Warning {
		c.mayConflict = append(c.mayConflict, found.Name)
	}
	var f *compare.Finding
	if found.IsEnum {
		f = c.reportOn(found.Name, first.site(), found.severity, problem)
	} else {
		f = c.report(found.severity, problem, first.record, second.record)
	}
	if problem.Sides[1].Place != "" {
		f.Related = []model.Site{c.locator.site(second.site())}
	}
}
