package diff

import (
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/model"
)

// Aspect is that in which two types differ.
type Aspect uint8

// The aspects.
const (
	NoAspect Aspect = iota
	InKind          // such as an integer and a pointer
	InSize
	InSign
	InByteOrder
	InFloatFormat
	InShape      // of an array
	InRecord     // it is another struct or class
	InRecordName // it has another name, and a side only declares it
	InParameters // their number
	InConvention
)

// Mismatch is the first difference in what two types mean, or zero if there is none.
type Mismatch struct {
	Aspect Aspect
	// Old and New spell the parts that differ, without their typedefs.
	Old, New string
	// Indirect is set if those lie behind a pointer.
	Indirect bool
}

// Found reports whether there is a difference.
func (m Mismatch) Found() bool { return m.Aspect != NoAspect }

func mismatch(aspect Aspect, a, b *model.Type) Mismatch {
	return Mismatch{Aspect: aspect, Old: a.String(), New: b.String()}
}

// Meanings compares what types mean. It stops at records and enums, which are compared
// as pairs of their own, and so never runs in a circle.
type Meanings struct {
	*Comparer
	sameLanguage bool
	// alike is set if the sides spell names alike. C has no scopes, and each compiler
	// and target spells a template's arguments in its own way.
	alike bool
	// conventions is set if both sides record how a function is called.
	conventions bool
	// flatArrays is set if a side does not tell the dimensions of an array.
	flatArrays bool
}

// origin is what wrote one side of a comparison.
type origin struct {
	Language model.Language
	Producer *model.Producer
}

// MeaningsIn returns what compares the types that two records name.
func (c *Comparer) MeaningsIn(pair Pair) Meanings {
	return c.meanings(origin{pair.Old.Decl.Language, pair.Old.Decl.Producer}, origin{pair.New.Decl.Language, pair.New.Decl.Producer})
}

// MeaningsOf returns what compares the types of two entities.
func (c *Comparer) MeaningsOf(pair EntityPair) Meanings {
	originOf := func(e *model.Entity) origin {
		if u := e.Units.First(); u != nil {
			return origin{u.Language, u.Producer}
		}
		return origin{model.OtherLanguage, &model.Producer{}}
	}
	return c.meanings(originOf(pair.Old), originOf(pair.New))
}

func (c *Comparer) meanings(older, newer origin) Meanings {
	sameLanguage := older.Language == newer.Language
	sameTarget := c.older.Program.Target == c.newer.Program.Target
	return Meanings{
		Comparer: c, sameLanguage: sameLanguage,
		alike:       sameLanguage && sameTarget && older.Producer.Compiler == newer.Producer.Compiler,
		flatArrays:  older.Producer.FlattensArrays() || newer.Producer.FlattensArrays(),
		conventions: sameTarget && !c.layoutsOnly && recordsConventions(older.Producer) && recordsConventions(newer.Producer),
	}
}

func recordsConventions(p *model.Producer) bool {
	return p.Compiler == model.Clang || p.Compiler == model.MSVC
}

// bare strips what gives no byte another meaning: typedefs, qualifiers, _Atomic, and an
// array around a single element.
func bare(t *model.Type) *model.Type {
	for {
		t = t.Underlying()
		holdsOne := t.Kind == model.KindArray && t.Count == 1 && t.Elem.Underlying().Kind != model.KindArray
		if !holdsOne && t.Kind != model.KindAtomic {
			return t
		}
		t = t.Elem
	}
}

// flattened returns an array of arrays as one array, and any other type as it is.
func flattened(t *model.Type) *model.Type {
	if t.Underlying().Kind != model.KindArray {
		return t
	}
	elem, count := t.Element()
	return &model.Type{Kind: model.KindArray, Elem: elem, Count: count}
}

// family is a kind of type, with those counted as one that hold the same bytes.
type family uint8

const (
	unknowns family = iota
	voids
	integers
	floats
	complexes
	pointers
	memberPointers
	arrays
	functions
	records
)

func familyOf(t *model.Type) family {
	switch t.Kind {
	case model.KindVoid:
		return voids
	case model.KindScalar, model.KindEnum:
		if t.Scalar.IsFloat() {
			return floats
		}
		return integers
	case model.KindComplex:
		return complexes
	case model.KindPointer, model.KindReference, model.KindRValueReference:
		return pointers
	case model.KindMemberPointer:
		return memberPointers
	case model.KindArray, model.KindVector:
		return arrays
	case model.KindFunction:
		return functions
	case model.KindRecord:
		return records
	default:
		return unknowns
	}
}

