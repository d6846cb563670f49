package fit

import (
	"slices"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// Two holders may each read a part in their own way, but source text declares it only
// once. This file serves those who have to settle on one reading of each record.

// Variants returns the readings of an explained record that its holders can tell
// apart, the likeliest first.
func (s *Solver) Variants(r *model.Record) (readings []*Reading) {
	for _, alt := range s.alternatives(r) {
		if alt.reading != nil {
			readings = append(readings, alt.reading)
		}
	}
	return readings
}

// Match returns the shape of a trial if that gives the observed layout of its class, and
// otherwise nil.
func Match(engine *rules.Engine, trial *rules.Trial) *rules.Shape {
	shape, err := engine.Try(trial)
	if err != nil || !(&Reading{Trial: *trial, Shape: shape}).matches() {
		return nil
	}
	return shape
}

// Refit returns readings of a record in which each part keeps the shape that the engine
// has for it, the likeliest first. They all start from a change to what is recorded.
func Refit(engine *rules.Engine, r *model.Record, change func(*rules.Trial)) []*Reading {
	s := &Solver{Engine: engine, settled: true}
	plain, err := s.plainReading(r, change)
	if err != nil {
		return nil
	}
	f := Fit{Proven: r.Layout.Packed}
	if !f.Proven {
		f.Readings = s.search(Free, plain)
	}
	// Most other types in a kernel's BTF lack only an alignment, which a narrow search finds sooner.
	mayLackAlignment := !r.Decl.Producer.RecordsAlignment(engine.Target()) && plain.Shape.Size < r.Layout.Size
	if len(f.Readings) == 0 && !f.Proven && mayLackAlignment {
		quick := searcher{Solver: &Solver{Engine: engine, settled: true, onlyAligns: true}, limit: Assumed, effort: lightEffort}
		f.Readings = quick.run([]*Reading{plain})
	}
	explained := len(f.Readings) > 0 || s.fitPacked(&f, plain) || s.fitAdjusted(&f, plain)
	if explained && r.Layout.Align != 0 {
		s.doubtRecordedAlignment(&f)
	}
	return f.Readings
}

// Reserve returns unnamed bit-fields that take n more bytes.
func Reserve(n model.Bytes) []model.Member {
	return slices.Repeat([]model.Member{filler(1, 8)}, int(n))
}

// JoinFillers puts fewer and wider unnamed bit-fields in the places of those that were
// assumed byte by byte. That may change the layout, so the caller has to try it.
func JoinFillers(members []model.Member, places []model.Placement) []model.Member {
	isByte := func(m model.Member) bool { return isFiller(&m) && m.Type == fillerTypes[1] && m.Width%8 == 0 }
	if !slices.ContainsFunc(members, isByte) {
		return members
	}
	var joined []model.Member
	for i := 0; i < len(members); {
		first := i
		for i < len(members) && isByte(members[i]) {
			i++
		}
		if i == first {
			joined = append(joined, members[i])
			i++
			continue
		}
		if first > 0 && members[first-1].BitField && members[first].Width == 0 {
			joined = append(joined, members[first])
		}
		for at, end := places[first].Offset.Floor(), places[i-1].End().Floor(); at < end; {
			size := model.Bytes(8)
			for at%size != 0 || at+size > end {
				size /= 2
			}
			joined = append(joined, filler(size, size.Bits()))
			at += size
		}
	}
	return joined
}
