package pdbread

import (
	"slices"

	"github.com/structlens/structlens/model"
)

// virtualBase is a direct or indirect virtual base, as a field list gives it.
type virtualBase struct {
	class       *model.Type
	vbptr, slot int64
}

func hasVirtualBases(r *model.Record) bool { return r != nil && len(r.Layout.VirtualBases) > 0 }

// addVirtualBases adds the vbptr, if the class has one of its own, and reads the
// offsets of its virtual bases where there is a table.
func (b *recordBuilder) addVirtualBases(head *tagged) {
	r := b.record
	if b.Itanium || len(r.Decl.Bases) == 0 {
		return
	}
	if r.Decl.Producer.Compiler != model.Clang {
		b.restoreBaseOrder()
	}
	shared := b.inheritVirtualBases()
	if len(b.virtualBases) == 0 {
		return
	}
	if vbptr := model.Bytes(b.virtualBases[0].vbptr); !shared && vbptr >= 0 && vbptr < r.Layout.Size {
		r.Layout.Pointers = append(r.Layout.Pointers, model.Pointer{Kind: model.FieldVBPtr, Offset: vbptr, Size: b.Pointer})
	}
	r.Layout.VirtualBases = make([]model.VirtualBase, len(b.virtualBases))
	for i, base := range b.virtualBases {
		r.Layout.VirtualBases[i] = model.VirtualBase{Type: base.class, Offset: model.Unknown}
	}
	b.vbSlots[r] = b.virtualBases
	if len(b.vbtables) == 0 {
		return
	}
	b.keys[r] = string(head.key)
	table := b.mainTable()
	for i, base := range b.virtualBases {
		if base.slot <= 0 || base.slot >= int64(len(table)/4) || base.class.Record == nil {
			continue
		}
		fromVBPtr := int32(le.Uint32(table[4*base.slot:]))
		if offset := model.Bytes(base.vbptr + int64(fromVBPtr)); offset >= 0 && offset <= r.Layout.Size {
			r.Layout.VirtualBases[i].Offset, r.Layout.VirtualBases[i].FromTable = offset, true
		}
	}
}

func (b *recordBuilder) listVirtualBase(base virtualBase) {
	listed := func(v virtualBase) bool { return model.SameClass(v.class, base.class) }
	if len(b.virtualBases) <= model.MaxVirtualBases && !slices.ContainsFunc(b.virtualBases, listed) {
		b.virtualBases = append(b.virtualBases, base)
	}
}

// inheritVirtualBases adds those that clang leaves out because they are direct
// bases as well, and puts all in the order of their offsets. It reports whether
// a base holds, or may hold, the vbptr.
func (b *recordBuilder) inheritVirtualBases() (shared bool) {
	r, listed := b.record, b.virtualBases
	b.virtualBases = nil
	for i, base := range r.Decl.Bases {
		class := base.Type.Record
		// The class extends the table of the base that it shares the vbptr with.
		if !shared && !base.Virtual && (class == nil || hasVirtualBases(class)) {
			shared = true
			for _, inherited := range b.vbSlots[class] {
				inherited.vbptr += int64(r.Layout.Bases[i])
				listed = append(listed, inherited)
			}
		}
		for _, inherited := range b.vbSlots[class] {
			b.listVirtualBase(virtualBase{class: inherited.class})
		}
		if base.Virtual {
			b.listVirtualBase(virtualBase{class: base.Type})
		}
	}
	free := int64(1)
	for i := 0; i < len(b.virtualBases) && len(listed) > 0; i++ {
		base := &b.virtualBases[i]
		if j := slices.IndexFunc(listed, func(v virtualBase) bool { return model.SameClass(v.class, base.class) }); j >= 0 {
			*base = listed[j]
			continue
		}
		for slices.ContainsFunc(listed, func(v virtualBase) bool { return v.slot == free }) {
			free++
		}
		base.vbptr, base.slot = listed[0].vbptr, free
		free++
	}
	for _, base := range listed { // those behind a base that is only declared
		b.listVirtualBase(base)
	}
	return shared
}

// restoreBaseOrder undoes MSVC's listing of virtual bases after the others. It
// lists them in the order of their offsets, which follows the declaration.
func (b *recordBuilder) restoreBaseOrder() {
	r := b.record
	rank := func(t *model.Type) int {
		return slices.IndexFunc(b.virtualBases, func(v virtualBase) bool { return model.SameClass(v.class, t) })
	}
	for i := 0; i < min(len(r.Decl.Bases), model.MaxVirtualBases); i++ {
		base := r.Decl.Bases[i]
		if !base.Virtual {
			continue
		}
		own := rank(base.Type)
		to := slices.IndexFunc(r.Decl.Bases[:i], func(earlier model.Base) bool {
			return !earlier.Virtual && earlier.Type.Record != nil && earlier.Type.Record.Layout.VirtualBase(base.Type) == nil &&
				slices.ContainsFunc(earlier.Type.Record.Layout.VirtualBases, func(v model.VirtualBase) bool { return rank(v.Type) > own })
		})
		if to >= 0 {
			r.Decl.Bases = slices.Insert(slices.Delete(r.Decl.Bases, i, i+1), to, base)
			r.Layout.Bases = slices.Insert(slices.Delete(r.Layout.Bases, i, i+1), to, model.Unknown)
		}
	}
}
