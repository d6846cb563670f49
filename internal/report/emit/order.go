package emit

import (
	"slices"

	"github.com/structlens/structlens/model"
)

// orderer puts the items of each scope after those that they need.
//
// A nested type is known only once its class is defined. So where a class needs a type that
// mentions one of its nested types, as it may through a template, no order exists. That
// nested type is then moved out of the class, and leaves a typedef behind.
type orderer struct {
	*gatherer
	root  item // the scope of the items that have no parent
	moved map[*item]bool
	// isStale is set if the round has changed a need or a parent.
	isStale bool
	path    []edge // from the first item that is open to the one being visited
}

// edge says that one item comes before another of its scope. It is there because user,
// which is the later one or lies in it, needs something in the earlier.
type edge struct {
	user *item
	*need
	earlier *item
}

// progress is how far the orderer has come with an item.
type progress uint8

const (
	unvisited progress = iota
	open
	placed
)

// maxRounds bounds the attempts to keep types nested. Real programs need a few.
const maxRounds = 32

// order returns the steps of the header, and fills in those of each class.
func (g *gatherer) order() []step {
	o := orderer{gatherer: g, moved: map[*item]bool{}}
	for round := 0; ; round++ {
		o.link()
		for _, it := range g.items {
			o.visit(it)
		}
		if !o.isStale {
			return o.root.steps
		}
		for _, it := range g.items {
			if o.moved[it] || round == maxRounds && it.node.Kind != model.KindTypedef {
				o.moveOut(it)
			}
		}
		clear(o.moved)
	}
}

func (o *orderer) moveOut(it *item) {
	if it.parent == nil {
		return
	}
	if o.isIdentifier(model.Unqualified(it.original)) {
		alias := o.newItem(model.KindTypedef, it.original)
		alias.parent, alias.target, alias.needs = it.parent, &it.node, []need{{it, mentioned}}
	}
	it.parent = nil
}

// link starts a round. It turns each need into an edge between two items of one scope.
func (o *orderer) link() {
	o.root.steps, o.isStale = nil, false
	for _, it := range o.items {
		it.steps, it.edges, it.progress, it.isDeclaredAhead = nil, it.edges[:0], unvisited, false
	}
	for _, user := range o.items {
		for i := range user.needs {
			n := &user.needs[i]
			later, earlier := siblings(user, n.on)
			switch {
			case later != earlier, n.on == user && user.tagless:
				later.edges = append(later.edges, edge{user, n, earlier})
			case n.on == user:
			case later == n.on && n.degree >= defined: // it holds the class that it is nested in
				o.move(user)
			case later == user && n.degree == inherited:
				o.move(n.on)
			}
		}
	}
}

// siblings returns the two items of one scope that are or enclose a and b. If one of the
// two encloses the other, it returns that twice.
func siblings(a, b *item) (_, _ *item) {
	depthA, depthB := a.depth(), b.depth()
	for ; depthA > depthB; depthA-- {
		a = a.parent
	}
	for ; depthB > depthA; depthB-- {
		b = b.parent
	}
	for a.parent != b.parent {
		a, b = a.parent, b.parent
	}
	return a, b
}

func (it *item) depth() (n int) {
	for ; it.parent != nil; it = it.parent {
		n++
	}
	return n
}

// isMetAhead reports whether a forward declaration is enough.
func (e edge) isMetAhead() bool {
	return e.on == e.earlier && e.on.isRecord() && (e.degree == mentioned || e.on.class == nil)
}

func (o *orderer) visit(it *item) {
	if it.progress != unvisited {
		return
	}
	it.progress = open
	for _, e := range it.edges {
		if e.isMetAhead() {
			continue
		}
		o.path = append(o.path, e)
		if e.earlier.progress == open {
			o.breakCycle()
		}
		o.visit(e.earlier)
		o.path = o.path[:len(o.path)-1]
	}
	for _, e := range it.edges {
		if e.on == e.earlier && e.on.isRecord() && e.on.progress != placed {
			o.declareAhead(e.on)
		}
	}
	if it.isRecord() && it.class == nil {
		o.declareAhead(it)
	} else {
		o.add(step{item: it})
	}
	it.progress = placed
}

func (o *orderer) declareAhead(it *item) {
	if !it.isDeclaredAhead {
		it.isDeclaredAhead = true
		o.add(step{it, true})
	}
}

func (o *orderer) add(s step) {
	scope := &o.root
	if s.parent != nil {
		scope = s.parent
	}
	scope.steps = append(scope.steps, s)
}

// breakCycle mends the cycle that the path ends in: it gives up a preference, or else
// moves a nested type out.
func (o *orderer) breakCycle() {
	start := len(o.path) - 1
	for start > 0 && o.path[start-1].earlier != o.path[len(o.path)-1].earlier {
		start--
	}
	cycle := o.path[start:]
	if slices.ContainsFunc(cycle, func(e edge) bool { return o.moved[e.on] || o.moved[e.user] }) {
		return
	}
	if i := slices.IndexFunc(cycle, func(e edge) bool { return e.degree <= preferred && e.on == e.earlier && e.on.isRecord() }); i >= 0 {
		cycle[i].degree, o.isStale = mentioned, true
	} else if i := slices.IndexFunc(cycle, func(e edge) bool { return e.on != e.earlier }); i >= 0 {
		o.move(cycle[i].on)
	} else if i := slices.IndexFunc(cycle, func(e edge) bool { return e.user.parent != e.earlier.parent }); i >= 0 {
		o.move(cycle[i].user)
	}
}

func (o *orderer) move(it *item) { o.moved[it], o.isStale = true, true }
