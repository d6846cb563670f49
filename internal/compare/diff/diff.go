// Package diff compares the layouts of two builds, and finds the cause of each
// change.
package diff

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/model"
)

// Kind is what happened to a type.
type Kind string

// The kinds of change.
const (
	Changed      Kind = "changed"
	Renamed      Kind = "renamed"  // members only; the layout is the same
	Extended     Kind = "extended" // something is new, and no byte has another place or meaning
	Added        Kind = "added"
	Removed      Kind = "removed"
	Incomparable Kind = "incomparable"
)

// IsCompared reports whether both sides had enough of the type to compare it.
func (k Kind) IsCompared() bool { return k == Changed || k.IsHarmless() }

// IsHarmless reports whether every byte has kept its place and its meaning.
func (k Kind) IsHarmless() bool { return k == Renamed || k == Extended }

// Cause is why a layout changed.
type Cause string

// The causes.
const (
	CauseMembers     Cause = "members"
	CauseBases       Cause = "bases"
	CauseVPtr        Cause = "vptr"
	CauseVTable      Cause = "vtable"
	CausePacking     Cause = "packing"
	CauseAlignment   Cause = "alignment"
	CauseMemberType  Cause = "member-type"
	CauseEnumerators Cause = "enumerators"
	CausePassing     Cause = "passing"
	CauseABIRule     Cause = "abi-rule"
)

// Change is the difference in one type.
type Change struct {
	Name     string
	Kind     Kind
	Old, New *compare.Type // nil on a side that does not define it
	Cause    Cause
	// CausedBy names the bases' and members' own types that changed.
	CausedBy []string
	// Parts are the changes of those, where they are records.
	Parts   []*Change
	Reasons []Reason
	Details []Detail
	// Dependents, of a root cause, changed only because they hold it.
	Dependents []*Change
	// FromSnapshot is set if a snapshot defines the type and the other side does
	// not allow comparing it.
	FromSnapshot bool

	folded       bool      // it is listed under a root cause
	changesSlots bool      // a virtual slot, its own or inherited, holds something else
	heldEnums    []*Change // of the enums that its members hold
}

// Either returns the type from the newer side that has it.
func (c *Change) Either() *compare.Type { return cmp.Or(c.New, c.Old) }

// IsRoot reports whether the change is one that no other listed change explains.
func (c *Change) IsRoot() bool { return c.Kind == Changed && !c.folded }

// Result is the outcome of comparing two builds.
type Result struct {
	Old, New []*model.Program
	Compared int
	// Changes has the root causes first, those with the widest effect ahead.
	Changes []*Change
	// Pairs gives each compared type in both builds, changed or not. They are
	// judged on demand.
	Pairs []func() [2]*compare.Type
}

// Pair is one type in both builds.
type Pair struct{ Old, New *model.Record }

// Count returns how many changes are of a kind.
func (r *Result) Count(kind Kind) (n int) {
	for _, c := range r.Changes {
		if c.Kind == kind {
			n++
		}
	}
	return n
}

// Builds compares two builds. A type counts if it passes the filter on either
// side. Builds of one ABI each are compared whatever their ABIs; otherwise
// equal ABIs pair up.
func Builds(older, newer []*compare.Auditor, filter *compare.Filter) (*Result, error) {
	result := &Result{}
	paired := false
	for _, a := range older {
		result.Old = append(result.Old, a.Program)
	}
	for _, b := range newer {
		result.New = append(result.New, b.Program)
	}
	for _, a := range older {
		i := slices.IndexFunc(newer, func(b *compare.Auditor) bool {
			return a.Program.Target.Name == b.Program.Target.Name || len(older)+len(newer) == 2
		})
		other := compare.NewAuditor(&model.Program{Target: a.Program.Target})
		if i >= 0 {
			other, paired = newer[i], true
		}
		NewComparer(a, other).run(filter, result)
	}
	if !paired {
		return nil, errors.New("they hold several ABIs and have none in common; compare one file with another")
	}
	result.foldDependents()
	return result, nil
}

