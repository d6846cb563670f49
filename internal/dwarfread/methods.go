package dwarfread

import (
	"bytes"
	"debug/dwarf"

	"github.com/structlens/structlens/model"
)

const (
	virtualityPure = 2
	// DW_DEFAULTED_in_class, and also the value of a DW_AT_deleted flag.
	defaultedInClass = 1
)

// classInfo gathers the special members that a class declares.
type classInfo struct {
	ref
	special model.Special
	// These are set once a copy or move constructor is met that is deleted, or is not.
	forbidsCopies, allowsCopies bool
	className                   []byte // as its constructors have it; looked up for the first method
}

// addMethod notes a member function, and reports whether it is virtual. It leaves out those
// that only some units list.
func (c *classInfo) addMethod(e *entry) (isVirtual bool) {
	if !c.isAlwaysListed(e) || !e.holds(slotName) {
		return false
	}
	name := c.text(e, slotName)
	if c.className == nil {
		bearer, _ := c.naming()
		c.className, _, _ = bytes.Cut(bearer.ownName().bytes(), []byte("<"))
	}
	either := func(provided, defaulted model.Special) model.Special {
		if e.number(slotVariety) == defaultedInClass {
			return defaulted
		}
		return provided
	}
	switch {
	case len(name) == 0:
		return false
	case bytes.Equal(name, c.className):
		c.special |= either(model.ProvidedConstructor, model.DefaultedConstructor)
		if e.flag(slotExplicit) {
			c.special |= model.ExplicitConstructor
		}
		switch c.argumentOf(e) {
		case noArgument:
			c.special |= either(model.ProvidedDefaultOrCopy, 0)
		case copiedInstance, movedInstance:
			c.special |= either(model.ProvidedDefaultOrCopy|model.ProvidedCopyOrMove, 0)
			c.forbidsCopies, c.allowsCopies = c.forbidsCopies || e.deleted, c.allowsCopies || !e.deleted
		default:
		}
	case name[0] == '~':
		c.special |= either(model.ProvidedDestructor, model.DefaultedDestructor)
	case string(name) == "operator=":
		switch c.argumentOf(e) {
		case movedInstance:
			c.special |= either(model.ProvidedMoveAssignment, model.DefaultedMoveAssignment)
		case copiedInstance:
			c.special |= either(model.ProvidedCopyAssignment, model.DefaultedCopyAssignment)
		default:
		}
	}
	return e.flag(slotVirtual)
}

// isAlwaysListed is false for a method that only the units list which use it.
func (u *unit) isAlwaysListed(method *entry) bool {
	return !method.flag(slotArtificial) && !u.isTemplate(method)
}

// passing returns what the special members alone would not tell: clang's own answer, as
// it does not tell "= default" from a body, and that a class cannot be copied or moved.
func (c *classInfo) passing(class *entry) model.Passing {
	const passByReference, passByValue = 4, 5
	switch manner := class.number(slotManner); {
	case manner == passByReference, manner == 0 && c.forbidsCopies && !c.allowsCopies:
		return model.ByAddress
	case manner == passByValue && c.special&(model.ProvidedDestructor|model.ProvidedCopyOrMove) != 0:
		return model.ByValue
	default:
		return model.UnknownPassing
	}
}

// argument is what a constructor or an assignment takes.
type argument uint8

const (
	noArgument argument = iota
	copiedInstance
	movedInstance
	otherArguments
)

func (c *classInfo) argumentOf(method *entry) argument {
	var only ref
	var child children
	for child.start(c.unit, method); child.advanceToParameter(); {
		if child.flag(slotArtificial) || child.tag != dwarf.TagFormalParameter {
			continue
		}
		if !only.isVoid() {
			return otherArguments
		}
		only = c.follow(&child.entry, slotType)
	}
	if only.isVoid() {
		return noArgument
	}
	var e entry
	kind, target := copiedInstance, only.underlying(&e)
	if !target.isVoid() && (e.tag == dwarf.TagReferenceType || e.tag == dwarf.TagRvalueReferenceType) {
		if e.tag == dwarf.TagRvalueReferenceType {
			kind = movedInstance
		}
		target = target.follow(&e, slotType).underlying(&e)
	}
	if target.isVoid() || e.role != roleRecord || target != c.ref && target.fingerprint(nameOnly) != c.fingerprint(nameOnly) {
		return otherArguments
	}
	return kind
}

func (u *unit) virtual(e *entry) model.Virtual {
	v := model.Virtual{Name: printable(u.text(e, slotName)), Type: u.signature(e), Slot: model.Unknown, Pure: e.number(slotVirtual) == virtualityPure}
	if slot, ok := u.evaluate(e, slotLocation); ok && !v.IsDestructor() {
		v.Slot = int(slot)
	}
	return v
}

// conventions are those of clang, which alone records them.
var conventions = map[int64]model.Convention{
	0: model.UsualCall, 1: model.UsualCall, 2: model.UsualCall, 3: model.UsualCall, // none, normal, program, nocall
	0xb1: model.StdCall, 0xb3: model.FastCall, 0xb5: model.ThisCall, 0xc0: model.VectorCall,
	0xc1: model.MicrosoftCall, 0xc2: model.SystemVCall, 0xcb: model.RegCall,
}

// signature returns the type of a function or function type, without "this".
func (u *unit) signature(e *entry) *model.Type {
	w := u.worker
	t := &model.Type{Kind: model.KindFunction, Elem: w.typeOf(u.follow(e, slotType), byReference)}
	convention, known := conventions[e.number(slotManner)]
	if !known {
		convention = model.OtherCall
	}
	t.Convention = convention
	var child children
	for child.start(u, e); child.advanceToParameter(); {
		switch parameter := w.typeOf(u.follow(&child.entry, slotType), byReference); {
		case child.tag == dwarf.TagUnspecifiedParameters:
			t.Variadic = len(t.Params) > 0 // with no other parameter it only says that C gave no prototype
		case child.flag(slotArtificial):
			t.Const = t.Const || parameter.PointsToConst()
			if t.Convention == model.ThisCall {
				t.Convention = model.UsualCall
			}
		default:
			t.Params = append(t.Params, parameter)
		}
	}
	return t
}
