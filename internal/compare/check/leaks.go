package check

import (
	"cmp"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/source"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// leak is a directive that its file does not undo, or that stands around an #include.
type leak struct {
	*source.Setting
	blame   source.Blame
	reading *reading
	doubt   source.Doubt
	certain bool
	// victim is a type that it packs. There is none for a directive that is only left open.
	victim declaration
	// unseen is set if the reading's unit does not show its own layout of the victim.
	unseen bool
}

// place returns the line to mend.
func (l *leak) place() source.Place {
	if l.blame.IdleEnd != nil {
		return source.Place{File: l.blame.IdleEnd, Line: 1}
	}
	return l.blame.Place
}

// leakKey lets each directive have each victim once.
type leakKey struct {
	source.Place
	victim *model.Record
}

// leakFinder gathers the leaks of all units.
type leakFinder struct {
	leaks     []leak
	leakIndex map[leakKey]int
	// explained holds the records whose packing some directive accounts for, rightly or not.
	explained map[*model.Record]bool
	victims   map[*model.Record]bool
	stubs     map[string]*model.Record // for the classes that no input defines
	undefined map[*compare.Auditor]map[string][]*model.Declared
}

func newLeakFinder() leakFinder {
	return leakFinder{
		leakIndex: map[leakKey]int{}, explained: map[*model.Record]bool{}, victims: map[*model.Record]bool{}, stubs: map[string]*model.Record{},
		undefined: map[*compare.Auditor]map[string][]*model.Declared{},
	}
}

// addLeak keeps the surest account of each directive and victim.
func (t *tracer) addLeak(l leak) {
	key := leakKey{l.place(), l.victim.Record}
	switch i, known := t.leakIndex[key]; {
	case !known:
		t.leakIndex[key] = len(t.leaks)
		t.leaks = append(t.leaks, l)
	case l.certain && !t.leaks[i].certain, l.certain == t.leaks[i].certain && l.doubt < t.leaks[i].doubt:
		t.leaks[i] = l
	}
}

// verdicts are what the layouts of one unit say about its settings.
type verdicts struct {
	confirmed, refuted map[*source.Setting]bool
	// own holds the records that their own file packs.
	own map[*model.Record]bool
}

func (t *tracer) judgeSettings(r *reading) verdicts {
	v := verdicts{map[*source.Setting]bool{}, map[*source.Setting]bool{}, map[*model.Record]bool{}}
	for i := range r.Spans {
		span := &r.Spans[i]
		isOwn := span.IsOwn(span.File)
		for _, d := range t.declaredIn(r, span) {
			e := evidenceOf(r.auditor, d.Record)
			v.own[d.Record] = v.own[d.Record] || isOwn && e.fits(span.Value)
			if e.shows(span.Value) && t.mayDefine(r.Unit, d.Record) {
				t.explained[d.Record], v.confirmed[span.Setting] = true, true
			}
		}
		if !isOwn && len(t.refuters(r, span)) > 0 {
			v.refuted[span.Setting] = true
			t.noteRefuted(r, span)
		}
	}
	return v
}

// mayDefine allows for a PDB or a snapshot, which may not name all the units of a record.
func (t *tracer) mayDefine(u *model.Unit, r *model.Record) bool {
	return t.defines(u, r) || !r.Units.Any(func(other *model.Unit) bool { return t.readings[other] != nil })
}

func (t *tracer) findLeaks(r *reading) {
	v := t.judgeSettings(r)
	for i := range r.Spans {
		span := &r.Spans[i]
		if span.IsOwn(span.File) {
			continue
		}
		l := leak{Setting: span.Setting, blame: span.Blame(), reading: r}
		if l.blame.File.Match != source.Matches {
			continue
		}
		for _, d := range t.declaredIn(r, span) {
			l.victim = d
			if !v.own[d.Record] {
				t.judgeVictim(l, span, v)
			}
		}
		for _, d := range t.undefinedIn(r, span) {
			l.victim = d
			t.addUnseen(l, span, v)
		}
	}
	for _, o := range r.Openings {
		l := leak{Setting: o.Setting, blame: o.Blame(), reading: r, doubt: o.Doubt}
		if v.confirmed[o.Setting] {
			l.doubt = source.Sure
		}
		isEvidence := !o.Unread && !v.refuted[o.Setting] && !r.rivalled && l.blame.File.Match == source.Matches
		if isEvidence && !o.IsMeant() && !model.IsSystemPath(l.blame.File.Path) {
			t.addLeak(l)
		}
	}
}

// judgeVictim holds a type against another file's directive that reaches it.
func (t *tracer) judgeVictim(l leak, span *source.Span, v verdicts) {
	r, record := l.reading, l.victim.Record
	// The system's headers pack each other on purpose.
	if model.IsSystemPath(l.blame.File.Path) && (r.auditor.Type(record).System || !l.blame.LeftOpen) {
		return
	}
	switch e := evidenceOf(r.auditor, record); {
	case e.shows(l.Value) && t.mayDefine(r.Unit, record):
		if l.Unread {
			l.doubt = source.OnUnread
		} else if r.rivalled {
			l.doubt = source.OnCondition
		}
		l.certain = l.blame.LeftOpen && l.doubt == source.Sure
		t.addLeak(l)
	case e.refutes(l.Value) && (r.Merged || mayOnlyDeclare(r.Unit, record)):
		t.addUnseen(l, span, v)
	}
}

// addUnseen adds a victim for which there is only the word of the sources.
func (t *tracer) addUnseen(l leak, span *source.Span, v verdicts) {
	if v.refuted[l.Setting] || l.Unread || l.Value == 0 || span.Repeated && span.Conditional {
		return
	}
	l.unseen = true
	switch {
	case !l.reading.isComplete():
		l.doubt = source.OnUnread
	case span.Conditional || l.reading.rivalled:
		l.doubt = source.OnCondition
	case !v.confirmed[l.Setting]:
		l.doubt = span.Doubt
	}
	l.certain = l.blame.LeftOpen && l.doubt == source.Sure
	if l.certain || !model.IsSystemPath(l.blame.File.Path) {
		t.addLeak(l)
	}
}

// mayOnlyDeclare reports whether a unit has a declaration of a record and no definition.
// Where the debug info does not say which units declare it, any may that does not define it.
func mayOnlyDeclare(u *model.Unit, r *model.Record) bool {
	return r.DeclaredIn.Has(u) || r.SometimesDeclared && r.DeclaredIn.First() == nil && !r.Units.Has(u)
}

// undefinedIn returns the classes of a span that the unit declares and no input
// defines. What packing does to them cannot be told.
func (t *tracer) undefinedIn(r *reading, span *source.Span) (victims []declaration) {
	if !span.Blame().LeftOpen || span.File.Match != source.Matches {
		return nil
	}
	for _, class := range model.EqualRange(span.File.Classes, func(c *source.Class) int { return span.Compare(c.Line) }) {
		if r.Attributes[source.Place{File: span.File, Line: class.Line}] != source.No {
			continue
		}
		for _, declared := range t.undefinedNamed(r.auditor, class.Name) {
			if !declared.Units.Has(r.Unit) {
				continue
			}
			site := t.siteOf(source.Place{File: span.File, Line: class.Line}, r.Unit)
			stub := cmp.Or(t.stubs[declared.Name], &model.Record{Name: declared.Name, Sites: []model.Site{site}})
			t.stubs[declared.Name] = stub
			victims = append(victims, declaration{stub, r.auditor, site})
		}
	}
	return victims
}

// undefinedNamed returns the classes with an unqualified name that a program only declares.
func (t *tracer) undefinedNamed(a *compare.Auditor, name string) []*model.Declared {
	if t.undefined[a] == nil {
		t.undefined[a] = map[string][]*model.Declared{}
		for i, declared := range a.Program.Undefined {
			bare := model.BareName(declared.Name)
			t.undefined[a][bare] = append(t.undefined[a][bare], &a.Program.Undefined[i])
		}
	}
	return t.undefined[a][name]
}

func (t *tracer) siteOf(at source.Place, u *model.Unit) model.Site {
	site := model.SiteOf(prose.Printable(t.locator.familiar(at.File.Path)), t.locator.path(u.Dir))
	site.Line = at.Line
	return site
}

// directive describes a setting for a finding, and returns its site too.
func (t *tracer) directive(s *source.Setting, blame source.Blame, u *model.Unit) (Directive, model.Site) {
	site := t.siteOf(blame.Place, u)
	d := Directive{Place: t.locator.shown(site), Action: s.Action, Value: model.Bytes(s.Value), Header: prose.Printable(blame.Header)}
	if blame.Origin.File != nil && !model.IsSystemPath(blame.Origin.File.Path) {
		d.Origin = t.locator.shown(t.siteOf(blame.Origin, u))
	}
	return d, site
}

// reportLeaks gives each victim a finding of its own, which a policy can ignore by
// the victim's name. foldLeaks joins them afterwards.
func (t *tracer) reportLeaks() {
	hasVictims := map[source.Place]bool{}
	for key := range t.leakIndex {
		hasVictims[key.Place] = hasVictims[key.Place] || key.victim != nil
	}
	for _, l := range t.leaks {
		if l.victim.Record != nil || !hasVictims[l.place()] {
			t.reportLeak(l)
		}
	}
}

func (t *tracer) reportLeak(l leak) {
	u := l.reading.Unit
	directive, _ := t.directive(l.Setting, l.blame, u)
	site := t.siteOf(l.place(), u)
	problem := Leak{
		Directive: directive, Unrestored: l.blame.LeftOpen, Doubt: l.doubt,
		Macro: prose.Printable(l.blame.Macro), SkipsUndoing: l.reading.notUndone[l.blame.Place],
	}
	file := t.locator.shown(model.Site{File: site.File, Dir: site.Dir})
	if l.blame.IdleEnd != nil {
		problem.IdleEnd = file
	}
	if l.victim.Record == nil {
		f := t.reportOn(file, site, compare.Warning, problem)
		f.Cause = site
		return
	}
	t.victims[l.victim.Record] = true
	victim := t.victimOf(l.victim)
	if l.unseen {
		victim.Unit, victim.Merged = t.unitName(u), u.Merged
	}
	problem.Victims = []Victim{victim}
	severity := compare.Warning
	if l.certain {
		severity = compare.Error
	}
	f := t.report(severity, problem, l.victim.Record)
	f.Site, f.Cause = site, site
}

func (t *tracer) victimOf(d declaration) Victim {
	return Victim{Type: d.Name, Site: t.locator.site(d.site), Place: t.locator.shown(d.site), System: model.IsSystemPath(d.site.Path())}
}
