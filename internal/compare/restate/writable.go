package restate

import (
	"slices"

	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/rules"
)

const (
	constructor = model.ProvidedConstructor | model.ProvidedDefaultOrCopy
	written     = constructor | model.ProvidedCopyOrMove | model.ProvidedDestructor | model.ProvidedCopyAssignment
)

// makeWritable rids a trial of what the language lacks, and of what needs a compiler
// option. It reports whether that could change the layout.
func (d *Definitions) makeWritable(t *rules.Trial) (changed bool) {
	usual := t.Dialect
	usual.AlignDouble, usual.VectorUnit, usual.PackStruct = false, false, 0
	changed = t.Decl.Language != d.Language || t.Dialect != usual
	t.Decl.Language, t.Dialect = d.Language, usual
	t.Decl.Special = d.writtenSpecials(t)
	isAtomic := func(m model.Member) bool { return m.Type.IsAtomic() }
	if d.Language == model.C || !slices.ContainsFunc(t.Decl.Members, isAtomic) {
		return changed
	}
	t.Decl.Members = slices.Clone(t.Decl.Members)
	for i := range t.Decl.Members {
		t.Decl.Members[i].Type = withoutAtomic(t.Decl.Members[i].Type)
	}
	return true
}

// writtenSpecials puts a constructor in place of the special members whose effect on
// layout depends on the compiler.
func (d *Definitions) writtenSpecials(t *rules.Trial) model.Special {
	all := t.Decl.Special
	if all == 0 || d.Language == model.C {
		return 0
	}
	kept, matters := all&written, t.Dialect.NonPOD
	switch {
	case d.Target.Microsoft():
		matters = model.ProvidedConstructor | model.DefaultedConstructor | model.DefaultedDestructor
	case d.Target.TailPaddingPOD11:
		matters = model.ProvidedDefaultOrCopy | model.ProvidedMoveAssignment | model.MemberInitializer
		kept &^= model.ProvidedConstructor
	}
	// Where a class is known to be passed by value, these were "= default".
	if t.Decl.Passing == model.ByValue {
		kept &^= model.ProvidedDestructor | model.ProvidedCopyOrMove
	}
	// A constructor stands in for each one that matters and is not written as itself.
	writtenAsItself := kept &^ constructor
	if all&matters&^writtenAsItself != 0 {
		kept |= constructor
	}
	return kept
}

func withoutAtomic(t *model.Type) *model.Type {
	if !t.IsAtomic() {
		return t
	}
	if t.Kind == model.KindAtomic {
		return t.Elem
	}
	copied := *t
	copied.Elem = withoutAtomic(t.Elem)
	return &copied
}

// IsWritable reports whether some type of the language is known to take the room of t.
func (d *Definitions) IsWritable(t *model.Type) bool { return !d.isUnwritable(model.Member{Type: t}) }

func (d *Definitions) isUnwritable(m model.Member) bool {
	switch elem, _ := m.Type.Element(); elem.Kind {
	case model.KindScalar:
		return d.ScalarName(elem) == ""
	case model.KindComplex, model.KindVector:
		return d.ScalarName(elem.Elem.Underlying()) == ""
	case model.KindEnum:
		return d.IntegerName(elem.RecordedSize(), elem.Sign) == ""
	case model.KindPointer, model.KindReference, model.KindRValueReference:
		return elem.Size != 0 && elem.Size != d.Target.Pointer
	case model.KindMemberPointer:
		return d.Language == model.C || d.Target.Microsoft() && !d.hasUsualSize(elem)
	default:
		return !m.Type.IsDefined()
	}
}

// hasUsualSize reports whether a member pointer is as large as the bases of its class make it.
func (d *Definitions) hasUsualSize(pointer *model.Type) bool {
	if class := pointer.Class.Underlying().Record; class != nil && !d.fitOf(class).Verdict.IsExplained() {
		return false
	}
	unsized := *pointer
	unsized.Size = 0
	extent, err := d.engine.Measure(&rules.Trial{}, &unsized)
	return err == nil && (pointer.Size == 0 || pointer.Size == extent.Size)
}
