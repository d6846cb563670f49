package compare

import (
	"slices"

	"github.com/structlens/structlens/model"
)

// AlignmentBound returns the most alignment that a type can have, and whether it is sure to
// have just that. Holes prove no least one: a packed type may fill them with unnamed bit-fields.
func (a *Auditor) AlignmentBound(t *Type) (most model.Bytes, isExact bool) {
	// An attribute on the typedef that names a record counts for all who use that name.
	for _, typedef := range a.Program.Lookup(model.Typedef, t.Name) {
		if align := typedef.Type.Align; t.NamedByTypedef && align != 0 {
			return align, true
		}
	}
	if t.Layout.Align != 0 {
		return t.Layout.Align, true
	}
	// Where attributes are not recorded, only the size limits them.
	most = t.Layout.Size & -t.Layout.Size
	switch {
	case t.Verdict.IsExplained() && t.Decl.Producer.RecordsAlignment(t.Target):
		most = slices.Max(t.Alignments)
	case t.Verdict.IsExplained():
		most = max(most, slices.Max(t.Alignments))
	case most == 0:
		most = model.MaxSize
	}
	return most, most == 1
}
