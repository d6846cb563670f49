package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
)

// maxRivals bounds the variants of one name that each is held against.
const maxRivals = 256

// findConflicts holds each variant of a name against the first that is meant to
// be the same type.
func (c *checker) findConflicts(a *compare.Auditor) {
	comparer := diff.NewComparer(a, a)
	var conflicts []*diff.Change
	conflicting, localNames := map[string]bool{}, map[string]bool{}
	for _, r := range a.Program.Records {
		if r.Local {
			localNames[bareName(r)] = true
		}
	}
	for records := a.Program.Records; len(records) > 0; {
		variants := a.Program.Named(records[0].Name)
		records = records[len(variants):]
		for i := 1; i < len(variants); i++ {
			first := slices.IndexFunc(variants[:min(i, maxRivals)], func(r *model.Record) bool {
				return SameType(r, variants[i]) && !mayDifferInArguments(r, variants[i], localNames)
			})
			if first < 0 {
				continue
			}
			// The packed side goes second, so that packing reads as what was added.
			usual, odd := variants[first], variants[i]
			if a.Type(usual).Verdict == fit.Packed && a.Type(odd).Verdict != fit.Packed {
				usual, odd = odd, usual
			}
			if change := comparer.Records(usual, odd); change != nil && change.Kind == diff.Changed {
				conflicts = append(conflicts, change)
				conflicting[change.Name] = true
			}
		}
	}
	for _, change := range conflicts {
		inherited := slices.ContainsFunc(change.CausedBy, func(name string) bool { return conflicting[name] })
		if change.Cause != diff.CauseMemberType || !inherited {
			c.reportConflict(a, change)
		}
	}
}

// mayDifferInArguments reports whether two instances of a template may be
// different types though they have one name. Clang names a local class without
// its function, and GCC writes 1L as 1 and does not say whose static &x is.
func mayDifferInArguments(a, b *model.Record, localNames map[string]bool) bool {
	_, arguments, isInstance := strings.Cut(a.Name, "<")
	if !isInstance {
		return false
	}
	words := strings.FieldsFunc(arguments, func(r rune) bool { return strings.ContainsRune("<>,*&()[] ", r) })
	inBoth := func(u *model.Unit) bool {
		return u.Name != "" && !u.Merged && b.Units.Has(u)
	}
	hasAddress := strings.Contains(arguments, "(& ") || strings.HasPrefix(arguments, "&") || strings.Contains(arguments, ", &")
	hasLocalClass := slices.ContainsFunc(words, func(word string) bool { return localNames[word] })
	// One unit cannot define a type twice, so two copies in it are different types.
	return hasAddress || hasLocalClass || a.Units.Any(inBoth)
}

func (c *checker) reportConflict(a *compare.Auditor, change *diff.Change) {
	problem := Conflict{Cause: change.Cause, Reasons: change.Reasons, Details: change.Details}
	for i, t := range []*compare.Type{change.Old, change.New} {
		side := &problem.Sides[i]
		side.Size = t.Layout.Size
		side.Units, side.MoreUnits = c.unitList(t.Record, hasSeveralInputs(a.Program))
		if !change.Old.Site().SamePlace(change.New.Site()) && t.Site().File != "" {
			side.Place = c.locator.shown(t.Site())
		}
	}
	severity := compare.Error
	notTheUsers := change.Old.System && change.New.System || isRuntimeOnly(change.Old.Record) || isRuntimeOnly(change.New.Record)
	if notTheUsers && change.Cause != diff.CausePacking {
		severity = compare.Note
	}
	c.report(severity, problem, change.Old.Record, change.New.Record)
}

// runtimeUnits marks the source files of the compilers' own libraries.
var runtimeUnits = []string{"/libstdc++-v3/", "/libgcc/", "/libcxx/", "/compiler-rt/", "/mingw-w64-crt/", "/mingw-w64-libraries/", "/winpthreads/"}

// isRuntimeOnly reports whether only the toolchain's own code uses a record.
func isRuntimeOnly(r *model.Record) bool {
	return r.Units.First() != nil && !r.Units.Any(func(u *model.Unit) bool { return !isRuntime(u) })
}

func isRuntime(u *model.Unit) bool {
	file := mainFile(u)
	rooted := "/" + file
	return model.IsSystemPath(file) || slices.ContainsFunc(runtimeUnits, func(mark string) bool { return strings.Contains(rooted, mark) })
}

// hasSeveralInputs asks the units too, as a snapshot is one file that stands for many.
func hasSeveralInputs(p *model.Program) bool {
	return len(p.Files) > 1 || slices.ContainsFunc(p.Units, func(u *model.Unit) bool { return u.Input != p.Units[0].Input })
}

func (c *checker) unitName(u *model.Unit) string {
	return c.locator.shown(model.Site{File: u.Name, Dir: u.Dir})
}

// unitList names each unit once, though a build folder has it in an object, a
// library and a program. The input with the shortest path is the likely product.
func (c *checker) unitList(r *model.Record, withInput bool) (names []UnitName, more int) {
	const listed = 3
	var units []*model.Unit
	index := map[string]int{}
	for _, u := range r.Units.Sorted() {
		key := cmp.Or(mainFile(u), u.Input)
		if i, known := index[key]; !known {
			index[key] = len(units)
			units = append(units, u)
		} else if len(u.Input) < len(units[i].Input) {
			units[i] = u
		}
	}
	for _, u := range units[:min(len(units), listed)] {
		name := UnitName{File: c.unitName(u)}
		if withInput || u.Name == "" {
			name.Input = u.Input
		}
		names = append(names, name)
	}
	return names, len(units) - len(names)
}
