package emit

import (
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare/restate"
	"github.com/structlens/structlens/model"
)

// gatherer finds the items of a header, and what each needs.
type gatherer struct {
	*restate.Definitions
	speech
	program     *model.Program
	isCPlusPlus bool

	items    []*item // in the order of their first use
	waiting  []*item // records whose bodies are yet to be made
	byRecord model.PerRecord[*item]
	byName   map[itemKey][]*item
	byNode   map[*model.Type]*item
	lowered  map[*model.Type]lowered
	// inlined tells how many members each unnamed record came to when it was written out.
	inlined model.PerRecord[int]

	hasBool bool

	user *item // whose types are being lowered
	// inline is the definition that fills the gap in the type that was just lowered.
	inline definition
	// members and parameters count those that have been lowered.
	members, parameters int
}

type itemKey struct {
	kind model.Kind
	name string
}

func newGatherer(program *model.Program, definitions *restate.Definitions) *gatherer {
	return &gatherer{
		Definitions: definitions, speech: speechOf(definitions.Language), program: program, isCPlusPlus: definitions.Language == model.CPlusPlus,
		byRecord: model.NewPerRecord[*item](program.Records), inlined: model.NewPerRecord[int](program.Records),
		byName: map[itemKey][]*item{}, byNode: map[*model.Type]*item{}, lowered: map[*model.Type]lowered{},
	}
}

// gather makes the items of a selection, and of all that it needs.
func (g *gatherer) gather(chosen Selection) {
	g.user = &item{}
	for _, r := range chosen.Records {
		g.define(g.recordItem(r))
	}
	for _, e := range chosen.Entities {
		// The scope of an anonymous enum is not recorded, and in C++ that is mostly a class.
		if e.Name == "" && isFromCPlusPlus(e) {
			continue
		}
		g.lower(e.Type, inSignature)
		g.needValue(e.Type)
	}
	for i := 0; i < len(g.waiting); i++ { // the list grows meanwhile
		it := g.waiting[i]
		g.user = it
		g.fillClass(it.class, it.record, false)
		g.lowerVirtuals(it)
	}
	for _, it := range g.items {
		parent := g.enclosing(it.original)
		if it.parent == nil && it.node.Kind != model.KindTypedef && parent != nil && parent.class != nil {
			it.parent = parent
		}
	}
}

func (g *gatherer) newItem(kind model.Kind, original string) *item {
	it := &item{node: model.Type{Kind: kind}, original: original}
	g.items = append(g.items, it)
	if g.isCPlusPlus {
		g.byNode[&it.node] = it
	}
	return it
}

func (g *gatherer) need(on *item, how degree) { g.user.needs = append(g.user.needs, need{on, how}) }

// recordItem returns the item of a record, which may have been met by its name alone.
func (g *gatherer) recordItem(r *model.Record) *item {
	it := g.byRecord.Get(r)
	if it != nil {
		return it
	}
	it = g.declaredItem(r.Name, "")
	if it.record != nil {
		it = g.newItem(model.KindRecord, r.Name)
	}
	it.record, it.kind, it.tagless = r, r.Decl.Kind, r.NamedByTypedef && !g.isCPlusPlus
	if it.kind == model.Class && !g.isCPlusPlus {
		it.kind = model.Struct
	}
	g.byRecord.Set(r, it)
	return it
}

// declaredItem returns the first record that has a name.
func (g *gatherer) declaredItem(name, keyword string) *item {
	key := itemKey{model.KindRecord, name}
	if known := g.byName[key]; known != nil {
		return known[0]
	}
	it := g.newItem(model.KindRecord, name)
	if keyword == "union" {
		it.kind = model.Union
	}
	g.byName[key] = []*item{it}
	return it
}

// define has the header define a record, and the classes that it is nested in.
func (g *gatherer) define(it *item) {
	for ; it != nil && it.class == nil && it.record != nil; it = g.enclosing(it.original) {
		it.class = &class{}
		g.waiting = append(g.waiting, it)
	}
}

// enclosing returns the class that a name lies in, if the program defines that.
func (g *gatherer) enclosing(name string) *item {
	if !g.isCPlusPlus {
		return nil
	}
	scope := strings.TrimSuffix(model.Scope(name), "::")
	records := g.program.Named(scope)
	if scope == "" || len(records) == 0 || records[0].Anonymous {
		return nil
	}
	if it := g.declaredItem(scope, ""); it.record != nil {
		return it
	}
	return g.recordItem(records[0])
}

