package fit

import (
	"slices"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// completeFromReading gives the fit the recorded layout, with what the best reading
// adds to it.
func (f *Fit) completeFromReading(r *model.Record) {
	predicted := &f.Best.Shape.Layout
	f.Layout = r.Layout
	f.Layout.BaseSize = predicted.BaseSize
	f.Layout.Pointers = predicted.Pointers
	f.Layout.Members = f.Best.Placements()
	f.Layout.VirtualBases = slices.Clone(predicted.VirtualBases)
	for i := range f.Layout.VirtualBases {
		base := &f.Layout.VirtualBases[i]
		if recorded := r.Layout.VirtualBase(base.Type); recorded != nil && recorded.FromTable {
			base.FromTable = true
		} else if doubt, ok := f.doubtAboutVirtualBase(i); ok {
			base.Offset, base.Vtordisp = model.Unknown, false
			f.Remarks = append(f.Remarks, Remark{Kind: doubt, Subject: base.Type.Name})
		}
	}
}

// doubtAboutVirtualBase looks for a reading that is as likely as the best and puts
// a virtual base elsewhere, and says how the two differ.
func (f *Fit) doubtAboutVirtualBase(i int) (RemarkKind, bool) {
	best := f.Best
	for _, other := range f.Readings {
		if other.Shape.Layout.VirtualBases[i].Offset == best.Shape.Layout.VirtualBases[i].Offset {
			continue
		}
		if best.IsPacked() && other.IsPacked() {
			return VirtualBaseDependsOnPack, true
		}
		if best.IsPacked() && other.Trial.Dialect.Vtordisp != best.Trial.Dialect.Vtordisp {
			return VirtualBaseDependsOnAssumption, true
		}
		// An unnamed bit-field is rarer than the other causes of the same cost.
		moreFillers := len(other.Trial.Decl.Members) > len(best.Trial.Decl.Members)
		if f.Verdict == Adjusted && other.cost() == best.cost() && !moreFillers {
			return VirtualBaseDependsOnAssumption, true
		}
	}
	return 0, false
}

// completeWithoutReading gives the fit the recorded layout, with the sizes of its
// members. It returns the shape that the record shows to those that hold it.
func (s *Solver) completeWithoutReading(r *model.Record, f *Fit) *rules.Shape {
	f.alignments.add(r.Layout.Align)
	f.Layout = r.Layout
	layout := &f.Layout
	layout.Members = slices.Clone(layout.Members)
	trial, align := s.Engine.TrialOf(r), s.Engine.Target().Pointer
	for i, m := range r.Decl.Members {
		size := m.Type.RecordedSize()
		elem, _ := m.Type.Element()
		// For a foreign record the rules are a last resort, and say nothing of its enums.
		if f.Verdict != Foreign || size == model.Unknown && elem.Kind != model.KindEnum {
			if extent, err := s.Engine.Measure(trial, m.Type); err == nil {
				size = extent.Size
				align = max(align, extent.Align)
			}
		}
		if layout.Members[i].Size == model.Unknown {
			layout.Members[i].Size = size.Bits()
		}
	}
	// A virtual base has a known offset only where a table gave it.
	layout.VirtualBases = slices.Clone(layout.VirtualBases)
	for _, base := range r.Decl.VirtualBaseTypes() {
		if layout.VirtualBase(base) == nil {
			layout.VirtualBases = append(layout.VirtualBases, model.VirtualBase{Type: base, Offset: model.Unknown})
		}
	}
	layout.BaseSize = layout.Size
	if len(r.Decl.Members)+len(r.Decl.Bases)+len(layout.Pointers) == 0 {
		layout.BaseSize = 0
	}
	return f.roughShape(r, align)
}

// roughShape returns a shape of the observed size for a record that no reading
// reproduces. The estimate of its alignment serves if there is no prediction.
func (f *Fit) roughShape(r *model.Record, estimate model.Bytes) *rules.Shape {
	size := f.Layout.Size
	shape := rules.Opaque(r, size, estimate)
	if f.Best != nil {
		*shape = *f.Best.Shape
		if shape.Size != size && len(f.Layout.VirtualBases) == 0 {
			shape.BaseSize, shape.DataSize = size, size
		}
		shape.Size = size
	}
	align := f.Layout.Align
	if align == 0 {
		align = min(shape.Align, max(size.MostAlignment(), 1))
	}
	shape.Align, shape.BaseAlign = align, align
	shape.NaturalAlign = min(align, shape.NaturalAlign)
	return shape
}
