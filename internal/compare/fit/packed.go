package fit

import (
	"slices"

	"github.com/structlens/structlens/model"
)

// repack runs a reading with other packing. It returns nil if the engine refuses.
func (w *workspace) repack(r *Reading, pack model.Bytes, attribute bool) *edit {
	other := w.edit(r)
	if other.Trial.Decl.Pack, other.Trial.Decl.Packed = pack, attribute; !w.run(other) {
		return nil
	}
	return other
}

// listPackValues tries each pack value on the best reading.
func (w *workspace) listPackValues(f *Fit) {
	best, known := w.found[0], len(w.found)
	// The readings are seldom needed, and cheap to make again.
	keeps := best.IsPacked() || best.Trial.Class.Layout.Align != 0
	var values powers
	for _, pack := range slices.Backward(PackValues) {
		if !best.IsPacked() && w.Engine.Unlimited(&best.Trial, best.Shape.Align, pack) {
			values.add(pack)
			continue
		}
		before := w.mark()
		other := w.repack(&best.Reading, pack, false)
		matches := other != nil && other.miss.isNone()
		if matches {
			values.add(pack)
			if keeps {
				w.found = slices.Insert(w.found, known, other)
				continue
			}
			f.unlisted.add(pack)
			f.alignments.add(other.Shape.Align)
		}
		if w.rewind(before); !matches && !best.IsPacked() && len(best.Trial.Decl.Bases) == 0 && !slices.ContainsFunc(best.Trial.Decl.Members, mayOverlap) {
			break // what one value pulls together, a lower one does too
		}
	}
	f.Pack = values.list()
}

func mayOverlap(m model.Member) bool { return m.BitField || m.NoUniqueAddress }

// appendPackings runs a reading under each kind of packing, less the pack values
// that are not worth it.
func (w *workspace) appendPackings(all []*edit, r *edit, skips func(pack model.Bytes) bool) []*edit {
	add := func(pack model.Bytes, attribute bool) {
		if other := w.repack(&r.Reading, pack, attribute); other != nil {
			all = append(all, other)
		}
	}
	for _, pack := range slices.Backward(PackValues) {
		if !skips(pack) {
			add(pack, false)
		}
	}
	if !w.Engine.Target().Microsoft() {
		add(0, true)
	}
	return all
}

func (w *workspace) fitPacked(f *Fit, plain *edit) bool {
	others := w.search(nil, PartPacked, plain)
	var ceiling model.Bytes
	if others == nil {
		ceiling = w.highestAlignment(plain, PartPacked)
	}
	failsLikePlain := func(pack model.Bytes) bool { return others == nil && w.Engine.Unlimited(&plain.Trial, ceiling, pack) }
	var values powers
	for _, start := range w.appendPackings(make([]*edit, 0, 8), plain, failsLikePlain) {
		known := len(w.found)
		if w.found = w.search(w.found, PartPacked, start); len(w.found) == known {
			continue
		}
		// The packing must do some of the work.
		if found := w.found[known]; found.cost() > 0 && !f.Proven {
			if unpacked := w.repack(&found.Reading, 0, false); unpacked != nil && unpacked.miss.isNone() {
				w.found = w.found[:known]
				continue
			}
		}
		values.add(start.Trial.Decl.Pack)
	}
	if len(w.found) == 0 {
		return false
	}
	// Of several pack values the least is the likeliest: people write pack(1).
	// A flag proves packing even where it changes nothing, and then none is.
	slices.SortStableFunc(w.found, func(a, b *edit) int {
		if a.cost() != b.cost() || f.Proven {
			return a.cost() - b.cost()
		}
		return int((a.Trial.Decl.Pack-1)&31 - (b.Trial.Decl.Pack-1)&31)
	})
	f.Verdict, f.Pack = Packed, values.list()
	if others != nil && !f.Proven {
		w.found = append(w.found, others...)
		for _, a := range others[0].Assumptions {
			if a.Weight == PartPacked {
				f.Suspects = append(f.Suspects, a.Part)
			}
		}
	}
	return true
}
