package restate

import (
	"iter"
	"slices"

	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// repairer serves a record whose reading rests on a guess about a part, and which is left
// with no declaration. The true cause then mostly lies further inside, as in a base of a
// base that is packed. It tries the other readings of all those, one at a time.
type repairer struct {
	*Definitions
	holders   model.PerRecord[[]*model.Record]
	triesLeft int
}

// These bound the work.
const (
	maxTries    = 10_000
	maxAffected = 64
)

// repair serves those of some solved records that are explained, and yet have explicit padding.
func (d *Definitions) repair(solved, all []*model.Record) {
	if !slices.ContainsFunc(solved, d.needsRepair) {
		return
	}
	p := repairer{Definitions: d, holders: model.NewPerRecord[[]*model.Record](all), triesLeft: maxTries}
	for _, r := range all {
		for part := range r.Decl.Parts() {
			p.holders.Set(part, append(p.holders.Get(part), r))
		}
	}
	for r := range model.PostOrder((*model.Record).Needs, solved...) {
		if p.triesLeft > 0 && d.needsRepair(r) {
			p.mend(r)
		}
	}
}

func (d *Definitions) needsRepair(r *model.Record) bool {
	return d.Of(r).Form != Declared && d.chosen.Get(r) != nil && d.keepsClass(r) && !slices.ContainsFunc(r.Decl.Members, d.isUnwritable)
}

func (p *repairer) mend(broken *model.Record) {
	for part := range model.PostOrder((*model.Record).Needs, broken) {
		p.triesLeft--
		if p.triesLeft <= 0 {
			return
		}
		affected, before := p.affectedBy(part), p.chosen.Get(part)
		if part == broken || before == nil || affected == nil {
			continue
		}
		for _, variant := range p.solver.Variants(part) {
			if len(variant.Trial.StandIns) > 0 || variant.Shape.Traits == p.Of(part).shape.Traits {
				continue
			}
			p.chosen.Set(part, &choice{&variant.Trial, variant.Shape})
			if p.allCanBeDeclared(affected, broken) {
				for _, r := range affected {
					p.done.Set(r, p.define(r))
				}
				return
			}
		}
		p.chosen.Set(part, before)
	}
}

// affectedBy returns a part and all that hold it, each before its holders, or nil if they are too many.
func (p *repairer) affectedBy(part *model.Record) []*model.Record {
	seen := 0
	holders := func(r *model.Record) iter.Seq[*model.Record] {
		seen++
		if seen > maxAffected {
			return slices.Values([]*model.Record(nil))
		}
		return slices.Values(p.holders.Get(r))
	}
	affected := slices.Collect(model.PostOrder(holders, part))
	if seen > maxAffected {
		return nil
	}
	slices.Reverse(affected)
	return affected
}

// allCanBeDeclared reports whether the present choices mend a record, and break no other.
func (p *repairer) allCanBeDeclared(affected []*model.Record, broken *model.Record) bool {
	p.triesLeft--
	defer func() {
		for _, r := range affected {
			p.engine.Adopt(p.Of(r).shape)
		}
	}()
	for _, r := range affected {
		if r != broken && p.Of(r).Form != Declared {
			continue
		}
		shape := p.matchPlainly(r)
		if shape == nil {
			return false
		}
		p.engine.Adopt(shape)
	}
	return true
}

// matchPlainly varies no more than a record's packing, as a search that fails takes long.
func (p *repairer) matchPlainly(r *model.Record) *rules.Shape {
	start := p.Of(r).Trial
	if c := p.chosen.Get(r); c != nil {
		start = c.trial
	}
	for _, trial := range []rules.Trial{*start, *p.engine.TrialOf(r)} {
		trial.StandIns, trial.Decl.Special = nil, start.Decl.Special
		p.makeWritable(&trial)
		for _, pack := range slices.Concat([]model.Bytes{trial.Decl.Pack, 0}, fit.PackValues) {
			trial.Decl.Pack = pack
			if shape := fit.Match(p.engine, &trial); shape != nil {
				return shape
			}
		}
	}
	return nil
}
