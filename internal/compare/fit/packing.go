package fit

import (
	"cmp"
	"slices"

	"github.com/structlens/structlens/model"
)

// repack returns a reading under another pack value, or with no packing for 0. It
// returns nil if that does not give the observed layout.
func (s *Solver) repack(r *Reading, pack model.Bytes) *Reading {
	return s.varyIfMatching(r, func(other *Reading) { other.setPack(pack) })
}

func (r *Reading) setPack(pack model.Bytes) { r.Trial.Decl.Pack, r.Trial.Decl.Packed = pack, false }

func (r *Reading) setPackedAttribute() { r.Trial.Decl.Pack, r.Trial.Decl.Packed = 0, true }

// packings lays a reading out under each kind of packing.
func (s *Solver) packings(r *Reading) (all []*Reading) {
	for _, pack := range slices.Backward(PackValues) {
		all = append(all, s.vary(r, func(other *Reading) { other.setPack(pack) }))
	}
	if !s.Engine.Target().Microsoft() {
		all = append(all, s.vary(r, (*Reading).setPackedAttribute))
	}
	return slices.DeleteFunc(all, isRefused)
}

// changesNothing reports whether a reading is sure to keep its shape under a pack value.
func (s *Solver) changesNothing(r *Reading, pack model.Bytes) bool {
	return !r.IsPacked() && s.Engine.Unlimited(&r.Trial, r.Shape.Align, pack)
}

// keepsPackings reports whether a fit stores its best reading under each pack value.
// Most do not: those readings are seldom needed, and would add 40% to the memory.
func keepsPackings(best *Reading) bool { return best.IsPacked() || best.Trial.Class.Layout.Align != 0 }

// listPackValues finds the pack values under which the first reading still matches.
func (s *Solver) listPackValues(f *Fit) {
	best := f.Readings[0]
	var values powers
	for _, pack := range PackValues {
		if s.changesNothing(best, pack) {
			values.add(pack)
			continue
		}
		packed := s.repack(best, pack)
		if packed == nil {
			continue
		}
		values.add(pack)
		f.alignments.add(packed.Shape.Align)
		if keepsPackings(best) {
			f.Readings = append(f.Readings, packed)
		} else {
			packed.discard()
		}
	}
	f.Pack = values.list()
}

func (s *Solver) fitPacked(f *Fit, plain *Reading) bool {
	var values powers
	for _, start := range s.packings(plain) {
		found := s.search(PartPacked, start)
		if len(found) == 0 {
			start.discard()
			continue
		}
		// If packed parts explain all, the record's own packing is no finding.
		if !f.Proven && found[0].cost() > 0 && s.repack(found[0], 0) != nil {
			continue
		}
		f.Readings = append(f.Readings, found...)
		values.add(start.Trial.Decl.Pack)
	}
	if len(f.Readings) == 0 {
		return false
	}
	f.Verdict, f.Pack = Packed, values.list()
	if f.Proven {
		// The flag is set even where packing changes nothing, so the loosest stays first.
		slices.SortStableFunc(f.Readings, byCost)
		return true
	}
	slices.SortStableFunc(f.Readings, func(a, b *Reading) int {
		return cmp.Or(byCost(a, b), cmp.Compare(packingRank(a), packingRank(b)))
	})
	s.addSuspects(f, plain)
	return true
}

func byCost(a, b *Reading) int { return cmp.Compare(a.cost(), b.cost()) }

// packingRank puts the least pack value first, as people mostly write pack(1), and
// the attribute last.
func packingRank(r *Reading) int {
	if r.Trial.Decl.Packed {
		return len(PackValues)
	}
	return slices.Index(PackValues, r.Trial.Decl.Pack)
}

// addSuspects adds the readings in which parts are packed, and the record is not.
func (s *Solver) addSuspects(f *Fit, plain *Reading) {
	unpacked := s.search(PartPacked, plain)
	if len(unpacked) == 0 {
		return
	}
	f.Readings = append(f.Readings, unpacked...)
	for _, a := range unpacked[0].Assumptions {
		if a.Weight == PartPacked {
			f.Suspects = append(f.Suspects, a.Part)
		}
	}
}
