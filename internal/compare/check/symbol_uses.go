package check

import (
	"cmp"
	"iter"
	"slices"

	"github.com/structlens/structlens/model"
)

// unitKey names a unit in any reading of the inputs.
type unitKey struct {
	input    string
	position int64
}

func keyOf(u *model.Unit) unitKey { return unitKey{u.Input, u.Position} }

// symbolUses knows the external functions and variables that reach some types.
type symbolUses struct {
	*binaries
	// byType holds, for the name of a type and a unit, the symbols that reach it there.
	byType   map[string]map[unitKey][]*model.Entity
	mains    map[unitKey]bool
	exported map[export]bool
	// returned holds the sites of the records that lie in a function which returns them.
	returned map[model.Site]bool
	// declaring holds the units that are seen to record the functions that they call.
	declaring map[unitKey]bool
}

type export struct{ input, symbol string }

// newSymbolUses indexes a program that was read with its symbols, for the types with some names.
func newSymbolUses(p *model.Program, inputs *binaries, names []string) *symbolUses {
	s := &symbolUses{
		binaries: inputs, byType: map[string]map[unitKey][]*model.Entity{},
		mains: map[unitKey]bool{}, exported: map[export]bool{}, declaring: map[unitKey]bool{}, returned: map[model.Site]bool{},
	}
	for _, name := range names {
		s.byType[name] = map[unitKey][]*model.Entity{}
	}
	for _, symbol := range p.Exports {
		s.exported[export{symbol.Library.Path, symbol.Name}] = !symbol.Renamed
	}
	r := reach{wanted: s.byType, known: map[*model.Type][]string{}}
	for _, e := range slices.Concat(p.All(model.Function), p.All(model.Variable)) {
		if e.External {
			s.add(e, r.of(e))
		}
		if result := resultOf(e); result != nil && !e.Method && isWithin(result.Site(), e.Site) {
			s.returned[result.Site()] = true
		}
	}
	return s
}

// resultOf returns the record that a function returns by value, or nil.
func resultOf(e *model.Entity) *model.Record {
	if e.Kind != model.Function || e.Type.Elem == nil {
		return nil
	}
	return e.Type.Elem.Underlying().Record
}

// isWithin reports whether a class that a function returns is declared inside it. Any other
// class would have to be complete before the function.
func isWithin(class, function model.Site) bool {
	return class.File == function.File && function.Line != 0 && class.Line >= function.Line
}

func (s *symbolUses) isLocal(v *variant) bool { return mayBeLocal(v) && s.returned[v.site()] }

func (s *symbolUses) add(e *model.Entity, reached []string) {
	for _, u := range e.Units.Sorted() {
		key := keyOf(u)
		if e.Kind == model.Function && !e.Defined {
			s.declaring[key] = true
		} else if e.Kind == model.Function && slices.Contains([]string{"main", "wmain", "WinMain", "wWinMain"}, e.Name) {
			s.mains[key] = true
		}
		for _, name := range reached {
			s.byType[name][key] = append(s.byType[name][key], e)
		}
	}
}

// use is a symbol as one unit has it.
type use struct {
	*model.Entity
	unit *model.Unit
}

func (s *symbolUses) usesOf(v *variant) iter.Seq[use] {
	return func(yield func(use) bool) {
		for _, u := range v.units {
			for _, e := range s.byType[v.name][keyOf(u)] {
				if !yield(use{e, u}) {
					return
				}
			}
		}
	}
}

func linkName(e *model.Entity) string { return cmp.Or(e.Symbol, e.Name) }

// shared returns a function or variable that one unit has with one variant, and another
// with the other.
func (s *symbolUses) shared(a, b *variant) string {
	ofA := map[string][]use{}
	for u := range s.usesOf(a) {
		ofA[linkName(u.Entity)] = append(ofA[linkName(u.Entity)], u)
	}
	for other := range s.usesOf(b) {
		if slices.ContainsFunc(ofA[linkName(other.Entity)], func(one use) bool { return s.areLinked(one, other) || s.areLinked(other, one) }) {
			return other.Name
		}
	}
	return ""
}

// areLinked reports whether a user's symbol is the one that a provider defines. Two units that
// both only declare a function prove nothing: it may pass an opaque pointer back to each.
func (s *symbolUses) areLinked(provider, user use) bool {
	from, to := provider.unit.Input, user.unit.Input
	exports := func(input string) bool { return s.exported[export{input, linkName(provider.Entity)}] }
	switch {
	case !provider.Defined || provider.unit == user.unit:
		return false
	case from == to:
		return true
	case s.kindOf(from) == objectFile || s.kindOf(to) == objectFile:
		return s.isUnlinked(provider.unit, user.unit) && (!user.Defined || provider.Site == user.Site)
	case user.Defined:
		// A program exports what a library of its own has too, and then its copy serves both.
		return s.kindOf(from) == executable && s.kindOf(to) == library && exports(from) && exports(to) && user.Method
	default:
		return exports(from) && !exports(to)
	}
}

// isUnlinked reports whether some of the units are objects that no input was linked from. The
// others have been judged in the inputs that hold them.
func (s *symbolUses) isUnlinked(units ...*model.Unit) bool {
	return slices.Contains(s.homesOf(units), loose)
}

// mayShare returns a symbol that offers one variant to the units of the other, if those do
// not record what they call. Where each has functions of its own, they are two opaque types.
func (s *symbolUses) mayShare(a, b *variant) string {
	hidesCalls := func(u *model.Unit) bool {
		const firstToDeclareAllCallees = 11
		return !s.declaring[keyOf(u)] && (u.Producer.Compiler != model.GCC || u.Producer.Major < firstToDeclareAllCallees || u.Producer.IsLinkTime())
	}
	for _, kind := range []model.EntityKind{model.Function, model.Variable} {
		switch ofA, ofB := s.offerOf(a, kind), s.offerOf(b, kind); {
		case ofA == "" && ofB == "": // the next kind may tell
		case ofB == "" && slices.ContainsFunc(b.units, hidesCalls):
			return ofA
		case ofA == "" && slices.ContainsFunc(a.units, hidesCalls):
			return ofB
		default:
			return ""
		}
	}
	return ""
}

// offerOf returns a function or variable that the units of a variant define, and that reaches it.
func (s *symbolUses) offerOf(v *variant, kind model.EntityKind) string {
	for u := range s.usesOf(v) {
		if u.Defined && u.Kind == kind {
			return u.Name
		}
	}
	return ""
}

// areOtherPrograms reports whether each variant is in one object, with a main function.
func (s *symbolUses) areOtherPrograms(a, b *variant) bool {
	isPart := func(u *model.Unit) bool { return !s.mains[keyOf(u)] }
	return !slices.ContainsFunc(a.units, isPart) && !slices.ContainsFunc(b.units, isPart)
}