// Compare returns how two types differ. What either side does not tell is no difference.
func (m Meanings) Compare(older, newer *model.Type) Mismatch {
	if m.flatArrays {
		older, newer = flattened(older), flattened(newer)
	}
	a, b := bare(older), bare(newer)
	kind := familyOf(a)
	switch {
	case kind == unknowns || familyOf(b) == unknowns:
		return Mismatch{}
	case kind != familyOf(b):
		return m.compareUnlike(older, newer)
	}
	switch kind {
	case integers, floats:
		return m.compareNumbers(older, newer)
	case arrays:
		if a.Kind != b.Kind && m.alike { // a PDB writes a vector as an array
			return mismatch(InKind, a, b)
		}
		if max(a.Count, 0) != max(b.Count, 0) {
			return mismatch(InShape, a, b)
		}
		return m.Compare(a.Elem, b.Elem)
	case complexes:
		return m.Compare(a.Elem, b.Elem)
	case pointers, memberPointers:
		found := m.compareTargets(a.Elem, b.Elem, sharesTypedef(older, newer))
		found.Indirect = found.Found()
		return found
	case functions:
		return m.compareFunctions(a, b)
	case records:
		return m.compareRecordNames(a, b, sharesTypedef(older, newer))
	default:
		return Mismatch{}
	}
}

// compareUnlike allows for a tail of one element, which is the old way to write a flexible array.
func (m Meanings) compareUnlike(older, newer *model.Type) Mismatch {
	a, b := older.Underlying(), newer.Underlying()
	if a.Kind != model.KindArray || b.Kind != model.KindArray {
		return mismatch(InKind, a, b)
	}
	if a.Count <= 1 && b.Count <= 1 {
		return m.Compare(a.Elem, b.Elem)
	}
	return mismatch(InShape, a, b)
}

func (m Meanings) compareTargets(older, newer *model.Type, sameTypedef bool) Mismatch {
	a, b := bare(older), bare(newer)
	switch {
	case a.Kind == model.KindVoid && b.Kind != model.KindFunction, b.Kind == model.KindVoid && a.Kind != model.KindFunction:
		return Mismatch{}
	case a.Scalar == model.Char && b.Scalar == model.Char && (a.Name == "char" || b.Name == "char"):
		return Mismatch{} // both point at bytes
	case a.Kind == model.KindRecord && b.Kind == model.KindRecord:
		return m.compareRecordNames(a, b, sameTypedef || sharesTypedef(older, newer))
	default:
		return m.Compare(older, newer)
	}
}

func (m Meanings) compareNumbers(older, newer *model.Type) Mismatch {
	a, b := bare(older), bare(newer)
	bothScalars := a.Kind == model.KindScalar && b.Kind == model.KindScalar
	switch {
	case m.forCallers && a.Kind == model.KindEnum && b.Kind == model.KindEnum && a.Enum != nil && b.Enum != nil && a.Name == b.Name:
		return Mismatch{} // the enum tells of its own size
	case differ(a.RecordedSize(), b.RecordedSize(), model.Unknown):
		return mismatch(InSize, a, b)
	case differ(a.Order, b.Order, model.UnknownOrder):
		return mismatch(InByteOrder, a, b)
	case differ(a.Format, b.Format, model.UnknownFormat):
		return mismatch(InFloatFormat, a, b)
	case !bothScalars:
		return Mismatch{} // compilers choose the sign of an enum
	case m.sameLanguage && (a.Scalar == model.Bool) != (b.Scalar == model.Bool):
		return mismatch(InKind, a, b)
	case !differ(a.Sign, b.Sign, model.UnknownSign):
		return Mismatch{}
	case m.older.Program.Target != m.newer.Program.Target && isCharacter(older) && isCharacter(newer):
		m.characterSigns = true
		return Mismatch{}
	default:
		return mismatch(InSign, a, b)
	}
}

// differ reports whether two values are both known, and not the same.
func differ[T comparable](a, b, unknown T) bool { return a != b && a != unknown && b != unknown }

// isCharacter reports whether t is one of the types whose sign each target chooses.
func isCharacter(t *model.Type) bool {
	return bare(t).Name == "char" || bare(t).Scalar == model.WChar || slices.Contains(typedefNames(t), "wchar_t")
}

func typedefNames(t *model.Type) (names []string) {
	for ; t != nil && (t.Kind == model.KindTypedef || t.Kind == model.KindQualified); t = t.Elem {
		if t.Kind == model.KindTypedef {
			names = append(names, t.Name)
		}
	}
	return names
}

