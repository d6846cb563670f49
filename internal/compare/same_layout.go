package compare

import (
	"iter"
	"slices"

	"github.com/structlens/structlens/model"
)

// SameLayout reports whether two layouts of one declaration agree in every
// offset and size, at any depth.
func SameLayout(a, b *Type) bool {
	type pair struct{ a, b *model.Record }
	fieldsOf := func(p pair) (_, _ []model.Field) { return a.Flattener.Fields(p.a, true), b.Flattener.Fields(p.b, true) }
	sameField := func(x, y model.Field) bool {
		samePlace := x.Kind == y.Kind && x.Name == y.Name && x.Offset == y.Offset && (x.Size == y.Size || x.Kind.IsBase())
		return samePlace && (x.Type == nil || (x.Type.Stored() == nil) == (y.Type.Stored() == nil))
	}
	parts := func(p pair) iter.Seq[pair] {
		var pairs []pair
		x, y := fieldsOf(p)
		for i := range min(len(x), len(y)) {
			if sameField(x[i], y[i]) && x[i].Type != nil && x[i].Type.Stored() != nil {
				pairs = append(pairs, pair{x[i].Type.Stored(), y[i].Type.Stored()})
			}
		}
		return slices.Values(pairs)
	}
	for p := range model.PostOrder(parts, pair{a.Record, b.Record}) {
		x, y := fieldsOf(p)
		if p.a.Layout.Size != p.b.Layout.Size || !slices.EqualFunc(x, y, sameField) {
			return false
		}
	}
	return true
}
