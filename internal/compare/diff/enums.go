package diff

import (
	"cmp"
	"slices"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/model"
)

// Enums returns how the enumerators of an enum changed, or nil if they did not or if
// a side does not tell them.
func (c *Comparer) Enums(older, newer *model.Type) *Change {
	if !isListed(older) || !isListed(newer) || older.Enum == newer.Enum {
		return nil
	}
	// Each unit may have a copy of its own, and all copies share one change.
	key := [2]uint64{c.identity.HashEntity(&model.Entity{Type: older}), c.identity.HashEntity(&model.Entity{Type: newer})}
	change, known := c.knownEnums[key]
	if !known && key[oldSide] != key[newSide] {
		change = c.compareEnumerators(older, newer)
		c.knownEnums[key] = change
	}
	return change
}

// EnumName calls an enum without a name by its first enumerator.
func EnumName(t *model.Type) string {
	if t.Name == "" && t.Enum != nil && len(t.Enum.Enumerators) > 0 {
		return "{" + t.Enum.Enumerators[0].Name + ", ...}"
	}
	return cmp.Or(t.Name, "{...}")
}

func isListed(t *model.Type) bool { return t.Enum != nil && !t.Enum.Unlisted }

func (c *Comparer) compareEnumerators(older, newer *model.Type) *Change {
	// One compiler may call an enum signed and another unsigned, so only its bits count.
	unused := 64 - min(max(older.Size, newer.Size, 1), 8).Bits()
	bitsOf := func(e model.Enumerator) int64 { return e.Value << unused }
	before, after := byName(older.Enum), byName(newer.Enum)
	heirs := map[int64]string{} // for each value, a name that it has now; a new one if there is such
	for _, e := range newer.Enum.Enumerators {
		_, existed := before[e.Name]
		if !existed || heirs[bitsOf(e)] == "" {
			heirs[bitsOf(e)] = e.Name
		}
	}
	var changed, renamed, added []Detail
	inherits := map[string]bool{}
	for _, e := range older.Enum.Enumerators {
		now, kept := after[e.Name]
		heir := heirs[bitsOf(e)]
		was, existed := before[heir]
		switch {
		case kept && bitsOf(now) == bitsOf(e):
		case kept && c.forCallers && isGrownCounter(e, now, older.Enum, newer.Enum):
			added = append(added, EnumeratorRenumbered{e.Name, e.Value, now.Value})
		case kept:
			changed = append(changed, EnumeratorRenumbered{e.Name, e.Value, now.Value})
		case heir != "" && (!existed || bitsOf(was) == bitsOf(e)):
			renamed, inherits[heir] = append(renamed, MemberRenamed{e.Name, heir}), true
		default:
			changed = append(changed, EnumeratorRemoved(e))
		}
	}
	for _, e := range newer.Enum.Enumerators {
		if _, existed := before[e.Name]; !existed && !inherits[e.Name] {
			added = append(added, EnumeratorAdded(e))
		}
	}
	if was, is := older.RecordedSize(), newer.RecordedSize(); c.forCallers && differ(was, is, model.Unknown) {
		changed = append(changed, EnumResized{was, is})
	}
	change := &Change{Name: EnumName(newer), Details: slices.Concat(changed, added, renamed), IsEnum: true, extended: added != nil}
	switch {
	case changed != nil:
		change.Kind, change.Cause = Changed, CauseEnumerators
	case renamed != nil:
		change.Kind = Renamed
	case added != nil:
		change.Kind = Extended
	default:
		return nil
	}
	change.Old, change.New = enumAsRecord(c.older, older), enumAsRecord(c.newer, newer)
	return change
}

// enumAsRecord lets an enum be filtered, listed and drawn as a record is.
func enumAsRecord(a *compare.Auditor, t *model.Type) *compare.Type {
	return a.Type(standIn(EnumEntity(a.Program, t)))
}

// EnumEntity returns an enum with its site, if the program has that.
func EnumEntity(p *model.Program, t *model.Type) *model.Entity {
	entity := &model.Entity{Name: EnumName(t), Type: t}
	for _, e := range p.Lookup(model.Enumeration, t.Name) {
		if slices.Equal(enumeratorsOf(e), enumeratorsOf(entity)) {
			entity.Site, entity.Units = e.Site, e.Units
			break
		}
	}
	return entity
}

// standIn returns a record that has an enum or a typedef as its one member.
func standIn(e *model.Entity) *model.Record {
	size := max(e.Type.RecordedSize(), 0)
	r := &model.Record{Name: EnumName(e.Type), Units: e.Units, Sites: []model.Site{e.Site}}
	r.Decl = model.Declaration{Members: []model.Member{{Name: "value", Type: e.Type}}, Producer: &model.Producer{}}
	r.Layout = model.Layout{Size: size, Members: []model.Placement{{Span: model.Span{Size: size.Bits()}}}}
	return r
}

func byName(enum *model.Enum) map[string]model.Enumerator {
	named := make(map[string]model.Enumerator, len(enum.Enumerators))
	for _, e := range enum.Enumerators {
		named[e.Name] = e
	}
	return named
}

// compareEnum follows the enum that a member holds, and notes it if it changed.
func (c *comparison) compareEnum(older, newer *model.Type) {
	change := c.Enums(older, newer)
	if change == nil {
		return
	}
	before := len(c.heldEnums)
	c.heldEnums = lists.AppendOnce(c.heldEnums, change)
	if len(c.heldEnums) > before {
		c.detail(EnumChanged{change.Name, change.Details})
	}
	c.renamed, c.extended = c.renamed || change.Kind == Renamed, c.extended || change.extended
	if change.Kind == Changed {
		c.CausedBy = lists.AppendOnce(c.CausedBy, change.Name)
	}
}

// NamesEnum reports whether a pattern selects an enum of a program.
func NamesEnum(pattern *compare.Pattern, p *model.Program) bool {
	var standIns []*model.Record
	for _, e := range p.All(model.Enumeration) {
		standIns = append(standIns, standIn(e))
	}
	return pattern.Select(standIns) != nil
}
