package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare/source"
	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/model"
)

// maxTrials bounds how often one unit is followed again under other choices.
const maxTrials = 32

// settler lets the binary decide what the follower could not. Units share their
// headers, so what one has shown is tried first on the next.
type settler struct {
	lastRejected map[source.Choice]bool
	// hopeless holds the records that no choice has made to fit.
	hopeless map[*model.Record]bool
}

// misfits are the records of a unit that a reading gets wrong.
type misfits struct {
	// unexplained ones are packed without a cause, and refuted ones lack the packing that it gives them.
	unexplained, refuted []*model.Record
}

func (m misfits) isNoWorseThan(other misfits) bool {
	return len(m.unexplained) <= len(other.unexplained) && len(m.refuted) <= len(other.refuted)
}

func (m misfits) count() int { return len(m.unexplained) + len(m.refuted) }

func (t *tracer) misfitsOf(r *reading) (m misfits) {
	fits := map[*model.Record]bool{}
	for i := range r.Spans {
		span := &r.Spans[i]
		for _, d := range t.declaredIn(r, span) {
			fits[d.Record] = fits[d.Record] || evidenceOf(r.auditor, d.Record).fits(span.Value)
		}
		m.refuted = append(m.refuted, t.refuters(r, span)...)
	}
	for _, d := range t.packedIn[r.Unit] {
		file := t.tree.File(t.locator.path(d.site.Path()))
		if file == nil || file.Match != source.Matches || fits[d.Record] || r.packing.Flag != "" {
			continue
		}
		class := file.ClassAt(d.site.Line, model.BareName(d.Name))
		if class != nil && !isInstantiation(d.Record, class) && r.Attributes[source.Place{File: file, Line: d.site.Line}] == source.No {
			m.unexplained = append(m.unexplained, d.Record)
		}
	}
	return m
}

// refuters returns the records that show a span's value not to have been in force.
func (t *tracer) refuters(r *reading, span *source.Span) (records []*model.Record) {
	if span.Repeated || r.Merged {
		return nil
	}
	// A header that is included twice gives one line two layouts.
	fitted := map[int]bool{}
	var refuting []declaration
	for _, d := range t.declaredIn(r, span) {
		class := span.File.ClassAt(d.site.Line, model.BareName(d.Name))
		if class == nil || class.Close > span.To || !t.defines(r.Unit, d.Record) {
			continue
		}
		if e := evidenceOf(r.auditor, d.Record); e.refutes(span.Value) && len(e.values) > 0 {
			refuting = append(refuting, d)
		} else {
			fitted[d.site.Line] = true
		}
	}
	for _, d := range refuting {
		if !fitted[d.site.Line] {
			records = append(records, d.Record)
		}
	}
	return records
}

// trial is a reading, the choices that it rejects, and how well it does.
type trial struct {
	*reading
	misfits
	rejected map[source.Choice]bool
}

// settle returns the reading of a unit that the binary bears out best.
func (t *tracer) settle(rivals []*reading) *reading {
	var best trial
	for _, r := range rivals {
		switch next := t.improve(trial{reading: r, misfits: t.misfitsOf(r)}); {
		case best.reading == nil || next.count() < best.count():
			best = next
		case next.count() == best.count() && outline(next.Trace) != outline(best.Trace):
			best.rivalled = true
		}
	}
	return best.reading
}

// outline is equal for two traces that leave the same values open over the same files.
func outline(trace *source.Trace) string {
	var text strings.Builder
	for _, span := range trace.Spans {
		if blame := span.Blame(); blame.LeftOpen && !span.IsOwn(span.File) {
			fmt.Fprintln(&text, blame.File.Path, blame.Line, span.File.Path)
		}
	}
	return text.String()
}

func (t *tracer) try(from trial, rejected map[source.Choice]bool) trial {
	r := &reading{build: from.build, Trace: t.tree.Follow(from.source, rejected), rivalled: from.rivalled}
	r.notUndone = map[source.Place]bool{}
	maps.Copy(r.notUndone, from.notUndone)
	for choice := range rejected {
		for _, setting := range from.Undone[choice] {
			r.notUndone[setting.Blame().Place] = true
		}
	}
	return trial{r, t.misfitsOf(r), rejected}
}

func (from trial) also(choice source.Choice) map[source.Choice]bool {
	rejected := map[source.Choice]bool{choice: true}
	maps.Copy(rejected, from.rejected)
	return rejected
}

func (from trial) isBeatenBy(next trial) bool {
	return next.isNoWorseThan(from.misfits) && next.count() < from.count()
}

// improve rejects choices for as long as that makes a reading fit better.
func (t *tracer) improve(best trial) trial {
	if len(best.Choices) == 0 {
		return best
	}
	if best.count() > 0 && t.lastRejected != nil {
		if next := t.try(best, t.lastRejected); best.isBeatenBy(next) {
			best = next
		}
	}
	hasHope := func(r *model.Record) bool { return !t.hopeless[r] }
	for budget := maxTrials; slices.ContainsFunc(slices.Concat(best.unexplained, best.refuted), hasHope); {
		choices := best.Choices[:min(budget, len(best.Choices))]
		budget -= len(choices)
		next := t.bestOf(best, choices)
		if next.reading == best.reading {
			break
		}
		best, t.lastRejected = next, next.rejected
	}
	for _, r := range slices.Concat(best.unexplained, best.refuted) {
		t.hopeless[r] = true
	}
	// What explains only part of the packing may not be its cause at all.
	best.rivalled = best.rivalled || best.leaksByItsWord() && (len(best.unexplained) > 0 || !best.isComplete())
	return t.withoutNeedlessLeak(best)
}

// leaksByItsWord reports whether a directive is open only because the binary shows that
// what would undo it was not compiled.
func (r *reading) leaksByItsWord() bool {
	return slices.ContainsFunc(r.Openings, func(o source.Opening) bool { return r.notUndone[o.Blame().Place] })
}

// bestOf returns the best trial that rejects one more choice, or the given one.
func (t *tracer) bestOf(from trial, choices []source.Choice) trial {
	best := from
	for _, choice := range choices {
		switch next := t.try(from, from.also(choice)); {
		case !from.isBeatenBy(next):
		case next.count() < best.count():
			best = next
		case next.count() == best.count() && next.leaksByItsWord() && outline(next.Trace) != outline(best.Trace):
			best.rivalled = true
		}
	}
	return best
}

// withoutNeedlessLeak rejects a doubtful leak if an earlier one explains its victims too.
func (t *tracer) withoutNeedlessLeak(best trial) trial {
	var leaks []*source.Setting
	for _, o := range best.Openings {
		if !model.IsSystemPath(o.Blame().File.Path) {
			leaks = lists.AppendOnce(leaks, o.Setting)
		}
	}
	if len(leaks) < 2 {
		return best
	}
	for _, later := range slices.Backward(leaks[1:min(maxTrials, len(leaks))]) {
		if later.Choice == "" || later.Choice == leaks[0].Choice || later.Value != leaks[0].Value {
			continue
		}
		if next := t.try(best, best.also(later.Choice)); next.isNoWorseThan(best.misfits) {
			best = next
		}
	}
	return best
}
