package dwarfread

import "github.com/structlens/structlens/model"

// ledger lists the records and entities that one worker has met, and in which units.
type ledger struct {
	// These are keyed by fingerprint.
	records, entities printTable[sighting]

	finds   []find
	credits []credit
}

// sighting is what a worker looks up when it meets a find again, as it mostly does. It is
// kept apart from the find, so that the tables stay small.
type sighting struct {
	from   *model.Unit // the first in which it was met; nil if it was in none
	number int32       // its index in the ledger's finds
	// isTracked is set if somebody will ask which units have it.
	isTracked bool
}

// stands reports whether what was built from one unit is to be kept over a copy in another.
// Keeping the copy of the first unit in input order makes the result the same on every run.
func stands(from, other *model.Unit) bool {
	return from != nil && model.CompareUnits(from, other) <= 0
}

// find is a record, the name of one that is only declared, an entity, or none of these.
type find struct {
	key      uint64
	isRecord bool
	declared string
	entity   *model.Entity
}

// enter adds a find to one of the tables, or replaces that of a later unit.
func (l *ledger) enter(table *printTable[sighting], f find, from *model.Unit, isTracked bool) sighting {
	s := table.get(f.key)
	if s.from == nil {
		s.number = int32(len(l.finds))
		l.finds = append(l.finds, f)
	}
	l.finds[s.number], s.from, s.isTracked = f, from, isTracked
	table.set(f.key, s)
	return s
}

// harvest is what a unit defines.
type harvest struct {
	finds    []int32
	imports  []*unit
	credited *model.Unit // the last unit that was credited with it
}

// credit says that a translation unit has some finds.
type credit struct {
	unit  *model.Unit
	finds []int32
}

// credit adds a translation unit to the users of all that h defines or imports.
func (l *ledger) credit(origin *model.Unit, h *harvest) {
	if h.credited == origin {
		return
	}
	h.credited = origin
	l.credits = append(l.credits, credit{origin, h.finds})
	for _, imported := range h.imports {
		l.credit(origin, imported.harvested)
	}
}

// unitsByFind turns the credits into the units of each find.
func (l *ledger) unitsByFind() []model.UnitSet {
	counts, total := make([]int, len(l.finds)), 0
	for _, c := range l.credits {
		total += len(c.finds)
		for _, number := range c.finds {
			counts[number]++
		}
	}
	lists, room := make([][]*model.Unit, len(l.finds)), make([]*model.Unit, total)
	for i, count := range counts {
		lists[i], room = room[:0:count], room[count:]
	}
	for _, c := range l.credits {
		for _, number := range c.finds {
			lists[number] = append(lists[number], c.unit)
		}
	}
	sets := make([]model.UnitSet, len(lists))
	for i, list := range lists {
		sets[i].Add(list...)
	}
	return sets
}
