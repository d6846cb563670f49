package check

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/internal/compare/source"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// tracer holds the packing of the binaries against their sources.
type tracer struct {
	*checker
	commands     map[string]Command // by main file
	tree         *source.Tree
	declarations map[string][]declaration // by path, each by line
	// followed holds the units whose sources were all found and fresh.
	followed map[*model.Unit]bool
	found    int // units whose main file was found
	// judged holds the records whose packing the sources account for, rightly or not.
	judged map[*model.Record]bool
	stubs  map[string]*model.Record // for the classes that no input defines
	// contradicted holds the files that leak a value which the binary lacks.
	contradicted map[*source.File]bool
	firstMissing string // of the headers that were not found
}

func newTracer(c *checker) *tracer {
	t := &tracer{
		checker: c, declarations: map[string][]declaration{}, followed: map[*model.Unit]bool{},
		judged: map[*model.Record]bool{}, stubs: map[string]*model.Record{}, contradicted: map[*source.File]bool{},
	}
	if c.Sources == nil {
		return t
	}
	t.locator = &locator{Sources: c.Sources, prefixes: slices.Clone(c.Sources.PrefixMap)}
	anyFound := false
	for _, a := range c.auditors {
		for _, u := range a.Program.Units {
			if u.Language != model.OtherLanguage && u.Name != "" {
				t.locator.learn(mainFile(u))
				anyFound = anyFound || t.locator.exists(t.locator.path(mainFile(u)))
			}
		}
	}
	if !anyFound {
		return t
	}
	t.commands = t.locator.commands()
	paths := map[model.Site]string{}
	for _, a := range c.auditors {
		for _, r := range a.Program.Records {
			for _, site := range r.Sites {
				file := model.Site{File: site.File, Dir: site.Dir}
				if paths[file] == "" {
					paths[file] = t.locator.path(file.Path())
				}
				t.declarations[paths[file]] = append(t.declarations[paths[file]], declaration{r, site})
			}
		}
	}
	t.tree = source.NewTree(c.Sources.FS, func(f *source.File, contents []byte) bool { return isStale(f, contents, t.declarations[f.Path]) })
	return t
}

func mainFile(u *model.Unit) string { return model.Site{File: u.Name, Dir: u.Dir}.Path() }

// sourceUnit returns nil if the unit's main file is not at hand.
func (t *tracer) sourceUnit(u *model.Unit, target *model.Target) *source.Unit {
	if u.Language == model.OtherLanguage || u.Name == "" {
		return nil
	}
	main := t.tree.File(t.locator.path(mainFile(u)))
	if main == nil {
		return nil
	}
	command := t.commands[main.Path]
	gcc, microsoft := u.Producer.Compiler == model.GCC, target.Microsoft()
	unit := &source.Unit{
		Main: main, IncludePath: slices.Concat(command.IncludePath, t.Sources.IncludePath), GCC: gcc,
		Macros: map[string]bool{
			"__cplusplus": u.Language == model.CPlusPlus, "_MSC_VER": microsoft, "__GNUC__": !microsoft,
			"__clang__": u.Producer.Compiler == model.Clang, "_WIN32": target.Windows(), "__MINGW32__": target.System == "mingw",
			"__APPLE__": target.System == "apple",
		},
	}
	if u.Producer.Compiler == model.OtherCompiler {
		unit.Macros = map[string]bool{}
	}
	maps.Copy(unit.Macros, command.Macros)
	for _, folder := range slices.Concat(u.Folders, []string{u.Dir, path.Dir(mainFile(u))}) {
		unit.Folders = append(unit.Folders, t.locator.path(model.Site{File: folder, Dir: u.Dir}.Path()))
	}
	if len(u.Folders) == 0 { // a PDB or a snapshot: take those that declare anything
		for file := range t.declarations {
			unit.Folders = append(unit.Folders, path.Dir(file))
		}
		slices.Sort(unit.Folders)
		unit.Folders = slices.Compact(unit.Folders)
	}
	for _, forced := range command.Forced {
		if f := t.tree.File(forced); f != nil {
			unit.Forced = append(unit.Forced, f)
		}
	}
	return unit
}

// leak is a type that lies under another file's pack value.
type leak struct {
	declaration
	span source.Span
	// unseen is the unit that only declares the type, if that is the case.
	unseen *model.Unit
	// others counts the further types of system headers that this one stands for.
	others int
}

func (l *leak) isCertain() bool { return l.span.LeftOpen && !l.span.Paired && l.span.Doubt == "" }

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
		anyUnit, t.found = cmp.Or(anyUnit, unit), t.found+1
		t.followed[u], t.firstMissing = !trace.Stale && trace.Missing == "", cmp.Or(t.firstMissing, trace.Missing)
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
			index[key], folded = len(folded), append(folded, l)
		case l.unseen == nil && folded[i].unseen != nil: // what the binary shows is the better example
			l.others, folded[i] = folded[i].others+1, l
		default:
			folded[i].others++
		}
	}
	return folded
}

