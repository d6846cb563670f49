package slots

import (
	"cmp"
	"slices"

	"github.com/structlens/structlens/model"
)

// mostSlots is far above any real table.
const mostSlots = 1 << 16

// entry is a slot with the function and class that have made it. It is empty if those are
// not known.
type entry struct {
	function *model.Virtual
	class    *model.Record
	role     Role
}

// plan is the table that a class has at its start: that of its primary base, and then its
// new functions.
type plan struct {
	leadsWithVPtr    bool
	primary          *model.Record
	primaryIsVirtual bool
	// declared are the class's virtual functions, an implicit destructor too.
	declared []*model.Virtual
	byName   map[string][]*model.Virtual

	entries []entry
	// partial is set if the primary base may have more slots than are known. Those that
	// follow it and have no recorded number are then unplaced.
	partial  bool
	unplaced []entry
}

// overrideKey is the same for a function and those that it may override.
func overrideKey(v *model.Virtual) string {
	if v.IsDestructor() {
		return "~"
	}
	return v.Name
}

// find returns the class's own function with the signature of another, or nil.
func (p *plan) find(other *model.Virtual) *model.Virtual {
	namesakes := p.byName[overrideKey(other)]
	if i := slices.IndexFunc(namesakes, other.HasSignatureOf); i >= 0 {
		return namesakes[i]
	}
	return nil
}

func (p *plan) hasOverloads() bool { return len(p.declared) > len(p.byName) }

func (f *Finder) planOf(class *model.Record) *plan {
	if p := f.plans[class]; p != nil {
		return p
	}
	if f.plans == nil {
		f.plans = map[*model.Record]*plan{}
	}
	p := new(plan)
	f.plans[class] = p
	p.declare(class)
	f.choosePrimary(p, class)
	if p.primary != nil {
		inherited := f.planOf(p.primary)
		p.entries, p.unplaced, p.partial = slices.Clone(inherited.entries), slices.Clone(inherited.unplaced), inherited.partial
	}
	p.partial = p.partial || HasUnlisted(class)
	if p.leadsWithVPtr {
		f.extend(p, class)
	}
	return p
}

func (p *plan) declare(class *model.Record) {
	p.byName = map[string][]*model.Virtual{}
	add := func(v *model.Virtual) {
		p.declared = append(p.declared, v)
		p.byName[overrideKey(v)] = append(p.byName[overrideKey(v)], v)
	}
	for i := 0; i < len(class.Decl.Virtuals) && !HasUnlisted(class); i++ {
		add(&class.Decl.Virtuals[i])
	}
	if p.byName["~"] == nil && anyAncestorDeclares(class, func(v model.Virtual) bool { return v.IsDestructor() }) {
		add(&model.Virtual{Name: "~" + model.BareName(class.Name), Slot: model.Unknown})
	}
}

// choosePrimary reads from the layout which base, if any, shares the class's vptr.
func (f *Finder) choosePrimary(p *plan, class *model.Record) {
	layout := f.Layouts(class)
	if layout.OwnPointer(model.FieldVPtr) != model.Unknown {
		p.leadsWithVPtr = true
		return
	}
	mayLead := false // with a base that is only declared
	for i, base := range class.Decl.Bases {
		switch first := !base.Virtual && layout.Bases[i] == 0; {
		case base.Type.Record == nil:
			mayLead = mayLead || first || base.Virtual && !f.Microsoft
		case first && f.planOf(base.Type.Record).leadsWithVPtr:
			p.leadsWithVPtr, p.primary = true, base.Type.Record
			return
		}
	}
	// The primary base's own virtual primary base lies at the start too.
	for _, base := range layout.VirtualBases {
		r := base.Type.Record
		if base.Offset == 0 && r != nil && f.planOf(r).leadsWithVPtr && (p.primary == nil || derivesFrom(r, p.primary)) {
			p.leadsWithVPtr, p.primary, p.primaryIsVirtual = true, r, true
		}
	}
	if p.primary == nil && mayLead && len(p.declared) > 0 {
		p.leadsWithVPtr, p.partial = true, true
	}
}

