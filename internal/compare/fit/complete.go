package fit

import (
	"slices"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

// complete makes the fit's layout from the recorded one, and settles the shape that
// the record shows to others.
func (s *Solver) complete(r *model.Record, f *Fit) {
	f.Layout = r.Layout
	if !f.Verdict.IsExplained() {
		s.completeUnread(r, f)
		f.alignments.add(r.Layout.Align)
		return
	}
	layout, predicted := &f.Layout, &f.Best.Shape.Layout
	f.shape, layout.BaseSize, layout.Pointers = f.Best.Shape, predicted.BaseSize, predicted.Pointers
	layout.Members = f.Best.Placements()
	bases := slices.Clone(predicted.VirtualBases)
	for i := range bases {
		read := layout.VirtualBase(bases[i].Type)
		bases[i].FromTable = read != nil && read.FromTable
		if doubt, ok := f.doubtAboutVirtualBase(i); ok && !bases[i].FromTable {
			bases[i].Offset, bases[i].Vtordisp = model.Unknown, false
			f.Remarks = append(f.Remarks, Remark{Kind: doubt, Subject: bases[i].Type.Name})
		}
	}
	layout.VirtualBases = bases
}

// doubtAboutVirtualBase names what tells apart two readings that are as likely as
// each other and put a virtual base in different places, if there are such. An
// unpacked reading is likelier than the same one under a pack value.
func (f *Fit) doubtAboutVirtualBase(i int) (RemarkKind, bool) {
	for _, other := range f.Readings {
		switch {
		case other.Shape.Layout.VirtualBases[i].Offset == f.Best.Shape.Layout.VirtualBases[i].Offset:
		case f.Best.IsPacked() && other.IsPacked():
			return VirtualBaseDependsOnPack, true
		case f.Best.Trial.Dialect.Vtordisp == rules.VtordispAlways && isMicrosoftStream(other.Trial.Class):
		// An unnamed bit-field is the rarer cause.
		case f.Verdict == Adjusted && other.cost() == f.Best.cost() && len(other.Trial.Decl.Members) <= len(f.Best.Trial.Decl.Members):
			return VirtualBaseDependsOnAssumption, true
		}
	}
	return 0, false
}

// Placements returns where the reading puts each recorded member.
func (r *Reading) Placements() []model.Placement {
	all := r.Shape.Layout.Members
	if len(all) == len(r.Trial.Class.Decl.Members) {
		return all
	}
	var recorded []model.Placement
	for i, place := range all {
		if !isFiller(&r.Trial.Decl.Members[i]) {
			recorded = append(recorded, place)
		}
	}
	return recorded
}

// completeUnread serves a record that no reading reproduces. Its virtual bases
// are known only where a table gave them.
func (s *Solver) completeUnread(r *model.Record, f *Fit) {
	layout, trial := &f.Layout, s.Engine.TrialOf(r)
	layout.Members, layout.VirtualBases = slices.Clone(layout.Members), slices.Clone(layout.VirtualBases)
	align := model.Bytes(1)
	for i := range r.Decl.Members {
		t, place := r.Decl.Members[i].Type, &layout.Members[i]
		size := t.RecordedSize()
		if elem, _ := t.Element(); f.Verdict != Foreign || size == model.Unknown && elem.Kind != model.KindEnum {
			if x, err := s.Engine.Measure(trial, t); err == nil {
				size, align = x.Size, max(align, x.Align)
			}
		}
		if place.Size == model.Unknown {
			place.Size = size.Bits()
		}
	}
	if len(r.Decl.Bases) > 0 {
		for _, base := range r.Decl.VirtualBaseTypes() {
			if layout.VirtualBase(base) == nil {
				layout.VirtualBases = append(layout.VirtualBases, model.VirtualBase{Type: base, Offset: model.Unknown})
			}
		}
	}
	if layout.BaseSize = layout.Size; len(r.Decl.Members)+len(r.Decl.Bases)+len(layout.Pointers) == 0 {
		layout.BaseSize = 0
	}

	f.shape = rules.Opaque(r, layout.Size, max(align, s.Engine.Target().Pointer))
	if f.Best != nil {
		patched := *f.Best.Shape
		if patched.Size != layout.Size && len(layout.VirtualBases) == 0 {
			patched.BaseSize, patched.DataSize = layout.Size, layout.Size
		}
		patched.Size, f.shape = layout.Size, &patched
	}
	if align = layout.Align; align == 0 {
		align = min(f.shape.Align, max(layout.Size&-layout.Size, 1))
	}
	f.shape.Align, f.shape.BaseAlign, f.shape.NaturalAlign = align, align, min(align, f.shape.NaturalAlign)
}
