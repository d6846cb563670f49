package compare

import (
	"slices"

	"github.com/structlens/structlens/model"
)

// Part names a member, a base or a hidden pointer. The zero Part is the whole record.
type Part struct {
	Kind model.FieldKind
	Name string
}

func partOf(field *model.Field) Part {
	if field.Member != nil {
		return Part{field.Kind, field.Member.Label()}
	}
	return Part{field.Kind, field.Name}
}

// Quantity is what a Difference measures.
type Quantity uint8

// The quantities.
const (
	Offset Quantity = iota
	Size
	Alignment
)

// Difference is a figure as it is observed, and as the plain rules predict it.
type Difference struct {
	Quantity            Quantity
	Of                  Part
	Observed, Predicted model.Bits // Unknown if the part is absent
	HasVPtr             bool       // the part is a vptr, or starts with one
}

// SideBySide pairs each observed offset, the size and the alignment with its prediction.
func (t *Type) SideBySide() (pairs []Difference) {
	observed, predicted := t.Layout, t.Predicted
	for _, kind := range []model.FieldKind{model.FieldVPtr, model.FieldVBPtr} {
		want, got := observed.OwnPointer(kind), predicted.OwnPointer(kind)
		if want != model.Unknown || got != model.Unknown {
			pairs = append(pairs, Difference{Offset, Part{kind, kind.String()}, want.Bits(), got.Bits(), kind == model.FieldVPtr})
		}
	}
	base := func(class *model.Type, want, got model.Bytes) {
		hasVPtr := startsWithVPtr(t.Flattener.Layouts, class.Record)
		pairs = append(pairs, Difference{Offset, Part{model.FieldBase, class.Name}, want.Bits(), got.Bits(), hasVPtr})
	}
	for i, b := range t.Decl.Bases {
		if !b.Virtual {
			base(b.Type, observed.Bases[i], predicted.Bases[i])
		}
	}
	for i := range t.Decl.Members {
		member := Part{model.FieldMember, t.Decl.Members[i].Label()}
		want, got := observed.Members[i], predicted.Members[i]
		pairs = append(pairs, Difference{Offset, member, want.Offset, got.Offset, false})
		if want.Align != 0 && got.Align != 0 && want.Align != got.Align {
			pairs = append(pairs, Difference{Alignment, member, want.Align.Bits(), got.Align.Bits(), false})
		}
	}
	for _, b := range observed.VirtualBases {
		if got := predicted.VirtualBase(b.Type); b.FromTable && got != nil {
			base(b.Type, b.Offset, got.Offset)
		}
	}
	pairs = append(pairs, Difference{Quantity: Size, Observed: observed.Size.Bits(), Predicted: predicted.Size.Bits()})
	if observed.Align != 0 {
		pairs = append(pairs, Difference{Quantity: Alignment, Observed: observed.Align.Bits(), Predicted: predicted.Align.Bits()})
	}
	return pairs
}

// Differences returns the pairs of SideBySide that differ.
func (t *Type) Differences() []Difference {
	return slices.DeleteFunc(t.SideBySide(), func(d Difference) bool { return d.Observed == d.Predicted })
}

// startsWithVPtr follows the bases at offset zero, down to one with a hidden pointer.
func startsWithVPtr(layoutOf model.Layouts, r *model.Record) bool {
	for r != nil && len(layoutOf(r).Pointers) == 0 {
		var first *model.Record
		for i, base := range r.Decl.Bases {
			if r.Layout.Bases[i] == 0 && base.Type.Record != nil && (first == nil || layoutOf(first).BaseSize == 0) {
				first = base.Type.Record
			}
		}
		r = first
	}
	return r != nil && layoutOf(r).Pointers[0].Kind == model.FieldVPtr
}