// isContradicted reports whether a unit has a type that a leak would surely
// have packed, and has not. A header that declares nothing has no other sign of
// having changed since the build.
func (t *tracer) isContradicted(a *compare.Auditor, u *model.Unit, span source.Span) bool {
	if span.Setting.File == span.File || !span.LeftOpen || span.Doubt != "" || span.Value == 0 || span.File.Stale {
		return false
	}
	// A header that is included twice gives one line two layouts.
	fits := map[int]bool{}
	for _, d := range t.declaredIn(a, span) {
		class := span.File.ClassAt(d.site.Line, bareName(d.Record))
		if subject := a.Type(d.Record); class != nil && !isInstantiation(d.Record, class) && class.Close <= span.To && len(subject.Pack) > 0 && !t.tree.IsAttributed(class) &&
			!u.Merged && d.Units.Has(u) {
			fits[d.site.Line] = fits[d.site.Line] || slices.Contains(subject.Pack, model.Bytes(span.Value))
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
		fits := slices.Contains(a.Type(d.Record).Pack, pack)
		switch {
		case span.File.Stale || span.Setting.File.Stale || isInstantiation(d.Record, class) || class != nil && t.tree.IsAttributed(class):
		case looksPacked(a, d.Record) && (fits || pack == 0):
			if t.judged[d.Record] = true; !own {
				leaks = append(leaks, &leak{declaration: d, span: span})
			}
		case !own && !fits && pack != 0 && !trace.Stale && a.Type(d.Record).Verdict.IsExplained() &&
			(d.DeclaredIn.Has(u) || d.SometimesDeclared && d.DeclaredIn.First() == nil && !d.Units.Has(u)):
			leaks = append(leaks, &leak{declaration: d, span: span, unseen: u})
		}
	}
	if !own && !trace.Stale && pack != 0 {
		leaks = append(leaks, t.undefinedIn(a, u, span)...)
	}
	return leaks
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

func (t *tracer) reportLeak(l *leak) {
	s, unit := l.span.Setting, cmp.Or(l.unseen, l.Units.First(), &model.Unit{})
	cause := t.siteIn(s.File, s.Line, unit)
	packed := "is packed"
	if s.Value != 0 {
		packed = fmt.Sprintf("is packed to %d", s.Value)
	}
	if l.unseen != nil {
		packed += " in " + t.unitName(l.unseen) + ", whose debug info only declares it,"
	}
	message := fmt.Sprintf("%s (%v) %s because %v %s", l.Name, t.locator.shown(l.site), packed, t.locator.shown(cause), s.Describe())
	severity := compare.Warning
	switch {
	case !s.LeftOpen || s.Paired:
		message += " around the #include; if that is meant, put the directive in the type's own header"
	case s.Pushed():
		message += " and never pops"
	default:
		message += " and never restores it"
	}
	if l.span.Doubt != "" {
		message += ", as far as can be told: it depends on " + l.span.Doubt
	}
	if l.others > 0 {
		message += "; it also reaches " + prose.Count(l.others, "more type") + " of system headers"
	}
	if l.isCertain() {
		severity = compare.Error
	}
	f := t.report(PackLeak, severity, l.Record, message)
	f.Site, f.Cause = l.site, cause
}

// checkOwnFiles holds each type against what its own file asks for.
func (t *tracer) checkOwnFiles(a *compare.Auditor, unit *source.Unit) {
	for _, r := range a.Program.Records {
		subject := a.Type(r)
		if !subject.Verdict.IsExplained() || subject.System || len(r.Sites) == 0 {
			continue
		}
		file := t.tree.File(t.locator.path(r.Site().Path()))
		if file == nil || file.Stale {
			continue
		}
		class, asked := file.ClassAt(r.Site().Line, bareName(r)), t.tree.Asked(unit, file, r.Site().Line)
		explained := t.judged[r]
		t.judged[r] = true
		switch {
		case class == nil || isInstantiation(r, class) || t.tree.IsAttributed(class):
		case asked != nil && asked.Doubt == "" && asked.From < class.Line && class.Close < asked.To && !slices.Contains(subject.Pack, model.Bytes(asked.Value)):
			t.reportNotApplied(subject, asked)
		case asked == nil && !explained && subject.Verdict == fit.Packed && len(a.Solver().Solve(r).Suspects) == 0 && !t.isInsideAttributed(file, class):
			t.reportUnasked(subject)
		}
	}
}

// isInsideAttributed reports whether a class lies in one that a macro may pack.
func (t *tracer) isInsideAttributed(file *source.File, class *source.Class) bool {
	return slices.ContainsFunc(file.Classes, func(outer source.Class) bool {
		return outer.Line <= class.Line && class.Close <= outer.Close && t.tree.IsAttributed(&outer)
	})
}

func (t *tracer) reportNotApplied(subject *compare.Type, asked *source.Span) {
	cause := t.siteIn(asked.Setting.File, asked.Line, cmp.Or(subject.Units.First(), &model.Unit{}))
	message := fmt.Sprintf("%s (%v) is not packed to %d, though %v %s", subject.Name, t.locator.shown(subject.Site()), asked.Value, t.locator.shown(cause), asked.Describe())
	if asked.IgnoredByGCC && subject.Decl.Producer.Compiler == model.GCC {
		message += ", which GCC ignores; write pack(pop) and then pack(n)"
	} else {
		message += "; an included header or an ignored directive must have changed the value"
	}
	t.report(PackNotApplied, compare.Error, subject.Record, message).Cause = cause
}

func (t *tracer) reportUnasked(subject *compare.Type) {
	why := "no directive for it was found: a macro, a compiler flag or a header that is not at hand could explain it"
	if i := slices.IndexFunc(subject.Decl.Producer.Flags, func(flag string) bool { return strings.HasPrefix(flag, "-fpack-struct") }); i >= 0 {
		why = "it is built with " + subject.Decl.Producer.Flags[i]
	}
	t.report(PackLeak, compare.Warning, subject.Record, fmt.Sprintf("%s (%v) is packed though its own file does not ask for it; %s", subject.Name, t.locator.shown(subject.Site()), why))
}