func sharesTypedef(a, b *model.Type) bool {
	return overlap(typedefNames(a), typedefNames(b))
}

type functionPair struct {
	Meanings
	older, newer *model.Type
}

// compareFunctions remembers its answers, as function types share their parts.
func (m Meanings) compareFunctions(a, b *model.Type) Mismatch {
	key := functionPair{m, a, b}
	found, known := m.functions[key]
	if known {
		return found
	}
	switch {
	case len(a.Params) != len(b.Params) || a.Variadic != b.Variadic:
		found = mismatch(InParameters, a, b)
	case m.conventions && a.Convention != b.Convention:
		found = Mismatch{Aspect: InConvention, Old: a.Convention.String(), New: b.Convention.String()}
	default:
		found = m.Compare(a.Elem, b.Elem)
	}
	for i := 0; i < len(a.Params) && !found.Found(); i++ {
		found = m.Compare(a.Params[i], b.Params[i])
	}
	m.functions[key] = found
	return found
}

// compareRecordNames tells another record from the same one, which may have a new name.
func (m Meanings) compareRecordNames(a, b *model.Type, sameTypedef bool) Mismatch {
	switch {
	case sameTypedef || m.sameName(a, b) || !isStableType(a) || !isStableType(b) || slices.Contains(m.named, Pair{a.Record, b.Record}):
		return Mismatch{}
	case m.labels[Pair{a.Record, b.Record}] != "":
		return Mismatch{} // a typedef has paired them, which a PDB does not show at each use
	case looksAlike(a.Record, b.Record) && (m.forCallers || !m.knows(newSide, recordName(a)) || !m.knows(oldSide, recordName(b))):
		return Mismatch{} // it has a new name, and is compared as a pair of its own
	case model.WithoutArguments(recordName(a)) == model.WithoutArguments(recordName(b)), m.knows(newSide, recordName(a)), m.knows(oldSide, recordName(b)):
		return mismatch(InRecord, a, b)
	case m.forCallers:
		return Mismatch{}
	case a.Record == nil || b.Record == nil:
		return mismatch(InRecordName, a, b)
	default:
		return Mismatch{}
	}
}

func looksAlike(a, b *model.Record) bool {
	return a != nil && b != nil && a.Layout.Size == b.Layout.Size && haveSameMemberNames(a, b)
}

func recordName(t *model.Type) string {
	if t.Record != nil {
		return t.Record.Name
	}
	return t.Name
}

func isStableType(t *model.Type) bool {
	if t.Record != nil {
		return HasStableName(t.Record)
	}
	return t.Name != "" && isStableName(t.Name)
}

func (m Meanings) sameName(a, b *model.Type) bool {
	older, newer := recordName(a), recordName(b)
	if older == newer || m.key(older) == m.key(newer) {
		return true
	}
	return !m.alike && model.BareName(older) == model.BareName(newer)
}

// The sides of a comparison.
const (
	oldSide = iota
	newSide
)

// knows reports whether a side defines or declares a record with a name.
func (c *Comparer) knows(side int, name string) bool {
	// Only the instances of one template need their names made canonical.
	group := instances{side, model.WithoutArguments(name)}
	if c.names[group] == nil {
		program, names := c.Programs()[side], map[string]bool{}
		add := func(other string) {
			if model.WithoutArguments(other) == group.template {
				names[c.key(other)] = true
			}
		}
		for _, r := range model.EqualRange(program.Records, func(r *model.Record) int { return compareStart(r.Name, group.template) }) {
			add(r.Name)
		}
		for _, d := range model.EqualRange(program.Undefined, func(d model.Declared) int { return compareStart(d.Name, group.template) }) {
			add(d.Name)
		}
		c.names[group] = names
	}
	return c.names[group][c.key(name)]
}

// compareStart orders a name against all that have a prefix.
func compareStart(name, prefix string) int {
	return strings.Compare(name[:min(len(name), len(prefix))], prefix)
}

// instances stands for the records of a side whose names agree up to any "<".
type instances struct {
	side     int
	template string
}

// Alike reports whether one family of compilers wrote both sides, for one language and target.
func (m Meanings) Alike() bool { return m.alike }

// Auditors returns those of the old side and the new one.
func (c *Comparer) Auditors() [2]*compare.Auditor { return [2]*compare.Auditor{c.older, c.newer} }

// Programs returns the old program and the new one.
func (c *Comparer) Programs() [2]*model.Program {
	return [2]*model.Program{c.older.Program, c.newer.Program}
}
