package compare

import (
	"slices"

	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
)

// Filter picks types. A type must pass every field that is set, and within a
// list any one entry.
type Filter struct {
	Names      []*Pattern
	DeclaredIn []PathPattern
	// A type that matches any of these is left out.
	Excluded   []*Pattern
	ExcludedIn []PathPattern

	Contains   []*Pattern // by value, at any depth
	Verdicts   []fit.Verdict
	MinPadding model.Bytes
	HasVPtr    bool
}

// IsSet reports whether the filter leaves anything out.
func (f *Filter) IsSet() bool {
	return len(f.Names)+len(f.DeclaredIn)+len(f.Excluded)+len(f.ExcludedIn)+len(f.Contains)+len(f.Verdicts) > 0 || f.MinPadding > 0 || f.HasVPtr
}

// Chooses reports whether the filter asks for some types, and does not only leave some out.
func (f *Filter) Chooses() bool {
	chosen := *f
	chosen.Excluded, chosen.ExcludedIn = nil, nil
	return chosen.IsSet()
}

// Types judges the records that pass a filter, and returns them by name.
func (a *Auditor) Types(f *Filter) []*Type {
	records := a.Selected(f)
	a.Prepare(records)
	types := make([]*Type, len(records))
	for i, r := range records {
		types[i] = a.Type(r)
	}
	return types
}

// Selected returns the records that pass a filter. It judges them only if the
// filter asks about the result.
func (a *Auditor) Selected(f *Filter) []*model.Record {
	named, contained := selected(f.Names, a.Program.Records), selected(f.Contains, a.Program.Records)
	excluded := selected(f.Excluded, a.Program.Records)
	isOrHolds := model.Within(func(r *model.Record) bool { return contained[r] })
	records := slices.DeleteFunc(slices.Clone(a.Program.Records), func(r *model.Record) bool {
		declaredThere := func(p PathPattern) bool { return p.Matches(r) }
		return len(f.Names) > 0 && !named[r] ||
			len(f.DeclaredIn) > 0 && !slices.ContainsFunc(f.DeclaredIn, declaredThere) ||
			excluded[r] || slices.ContainsFunc(f.ExcludedIn, declaredThere) ||
			len(f.Contains) > 0 && !r.Decl.AnyPart(isOrHolds)
	})
	if len(f.Verdicts) == 0 && f.MinPadding == 0 && !f.HasVPtr {
		return records
	}
	a.Prepare(records)
	return slices.DeleteFunc(records, func(r *model.Record) bool {
		t := a.Type(r)
		byVerdict := len(f.Verdicts) == 0 || slices.Contains(f.Verdicts, t.Verdict)
		byVPtr := !f.HasVPtr || len(t.Object.VPtrs) > 0
		return !byVerdict || !byVPtr || t.Object.Padding() < f.MinPadding.Bits()
	})
}

func selected(patterns []*Pattern, records []*model.Record) map[*model.Record]bool {
	set := map[*model.Record]bool{}
	for _, p := range patterns {
		for _, r := range p.Select(records) {
			set[r] = true
		}
	}
	return set
}
