package diff

import (
	"slices"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// RealignedTypedefs returns the pairs for which Typedef finds a change.
func (c *Comparer) RealignedTypedefs() []EntityPair {
	return slices.DeleteFunc(c.Entities(model.Typedef), func(pair EntityPair) bool { return c.Typedef(pair) == nil })
}

// Typedef returns the change in a typedef whose own attribute gives it another alignment,
// or nil. Its Old and New are records with the typedef as their one member.
func (c *Comparer) Typedef(pair EntityPair) *Change {
	older, newer := pair.Old.Type, pair.New.Type
	if older.Align == newer.Align || c.layoutsOnly {
		return nil
	}
	// A record that has no other name tells of that itself.
	if r := newer.Underlying().Record; r != nil && r.NamedByTypedef && r.Name == pair.New.Name {
		return nil
	}
	if !tellsTypedefAlignment(producerOf(pair.Old), c.older.Program.Target) || !tellsTypedefAlignment(producerOf(pair.New), c.newer.Program.Target) {
		return nil
	}
	was, is := AlignmentOf(c.older, pair.Old, older), AlignmentOf(c.newer, pair.New, newer)
	// GCC repeats on a typedef the alignment of the type that it names.
	follows := was == AlignmentOf(c.older, pair.Old, older.Elem) && is == AlignmentOf(c.newer, pair.New, newer.Elem)
	if !differ(was, is, 0) || follows {
		return nil
	}
	return &Change{
		Name: pair.New.Name, Kind: Changed, Cause: CauseAlignment, moved: true,
		Old: c.older.Type(standIn(pair.Old)), New: c.newer.Type(standIn(pair.New)),
		Details: []Detail{AlignmentChanged{[]model.Bytes{was}, []model.Bytes{is}}},
	}
}

// tellsTypedefAlignment is false for clang before DWARF 5, which records it only elsewhere.
func tellsTypedefAlignment(p *model.Producer, target *model.Target) bool {
	return p.RecordsAlignment(target) && (p.Compiler != model.Clang || !p.HidesAtomic)
}

func producerOf(e *model.Entity) *model.Producer {
	if u := e.Units.First(); u != nil {
		return u.Producer
	}
	return &model.Producer{}
}

// AlignmentOf measures a type as the compiler of an entity does. Zero means that it is not known.
func AlignmentOf(a *compare.Auditor, e *model.Entity, t *model.Type) model.Bytes {
	producer, target := producerOf(e), a.Program.Target
	if !producer.RecordsAlignment(target) || target.NoRules {
		return 0
	}
	if record := t.Stored(); record != nil {
		a.Type(record) // the engine learns how it is packed
	}
	extent, err := a.Solver().Engine.Measure(&rules.Trial{Dialect: rules.DialectOf(producer, target)}, t)
	if err != nil {
		return 0
	}
	return extent.Align
}
