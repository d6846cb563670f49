package fit

import (
	"strings"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

func (w *workspace) fitAdjusted(f *Fit, plain *edit) bool {
	starts := w.appendVariants(append(make([]*edit, 0, 32), plain), plain)
	for _, start := range starts {
		first := len(starts)
		starts = w.appendPackings(starts, start, w.Engine.Ignores)
		for _, packed := range starts[first:] {
			packed.assume(Assumed, Claim{Kind: RecordPacked})
		}
	}
	if w.found = w.search(w.found, Assumed, starts...); len(w.found) == 0 {
		combined := w.combine(starts)
		if combined == nil {
			return false
		}
		w.found = append(w.found, combined)
	}
	f.Verdict = Adjusted
	w.listPackValues(f)
	return true
}

// appendVariants runs a record under the other rules that may have applied to it.
func (w *workspace) appendVariants(all []*edit, plain *edit) []*edit {
	add := func(kind Kind, change func(*edit)) {
		other := w.edit(&plain.Reading)
		other.assume(Assumed, Claim{Kind: kind})
		if change(other); w.run(other) {
			all = append(all, other)
		}
	}
	trial, target := &plain.Trial, w.Engine.Target()
	for _, variant := range trial.Dialect.Variants(&trial.Decl, target) {
		if variant.Dialect.Vtordisp != trial.Dialect.Vtordisp && len(plain.Shape.Layout.VirtualBases) == 0 {
			continue
		}
		add(dialectKind(trial.Dialect, variant.Dialect), func(e *edit) {
			if e.Trial.Dialect = variant.Dialect; variant.Rare && !isMicrosoftStream(trial.Class) {
				e.Assumptions = append(e.Assumptions, Assumption{Weight: Assumed}, Assumption{Weight: Assumed})
			}
		})
	}
	if target.Microsoft() && len(trial.Decl.Bases) > 0 {
		add(RecordEmptyBases, func(e *edit) { e.Trial.Decl.EmptyBases = true })
	}
	return all
}

// dialectKind names the one rule in which a variant differs from the usual dialect.
func dialectKind(usual, variant rules.Dialect) Kind {
	switch {
	case variant.Vtordisp == rules.VtordispNever:
		return VtordispNever
	case variant.Vtordisp == rules.VtordispAlways:
		return VtordispAlways
	case variant.AlignDouble != usual.AlignDouble:
		return AlignDouble
	case variant.MicrosoftBitFields:
		return MicrosoftBitFields
	default:
		return GCCBitFields
	}
}

// isMicrosoftStream tells the classes that Microsoft's library declares under
// #pragma vtordisp(2).
func isMicrosoftStream(class *model.Record) bool { return strings.HasPrefix(class.Name, "std::basic_") }
