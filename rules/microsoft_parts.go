package rules

import (
	"slices"

	"github.com/structlens/structlens/model"
)

// Interchangeable reports whether a trial is sure to get the same layout with either
// of two shapes as the stand-in for one class, so that a caller need not try both.
// The shapes must have the same size. It is always false on Itanium targets.
func (e *Engine) Interchangeable(t *Trial, a, b *Shape) bool {
	if !e.target.Microsoft() {
		return false
	}
	pack := e.microsoftPack(&t.Decl)
	if a.ownAlignment || b.ownAlignment {
		pack = 0
	}
	sameAlignment := capped(a.Align, pack) == capped(b.Align, pack) && a.Required == b.Required && a.ownAlignment == b.ownAlignment
	if !sameAlignment || a.endsWithEmpty != b.endsWithEmpty {
		return false
	}
	return len(t.Decl.Bases) == 0 || sameAsMicrosoftBase(a, b)
}

func sameAsMicrosoftBase(a, b *Shape) bool {
	if a.BaseSize != b.BaseSize || a.Empty != b.Empty || a.leadsWithEmpty != b.leadsWithEmpty {
		return false
	}
	sameVtordisp := func(a, b model.VirtualBase) bool { return a.Vtordisp == b.Vtordisp }
	return slices.Equal(a.virtualBases, b.virtualBases) && slices.EqualFunc(a.Layout.VirtualBases, b.Layout.VirtualBases, sameVtordisp)
}

// HeedsEmptyBases reports whether __declspec(empty_bases) could change a shape.
func (s *Shape) HeedsEmptyBases() bool {
	leads := func(base *Shape) bool { return base.Empty || base.leadsWithEmpty }
	return s.Empty || slices.ContainsFunc(s.bases, leads) || slices.ContainsFunc(s.virtualBases, leads)
}
