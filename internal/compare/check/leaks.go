package check

import (
	"cmp"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/source"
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
