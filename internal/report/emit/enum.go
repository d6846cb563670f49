package emit

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/structlens/structlens/model"
)

// enum is the definition of an enum.
type enum struct {
	of *model.Type
	// enumerators are as recorded, and names are theirs in the header.
	enumerators []model.Enumerator
	names       []string
	// integer is the type that it is stored as.
	integer     string
	isScoped    bool
	isCPlusPlus bool
	// uses counts the places that need an anonymous enum. If it has just one, it is
	// defined there, and otherwise it gets a name.
	uses     int
	isInline bool
}

// isUnnamed reports whether the header gives the enum no name.
func (e *enum) isUnnamed() bool { return e.of.Name == "" && (e.uses == 0 || e.isInline) }

// inlineEnum is a use of an anonymous enum, which may turn out not to be the only one.
type inlineEnum struct{ *item }

func (e inlineEnum) define(w *writer, lead, name, trail string) { e.enum.define(w, lead, name, trail) }

func (g *gatherer) lowerEnum(t *model.Type, at place) *model.Type {
	if t.Name != "" {
		return g.remember(t, g.declareEnum)
	}
	if t.Enum == nil || len(t.Enum.Enumerators) == 0 {
		return g.asInteger(t)
	}
	scope := ""
	if g.isCPlusPlus && g.user.record != nil {
		scope = g.user.original + "::"
	} else if g.isCPlusPlus {
		scope = model.Scope(g.user.original)
	}
	it := g.enumItem(t, scope+t.Enum.Enumerators[0].Name+" enum")
	if g.isCPlusPlus && g.user.record != nil {
		it.parent = g.user
	}
	g.need(it, defined)
	if g.user.original == "" { // it is chosen for its own sake
		return &it.node
	}
	it.enum.uses++
	// C++ lets no anonymous union or struct declare a type.
	it.enum.isInline = it.enum.uses == 1 && at != inSignature && (at != inUnnamedRecord || !g.isCPlusPlus)
	if it.enum.isInline {
		g.inline = inlineEnum{it}
	}
	return &it.node
}

func (g *gatherer) asInteger(t *model.Type) *model.Type {
	return g.lowerScalar(&model.Type{Kind: model.KindScalar, Name: t.Name, Size: max(t.RecordedSize(), 0), Sign: t.Sign, Order: t.Order})
}

func (g *gatherer) declareEnum(t *model.Type) *model.Type {
	if t.Enum == nil {
		t = g.definitionOf(t)
	}
	size := t.RecordedSize()
	isEmpty := t.Enum == nil || len(t.Enum.Enumerators) == 0
	if size != model.Unknown && (isEmpty && !g.isCPlusPlus || g.IntegerName(size, t.Sign) == "") {
		return g.asInteger(t)
	}
	it := g.enumItem(t, t.Name)
	it.tagless = !g.isCPlusPlus && t.Keyword == "" && !isEmpty
	g.define(g.enclosing(t.Name))
	g.need(it, defined)
	return &it.node
}

// definitionOf returns the enum that a declaration means, or else the declaration.
func (g *gatherer) definitionOf(declared *model.Type) *model.Type {
	for _, e := range g.program.Lookup(model.Enumeration, declared.Name) {
		if size := declared.RecordedSize(); size == model.Unknown || size == e.Type.RecordedSize() {
			return e.Type
		}
	}
	return declared
}

// enumItem returns the one item of all copies of an enum.
func (g *gatherer) enumItem(t *model.Type, name string) *item {
	e := &enum{of: t, integer: g.IntegerName(t.RecordedSize(), t.Sign), isCPlusPlus: g.isCPlusPlus}
	if t.Elem != nil && t.Elem.RecordedSize() == t.RecordedSize() {
		e.integer = cmp.Or(g.ScalarName(t.Elem.Underlying()), e.integer)
	}
	if t.Enum != nil {
		e.enumerators = t.Enum.Enumerators
		e.isScoped = g.isCPlusPlus && t.Name != "" && t.Enum.Least == 0 && !t.Enum.Unlisted
	}
	key := itemKey{model.KindEnum, name}
	for _, known := range g.byName[key] {
		if known.enum.of.RecordedSize() == t.RecordedSize() && slices.Equal(known.enum.enumerators, e.enumerators) {
			return known
		}
	}
	it := g.newItem(model.KindEnum, name)
	it.enum, it.node.Order = e, t.Order
	g.byName[key] = append(g.byName[key], it)
	return it
}

func (e *enum) define(w *writer, lead, name, trail string) {
	keyword, storage := "enum", ""
	if e.isScoped {
		keyword = "enum class"
	}
	size := e.of.RecordedSize()
	switch {
	case size == model.Unknown && e.isCPlusPlus:
		storage = " : int"
	case size == model.Unknown, e.hasUsualType(w.target):
	case e.isCPlusPlus || w.target.Microsoft():
		storage = " : " + e.integer
	case size == e.of.LeastSize():
		keyword += " __attribute__((packed))"
	default:
		keyword += " __attribute__((mode(" + integerModes[size] + ")))"
	}
	if e.of.Enum == nil || e.of.Enum.Unlisted {
		w.line(lead, keyword, name, storage, trail)
		return
	}
	w.line(lead, keyword, name, storage, " {")
	for i, enumerator := range e.enumerators {
		w.indented(w.depth+1, e.names[i], " = ", e.literal(enumerator.Value), ",")
	}
	w.line("}", trail)
}

// integerModes are GCC's names for the sizes of integers.
var integerModes = map[model.Bytes]string{1: "QI", 2: "HI", 4: "SI", 8: "DI", 16: "TI"}

// hasUsualType reports whether every compiler stores the enum as recorded, without being told.
func (e *enum) hasUsualType(target *model.Target) bool {
	switch size := e.of.RecordedSize(); {
	case target.ShortEnums || target.NoRules || len(e.enumerators) == 0:
		return false
	case e.isScoped || target.Microsoft():
		return size == target.Int && e.of.Sign != model.Unsigned
	default:
		return size == max(e.of.LeastSize(), target.Int)
	}
}

func (e *enum) literal(value int64) string {
	unused := max(64-e.of.RecordedSize().Bits(), 0)
	if e.of.Sign != model.Unsigned {
		value = value << unused >> unused
		if value == math.MinInt64 {
			return "-9223372036854775807LL - 1"
		}
		return number(value)
	}
	unsigned := uint64(value) << unused >> unused
	if unsigned > math.MaxInt64 {
		return strconv.FormatUint(unsigned, 10) + "ULL"
	}
	return strconv.FormatUint(unsigned, 10)
}
