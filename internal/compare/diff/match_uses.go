package diff

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/model"
)

// pairByTypedef pairs the records that one typedef names, where their own names differ.
// A change in such a pair goes by the typedef's name.
func (c *Comparer) pairByTypedef() (pairs []Pair) {
	var walker Walker
	add := func(name string, m Meanings, older, newer *model.Type) {
		uses := walker.appendUses(nil, m, Use{Old: older, New: newer}, true)
		for _, use := range uses {
			pair := Pair{use.Old.Record, use.New.Record}
			if !c.needsPairing(m, use) || c.labels[pair] != "" {
				continue
			}
			pairs = append(pairs, pair)
			c.labels[pair] = pair.New.Name
			if bare(older).Kind != model.KindFunction && len(uses) == 1 && !use.Passed {
				c.labels[pair] = name
			}
		}
	}
	for _, pair := range c.Entities(model.Typedef) {
		add(pair.New.Name, c.MeaningsOf(pair), pair.Old.Type, pair.New.Type)
	}
	// A name that is a typedef in one build may be a class in the other.
	programs := c.Programs()
	for side, program := range programs {
		other := programs[1-side]
		for _, e := range program.All(model.Typedef) {
			r, namesakes := e.Type.Underlying().Record, other.Named(e.Name)
			if r == nil || len(namesakes) != 1 || len(program.Named(e.Name)) > 0 || len(other.Lookup(model.Typedef, e.Name)) > 0 {
				continue
			}
			var both [2]*model.Record
			both[side], both[1-side] = r, namesakes[0]
			add(e.Name, c.MeaningsIn(Pair{both[oldSide], both[newSide]}), TypeOf(both[oldSide]), TypeOf(both[newSide]))
		}
	}
	return pairs
}

// TypeOf returns the type that a record is.
func TypeOf(r *model.Record) *model.Type {
	return &model.Type{Kind: model.KindRecord, Name: r.Name, Record: r}
}

// needsPairing reports whether a use is of two records that their names do not pair.
func (c *Comparer) needsPairing(m Meanings, use Use) bool {
	older, newer := use.Old.Record, use.New.Record
	return older != nil && newer != nil && (older.Anonymous || newer.Anonymous || c.key(older.Name) != c.key(newer.Name)) &&
		(m.alike || model.WithoutArguments(older.Name) != model.WithoutArguments(newer.Name) || older.Anonymous)
}

// pairByUse adds the records that have no name in common, but lie at the same place in
// a variable, a function or a record that is paired.
func (c *Comparer) pairByUse(pairs []Pair) []Pair {
	var walker Walker
	paired := make(map[Pair]bool, len(pairs))
	for _, pair := range pairs {
		paired[pair] = true
	}
	follow := func(m Meanings, older, newer *model.Type, label string, isHeld bool) {
		for _, use := range walker.Uses(m, older, newer) {
			pair := Pair{use.Old.Record, use.New.Record}
			if !c.needsPairing(m, use) || paired[pair] {
				continue
			}
			// The holder tells of a member whose type it has exchanged for another.
			if isHeld && !use.Indirect && !use.Passed && !c.isUnharmed(pair) {
				continue
			}
			paired[pair], pairs = true, append(pairs, pair)
			if pair.New.Anonymous {
				c.labels[pair] = "(type of " + label + ")"
			}
		}
	}
	for _, pair := range slices.Concat(c.Entities(model.Variable), c.Entities(model.Function)) {
		follow(c.MeaningsOf(pair), pair.Old.Type, pair.New.Type, pair.New.Name, false)
	}
	for i := 0; i < len(pairs); i++ { // the list grows
		pair := pairs[i]
		if c.needsNoLook(pair.Old, pair.New) || c.AreOtherInstances(pair) || IsMirror(pair) {
			continue
		}
		m := c.MeaningsIn(pair)
		for part := range m.SharedParts(pair.Old, pair.New) {
			follow(m, part.Old, part.New, c.nameOf(pair)+"::"+part.Name, true)
		}
	}
	return pairs
}

// pairLeftAnonymous serves a snapshot, which has no variables to pair their types by. It
// adds those that have changed, and share their file and half of their members' names.
func (c *Comparer) pairLeftAnonymous(pairs []Pair) []Pair {
	if !isSnapshot(c.older) && !isSnapshot(c.newer) {
		return pairs
	}
	paired := map[*model.Record]bool{}
	for _, pair := range pairs {
		paired[pair.Old], paired[pair.New] = true, true
	}
	var left [2][]*model.Record
	for side, program := range c.Programs() {
		left[side] = slices.DeleteFunc(slices.Clone(program.Records), func(r *model.Record) bool { return paired[r] || !isLooseAnonymous(r) })
	}
	guesses, _, _ := c.pairVariants(left[oldSide], left[newSide])
	return append(pairs, slices.DeleteFunc(guesses, func(p Pair) bool {
		return !shareFile(p.Old, p.New) || !areRelated(p.Old, p.New) || c.Records(p.Old, p.New) == nil
	})...)
}

func (c *Comparer) isUnharmed(pair Pair) bool {
	change := c.Records(pair.Old, pair.New)
	return change == nil || change.Kind != Changed
}