func (c *Comparer) run(filter *compare.Filter, result *Result) {
	wanted := map[*model.Record]bool{}
	for _, a := range []*compare.Auditor{c.older, c.newer} {
		if filter.IsSet() {
			for _, r := range a.Selected(filter) {
				wanted[r] = true
			}
		}
	}
	for _, m := range c.match() {
		if filter.IsSet() && !wanted[m.Old] && !wanted[m.New] {
			continue
		}
		var change *Change
		if m.Old == nil || m.New == nil {
			change = c.oneSided(m)
		} else {
			change = c.Records(m.Old, m.New)
		}
		if change == nil || change.Kind.IsCompared() {
			result.Compared++
			result.Pairs = append(result.Pairs, func() [2]*compare.Type { return [2]*compare.Type{c.older.Type(m.Old), c.newer.Type(m.New)} })
		}
		if change == nil {
			continue
		}
		if change.Kind == Incomparable || change.Kind == Removed {
			change.FromSnapshot = m.Old != nil && isSnapshot(c.older) || m.New != nil && isSnapshot(c.newer)
		}
		result.Changes = append(result.Changes, change)
	}
}

func isSnapshot(a *compare.Auditor) bool {
	return slices.ContainsFunc(a.Program.Files, func(f model.File) bool { return f.Snapshot })
}

func (c *Comparer) oneSided(m match) *Change {
	var change *Change
	var reason Reason
	if m.Old != nil {
		change = &Change{Name: m.Old.Name, Kind: Removed, Old: c.older.Type(m.Old)}
		reason = OnlyDeclaredInNewBuild
	} else {
		change = &Change{Name: m.New.Name, Kind: Added, New: c.newer.Type(m.New)}
		reason = OnlyDeclaredInOldBuild
	}
	if m.declared {
		change.Kind, change.Reasons = Incomparable, []Reason{reason}
	}
	return change
}

// foldDependents lists each change that only follows from others under those.
func (r *Result) foldDependents() {
	listed := map[*Change]bool{}
	for _, c := range r.Changes {
		listed[c] = true
	}
	causes := func(c *Change) iter.Seq[*Change] {
		if c.Cause != CauseMemberType {
			return slices.Values([]*Change{})
		}
		return slices.Values(c.Parts)
	}
	roots := map[*Change][]*Change{}
	for c := range model.PostOrder(causes, r.Changes...) {
		for part := range causes(c) {
			for _, root := range roots[part] {
				roots[c] = appendOnce(roots[c], root)
			}
		}
		c.folded = roots[c] != nil
		if !c.folded && listed[c] {
			roots[c] = []*Change{c}
		}
	}
	for _, c := range r.Changes {
		for _, root := range roots[c] {
			if root != c {
				root.Dependents = append(root.Dependents, c)
			}
		}
	}
	rank := func(c *Change) int {
		if c.IsRoot() {
			return 0
		}
		return 1 + slices.Index([]Kind{Changed, Renamed, Extended, Incomparable, Removed, Added}, c.Kind)
	}
	slices.SortStableFunc(r.Changes, func(a, b *Change) int {
		return cmp.Or(rank(a)-rank(b), len(b.Dependents)-len(a.Dependents), strings.Compare(a.Name, b.Name))
	})
}

// Trigger is a kind of change that can fail a comparison.
type Trigger string

// The triggers.
const (
	// OnAny is a changed layout, or a snapshot's type that is gone or cannot be compared.
	OnAny          Trigger = "any"
	OnGrowth       Trigger = "growth"
	OnRemoved      Trigger = "removed"
	OnIncomparable Trigger = "incomparable"
	OnNothing      Trigger = "nothing"
)

// Triggers lists all triggers, the default first.
var Triggers = []Trigger{OnAny, OnGrowth, OnRemoved, OnIncomparable, OnNothing}

// Fails reports whether any change sets off one of the triggers.
func (r *Result) Fails(triggers []Trigger) bool {
	return slices.ContainsFunc(r.Changes, func(c *Change) bool { return slices.ContainsFunc(triggers, c.setsOff) })
}

func (c *Change) setsOff(trigger Trigger) bool {
	switch trigger {
	case OnAny:
		return c.Kind == Changed || c.FromSnapshot
	case OnGrowth:
		return c.Kind == Changed && c.New.Layout.Size > c.Old.Layout.Size
	case OnRemoved:
		return c.Kind == Removed
	case OnIncomparable:
		return c.Kind == Incomparable
	default:
		return false
	}
}
