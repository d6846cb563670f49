package compare

import (
	"iter"
	"slices"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// Usage is what a type costs a program over all its objects.
type Usage struct {
	// Static counts the objects in static memory, and Counted those that were given,
	// each with the ones that are parts of others.
	Static, Counted int64
	// Saving is the type's Saving times its instances, less what the types that hold it
	// would turn back into padding.
	Saving model.Bytes
}

// Instances counts all objects of the type.
func (u *Usage) Instances() int64 { return addCapped(u.Static, u.Counted, 1) }

// addCapped returns sum plus n times each, or MaxSize if that is less.
func addCapped[T ~int64](sum, each T, n int64) T {
	product := model.Bytes(each).Times(n)
	if product == model.Unknown {
		return T(model.MaxSize)
	}
	return min(sum+T(product), T(model.MaxSize))
}

// Counts gives, for some records, the number of objects that are no part of another.
type Counts map[*model.Record]int64

// Add adds n objects.
func (c Counts) Add(r *model.Record, n int64) { c[r] = addCapped(c[r], 1, n) }

// Census knows how many objects of each type a program has.
type Census struct {
	auditor *Auditor
	// static and counted are the objects that are no part of another.
	static, counted       headcount
	allStatic, allCounted headcount
	// records are all that have an object, each after its parts.
	records []*model.Record
	holders [][]*model.Record // by Number
	effort  int               // spent by Weigh
}

// headcount has a number of objects for each of a program's records, by its Number.
type headcount []int64

func (h headcount) add(r *model.Record, each, n int64) { h[r.Number] = addCapped(h[r.Number], each, n) }

// outermost counts the objects of a record that are no part of another.
func (c *Census) outermost(r *model.Record) int64 { return c.static[r.Number] + c.counted[r.Number] }

// mostEffort bounds the members that are laid out again for all types together, which
// would be quadratic in a deep nest.
const mostEffort = 10_000_000

// TakeCensus counts the program's statics, and some objects that are known otherwise. It
// returns nil if there is nothing to count by, as in a snapshot.
func (a *Auditor) TakeCensus(counted Counts) *Census {
	if len(counted) == 0 && !slices.ContainsFunc(a.Program.Files, func(f model.File) bool { return f.HasStatics }) {
		return nil
	}
	count := len(a.Program.Records)
	c := &Census{auditor: a, static: make(headcount, count), counted: make(headcount, count), holders: make([][]*model.Record, count)}
	for r, n := range counted {
		c.counted.add(r, 1, n)
	}
	for _, s := range a.Program.Statics {
		if elem, n := s.Type.Element(); elem.Record.IsListed(a.Program.Records) {
			c.static.add(elem.Record, 1, n)
		}
	}
	roots := slices.DeleteFunc(slices.Clone(a.Program.Records), func(r *model.Record) bool { return c.outermost(r) == 0 })
	c.records = slices.Collect(model.PostOrder((*model.Record).Needs, roots...))
	for _, r := range c.records {
		for part := range r.Needs() {
			if holders := c.holders[part.Number]; len(holders) == 0 || holders[len(holders)-1] != r {
				c.holders[part.Number] = append(holders, r)
			}
		}
	}
	c.allStatic, c.allCounted = c.withParts(c.static), c.withParts(c.counted)
	return c
}

// withParts adds to some objects all that they hold: members, elements and bases.
func (c *Census) withParts(outermost headcount) headcount {
	all, asBase := slices.Clone(outermost), make(headcount, len(outermost))
	for _, r := range slices.Backward(c.records) {
		if all[r.Number]+asBase[r.Number] == 0 {
			continue
		}
		// However many paths lead to a virtual base, a complete object has it once.
		for _, base := range r.Decl.VirtualBaseTypes() {
			if base.Record != nil {
				asBase.add(base.Record, 1, all[r.Number])
			}
		}
		all.add(r, 1, asBase[r.Number])
		for _, base := range r.Decl.Bases {
			if !base.Virtual && base.Type.Record != nil {
				asBase.add(base.Type.Record, 1, all[r.Number])
			}
		}
		for _, m := range occupants(r) {
			if elem, count := m.Type.Element(); elem.Record != nil {
				all.add(elem.Record, count, all[r.Number])
			}
		}
	}
	return all
}

// occupants returns the members that take memory: of a union only the largest.
func occupants(r *model.Record) []model.Member {
	members := r.Decl.Members
	if r.Decl.Kind != model.Union || len(members) == 0 {
		return members
	}
	largest := 0
	for i := range members {
		if members[i].Type.RecordedSize() > members[largest].Type.RecordedSize() {
			largest = i
		}
	}
	return members[largest : largest+1]
}

// Weigh sets the Usage of a type.
func (c *Census) Weigh(t *Type) {
	t.Usage = &Usage{Static: c.allStatic[t.Number], Counted: c.allCounted[t.Number]}
	if t.Saving == 0 || t.Usage.Instances() == 0 {
		return
	}
	if len(c.holders[t.Number]) == 0 || c.effort > mostEffort {
		t.Usage.Saving = addCapped(0, t.Saving, c.outermost(t.Record)) // what is sure
		return
	}
	holders := func(r *model.Record) iter.Seq[*model.Record] { return slices.Values(c.holders[r.Number]) }
	upwards := slices.Collect(model.PostOrder(holders, t.Record))
	slices.Reverse(upwards)
	for _, r := range upwards {
		const perRecord = 20
		c.effort += perRecord + len(r.Decl.Members)
	}
	var saving model.Bytes
	changed := model.NewPerRecord[*rules.Shape](nil)
	for _, r := range upwards {
		saving = addCapped(saving, c.auditor.shrink(r, r == t.Record, &changed), c.outermost(r))
	}
	t.Usage.Saving = min(saving, addCapped(0, t.Saving, t.Usage.Instances()))
}

// TotalSaving returns the Saving of the type's Usage, or zero.
func (t *Type) TotalSaving() model.Bytes {
	if t.Usage == nil {
		return 0
	}
	return t.Usage.Saving
}
