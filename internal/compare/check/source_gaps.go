package check

import (
	"cmp"
	"maps"
	"slices"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/internal/compare/source"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// The kinds of gap that sources can close.
const (
	DeclaredOnly       GapKind = "declared-only"
	NoSources          GapKind = "no-sources"
	StaleSources       GapKind = "stale-sources"
	UnreadIncludes     GapKind = "unread-includes"
	UnusedCommands     GapKind = "unused-commands"
	UnexplainedPacking GapKind = "unexplained-packing"
)

// sourceGaps gathers what the sources have left unseen.
type sourceGaps struct {
	// files holds those that were read, and refuted those with a directive that the binary lacks.
	files, refuted map[*source.File]bool
	// judged holds the records whose own file was read.
	judged   map[*model.Record]bool
	followed map[*model.Unit]bool
	// unread holds the includes that were not found.
	unread      map[string]bool
	unexplained []string
	// unused names the units whose command failed, the first of them for firstFault.
	unused     []string
	firstFault error
}

func newSourceGaps() sourceGaps {
	return sourceGaps{
		files: map[*source.File]bool{}, refuted: map[*source.File]bool{}, judged: map[*model.Record]bool{},
		followed: map[*model.Unit]bool{}, unread: map[string]bool{},
	}
}

func (t *tracer) noteGaps(r *reading) {
	for _, file := range r.Files {
		t.files[file] = true
	}
	for _, m := range r.Missing {
		if !m.Conditional {
			t.unread[m.Name] = true
		}
	}
	if r.Unfinished {
		t.unread["those of "+t.unitName(r.Unit)] = true
	}
	if fault := cmp.Or(r.fault, r.unprocessed); fault != nil {
		t.unused = append(t.unused, t.unitName(r.Unit))
		t.firstFault = cmp.Or(t.firstFault, fault)
	}
}

// noteRefuted notes a directive that is sure to have been in force, and was not.
func (t *tracer) noteRefuted(r *reading, span *source.Span) {
	if span.Doubt == source.Sure && !span.Conditional && !span.Unread && r.isComplete() {
		t.refuted[span.Blame().File] = true
	}
}

// noteUnexplained also names the includes that the unit may have had, as one of them may pack the type.
func (t *tracer) noteUnexplained(d declaration, r *reading) {
	t.unexplained = append(t.unexplained, d.Name)
	if r == nil {
		return
	}
	for _, m := range r.Missing {
		t.unread[m.Name] = true
	}
}

// addSourceGaps tells how much of the sources was read, and what that leaves unseen.
func (t *tracer) addSourceGaps() {
	var declared, untraced []string
	for _, a := range t.auditors {
		for _, r := range a.Program.Records {
			subject := a.Type(r)
			if subject.System || isRuntimeOnly(r) {
				continue
			}
			if t.mayHideALayout(subject) {
				declared = append(declared, r.Name)
			}
			isPacked := subject.Verdict == fit.Packed || a.Program.Target.NoRules && a.Program.Target.Pointer >= 4 && evidenceOf(a, r).packed
			if isPacked && !t.judged[r] && !t.explained[r] {
				untraced = append(untraced, r.Name)
			}
		}
	}
	t.Coverage.UnitsWithSources, t.Coverage.SourceFiles = len(t.readings), len(t.files)
	for _, r := range t.readings {
		if r.exact {
			t.Coverage.PreprocessedUnits++
		}
	}
	t.addGap(Gap{Kind: DeclaredOnly}, declared)
	t.addGap(Gap{Kind: NoSources}, untraced)
	t.addStaleGap()
	unread := slices.Sorted(maps.Keys(t.unread))
	for i := range unread {
		unread[i] = prose.Printable(unread[i])
	}
	t.addGap(Gap{Kind: UnreadIncludes}, unread)
	if t.firstFault != nil {
		t.addGap(Gap{Kind: UnusedCommands, Reason: prose.Printable(t.firstFault.Error())}, t.unused)
	}
	t.addGap(Gap{Kind: UnexplainedPacking}, t.unexplained)
}

// isStale reports whether a file is not the one that was compiled.
func (g *sourceGaps) isStale(f *source.File) bool { return f.Match != source.Matches || g.refuted[f] }

func (t *tracer) addStaleGap() {
	gap := Gap{Kind: StaleSources, Changed: true}
	var stale []string
	for f := range t.files {
		if t.isStale(f) && !model.IsSystemPath(f.Path) {
			stale = append(stale, t.locator.shown(model.Site{File: prose.Printable(t.locator.familiar(f.Path))}))
			gap.Changed = gap.Changed && f.Match == source.Changed
		}
	}
	slices.Sort(stale)
	t.addGap(gap, stale)
}

// isFollowed reports whether all of a unit's sources were read, and are those that were compiled.
func (t *tracer) isFollowed(u *model.Unit) bool {
	followed, known := t.followed[u]
	if r := t.readings[u]; r != nil && !known {
		followed = r.isComplete() && !slices.ContainsFunc(r.Files, t.isStale)
		t.followed[u] = followed
	}
	return followed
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
		return !t.isFollowed(u) && !slices.ContainsFunc(u.Producer.Flags, emitsAll)
	})
}