// EntityPair is one entity in both builds.
type EntityPair struct{ Old, New *model.Entity }

// Entities pairs the entities of a kind by name. Of several with one name, only those
// are paired that their file or their symbol tells apart. An enum without a name goes by
// its enumerators.
func (c *Comparer) Entities(kind model.EntityKind) (pairs []EntityPair) {
	older, newer := c.older.Program.All(kind), c.newer.Program.All(kind)
	for len(older) > 0 {
		name := older[0].Name
		var a, b []*model.Entity
		a, older = cutNamed(older, name)
		b, newer = cutNamed(newer, name)
		switch {
		case name == "":
			pairs = append(pairs, pairByEnumerators(a, b)...)
		case len(a) == 1 && len(b) == 1:
			pairs = append(pairs, EntityPair{a[0], b[0]})
		default:
			pairs = append(pairs, pairByFile(a, b)...)
		}
	}
	return pairs
}

// cutNamed returns the entities with a name in a sorted list, and those after them.
func cutNamed(list []*model.Entity, name string) (named, rest []*model.Entity) {
	for len(list) > 0 && list[0].Name < name {
		list = list[1:]
	}
	count := 0
	for count < len(list) && list[count].Name == name {
		count++
	}
	return list[:count], list[count:]
}

func pairByFile(older, newer []*model.Entity) (pairs []EntityPair) {
	type place struct{ file, symbol string }
	placeOf := func(e *model.Entity) place { return place{path.Base(e.Site.File), e.Symbol} }
	before, after := lists.GroupBy(older, placeOf), lists.GroupBy(newer, placeOf)
	for _, e := range older {
		if rivals := after[placeOf(e)]; len(rivals) == 1 && len(before[placeOf(e)]) == 1 {
			pairs = append(pairs, EntityPair{e, rivals[0]})
		}
	}
	return pairs
}

func pairByEnumerators(older, newer []*model.Entity) (pairs []EntityPair) {
	type place struct{ file, enumerator string }
	index := func(list []*model.Entity) map[place][]*model.Entity {
		owners := map[place][]*model.Entity{}
		for _, e := range list {
			for _, value := range enumeratorsOf(e) {
				for _, key := range []place{{"", value.Name}, {path.Base(e.Site.File), value.Name}} {
					owners[key] = append(owners[key], e)
				}
			}
		}
		return owners
	}
	before, after := index(older), index(newer)
	partnerOf := func(e *model.Entity) *model.Entity {
		for _, value := range enumeratorsOf(e) {
			for _, key := range []place{{"", value.Name}, {path.Base(e.Site.File), value.Name}} {
				if len(before[key]) == 1 && len(after[key]) == 1 {
					return after[key][0]
				}
			}
		}
		return nil
	}
	for _, e := range older {
		// A lone constant in C++ is mostly a template's, and differs from instance to instance.
		u := e.Units.First()
		isTrait := len(enumeratorsOf(e)) == 1 && u != nil && u.Language == model.CPlusPlus
		if partner := partnerOf(e); partner != nil && !isTrait {
			pairs = append(pairs, EntityPair{e, partner})
		}
	}
	return pairs
}

func enumeratorsOf(e *model.Entity) []model.Enumerator {
	return cmp.Or(e.Type.Enum, &model.Enum{}).Enumerators
}

// usesMayPair reports whether some file has lost a record and gained one with a member of
// the same name, so that the functions and variables might show them to be one.
func (c *Comparer) usesMayPair(matches []match) bool {
	type trait struct {
		file    string
		outline uint64
	}
	// For each trait, how many more records have it in the old build.
	surplus, examples := map[trait]int{}, map[trait]*model.Record{}
	count := func(r *model.Record, side int) {
		t := trait{baseFile(r), when(r.Anonymous, c.identity.Hash, outlineOf)(r)}
		surplus[t], examples[t] = surplus[t]+when(side == oldSide, 1, -1), r
	}
	for _, m := range matches {
		if r := cmp.Or(m.Old, m.New); (m.Old == nil || m.New == nil) && !m.declared && !strings.Contains(r.Name, "<") {
			count(r, when(m.New == nil, oldSide, newSide))
		}
	}
	for side, program := range c.Programs() {
		for _, r := range program.Records {
			if isLooseAnonymous(r) {
				count(r, side)
			}
		}
	}
	type member struct{ file, name string }
	lost, gained := map[member]bool{}, map[member]bool{}
	for t, n := range surplus {
		for _, m := range examples[t].Decl.Members {
			key := member{t.file, m.Name}
			lost[key], gained[key] = lost[key] || n > 0, gained[key] || n < 0
			if lost[key] && gained[key] {
				return true
			}
		}
	}
	return false
}

// isLooseAnonymous reports whether a record has no name, and is neither the type of a
// member nor of a lambda. Only a function or variable can pair it.
func isLooseAnonymous(r *model.Record) bool { return r.Anonymous && !strings.Contains(r.Name, "::") }

func when[T any](condition bool, then, otherwise T) T {
	if condition {
		return then
	}
	return otherwise
}
