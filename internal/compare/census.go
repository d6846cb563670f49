package compare

import (
	"iter"
	"slices"

	"github.com/structlens/structlens/model"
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
	auditor         *Auditor
	static, counted Counts
	// records are all that have an object, each after its parts.
	records               []*model.Record
	allStatic, allCounted Counts
	holders               map[*model.Record][]*model.Record
	effort                int // spent by Weigh
}

// mostEffort bounds the members that are laid out again for all types together, which
// would be quadratic in a deep nest.
const mostEffort = 10_000_000

// TakeCensus counts the program's statics, and some objects that are known otherwise. It
// returns nil if there is nothing to count by, as in a snapshot.
func (a *Auditor) TakeCensus(counted Counts) *Census {
	if len(counted) == 0 && !slices.ContainsFunc(a.Program.Files, func(f model.File) bool { return f.HasStatics }) {
		return nil
	}
	c := &Census{auditor: a, static: Counts{}, counted: counted, holders: map[*model.Record][]*model.Record{}}
	for _, s := range a.Program.Statics {
		if elem, count := s.Type.Element(); elem.Record != nil {
			c.static.Add(elem.Record, count)
		}
	}
	roots := slices.DeleteFunc(slices.Clone(a.Program.Records), func(r *model.Record) bool { return c.static[r]+counted[r] == 0 })
	c.records = slices.Collect(model.PostOrder((*model.Record).Needs, roots...))
	for _, r := range c.records {
		for part := range r.Needs() {
			if holders := c.holders[part]; len(holders) == 0 || holders[len(holders)-1] != r {
				c.holders[part] = append(holders, r)
			}
		}
	}
	c.allStatic, c.allCounted = c.withParts(c.static), c.withParts(counted)
	return c
}

// withParts adds to some objects all that they hold: members, elements and bases.
func (c *Census) withParts(outermost Counts) Counts {
	if len(outermost) == 0 {
		return nil
	}
	all, asBase := Counts{}, Counts{}
	for _, r := range slices.Backward(c.records) {
		all.Add(r, outermost[r])
		// However many paths lead to a virtual base, a complete object has it once.
		for _, base := range r.Decl.VirtualBaseTypes() {
			asBase.Add(base.Record, all[r])
		}
		all.Add(r, asBase[r])
		for _, base := range r.Decl.Bases {
			if !base.Virtual {
				asBase.Add(base.Type.Record, all[r])
			}
		}
		for _, m := range occupants(r) {
			if elem, count := m.Type.Element(); elem.Record != nil {
				all[elem.Record] = addCapped(all[elem.Record], count, all[r])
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
	t.Usage = &Usage{Static: c.allStatic[t.Record], Counted: c.allCounted[t.Record]}
	if t.Saving == 0 || t.Usage.Instances() == 0 {
		return
	}
	if c.effort > mostEffort {
		t.Usage.Saving = addCapped(0, t.Saving, c.static[t.Record]+c.counted[t.Record]) // what is sure
		return
	}
	holders := func(r *model.Record) iter.Seq[*model.Record] { return slices.Values(c.holders[r]) }
	upwards := slices.Collect(model.PostOrder(holders, t.Record))
	slices.Reverse(upwards)
	for _, r := range upwards {
		const perRecord = 20
		c.effort += perRecord + len(r.Decl.Members)
	}
	var saving model.Bytes
	for r, less := range c.auditor.shrinkage(upwards, func(r *model.Record) bool { return r == t.Record }) {
		saving = addCapped(saving, less, c.static[r]+c.counted[r])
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
