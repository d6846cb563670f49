package dwarfread

import (
	"github.com/structlens/structlens/internal/parallel"
	"github.com/structlens/structlens/model"
)

// EndScans lets go of the memory that only scanning needs. Only Finish may follow.
func (s *Scanner) EndScans() {
	for _, w := range s.workers {
		*w = worker{ledger: ledger{finds: w.finds, credits: w.credits}, declaredEnums: w.declaredEnums}
	}
	s.names.table, s.types.table = printTable[qualified]{}, printTable[*model.Type]{}
}

// Finish returns what all files held. The Scanner cannot be used afterwards.
func (s *Scanner) Finish() model.Harvest {
	units := make([][]model.UnitSet, len(s.workers))
	parallel.For(len(s.workers), 1, func(i int) { units[i] = s.workers[i].unitsByFind() })

	g := gatherer{Harvest: model.Harvest{Records: s.settleRecords()}}
	for i, w := range s.workers {
		for number, f := range w.finds {
			switch users := units[i][number]; {
			case f.entity != nil:
				g.addEntity(f, users)
			case f.isRecord:
				s.records.get(f.key).Units.Join(users)
			case f.declared != "":
				g.Declared = append(g.Declared, model.Declared{Name: f.declared, Units: users})
			}
		}
		g.DeclaredEnums = append(g.DeclaredEnums, w.declaredEnums...)
	}
	*s = Scanner{}
	return g.Harvest
}

// settleRecords returns one record for each fingerprint, which is the same whichever worker
// came to it first.
func (s *Scanner) settleRecords() []*model.Record {
	records := make([]*model.Record, 0, s.records.table.count)
	for _, built := range s.copies {
		if shared := s.records.table.get(built.key); shared.best == built.Record {
			*shared.Record = *shared.best
			records = append(records, shared.Record)
		}
	}
	return records
}

// gatherer keeps one of the entities that several workers have built.
type gatherer struct {
	model.Harvest
	entities printTable[*model.Entity]
}

// addEntity keeps the copy from the first unit in input order.
func (g *gatherer) addEntity(f find, users model.UnitSet) {
	kept := g.entities.get(f.key)
	if kept == nil {
		kept = f.entity
		g.entities.set(f.key, kept)
		g.Entities = append(g.Entities, kept)
	} else if model.CompareUnits(f.entity.Units.First(), kept.Units.First()) < 0 {
		f.entity.Units.Join(kept.Units)
		*kept = *f.entity
	}
	kept.Units.Join(users)
}
