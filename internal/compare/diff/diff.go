// Package diff compares the layouts of two builds, and finds the cause of each
// change.
package diff

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/lists"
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

// Kinds lists all kinds, the gravest first.
var Kinds = []Kind{Changed, Renamed, Extended, Incomparable, Removed, Added}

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

	// Roots are the listed changes from which it only follows.
	Roots []*Change
	// IsEnum is set for an enum. Old and New are then records with it as their one member.
	IsEnum bool
	// Accepted is the reason that the policy gives for accepting the change, if it does.
	Accepted string

	moved        bool      // an offset, a size or a slot differs, here or in a part
	extended     bool      // something harmless is new
	changesSlots bool      // a virtual slot, its own or inherited, holds something else
	heldEnums    []*Change // of the enums that its members hold
}

// Either returns the type from the newer side that has it.
func (c *Change) Either() *compare.Type { return cmp.Or(c.New, c.Old) }

// IsRoot reports whether the change is one that no other listed change explains.
func (c *Change) IsRoot() bool { return c.Kind == Changed && c.Roots == nil }

// IsSystem reports whether the change is to a system type, and changes no type of the user's.
func (c *Change) IsSystem() bool {
	return c.Either().System && !slices.ContainsFunc(c.Dependents, func(holder *Change) bool { return !holder.Either().System })
}

// Pair is one type in both builds.
type Pair struct{ Old, New *model.Record }

// causes yields the changes from which this one only follows.
func (c *Change) causes() iter.Seq[*Change] {
	onlyEnums := c.Kind.IsHarmless() && len(c.Details) == len(c.heldEnums)
	if c.Cause != CauseMemberType && !onlyEnums {
		return slices.Values([]*Change{})
	}
	enums := slices.DeleteFunc(slices.Clone(c.heldEnums), func(enum *Change) bool { return (enum.Kind == Changed) != (c.Kind == Changed) })
	return slices.Values(slices.Concat(c.Parts, enums))
}

// Fold lists each change that only follows from others under those, and puts the root
// causes first.
func Fold(changes []*Change) {
	listed := map[*Change]bool{}
	for _, c := range changes {
		listed[c] = true
	}
	roots := map[*Change][]*Change{}
	for c := range model.PostOrder((*Change).causes, changes...) {
		for part := range c.causes() {
			for _, root := range roots[part] {
				roots[c] = lists.AppendOnce(roots[c], root)
			}
		}
		c.Roots = roots[c]
		if c.Roots == nil && listed[c] {
			roots[c] = []*Change{c}
		}
	}
	for _, c := range changes {
		for _, root := range c.Roots {
			root.Dependents = append(root.Dependents, c)
		}
	}
	rank := func(c *Change) int {
		if c.IsRoot() {
			return 0
		}
		return 1 + slices.Index(Kinds, c.Kind)
	}
	slices.SortStableFunc(changes, func(a, b *Change) int {
		return cmp.Or(rank(a)-rank(b), len(b.Dependents)-len(a.Dependents), strings.Compare(a.Name, b.Name))
	})
}
