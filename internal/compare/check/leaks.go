package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/source"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// leak is a type that lies under another file's pack value.
type leak struct {
	declaration
	span source.Span
	// unseen is the unit that only declares the type, if that is the case.
	unseen *model.Unit
	// others counts the further types of system headers that this one stands for.
	others int
}

func (l *leak) isCertain() bool {
	return l.span.LeftOpen && !l.span.Paired && l.span.Doubt == source.Sure
}

func (t *tracer) trace(a *compare.Auditor) {
	if t.tree == nil {
		return
	}
	leaks := map[*model.Record]*leak{}
	var anyUnit *source.Unit
	for _, u := range a.Program.Units {
		unit := t.sourceUnit(u, a.Program.Target)
		if unit == nil {
			continue
		}
		trace := t.tree.Follow(unit)
		for _, span := range trace.Spans {
			if t.isContradicted(a, u, span) {
				trace.Stale, t.contradicted[span.Setting.File] = true, true
			}
		}
		anyUnit = cmp.Or(anyUnit, unit)
		t.found++
		t.followed[u] = !trace.Stale && trace.Missing == ""
		t.firstMissing = cmp.Or(t.firstMissing, trace.Missing)
		for _, span := range trace.Spans {
			for _, l := range t.leaksIn(a, u, trace, span) {
				if known := leaks[l.Record]; known == nil || l.isCertain() && !known.isCertain() {
					leaks[l.Record] = l
				}
			}
		}
	}
	for _, l := range foldSystemLeaks(leaks) {
		t.reportLeak(l)
	}
	if anyUnit != nil {
		t.checkOwnFiles(a, anyUnit)
	}
}

// foldSystemLeaks returns the leaks in order. One directive can pack hundreds of
// the standard library's types, and one of those is enough to name.
func foldSystemLeaks(leaks map[*model.Record]*leak) (folded []*leak) {
	type cause struct {
		file    *source.File
		line    int
		certain bool
	}
	index := map[cause]int{}
	for _, r := range slices.SortedFunc(maps.Keys(leaks), compareRecords) {
		l := leaks[r]
		key := cause{l.span.Setting.File, l.span.Line, l.isCertain()}
		switch i, known := index[key]; {
		case !model.IsSystemPath(l.site.Path()):
			folded = append(folded, l)
		case !known:
			index[key] = len(folded)
			folded = append(folded, l)
		case l.unseen == nil && folded[i].unseen != nil: // what the binary shows is the better example
			l.others = folded[i].others + 1
			folded[i] = l
		default:
			folded[i].others++
		}
	}
	return folded
}

// isContradicted reports whether the sources show a sure leak onto a type that the
// unit does not have packed. The leaking header must then have changed since the
// build. If it declares nothing, there is no other way to notice that.
func (t *tracer) isContradicted(a *compare.Auditor, u *model.Unit, span source.Span) bool {
	if span.Setting.File == span.File || !span.LeftOpen || span.Doubt != source.Sure || span.Value == 0 || span.File.Stale {
		return false
	}
	// A header that is included twice gives one line two layouts.
	fits := map[int]bool{}
	for _, d := range t.declaredIn(a, span) {
		class := span.File.ClassAt(d.site.Line, bareName(d.Record))
		if class == nil || isInstantiation(d.Record, class) || class.Close > span.To || t.tree.IsAttributed(class) {
			continue
		}
		packs := a.Type(d.Record).Pack
		if len(packs) > 0 && !u.Merged && d.Units.Has(u) {
			fits[d.site.Line] = fits[d.site.Line] || slices.Contains(packs, model.Bytes(span.Value))
		}
	}
	return slices.Contains(slices.Collect(maps.Values(fits)), false)
}

// declaredIn returns the records of a program that a span covers.
func (t *tracer) declaredIn(a *compare.Auditor, span source.Span) (covered []declaration) {
	for _, d := range t.declarations[span.File.Path] {
		if span.From <= d.site.Line && d.site.Line <= span.To && slices.Contains(a.Program.Named(d.Name), d.Record) {
			covered = append(covered, d)
		}
	}
	return covered
}

func compareRecords(a, b *model.Record) int {
	return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Site().String(), b.Site().String()), cmp.Compare(a.Layout.Size, b.Layout.Size))
}

