package pdbread

import (
	"slices"

	"github.com/structlens/structlens/model"
)

// The kinds of symbol record for a local variable.
const (
	symbolInRegister       = 0x1106
	symbolOnFrame          = 0x110b
	symbolRegisterRelative = 0x1111
	symbolLocal            = 0x113e
)

// findUsers tells which units have which of several definitions of a name. A PDB does not say:
// lld names no unit for a type, and Microsoft's linker the first that shares a compiler's PDB.
func (r *reader) findUsers() {
	if !r.Provenance || len(r.modules) == 0 || !slices.ContainsFunc(r.defined, r.hasNamesakes) {
		return
	}
	r.users = map[typeIndex][]*model.Unit{}
	r.findFirstUsers()
	for _, m := range r.modules {
		r.findUsersIn(m.records(m.symbolsSize), m.unit)
	}
	r.findUsersIn(r.globals, nil)
	for i, units := range r.users {
		slices.SortFunc(units, model.CompareUnits)
		r.users[i] = slices.Compact(units)
	}
	r.doubtSharedUnits()
}

// doubtSharedUnits finds the units that are credited with two definitions of one name.
func (r *reader) doubtSharedUnits() {
	type claim struct {
		first typeIndex
		unit  *model.Unit
	}
	claims := map[claim][]typeIndex{}
	for _, i := range r.defined {
		if r.hasNamesakes(i) {
			key := claim{r.definitions.first[i-firstIndex], r.recordedPlace(i).unit}
			claims[key] = append(claims[key], i)
		}
	}
	r.unplaced = map[typeIndex]bool{}
	for _, definitions := range claims {
		for _, i := range definitions {
			r.unplaced[i] = len(definitions) > 1
		}
	}
}

func (r *reader) hasNamesakes(definition typeIndex) bool {
	first, only := r.definitions.of(definition)
	return first != 0 && !only
}

// findFirstUsers relies on lld, which keeps the order of the records, and on clang, which
// ends those of an object with its build record.
func (r *reader) findFirstUsers() {
	var waiting []typeIndex
	for i, kind := range r.ids.kinds {
		id := firstIndex + typeIndex(i)
		switch kind {
		case leafSourceLine:
			_, c := r.ids.record(id)
			waiting = append(waiting, c.index())
		case leafBuild:
			for _, definition := range waiting {
				if unit := r.builds[id]; unit != nil && unit.Producer.Compiler == model.Clang {
					r.addUser(definition, unit)
				}
			}
			waiting = waiting[:0]
		}
	}
}

// findUsersIn goes through the variables of one unit, or with no unit through the global ones.
func (r *reader) findUsersIn(symbols stream, unit *model.Unit) {
	for kind, place := range symbols.records(0) {
		switch kind {
		case symbolOnFrame, symbolRegisterRelative:
			_, c := symbols.recordAt(place.start)
			c.take(4) // its offset
			r.addUser(c.index(), unit)
		case symbolTypedef, symbolInRegister, symbolLocal:
			_, c := symbols.recordAt(place.start)
			r.addUser(c.index(), unit)
		case symbolLocalData, symbolGlobalData:
			_, c := symbols.recordAt(place.start)
			r.addUser(c.index(), r.unitAt(address{c.u32(), c.u16()}))
		}
	}
}

// addUser looks through what is made of a definition. A forward reference could mean any.
func (r *reader) addUser(i typeIndex, unit *model.Unit) {
	for unit != nil && r.types.holds(i) {
		kind, c := r.types.record(i)
		if kind == leafModifier || kind == leafPointer || kind == leafArray {
			inner := c.index()
			if inner >= i {
				return // a sound record refers only to earlier ones
			}
			i = inner
			continue
		}
		if _, isDefinition := slices.BinarySearch(r.defined, i); isDefinition && r.hasNamesakes(i) {
			r.users[i] = append(r.users[i], unit)
		}
		return
	}
}
