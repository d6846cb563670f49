package emit

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/structlens/structlens/internal/parallel"
	"github.com/structlens/structlens/model"
)

// scope holds the names that are taken in one place, each with the number of its stand-ins.
type scope map[string]int

// claim takes a name, or the first like it that is free.
func (s scope) claim(name string) string {
	free := name
	for s[free] != 0 {
		s[name]++
		free = name + "_" + number(s[name])
	}
	s[free] = 1
	return free
}

// namer gives the items, their members and their enumerators names that can be written.
type namer struct {
	*gatherer
	// namespaces holds the scope of each, and the global one under "".
	namespaces map[string]scope
	// tags is the scope of C's struct, union and enum names.
	tags scope
	// inner holds the names that could hide a global one: all that are declared elsewhere.
	inner  map[string]bool
	noting sync.Mutex
}

func (g *gatherer) nameAll() {
	n := namer{gatherer: g, namespaces: map[string]scope{"": make(scope, 2*len(g.items))}, tags: make(scope, len(g.items)), inner: map[string]bool{}}
	outermost, nested := make([]*item, 0, len(g.items)), map[*item][]*item{}
	for _, it := range g.items {
		if it.parent == nil {
			n.findNamespace(it)
			outermost = append(outermost, it)
		} else {
			it.name = model.Unqualified(it.original)
			nested[it.parent] = append(nested[it.parent], it)
		}
	}
	n.nameItems(outermost, func(it *item) scope { return n.namespaces[it.namespace] })
	parallel.For(len(outermost), parallel.Neighbours, func(i int) { n.nameInside(outermost[i], nested) })
	for i := 0; i < len(outermost); i++ { // the list grows by each class's own
		outermost = append(outermost, nested[outermost[i]]...)
	}
	n.qualify(outermost)
}

// findNamespace divides the name of an item that is in no class between its namespace and itself.
func (n *namer) findNamespace(it *item) {
	it.name = it.original
	if !n.isCPlusPlus {
		return
	}
	var path []string
	path, it.name = n.splitNamespace(it.original)
	for _, own := range path {
		n.namespaces[it.namespace][own] = 1
		it.namespace += own + "::"
		if n.namespaces[it.namespace] == nil {
			n.namespaces[it.namespace] = scope{}
		}
	}
}

// nameItems lets the items that can keep their names choose before the others.
func (n *namer) nameItems(items []*item, scopeOf func(*item) scope) {
	var later []*item
	for _, it := range items {
		if n.isIdentifier(it.name) && !strings.Contains(it.original, anonymousNamespace) {
			n.nameItem(it, it.name, scopeOf(it))
		} else {
			later = append(later, it)
		}
	}
	for _, it := range items {
		if it.enum != nil {
			n.nameEnumerators(it.enum, scopeOf(it))
		}
	}
	for _, it := range later {
		if it.enum == nil || !it.enum.isUnnamed() {
			n.nameItem(it, n.identifier(it.name), scopeOf(it))
		} else {
			it.name = ""
		}
	}
}

func (n *namer) nameItem(it *item, name string, s scope) {
	if it.tagless && (s[name] != 0 || n.tags[name] != 0) {
		it.tagless = false
	}
	if it.tagless {
		s[name] = 1
	}
	if !n.isCPlusPlus && it.node.Kind != model.KindTypedef {
		s = n.tags
	}
	it.name = s.claim(name)
}

// nameEnumerators keeps the names of a C++ enum's that clash, by making the enum scoped.
func (n *namer) nameEnumerators(e *enum, s scope) {
	isTaken := func(enumerator model.Enumerator) bool { return s[enumerator.Name] != 0 }
	if e.isCPlusPlus && e.of.Name != "" && slices.ContainsFunc(e.enumerators, isTaken) {
		e.isScoped = true
	}
	if e.isScoped {
		s = scope{}
	}
	e.names = make([]string, len(e.enumerators))
	for i, enumerator := range e.enumerators {
		e.names[i] = s.claim(n.identifier(enumerator.Name))
	}
}

// nameInside names what a class declares: its functions, then its members, then its types.
func (n *namer) nameInside(it *item, nested map[*item][]*item) {
	if inline, ok := it.inline.(*class); ok {
		n.nameMembers(inline, scope{})
	}
	if it.class == nil {
		return
	}
	s := make(scope, len(it.class.decl.Members))
	for _, v := range it.class.decl.Virtuals {
		s[v.Name] = 1
	}
	// A member may have the name of its class only if that has no constructor.
	if n.isCPlusPlus && (it.class.specialMembers(it.name) != nil || it.class.extras != nil) {
		s[it.name] = 1
	}
	hasOwnName := s[it.name] != 0
	n.nameMembers(it.class, s)
	if !n.isCPlusPlus {
		return
	}
	isMemberName := !hasOwnName && s[it.name] != 0
	s[it.name] = 1
	n.nameItems(nested[it], func(*item) scope { return s })
	if !isMemberName {
		delete(s, it.name)
	}
	n.noteInner(s)
	for _, inner := range nested[it] {
		n.nameInside(inner, nested)
	}
}

func (n *namer) noteInner(s scope) {
	n.noting.Lock()
	defer n.noting.Unlock()
	for name := range s {
		n.inner[name] = true
	}
}

func (n *namer) nameMembers(c *class, s scope) {
	for i := range c.decl.Members {
		m := &c.decl.Members[i]
		if m.Name != "" {
			m.Name = s.claim(n.identifier(m.Name))
		}
		switch inner := c.inlineClass(i); {
		case inner == nil:
		case m.Name == "":
			n.nameMembers(inner, s)
		default:
			own := scope{}
			n.nameMembers(inner, own)
			if n.isCPlusPlus {
				n.noteInner(own)
			}
		}
	}
}

// inlineClass returns the record that a member defines, or nil.
func (c *class) inlineClass(member int) *class {
	if c.extras == nil {
		return nil
	}
	inner, _ := c.extras[member].inline.(*class)
	return inner
}

// qualify gives each item, after its parent, the name by which any place can refer to it.
func (n *namer) qualify(items []*item) {
	for path, s := range n.namespaces {
		if path != "" {
			n.noteInner(s)
		}
	}
	n.noteHiddenBases(items)
	for _, it := range items {
		switch {
		case it.name == "":
		case it.parent != nil:
			it.node.Name = it.parent.node.Name + "::" + it.name
		case n.isCPlusPlus:
			it.node.Name = it.namespace + it.name
			if first, _, _ := strings.Cut(it.node.Name, "::"); n.inner[first] {
				it.node.Name = "::" + it.node.Name
			}
		default:
			it.node.Name = it.name
			if !it.tagless {
				it.node.Keyword = it.keyword()
			}
		}
	}
}

// noteHiddenBases allows for the bases that are not public: in a derived class, the
// plain name of one means that base, and is refused.
func (n *namer) noteHiddenBases(items []*item) {
	var hidden []*item
	for _, it := range items {
		for _, base := range it.bases() {
			if base.Access != model.Public {
				hidden = append(hidden, n.byNode[base.Type])
			}
		}
	}
	for it := range model.PostOrder(n.basesOf, hidden...) {
		n.inner[it.name] = true
	}
}

func (g *gatherer) basesOf(it *item) iter.Seq[*item] {
	return func(yield func(*item) bool) {
		for _, base := range it.bases() {
			if !yield(g.byNode[base.Type]) {
				return
			}
		}
	}
}
