package emit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
)

// place is where a type is written, which decides whether it can be defined there.
type place uint8

const (
	inNamedRecord place = iota
	inUnnamedRecord
	inTypedef
	inSignature
)

// lowered is what became of a type that many share.
type lowered struct {
	node       *model.Type
	needs      []need
	parameters int
}

// lower copies a type so that it has only what the language can spell, and ends in items.
// It notes those as needs of the user.
func (g *gatherer) lower(t *model.Type, at place) *model.Type {
	switch t.Kind {
	case model.KindVoid:
		return model.Void
	case model.KindScalar:
		return g.lowerScalar(t)
	case model.KindComplex, model.KindVector:
		return g.lowerCompound(t)
	case model.KindRecord:
		return g.lowerRecord(t, at)
	case model.KindEnum:
		return g.lowerEnum(t, at)
	case model.KindTypedef:
		return g.lowerTypedef(t, at)
	case model.KindFunction:
		return g.remember(t, g.lowerFunction)
	case model.KindArray:
		return g.lowerArray(t, at)
	case model.KindQualified, model.KindAtomic:
		return g.lowerQualified(t, at)
	case model.KindMemberPointer:
		return g.lowerMemberPointer(t, at)
	case model.KindPointer, model.KindReference, model.KindRValueReference:
		if !g.isCPlusPlus && t.Kind != model.KindPointer {
			t = &model.Type{Kind: model.KindPointer, Elem: t.Elem}
		}
		return withElem(t, g.lower(t.Elem, at))
	default:
		return g.unknown(t)
	}
}

func withElem(t, elem *model.Type) *model.Type {
	if elem == t.Elem {
		return t
	}
	return &model.Type{Kind: t.Kind, Name: t.Name, Size: t.Size, Count: t.Count, Elem: elem}
}

// remember lowers a type once, for all its users.
func (g *gatherer) remember(t *model.Type, lower func(*model.Type) *model.Type) *model.Type {
	known, ok := g.lowered[t]
	if ok {
		g.user.needs = append(g.user.needs, known.needs...)
		g.parameters += known.parameters
		return known.node
	}
	needs, parameters := len(g.user.needs), g.parameters
	node := lower(t)
	g.lowered[t] = lowered{node, slices.Clip(g.user.needs[needs:]), g.parameters - parameters}
	return node
}

// unknown stands for what cannot be spelled, by a struct that is only declared. No member
// holds such a type by value: it has been restated as bytes.
func (g *gatherer) unknown(t *model.Type) *model.Type {
	it := g.declaredItem("(unknown "+t.Name+")", "")
	g.need(it, mentioned)
	return &it.node
}

func (g *gatherer) lowerScalar(t *model.Type) *model.Type {
	g.hasBool = g.hasBool || t.Scalar == model.Bool
	switch name := g.ScalarName(t); name {
	case "":
		return g.unknown(t)
	case t.Name:
		return t
	default:
		renamed := *t
		renamed.Name = name
		return &renamed
	}
}

func (g *gatherer) lowerCompound(t *model.Type) *model.Type {
	part := g.lower(t.Elem.Underlying(), inSignature)
	switch {
	case part.Kind != model.KindScalar:
		return g.unknown(t)
	case t.Kind == model.KindComplex:
		return model.ComplexOf(part)
	default:
		return withElem(t, part)
	}
}

func (g *gatherer) lowerRecord(t *model.Type, at place) *model.Type {
	var it *item
	switch r := t.Record; {
	case r == nil:
		it = g.declaredItem(cmp.Or(t.Name, "(anonymous "+t.Keyword+")"), t.Keyword)
	case r.Anonymous && at != inSignature && g.mayInline(r):
		return g.writeOut(r, false)
	default:
		it = g.recordItem(r)
	}
	g.need(it, mentioned)
	return &it.node
}