// extend gives a slot to each of the class's functions that inherits none.
func (f *Finder) extend(p *plan, class *model.Record) {
	var fresh []*model.Virtual
	overridden := f.overridden(p)
	for _, v := range p.declared {
		if f.needsSlot(p, class, v, overridden[v]) {
			fresh = append(fresh, v)
		}
	}
	if f.Microsoft {
		p.groupOverloads(fresh)
	}
	next := len(p.entries)
	for _, v := range fresh {
		if f.isNumbered(v) {
			p.set(v.Slot, entry{v, class, Plain})
		}
	}
	for _, v := range fresh {
		if f.isNumbered(v) {
			continue
		}
		for _, role := range f.rolesOf(v) {
			if p.partial {
				p.unplaced = append(p.unplaced, entry{v, class, role})
				continue
			}
			for next < len(p.entries) && p.entries[next].function != nil {
				next++
			}
			p.set(next, entry{v, class, role})
		}
	}
}

// overridden returns, for each of the class's functions that has one, the nearest function
// of its primary bases that it overrides.
func (f *Finder) overridden(p *plan) map[*model.Virtual]*model.Virtual {
	found := map[*model.Virtual]*model.Virtual{}
	for base := p.primary; base != nil; base = f.planOf(base).primary {
		for _, v := range p.declared {
			if found[v] == nil {
				found[v] = f.planOf(base).find(v)
			}
		}
	}
	return found
}

func (f *Finder) isNumbered(v *model.Virtual) bool {
	return f.Recorded && v.Slot >= 0 && v.Slot < mostSlots
}

// needsSlot tells whether a function adds to the table, given the one in it that it overrides.
func (f *Finder) needsSlot(p *plan, class *model.Record, v, overridden *model.Virtual) bool {
	switch {
	case !f.Microsoft && f.isNumbered(v):
		return v.Slot >= len(p.entries) || p.entries[v.Slot].function == nil || overridden == nil
	case overridden != nil:
		return f.needsFurtherSlot(v, overridden, p.entries)
	case f.Microsoft:
		// An override of a further base's function stays in that base's table.
		return !anyAncestorDeclares(class, func(other model.Virtual) bool { return v.HasSignatureOf(&other) })
	default:
		return true
	}
}

// needsFurtherSlot reports whether an override needs a slot beside those of a table that it
// takes over. Once one has, MSVC gives one to each later override.
func (f *Finder) needsFurtherSlot(v, overridden *model.Virtual, entries []entry) bool {
	if returnedClass(v) == nil {
		return false
	}
	taken := 0
	for _, e := range entries {
		if e.function != nil && e.function.HasSignatureOf(v) {
			taken++
		}
	}
	return f.Microsoft && taken > 1 || taken > 0 && f.adjustsResult(v, overridden)
}

// withFurtherSlots returns the entries for the table of a base under MSVC, which appends
// those for the overrides in the classes that hold it.
func (f *Finder) withFurtherSlots(s *subobject) []entry {
	entries := slices.Clip(f.planOf(s.class).entries)
	latest := map[*model.Virtual]*model.Virtual{} // by the function of each entry
	for _, holder := range slices.Backward(s.holdersFirst()) {
		p := f.planOf(holder.class)
		overrides := slices.DeleteFunc(slices.Clone(p.declared), func(v *model.Virtual) bool { return returnedClass(v) == nil })
		p.groupOverloads(overrides)
		for _, v := range overrides {
			i := slices.IndexFunc(entries, func(e entry) bool {
				return e.function != nil && e.function.HasSignatureOf(v)
			})
			if i < 0 {
				continue
			}
			first := entries[i].function
			if holder != s && f.needsFurtherSlot(v, cmp.Or(latest[first], first), entries) {
				entries = append(entries, entries[i])
			}
			latest[first] = v
		}
	}
	return entries
}

// groupOverloads orders new functions as MSVC does: those of one name lie together, where
// the name is first declared, and the last declared comes first.
func (p *plan) groupOverloads(fresh []*model.Virtual) {
	if len(fresh) < 2 {
		return
	}
	place := map[string]int{}
	for i, v := range slices.Backward(p.declared) {
		place[overrideKey(v)] = i
	}
	slices.Reverse(fresh)
	slices.SortStableFunc(fresh, func(a, b *model.Virtual) int { return cmp.Compare(place[overrideKey(a)], place[overrideKey(b)]) })
}

func (f *Finder) rolesOf(v *model.Virtual) []Role {
	switch {
	case !v.IsDestructor():
		return []Role{Plain}
	case f.Microsoft:
		return []Role{Deleting}
	default:
		return []Role{Complete, Deleting}
	}
}

func (p *plan) set(index int, e entry) {
	p.entries = append(p.entries, make([]entry, max(index+1-len(p.entries), 0))...)
	p.entries[index] = e
}
