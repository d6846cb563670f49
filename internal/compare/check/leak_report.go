package check

import (
	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/source"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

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
