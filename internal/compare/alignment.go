package compare

import (
	"cmp"
	"iter"
	"slices"

	"github.com/structlens/structlens/internal/compare/fit"
	"github.com/structlens/structlens/model"
)

// hazard is the alignment that an object needs for the vptrs, atomics and locks in it.
// It leaves out those that are misaligned within the object: they are reported for
// that object, and not again for each type that holds it.
type hazard struct {
	vptr, atomic, lock model.Bytes
}

// survey sorts the parts of a type that need alignment for one reason.
type survey struct {
	misaligned []MisalignedPart
	needs      model.Bytes // the most that the other parts need
}

func (s *survey) add(field *model.Field, needs model.Bytes) {
	if needs > 1 && field.Offset%needs.Bits() != 0 {
		s.misaligned = append(s.misaligned, MisalignedPart{partOf(field), field.Offset.Floor(), needs})
	} else {
		s.needs = max(s.needs, needs)
	}
}

// inspectAlignment finds what the record's packing misaligns.
func (a *Auditor) inspectAlignment(t *Type) {
	var vptrs, atomics, locks, members survey
	membersMatter := (t.Target.StrictAlignment || t.Target.StrictWideAccess) && t.Verdict != fit.Natural
	for field := range t.Flattener.EachField(t.Record, true) {
		if field.Offset == model.Unknown || field.Member != nil && field.Member.BitField {
			continue
		}
		h := a.hazardOf(t, &field)
		vptrs.add(&field, h.vptr)
		atomics.add(&field, h.atomic)
		locks.add(&field, h.lock)
		if membersMatter && field.Member != nil && h == (hazard{}) {
			members.add(&field, a.accessAlignment(t, field.Type))
		}
	}
	size := t.Layout.Size
	if size.IsAlignment() && size <= 2*t.Target.Pointer && primitiveNamed(t.Name) == Atomic {
		atomics.needs = max(atomics.needs, min(size, a.atomicLimit(t)))
	}
	t.hazard.vptr = t.reportMisaligned(Misaligned{Kind: MisalignedVPtr}, vptrs)
	t.hazard.atomic = t.reportMisaligned(Misaligned{Kind: MisalignedAtomic}, atomics)
	t.hazard.lock = t.reportMisaligned(Misaligned{Kind: MisalignedAtomic, Lock: true}, locks)
	if len(members.misaligned) > 0 {
		t.reportMisaligned(Misaligned{Kind: MisalignedMember, Target: t.Target.Name}, members)
	}
}

// reportMisaligned completes and reports a problem, if the survey shows one. It
// returns the alignment that is left for the type's holders to respect.
func (t *Type) reportMisaligned(problem Misaligned, s survey) model.Bytes {
	switch {
	case len(s.misaligned) > 0:
		problem.Parts = s.misaligned
		slices.SortStableFunc(problem.Parts, func(a, b MisalignedPart) int { return cmp.Compare(a.Offset, b.Offset) })
		t.find(Warning, problem)
	case s.needs > 1 && t.Layout.Size%s.needs != 0 && t.Verdict.IsExplained():
		problem.Size, problem.Needs = t.Layout.Size, s.needs
		t.find(Warning, problem)
		return 0
	}
	return s.needs
}

func (a *Auditor) hazardOf(t *Type, field *model.Field) (h hazard) {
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
		h.atomic, h.lock = 0, 0
	}
	if kind := primitiveOf(field.Type); kind == Lock || kind == Condition {
		return hazard{vptr: h.vptr, lock: max(h.atomic, h.lock, a.lockAlignment(t, field.Type))}
	}
	if !field.Type.IsAtomic() {
		return h
	}
	if size := field.Size.Floor() / model.Bytes(max(count, 1)); size.IsAlignment() {
		h.atomic = max(h.atomic, min(size, a.Program.Target.MaxAtomicSize, a.Program.Target.MaxScalarAlign))
	}
	return h
}

// lockAlignment returns what the code that takes a lock expects of its address.
func (a *Auditor) lockAlignment(t *Type, lock *model.Type) model.Bytes {
	x, err := a.solver.Engine.Measure(a.solver.Engine.TrialOf(t.Record), lock)
	if err != nil {
		return 1
	}
	return min(x.Align, x.Natural)
}

// atomicLimit returns the most that an atomic class needs. A C struct such as
// the kernel's atomic64_t is accessed as a plain integer.
func (a *Auditor) atomicLimit(t *Type) model.Bytes {
	if t.Decl.Language == model.C {
		return t.Target.Align64
	}
	return min(t.Target.MaxAtomicSize, t.Target.MaxScalarAlign)
}

// accessAlignment returns the alignment without which an access through a pointer faults.
func (a *Auditor) accessAlignment(t *Type, of *model.Type) model.Bytes {
	switch {
	case t.Target.StrictAlignment:
		return a.naturalAlignment(t, of)
	case holdsWideScalar(of):
		return min(a.naturalAlignment(t, of), t.Target.Pointer)
	default:
		return 1
	}
}

// holdsWideScalar reports whether a type is or holds what ARM loads with VLDR or LDRD.
func holdsWideScalar(of *model.Type) bool {
	parts := func(t *model.Type) iter.Seq[*model.Type] {
		if r := t.Stored(); r != nil {
			return r.Decl.PartTypes()
		}
		return slices.Values([]*model.Type(nil))
	}
	for t := range model.PostOrder(parts, of) {
		if elem, _ := t.Element(); elem.Record == nil && (elem.Scalar.IsFloat() || elem.RecordedSize() >= 8) {
			return true
		}
	}
	return false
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
