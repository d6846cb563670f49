package check

import (
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compdb"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// flagOf returns the option of one of a record's units that would pack it as it is, or "".
func (t *tracer) flagOf(d declaration, e evidence) string {
	var packing compdb.Packing
	explains := func(u *model.Unit) bool {
		packing = recordedPacking(u.Producer)
		if r := t.readings[u]; r != nil {
			packing = r.packing
		}
		// GCC's plain -fpack-struct works as the attribute does, which no value need match.
		return packing.Flag != "" && (packing.Value == 1 || e.fits(int(packing.Value)))
	}
	if e.packed && d.Units.Any(explains) {
		return packing.Flag
	}
	return ""
}

// reportUnasked reports a packed type that no directive or attribute accounts for. The
// system's libraries were built without that packing, so for their types it is an error.
func (t *tracer) reportUnasked(d declaration, view *fileView, e evidence, isUnderDirective bool) {
	isSystem, r := d.auditor.Type(d.Record).System, view.reading
	flag := t.flagOf(d, e)
	switch {
	case flag != "" && isSystem:
		t.reportFlag(d, flag, compare.Error)
	case flag != "":
		t.reportFlag(d, flag, compare.Warning)
	case !e.itself:
	case !isSystem:
		t.report(compare.Warning, Unasked{t.locator.shown(d.site)}, d.Record)
		t.noteUnexplained(d, r)
	case !isUnderDirective && r != nil && t.hidesFlag(r) && measure(d.Record, d.auditor.Program.Target).packed:
		t.reportFlag(d, "", compare.Error)
	}
}

// hidesFlag reports whether a unit looks as if it were built with a packing flag that
// nothing records: all that no directive reaches could have been packed to one value.
func (t *tracer) hidesFlag(r *reading) bool {
	if r.command != nil || r.Producer.Compiler == model.GCC || !r.isComplete() {
		return false
	}
	if r.flagValues == nil {
		reached := map[*model.Record]bool{}
		for i := range r.Spans {
			for _, d := range t.declaredIn(r, &r.Spans[i]) {
				reached[d.Record] = true
			}
		}
		r.flagValues = []int{1, 2, 4, 8}
		for _, record := range r.auditor.Program.Records {
			if e := evidenceOf(r.auditor, record); !reached[record] && len(e.values) > 0 && record.Units.Has(r.Unit) {
				r.flagValues = slices.DeleteFunc(r.flagValues, e.refutes)
			}
		}
	}
	return len(r.flagValues) > 0
}

// checkUnread reports a flag that packs a system type whose header is not at hand.
// A few such types are packed by design, but none of the C++ library's.
func (t *tracer) checkUnread(d declaration) {
	flag := t.flagOf(d, evidenceOf(d.auditor, d.Record))
	switch {
	case flag == "" || !d.auditor.Type(d.Record).System:
	case strings.HasPrefix(d.Name, "std::"):
		t.reportFlag(d, flag, compare.Error)
	default:
		t.reportFlag(d, flag, compare.Warning)
	}
}

func (t *tracer) reportFlag(d declaration, flag string, severity compare.Severity) {
	f := t.report(severity, PackedByFlag{prose.Printable(flag), []Victim{t.victimOf(d)}}, d.Record)
	// The flag has no line, and the unit is nearer to it than a system header is.
	if u := d.Units.First(); u != nil && u.Name != "" && severity == compare.Error {
		f.Site = u.MainFile()
	}
}