func (g *gatherer) lowerArray(t *model.Type, at place) *model.Type {
	// C wants the elements defined even behind a pointer.
	if elem, _ := t.Element(); elem.Kind == model.KindVoid || !g.isCPlusPlus && !g.IsWritable(t) {
		return g.unknown(elem)
	}
	array := withElem(t, g.lower(t.Elem, at))
	if !g.isCPlusPlus && g.inline == nil {
		g.needValue(t)
	}
	// C++ compilers allow fewer places for an array with no bound than for one of length zero.
	if g.isCPlusPlus && t.Count == model.Flexible {
		return &model.Type{Kind: model.KindArray, Elem: array.Elem}
	}
	return array
}

func (g *gatherer) lowerQualified(t *model.Type, at place) *model.Type {
	if t.Elem == nil {
		return g.unknown(t)
	}
	elem := g.lower(t.Elem, at)
	isKnown := t.Name == "const" || t.Name == "volatile" || t.Name == "restrict" && t.Underlying().Kind == model.KindPointer
	if t.Kind == model.KindAtomic {
		isKnown = !g.isCPlusPlus
	}
	kind := t.Underlying().Kind
	takesNone := kind == model.KindFunction || kind == model.KindReference || kind == model.KindRValueReference
	isRepeated := false
	for inner := elem; inner.Kind == model.KindQualified; inner = inner.Elem {
		isRepeated = isRepeated || inner.Name == t.Name
	}
	switch {
	case !isKnown || takesNone || isRepeated:
		return elem
	case elem.Kind == model.KindArray: // a qualifier on an array is one on its elements
		return qualifyElements(elem, t)
	default:
		return withElem(t, elem)
	}
}

func qualifyElements(t, qualifier *model.Type) *model.Type {
	switch {
	case t.Kind == model.KindArray:
		return withElem(t, qualifyElements(t.Elem, qualifier))
	case t.IsQualified(qualifier.Name):
		return t
	default:
		return withElem(qualifier, t)
	}
}

func (g *gatherer) lowerMemberPointer(t *model.Type, at place) *model.Type {
	if !g.isCPlusPlus || t.Class.Underlying().Kind != model.KindRecord {
		return g.unknown(t)
	}
	class := g.lowerRecord(t.Class.Underlying(), inSignature)
	g.byNode[class].isPointedInto = true
	elem := t.Elem
	if elem.Kind == model.KindFunction && elem.Const {
		method := *g.lower(elem, at)
		method.Const = true
		return &model.Type{Kind: t.Kind, Class: class, Elem: &method}
	}
	return &model.Type{Kind: t.Kind, Class: class, Elem: g.lower(elem, at)}
}

// maxParameters is how many a function type may spell, with those of the functions in
// it, before a typedef stands for it. Spelled out, shared parts can grow exponentially.
const maxParameters = 128

func (g *gatherer) lowerFunction(t *model.Type) *model.Type {
	needs, parameters := len(g.user.needs), g.parameters
	f := g.lowerSignature(t)
	if g.parameters-parameters <= maxParameters || t.Const {
		return f
	}
	it := g.newItem(model.KindTypedef, "(function type)")
	it.target, it.needs = f, slices.Clone(g.user.needs[needs:])
	g.user.needs, g.parameters = slices.Clip(g.user.needs[:needs]), parameters
	g.need(it, defined)
	return &it.node
}

var noParameters = []*model.Type{model.Void}

// lowerSignature leaves it to the caller to make a member function const.
func (g *gatherer) lowerSignature(t *model.Type) *model.Type {
	f := &model.Type{Kind: model.KindFunction, Variadic: t.Variadic, Convention: t.Convention, Elem: g.lower(t.Elem, inSignature)}
	f.Params = make([]*model.Type, len(t.Params))
	for i, param := range t.Params {
		f.Params[i] = g.lower(param, inSignature)
		if param.Underlying().Kind == model.KindVoid {
			f.Params[i] = g.unknown(param)
		}
	}
	g.parameters += len(t.Params)
	if len(t.Params) == 0 && !g.isCPlusPlus {
		f.Params = noParameters
	}
	return f
}

var nullPointer = &model.Type{Kind: model.KindScalar, Name: "decltype(nullptr)"}

