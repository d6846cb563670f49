package check

import (
	"slices"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// The kinds of gap that sources can close.
const (
	DeclaredOnly GapKind = "declared-only"
	NoSources    GapKind = "no-sources"
	StaleSources GapKind = "stale-sources"
)

// addSourceGaps tells how much of the sources was read, and what that leaves unseen.
func (t *tracer) addSourceGaps() {
	var declared, untraced, stale []string
	for _, a := range t.auditors {
		for _, r := range a.Program.Records {
			subject := a.Type(r)
			if subject.System || isRuntimeOnly(r) {
				continue
			}
			if t.mayHideALayout(subject) {
				declared = append(declared, r.Name)
			}
			if subject.Verdict == fit.Packed && !t.judged[r] {
				untraced = append(untraced, r.Name)
			}
		}
	}
	if t.tree != nil {
		files := t.tree.Files()
		t.Coverage.UnitsWithSources, t.Coverage.SourceFiles = t.found, len(files)
		for _, f := range files {
			if (f.Stale || t.contradicted[f]) && !model.IsSystemPath(f.Path) {
				stale = append(stale, t.locator.shown(model.Site{File: prose.Printable(f.Path)}))
			}
		}
		slices.Sort(stale)
	}
	t.addGap(Gap{Kind: DeclaredOnly, MissingHeader: prose.Printable(t.firstMissing)}, declared)
	t.addGap(Gap{Kind: NoSources}, untraced)
	t.addGap(Gap{Kind: StaleSources}, stale)
}

// mayHideALayout reports whether some unit could lay a class out otherwise without
// that showing. Compilers leave out the definitions of classes with a vptr or a constructor.
func (t *tracer) mayHideALayout(subject *compare.Type) bool {
	if subject.Verdict == fit.Incomplete {
		return subject.Decl.Language == model.CPlusPlus && (!subject.Anonymous || subject.Decl.HoldsDeclared())
	}
	if !subject.SometimesDeclared || len(subject.Object.VPtrs) == 0 && subject.Decl.Special == 0 {
		return false
	}
	return subject.DeclaredIn.First() == nil || subject.DeclaredIn.Any(func(u *model.Unit) bool {
		emitsAll := func(flag string) bool { return flag == "-femit-class-debug-always" || flag == "-fstandalone-debug" }
		return !t.followed[u] && !slices.ContainsFunc(u.Producer.Flags, emitsAll)
	})
}
