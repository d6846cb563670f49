package compare

import (
	"slices"

	"github.com/structlens/structlens/model"
)

// AlignmentRange returns the least and the most alignment that a type can have, given all
// that debug info leaves out.
func (a *Auditor) AlignmentRange(t *Type) (least, most model.Bytes) {
	// An attribute on the typedef that names a record counts for all who use that name.
	for _, typedef := range a.Program.Lookup(model.Typedef, t.Name) {
		if align := typedef.Type.Align; t.NamedByTypedef && align != 0 {
			return align, align
		}
	}
	if t.Layout.Align != 0 {
		return t.Layout.Align, t.Layout.Align
	}
	least, most = 1, max(t.Layout.Size&-t.Layout.Size, 1)
	if !t.Verdict.IsExplained() {
		return least, most
	}
	least = slices.Min(t.Alignments)
	if t.Decl.Producer.RecordsAlignment(t.Target) {
		return least, slices.Max(t.Alignments)
	}
	return least, max(most, slices.Max(t.Alignments))
}