// fillClass lowers the bases and members of a record. Those of an anonymous member
// belong to its holder, and have the access of that member.
func (g *gatherer) fillClass(c *class, r *model.Record, isAnonymousMember bool) {
	c.Definition = g.Of(r)
	c.decl, c.dialect = c.Decl, c.Dialect
	decl := &c.decl
	if decl.Kind == model.Class && (isAnonymousMember || !g.isCPlusPlus) {
		decl.Kind = model.Struct
	}
	decl.Bases, decl.Members = slices.Clone(decl.Bases), slices.Clone(decl.Members)
	for i := range decl.Bases {
		base := g.recordItem(decl.Bases[i].Type.Record)
		g.define(base)
		g.need(base, inherited)
		decl.Bases[i].Type = &base.node
	}
	g.members += len(decl.Members)
	for i := range decl.Members {
		m := &decl.Members[i]
		if isAnonymousMember {
			m.Access = model.Public
		}
		if inline := g.lowerMember(m, r); inline != nil {
			g.setInline(c, i, inline)
		}
		// C allows an array with no bound only at the end of a struct with other members.
		isLast := i > 0 && i == len(decl.Members)-1 && decl.Kind != model.Union && decl.Members[i-1].Name != ""
		if m.Type.Kind == model.KindArray && m.Type.Count == model.Flexible && !isLast {
			m.Type = &model.Type{Kind: model.KindArray, Elem: m.Type.Elem}
		}
	}
}

func (g *gatherer) setInline(c *class, member int, inline definition) {
	if c.extras == nil {
		c.extras = make([]extra, len(c.decl.Members))
	}
	c.extras[member].inline = inline
	// What the holder's pack value leaves unchanged needs no pragma of its own.
	inner, isRecord := inline.(*class)
	if isRecord && c.decl.Pack != 0 && inner.extras == nil && g.IsSameUnder(inner.Definition, c.decl.Pack) {
		inner.decl.Pack = c.decl.Pack
	}
}

// lowerMember changes a member's type, and returns the definition that it has inline.
func (g *gatherer) lowerMember(m *model.Member, holder *model.Record) definition {
	original, place := m.Type, inNamedRecord
	if holder != g.user.record {
		place = inUnnamedRecord
	}
	if m.Name == "" && !m.BitField {
		if r := original.Underlying().Record; r != nil && len(g.Of(r).Decl.Bases) == 0 && g.mayInline(r) {
			m.Type = g.writeOut(r, true)
			return g.takeInline()
		}
		m.Name = "unnamed"
	}
	m.Type = g.lower(original, place)
	inline := g.takeInline()
	if _, isWrittenOut := inline.(*class); !isWrittenOut {
		g.needValue(original)
	}
	return inline
}

func (g *gatherer) takeInline() definition {
	inline := g.inline
	g.inline = nil
	return inline
}

// needValue notes that the user holds a type by value. Behind a typedef an unnamed record
// may have been written out, and then has no item.
func (g *gatherer) needValue(t *model.Type) {
	if r := t.Stored(); r != nil && (!r.Anonymous || g.byRecord.Get(r) != nil) {
		it := g.recordItem(r)
		g.define(it)
		g.need(it, defined)
	}
}

const (
	// maxRepeated is how many members an unnamed record may have, and still be written out
	// at every use. It keeps those that hold each other twice from growing exponentially.
	maxRepeated = 256
	// underway marks a record that is being written out.
	underway = maxRepeated + 1
)

// mayInline reports whether a record can be written out with no name.
func (g *gatherer) mayInline(r *model.Record) bool {
	decl := &g.Of(r).Decl
	return decl.Special == 0 && len(decl.Virtuals) == 0 && g.inlined.Get(r) <= maxRepeated
}

// writeOut lowers a record as an inline definition, and returns the type with the gap for it.
func (g *gatherer) writeOut(r *model.Record, isAnonymousMember bool) *model.Type {
	c, before := &class{}, g.members
	g.inlined.Set(r, underway)
	g.fillClass(c, r, isAnonymousMember)
	g.inlined.Set(r, g.members-before)
	c.preface = c.writeCaveat
	g.inline = c
	return &model.Type{Kind: model.KindRecord, Record: r}
}
