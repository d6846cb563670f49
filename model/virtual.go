package model

import "slices"

// Virtual is a virtual function.
type Virtual struct {
	Name string
	Type *Type // of KindFunction, without "this"; nil if unknown
	Slot int   // index in the vtable, or Unknown
	Pure bool
}

// IsDestructor reports whether v is the class's destructor.
func (v *Virtual) IsDestructor() bool { return v.Name != "" && v.Name[0] == '~' }

// Label names v for a reader: by its signature, or a destructor by its class.
func (v *Virtual) Label() string {
	if v.IsDestructor() {
		return v.Name + "()"
	}
	return v.Signature()
}

// Signature is equal for a function and those that it overrides.
func (v *Virtual) Signature() string {
	if v.IsDestructor() {
		return "~"
	}
	return v.Name + v.parameters()
}

// HasSignatureOf reports whether one of two functions would override the other.
func (v *Virtual) HasSignatureOf(other *Virtual) bool {
	if v.Name != other.Name {
		return v.IsDestructor() && other.IsDestructor()
	}
	if v.Type == nil || other.Type == nil || v.IsDestructor() {
		return v.parameters() == other.parameters()
	}
	a, b := v.Type, other.Type
	return a.Const == b.Const && a.Variadic == b.Variadic && slices.EqualFunc(a.Params, b.Params, sameParameter)
}

// sameParameter looks through typedefs, and through qualifiers on the parameter itself.
func sameParameter(a, b *Type) bool {
	for {
		a, b = a.Underlying(), b.Underlying()
		switch {
		case a.Kind != b.Kind || a.Count != b.Count:
			return false
		case a.Kind == KindFunction || a.Kind == KindMemberPointer:
			return a.String() == b.String()
		case a.Elem == nil || b.Elem == nil || a.Kind == KindEnum:
			return a.Name == b.Name
		}
		a, b = a.Elem, b.Elem
		if a.IsQualified("const") != b.IsQualified("const") || a.IsQualified("volatile") != b.IsQualified("volatile") {
			return false
		}
	}
}

func (v *Virtual) parameters() string {
	if v.Type == nil || v.IsDestructor() {
		return "()"
	}
	return v.Type.parameterList()
}
