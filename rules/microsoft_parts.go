package rules

import (
	"slices"

	"github.com/structlens/structlens/model"
)

// Interchangeable reports whether two shapes of one class are sure to give a trial
// the same layout, which saves trying both.
func (e *Engine) Interchangeable(t *Trial, a, b *Shape) bool {
	if !e.target.Microsoft() {
		return false
	}
	pack := e.microsoftPack(&t.Decl)
	if a.ownAlignment || b.ownAlignment {
		pack = 0
	}
	if capped(a.Align, pack) != capped(b.Align, pack) || a.Required != b.Required || a.ownAlignment != b.ownAlignment || a.endsWithEmpty != b.endsWithEmpty {
		return false
	}
	return len(t.Decl.Bases) == 0 || a.BaseSize == b.BaseSize && a.Empty == b.Empty && a.leadsWithEmpty == b.leadsWithEmpty &&
		slices.Equal(a.virtualBases, b.virtualBases) &&
		slices.EqualFunc(a.Layout.VirtualBases, b.Layout.VirtualBases, func(a, b model.VirtualBase) bool { return a.Vtordisp == b.Vtordisp })
}

// HeedsEmptyBases reports whether __declspec(empty_bases) could change a shape.
func (s *Shape) HeedsEmptyBases() bool {
	leads := func(base *Shape) bool { return base.Empty || base.leadsWithEmpty }
	return s.Empty || slices.ContainsFunc(s.bases, leads) || slices.ContainsFunc(s.virtualBases, leads)
}
