package check

import (
	"iter"

	"github.com/structlens/structlens/model"
)

// x87Bits is how much of a long double in that format holds its value.
const x87Bits = 80

// anyPadding finds bytes that assigning every member would leave unwritten.
func (r *holding) anyPadding() Breach {
	if r.subject.Object.Nested > 0 {
		return r.nestedPadding()
	}
	// Nested padding counts a byte of a union only if every branch leaves it unwritten.
	for part := range model.PostOrder(storedParts, placedPart{Record: r.subject.Record}) {
		if breach := r.unwrittenIn(part); breach != nil {
			return breach
		}
	}
	return unless(!r.subject.Object.NestedPartial, PaddingUnseen)
}

func (r *holding) nestedPadding() Breach {
	t := r.subject
	breach := HasNestedPadding{Total: t.Object.Nested, FirstHole: model.Unknown}
	if len(t.Object.Holes) > 0 {
		breach.FirstHole = t.Object.Holes[0].Offset.Floor()
		return breach
	}
	for _, m := range t.Decl.Members {
		if part := m.Type.Stored(); part != nil && r.auditor.Type(part).Object.Nested > 0 {
			breach.Member = m.Label()
			break
		}
	}
	return breach
}

// placedPart is a record, and the name of a member that holds it.
type placedPart struct {
	*model.Record
	member string
}

func storedParts(p placedPart) iter.Seq[placedPart] {
	return func(yield func(placedPart) bool) {
		for _, base := range p.Decl.Bases {
			if base.Type.Record != nil && !yield(placedPart{Record: base.Type.Record}) {
				return
			}
		}
		for _, m := range p.Decl.Members {
			if elem, count := m.Type.Element(); elem.Record != nil && count > 0 && !yield(placedPart{elem.Record, m.Name}) {
				return
			}
		}
	}
}

func (r *holding) unwrittenIn(part placedPart) Breach {
	t := r.auditor.Type(part.Record)
	for i, m := range t.Decl.Members {
		size := t.Layout.Members[i].Size
		elem, count := m.Type.Element()
		if elem.Kind == model.KindComplex {
			elem = elem.Elem
		}
		found := Unwritten{Holder: part.member, Member: m.Label()}
		switch {
		case count == 0 || size == model.Unknown || m.IsUnnamedBitField():
		case elem.Format == model.X87 && elem.Size.Bits() > x87Bits:
			found.Kind, found.Bits = InLongDouble, size-size/elem.Size.Bits()*x87Bits
		case t.Decl.Kind != model.Union:
		case elem.Record != nil && r.auditor.Type(elem.Record).Object.Nested > 0:
			found.Kind, found.Bits = InBranch, r.auditor.Type(elem.Record).Object.Nested*model.Bits(count)
		case size > 0:
			found.Kind, found.Bits = AfterBranch, t.Layout.Size.Bits()-size
		}
		if found.Bits > 0 {
			return found
		}
	}
	return nil
}