func (g *gatherer) lowerTypedef(t *model.Type, at place) *model.Type {
	switch _, isKnown := g.lowered[t]; {
	case isKnown: // spares the tests below
		return g.remember(t, g.declareTypedef)
	case t.Elem == nil:
		return g.unknown(t)
	case t.Name == nullPointer.Name && g.isCPlusPlus:
		return nullPointer
	case t.Align == 0 && g.isSeenThrough(t):
		return g.lower(t.Elem, at)
	default:
		return g.remember(t, g.declareTypedef)
	}
}

// isSeenThrough reports whether the header writes the target of a typedef in its place:
// if the target has its name, if that is a keyword, or if it lies in a class.
func (g *gatherer) isSeenThrough(t *model.Type) bool {
	if g.namesItsTarget(t) {
		return true
	}
	if !g.isCPlusPlus {
		return !g.isIdentifier(t.Name)
	}
	_, rest := g.splitNamespace(t.Name)
	return !g.isIdentifier(rest)
}

// namesItsTarget reports whether a typedef and its record or enum are one item.
func (g *gatherer) namesItsTarget(t *model.Type) bool {
	switch target := t.Elem; {
	case target.Record != nil:
		return target.Record.Name == t.Name && (g.isCPlusPlus || target.Record.NamedByTypedef)
	case target.Kind == model.KindRecord:
		return target.Name == t.Name && g.isCPlusPlus
	default:
		return target.Kind == model.KindEnum && target.Name == t.Name && (g.isCPlusPlus || target.Keyword == "")
	}
}

func (g *gatherer) declareTypedef(t *model.Type) *model.Type {
	user, parameters := g.user, g.parameters
	fresh := &item{node: model.Type{Kind: model.KindTypedef}, original: t.Name, align: t.Align}
	g.user = fresh
	fresh.target = g.lower(t.Elem, inTypedef)
	fresh.inline = g.takeInline()
	g.user, g.parameters = user, parameters
	if g.namesItsTarget(t) && t.Elem.Record != nil {
		g.recordItem(t.Elem.Record).tagless = false // the typedef differs from it in alignment
	}

	key := itemKey{model.KindTypedef, t.Name}
	it := fresh
	if i := slices.IndexFunc(g.byName[key], fresh.isSameTypedef); i >= 0 {
		it = g.byName[key][i]
	} else {
		g.items = append(g.items, fresh)
		g.byName[key] = append(g.byName[key], fresh)
		g.byNode[&fresh.node] = fresh
	}
	g.need(it, defined)
	return &it.node
}

func (it *item) isSameTypedef(other *item) bool {
	return it.align == other.align && isSameType(it.target, other.target)
}

// isSameType compares two lowered types.
func isSameType(a, b *model.Type) bool {
	switch {
	case a == b:
		return true
	case a == nil || b == nil || a.Kind != b.Kind:
		return false
	case a.Kind == model.KindRecord || a.Kind == model.KindEnum || a.Kind == model.KindTypedef:
		return a.Record != nil && a.Record == b.Record
	default:
		return a.Name == b.Name && a.Count == b.Count && a.Variadic == b.Variadic && a.Const == b.Const && a.Convention == b.Convention &&
			a.Class == b.Class && isSameType(a.Elem, b.Elem) && slices.EqualFunc(a.Params, b.Params, isSameType)
	}
}

const anonymousNamespace = "(anonymous namespace)"

// splitNamespace cuts the namespaces off a qualified name. An anonymous one is left out,
// as a header is not the unit that had it.
func (g *gatherer) splitNamespace(name string) (namespaces []string, rest string) {
	for rest = name; ; {
		inner := model.DropScope(rest)
		if inner == "" {
			return namespaces, rest
		}
		own := strings.TrimSuffix(rest[:len(rest)-len(inner)], "::")
		switch {
		case model.CanonicalName(own) == anonymousNamespace:
		case g.isIdentifier(own) && !g.program.HasClass(name[:len(name)-len(rest)+len(own)]):
			namespaces = append(namespaces, own)
		default:
			return namespaces, rest
		}
		rest = inner
	}
}
