package diff

import "slices"

// Trigger is a kind of change that can fail a comparison.
type Trigger string

// The triggers.
const (
	// OnAny is a changed type, or a snapshot's type that is gone or cannot be compared.
	OnAny    Trigger = "any"
	OnMoved  Trigger = "moved"
	OnGrowth Trigger = "growth"
	// OnRenamed and OnExtended each add a kind to OnAny.
	OnRenamed      Trigger = "renamed"
	OnExtended     Trigger = "extended"
	OnRemoved      Trigger = "removed"
	OnIncomparable Trigger = "incomparable"
	OnNothing      Trigger = "nothing"
)

// Triggers lists all triggers, the default first.
var Triggers = []Trigger{OnAny, OnMoved, OnGrowth, OnRenamed, OnExtended, OnRemoved, OnIncomparable, OnNothing}

// Fails reports whether any change that is not accepted sets off one of the triggers.
func (r *Result) Fails(triggers []Trigger) bool {
	return slices.ContainsFunc(r.Changes, func(c *Change) bool { return c.Accepted == "" && slices.ContainsFunc(triggers, c.setsOff) })
}

func (c *Change) setsOff(trigger Trigger) bool {
	switch trigger {
	case OnAny:
		return c.Kind == Changed || c.FromSnapshot
	case OnMoved:
		return c.Kind == Changed && c.moved
	case OnGrowth:
		return c.Kind == Changed && c.New.Layout.Size > c.Old.Layout.Size
	case OnRenamed:
		return c.Kind == Renamed || c.setsOff(OnAny)
	case OnExtended:
		return c.Kind.IsHarmless() && c.extended || c.setsOff(OnAny)
	case OnRemoved:
		return c.Kind == Removed
	case OnIncomparable:
		return c.Kind == Incomparable
	default:
		return false
	}
}
