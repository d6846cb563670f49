package dwarfread

import (
	"bytes"

	"github.com/structlens/structlens/model"
)

const (
	virtualityPure = 2
	// DW_DEFAULTED_in_class, and also the value of a DW_AT_deleted flag.
	defaultedInClass = 1
)

// addMethod notes what a member function means for layout. Implicit ones are
// left out, as only the units that use them list them.
func (b *recordBuilder) addMethod(e *entry, className []byte) {
	if e.flag(slotArtificial) {
		return
	}
	decl, name := &b.record.Decl, b.text(e, slotName)
	either := func(provided, defaulted model.Special) model.Special {
		if e.number(slotVariety) == defaultedInClass {
			return defaulted
		}
		return provided
	}
	switch {
	case len(name) == 0:
		return
	case bytes.Equal(name, className):
		decl.Special |= either(model.ProvidedConstructor, model.DefaultedConstructor)
		if e.flag(slotExplicit) {
			decl.Special |= model.ExplicitConstructor
		}
		if params := b.signature(e).Params; len(params) == 0 || b.ownClassPassing(params) != model.KindVoid {
			decl.Special |= either(model.ProvidedDefaultOrCopy, 0)
		}
	case name[0] == '~':
		decl.Special |= either(model.ProvidedDestructor, model.DefaultedDestructor)
	case string(name) == "operator=":
		switch b.ownClassPassing(b.signature(e).Params) {
		case model.KindVoid:
		case model.KindRValueReference:
			decl.Special |= either(model.ProvidedMoveAssignment, model.DefaultedMoveAssignment)
		default:
			decl.Special |= either(model.ProvidedCopyAssignment, model.DefaultedCopyAssignment)
		}
	}
	if e.flag(slotVirtual) {
		v := model.Virtual{Name: printable(name), Type: b.signature(e), Slot: model.Unknown, Pure: e.number(slotVirtual) == virtualityPure}
		if slot, ok := b.evaluate(e, slotLocation); ok && !v.IsDestructor() {
			v.Slot = int(slot)
		}
		decl.Virtuals = append(decl.Virtuals, v)
	}
}

func (b *recordBuilder) signature(e *entry) *model.Type {
	t := &model.Type{Kind: model.KindFunction, Elem: model.Void}
	b.worker.addParameters(t, b.unit, e)
	return t
}

// ownClassPassing tells how a function with these parameters takes its own
// class as its only argument: by value, by either reference, or (KindVoid) not.
func (b *recordBuilder) ownClassPassing(params []*model.Type) model.Kind {
	if len(params) != 1 {
		return model.KindVoid
	}
	t := params[0].Underlying()
	passing := t.Kind
	if passing == model.KindReference || passing == model.KindRValueReference {
		t = t.Elem.Underlying()
	}
	if t.Kind != model.KindRecord || t.Name != b.record.Name {
		return model.KindVoid
	}
	return passing
}
