package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// hazard is the alignment that an object needs for the vptrs and the atomics in
// it. One that is misaligned within the object already has been reported there,
// and counts no more.
type hazard struct {
	vptr, atomic model.Bytes
}

// misaligned is a field that lies where it should not.
type misaligned struct {
	model.Field
	needs model.Bytes
}

// inspectAlignment finds what the record's packing misaligns.
func (a *Auditor) inspectAlignment(t *Type) {
	var vptr, atomic, plain []misaligned
	check := func(list *[]misaligned, need *model.Bytes, align model.Bytes, field *model.Field) {
		if align > 1 && field.Offset%align.Bits() != 0 {
			*list = append(*list, misaligned{*field, align})
		} else {
			*need = max(*need, align)
		}
	}
	for field := range t.Flattener.EachField(t.Record, true) {
		if field.Offset == model.Unknown || field.Member != nil && field.Member.BitField {
			continue
		}
		h := a.hazardOf(&field)
		check(&vptr, &t.hazard.vptr, h.vptr, &field)
		check(&atomic, &t.hazard.atomic, h.atomic, &field)
		if t.Target.StrictAlignment && field.Member != nil && t.Verdict != fit.Natural && h == (hazard{}) {
			check(&plain, new(model.Bytes), a.naturalAlignment(t, field.Type), &field)
		}
	}
	if size := t.Layout.Size; size.IsAlignment() && size <= 2*t.Target.Pointer && isAtomicClass(t.Name) {
		t.hazard.atomic = max(t.hazard.atomic, min(size, a.atomicLimit(t)))
	}
	t.reportMisaligned(MisalignedVPtr, "a vptr", vptr, &t.hazard.vptr)
	t.reportMisaligned(MisalignedAtomic, "an atomic", atomic, &t.hazard.atomic)
	if len(plain) > 0 {
		t.reportMisaligned(MisalignedMember, "what a pointer cannot safely reach on "+t.Target.Name, plain, new(model.Bytes))
	}
}

func (t *Type) reportMisaligned(rule Rule, what string, fields []misaligned, need *model.Bytes) {
	const listed = 3
	switch {
	case len(fields) > 0:
		slices.SortStableFunc(fields, func(a, b misaligned) int { return model.CompareOffsets(a.Field, b.Field) })
		var places []string
		for _, field := range fields[:min(len(fields), listed)] {
			places = append(places, fmt.Sprintf("%s at %d (needs %d)", label(field.Field), field.Offset.Floor(), field.needs))
		}
		if len(fields) > listed {
			places = append(places, fmt.Sprintf("%d more", len(fields)-listed))
		}
		t.find(rule, Warning, "packing misaligns "+what+": "+prose.Join(places, "and"))
	case *need > 1 && t.Layout.Size%*need != 0 && t.Verdict.IsExplained():
		t.find(rule, Warning, fmt.Sprintf("packing misaligns %s in an array: size %d is no multiple of %d", what, t.Layout.Size, *need))
		*need = 0
	}
}

func label(field model.Field) string {
	switch {
	case field.Member != nil:
		return field.Member.Label()
	case field.Kind.IsBase():
		return "base " + field.Name
	default:
		return field.Name
	}
}

func (a *Auditor) hazardOf(field *model.Field) (h hazard) {
	if field.Type == nil {
		if field.Kind == model.FieldVPtr {
			h.vptr = min(field.Size.Floor(), a.Program.Target.MaxScalarAlign)
		}
		return h
	}
	elem, count := field.Type.Element()
	if elem.Record != nil {
		h = a.Type(elem.Record).hazard
	}
	// A base's virtual bases are not in it, and are checked as fields of their own.
	if field.Kind.IsBase() && elem.Record != nil && len(a.solver.Layout(elem.Record).VirtualBases) > 0 {
		h.atomic = 0
	}
	if !field.Type.IsAtomic() {
		return h
	}
	if size := field.Size.Floor() / model.Bytes(max(count, 1)); size.IsAlignment() {
		h.atomic = max(h.atomic, min(size, a.Program.Target.MaxAtomicSize, a.Program.Target.MaxScalarAlign))
	}
	return h
}

// atomicLimit returns the most that an atomic class needs. A C struct such as
// the kernel's atomic64_t is accessed as a plain integer.
func (a *Auditor) atomicLimit(t *Type) model.Bytes {
	if t.Decl.Language == model.C {
		return t.Target.Align64
	}
	return min(t.Target.MaxAtomicSize, t.Target.MaxScalarAlign)
}

var atomicClasses = []string{"atomic_t", "atomic64_t", "atomic_long_t"}

func isAtomicClass(name string) bool {
	if rest, ok := strings.CutPrefix(name, "std::"); ok {
		return strings.HasPrefix(model.Unqualified(rest), "atomic<")
	}
	return slices.Contains(atomicClasses, name)
}

// naturalAlignment returns what the code that is handed a pointer to a member
// of that type expects. A type that may be packed itself expects nothing.
func (a *Auditor) naturalAlignment(t *Type, of *model.Type) model.Bytes {
	x, err := a.solver.Engine.Measure(a.solver.Engine.TrialOf(t.Record), of)
	if err != nil || of.Stored() != nil && slices.Contains(a.Type(of.Stored()).Pack, 1) {
		return 1
	}
	return min(x.Align, x.Natural)
}