// isInstantiation reports whether a site is not the definition of a record's
// template. Clang gives the line of an explicit instantiation, whose packing
// does not count.
func isInstantiation(r *model.Record, found *source.Class) bool {
	return strings.Contains(model.Unqualified(r.Name), "<") && (found == nil || found.Name != bareName(r))
}

func looksPacked(a *compare.Auditor, r *model.Record) bool {
	f := a.Solver().Solve(r)
	return f.Verdict.IsExplained() && f.Best.IsPacked()
}

// leaksIn returns the types that a span of one unit packs from outside.
func (t *tracer) leaksIn(a *compare.Auditor, u *model.Unit, trace *source.Trace, span source.Span) (leaks []*leak) {
	own := span.Setting.File == span.File || span.Paired && span.Includer == span.File
	pack := model.Bytes(span.Value)
	for _, d := range t.declaredIn(a, span) {
		class := span.File.ClassAt(d.site.Line, bareName(d.Record))
		if span.File.Stale || span.Setting.File.Stale || isInstantiation(d.Record, class) || class != nil && t.tree.IsAttributed(class) {
			continue
		}
		subject := a.Type(d.Record)
		fits := slices.Contains(subject.Pack, pack)
		wouldChange := !fits && pack != 0 && subject.Verdict.IsExplained()
		switch {
		case looksPacked(a, d.Record) && (fits || pack == 0):
			t.judged[d.Record] = true
			if !own {
				leaks = append(leaks, &leak{declaration: d, span: span})
			}
		case !own && wouldChange && !trace.Stale && mayOnlyDeclare(u, d.Record):
			leaks = append(leaks, &leak{declaration: d, span: span, unseen: u})
		}
	}
	if !own && !trace.Stale && pack != 0 {
		leaks = append(leaks, t.undefinedIn(a, u, span)...)
	}
	return leaks
}

// mayOnlyDeclare reports whether a unit has a declaration of a record and no definition.
// Where the debug info does not say which units declare it, any may that does not define it.
func mayOnlyDeclare(u *model.Unit, r *model.Record) bool {
	return r.DeclaredIn.Has(u) || r.SometimesDeclared && r.DeclaredIn.First() == nil && !r.Units.Has(u)
}

// undefinedIn returns the classes of a span that the unit declares and no input
// defines. What packing does to them cannot be told.
func (t *tracer) undefinedIn(a *compare.Auditor, u *model.Unit, span source.Span) (leaks []*leak) {
	if !span.LeftOpen || span.Paired {
		return nil
	}
	for _, declared := range a.Program.Undefined {
		if !declared.Units.Has(u) {
			continue
		}
		stub := cmp.Or(t.stubs[declared.Name], &model.Record{Name: declared.Name})
		t.stubs[declared.Name] = stub
		for _, class := range span.File.Classes {
			if class.Name == bareName(stub) && span.From <= class.Line && class.Line <= span.To && !t.tree.IsAttributed(&class) {
				stub.Sites = []model.Site{t.siteIn(span.File, class.Line, u)}
				leaks = append(leaks, &leak{declaration: declaration{stub, stub.Sites[0]}, span: span, unseen: u})
			}
		}
	}
	return leaks
}

func (t *tracer) siteIn(f *source.File, line int, u *model.Unit) model.Site {
	site := model.SiteOf(prose.Printable(f.Path), t.locator.path(u.Dir))
	site.Line = line
	return site
}

// directive describes a setting for a finding, and returns its site too.
func (t *tracer) directive(s *source.Setting, u *model.Unit) (Directive, model.Site) {
	site := t.siteIn(s.File, s.Line, cmp.Or(u, &model.Unit{}))
	return Directive{t.locator.shown(site), s.Action, model.Bytes(s.Value), s.Header}, site
}

func (t *tracer) reportLeak(l *leak) {
	directive, cause := t.directive(l.span.Setting, cmp.Or(l.unseen, l.Units.First()))
	problem := Leak{
		Place: t.locator.shown(l.site), Directive: directive, Unrestored: l.span.LeftOpen && !l.span.Paired,
		Doubt: l.span.Doubt, MoreSystemTypes: l.others,
	}
	if l.unseen != nil {
		problem.DeclaringUnit = t.unitName(l.unseen)
	}
	severity := compare.Warning
	if l.isCertain() {
		severity = compare.Error
	}
	f := t.report(severity, problem, l.Record)
	f.Site, f.Cause = l.site, cause
}
