package emit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/model"
)

var takesNothing = &model.Type{Kind: model.KindFunction, Elem: model.Void}

// lowerVirtuals gives the virtual functions of a class their written names and types.
func (g *gatherer) lowerVirtuals(it *item) {
	decl := &it.class.decl
	decl.Virtuals = slices.Clone(decl.Virtuals)
	if g.Target.Microsoft() {
		orderBySlot(decl.Virtuals)
	}
	for i := range decl.Virtuals {
		v := &decl.Virtuals[i]
		switch {
		case v.IsDestructor():
		case v.Name == "":
			// The debug info shows only that there is one. The number keeps it from overriding another.
			v.Name, v.Type = "unlisted_"+number(int(it.record.Number)), takesNothing
		case v.Type == nil:
			v.Name, v.Type = g.functionName(v.Name), takesNothing
		default:
			g.preferResult(it.record, v)
			isConst := v.Type.Const
			v.Name, v.Type = g.functionName(v.Name), g.lowerSignature(v.Type)
			v.Type.Const = isConst
		}
	}
}

// orderBySlot puts the overloads of each name together, in the order of their slots.
func orderBySlot(virtuals []model.Virtual) {
	first := map[string]int{}
	for i, v := range slices.Backward(virtuals) {
		first[v.Name] = i
	}
	slices.SortStableFunc(virtuals, func(a, b model.Virtual) int {
		return cmp.Or(cmp.Compare(first[a.Name], first[b.Name]), cmp.Compare(a.Slot, b.Slot))
	})
}

// reverseOverloads allows for Microsoft's rule that the last of them takes the first slot.
func (c *class) reverseOverloads() {
	rest := c.virtuals
	for overloads := range lists.Runs(c.decl.Virtuals, func(a, b model.Virtual) bool { return a.Name == b.Name }) {
		slices.Reverse(rest[:len(overloads)])
		rest = rest[len(overloads):]
	}
}

// classOfResult returns the record type that a function's result points to, or nil.
func classOfResult(function *model.Type) *model.Type {
	if function == nil {
		return nil
	}
	result := function.Elem.Underlying()
	if !result.Refers() || result.Elem.Underlying().Kind != model.KindRecord {
		return nil
	}
	return result.Elem.Underlying()
}

// preferResult asks for the class that an override returns, if the function that it
// overrides returns another. The compiler has to see that one derives from the other.
func (g *gatherer) preferResult(class *model.Record, v *model.Virtual) {
	result := classOfResult(v.Type)
	if result == nil || result.Record == nil {
		return
	}
	returnsAnother := func(other model.Virtual) bool {
		if other.Name != v.Name {
			return false
		}
		inherited := classOfResult(other.Type)
		return inherited != nil && inherited.Record != result.Record
	}
	for base := range model.PostOrder((*model.Record).BaseClasses, class) {
		if base != class && slices.ContainsFunc(base.Decl.Virtuals, returnsAnother) {
			it := g.recordItem(result.Record)
			g.define(it)
			g.need(it, preferred)
			return
		}
	}
}

// spellVirtuals writes the declarations of the virtual functions, class by class in the
// order of the header.
func (g *gatherer) spellVirtuals(steps []step) {
	for _, s := range steps {
		if s.isForward || s.class == nil {
			continue
		}
		g.spellVirtuals(s.steps)
		s.class.isComplete = true
		if len(s.class.decl.Virtuals) > 0 {
			g.spellVirtualsOf(s.item)
		}
	}
}

func (g *gatherer) spellVirtualsOf(it *item) {
	c := it.class
	ancestors := slices.Collect(model.PostOrder(g.basesOf, it))
	slices.Reverse(ancestors)
	c.results = make(map[string]*model.Type, len(c.decl.Virtuals))
	for i := range c.decl.Virtuals {
		v := &c.decl.Virtuals[i]
		text := "~" + it.name + "()"
		if !v.IsDestructor() {
			qualifier := g.tellApart(c, v)
			function := *v.Type
			function.Elem = g.result(v, ancestors[1:])
			c.results[g.signature(v)+qualifier] = function.Elem
			text = function.Source(v.Name) + qualifier
		}
		if v.Pure {
			text += " = 0"
		}
		c.virtuals = append(c.virtuals, text)
	}
	if g.Target.Microsoft() {
		c.reverseOverloads()
	}
}

// tellApart serves a function that differs from an earlier one only in what debug info
// leaves out, such as "&&" or, in a PDB, long double. Under Microsoft's rules another name
// would move it away from its overloads, so there it gets a qualifier, which is returned.
func (g *gatherer) tellApart(c *class, v *model.Virtual) string {
	const qualifier = " volatile"
	if signature := g.signature(v); g.Target.Microsoft() && c.results[signature] != nil {
		endsInParameters := !strings.Contains(v.Type.Elem.String(), "(")
		if endsInParameters && c.results[signature+qualifier] == nil {
			return qualifier
		}
	}
	for name, n := standIn(v.Name), 2; c.results[g.signature(v)] != nil; n++ {
		v.Name = name + "_" + number(n)
	}
	return ""
}

// signature is equal for two lowered functions of which one overrides the other.
func (g *gatherer) signature(v *model.Virtual) string {
	plain := model.Type{Kind: model.KindFunction, Elem: model.Void, Const: v.Type.Const, Variadic: v.Type.Variadic}
	for _, param := range v.Type.Params {
		plain.Params = append(plain.Params, g.bare(param))
	}
	return plain.Source(v.Name)
}

// bare returns a lowered type without its outer typedefs and qualifiers.
func (g *gatherer) bare(t *model.Type) *model.Type {
	for t = t.Underlying(); t.Kind == model.KindTypedef; {
		t = g.byNode[t].target.Underlying()
	}
	return t
}

// result returns the result type to write for a function. That is the one of the function
// that it overrides, unless the compiler can see at this point that its own is allowed.
func (g *gatherer) result(v *model.Virtual, ancestors []*item) *model.Type {
	own, signature := v.Type.Elem, g.signature(v)
	for _, base := range ancestors {
		inherited := base.class.results[signature]
		if inherited == nil {
			continue
		}
		derived, wanted := g.pointee(own), g.pointee(inherited)
		if derived == nil || wanted == nil || derived == wanted {
			return own
		}
		if derived.class != nil && derived.class.isComplete && slices.Contains(slices.Collect(model.PostOrder(g.basesOf, derived)), wanted) {
			return own
		}
		return inherited
	}
	return own
}

// pointee returns the item that a lowered type points or refers to, or nil.
func (g *gatherer) pointee(t *model.Type) *item {
	t = g.bare(t)
	if !t.Refers() {
		return nil
	}
	return g.byNode[g.bare(t.Elem)]
}
