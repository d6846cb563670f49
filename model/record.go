package model

import (
	"iter"
	"slices"
)

// Record is a struct, class or union. One Record stands for all copies with
// one qualified name that are [Identity.Equal].
type Record struct {
	Name    string
	Aliases []string // typedef names, sorted
	// Anonymous is set if Name is only a description.
	Anonymous bool
	// NamedByTypedef is set if the record has no tag, and Name is its typedef's.
	NamedByTypedef bool
	// Local is set for a type in a function or an anonymous namespace, which
	// belongs to its unit.
	Local bool
	// Number is its place in its program's Records, if it has a program.
	Number uint32

	Sites []Site
	Units UnitSet // those that define it
	// LinkName hashes the mangled name of a template's instance, where the input has one. It
	// tells apart what Name does not, such as K<1> and K<1LL> in CodeView.
	LinkName uint32
	// SometimesDeclared is set for a C++ class of which some units have only a
	// declaration. DeclaredIn lists them, where that is known.
	SometimesDeclared bool
	DeclaredIn        UnitSet
	// Enumerators are those that Name has as template arguments, where compilers
	// differ in whether they write the name or the value.
	Enumerators []Enumerator

	Decl   Declaration
	Layout Layout
}

// Site returns the first declaration site, or the zero Site.
func (r *Record) Site() Site {
	if len(r.Sites) == 0 {
		return Site{}
	}
	return r.Sites[0]
}

// PartTypes yields the types of the direct bases and then of the members.
func (d *Declaration) PartTypes() iter.Seq[*Type] {
	return func(yield func(*Type) bool) {
		for i := range d.Bases {
			if !yield(d.Bases[i].Type) {
				return
			}
		}
		for i := range d.Members {
			if !yield(d.Members[i].Type) {
				return
			}
		}
	}
}

// Parts yields the records that d holds by value: bases, members and array
// elements. One may appear more than once.
func (d *Declaration) Parts() iter.Seq[*Record] {
	return func(yield func(*Record) bool) {
		for t := range d.PartTypes() {
			if part := t.Stored(); part != nil && !yield(part) {
				return
			}
		}
	}
}

// HoldsDeclared reports whether the type of a base or member is only declared.
func (d *Declaration) HoldsDeclared() bool {
	for t := range d.PartTypes() {
		if t.Declared() != nil {
			return true
		}
	}
	return false
}

// AnyPart reports whether a record that d holds directly passes a test.
func (d *Declaration) AnyPart(test func(*Record) bool) bool {
	for part := range d.Parts() {
		if test(part) {
			return true
		}
	}
	return false
}

// Needs yields the records that must be known before r: its parts, and the
// virtual bases that a reader found behind a base that is only declared.
func (r *Record) Needs() iter.Seq[*Record] {
	return func(yield func(*Record) bool) {
		for part := range r.Decl.Parts() {
			if !yield(part) {
				return
			}
		}
		for _, base := range r.Layout.VirtualBases {
			if base.Type.Record != nil && !yield(base.Type.Record) {
				return
			}
		}
	}
}

// HasBitFields reports whether one of d's own members is a bit-field.
func (d *Declaration) HasBitFields() bool {
	for i := range d.Members {
		if d.Members[i].BitField {
			return true
		}
	}
	return false
}

// BaseClasses yields the direct bases that are defined.
func (r *Record) BaseClasses() iter.Seq[*Record] {
	return func(yield func(*Record) bool) {
		for _, base := range r.Decl.Bases {
			if base.Type.Record != nil && !yield(base.Type.Record) {
				return
			}
		}
	}
}

// VirtualBaseTypes returns the direct and indirect virtual bases of d in
// inheritance graph order.
func (d *Declaration) VirtualBaseTypes() []*Type {
	return d.appendVirtualBases(nil, map[*Record]bool{})
}

func (d *Declaration) appendVirtualBases(found []*Type, seen map[*Record]bool) []*Type {
	for _, base := range d.Bases {
		same := func(t *Type) bool { return SameClass(t, base.Type) }
		if base.Virtual && !slices.ContainsFunc(found, same) {
			found = append(found, base.Type)
		}
		if class := base.Type.Record; class != nil && !seen[class] {
			seen[class] = true
			found = class.Decl.appendVirtualBases(found, seen)
		}
	}
	return found
}

// Within widens a test to the records that hold, at any depth, one that passes it.
// The result remembers its answers.
func Within(test func(*Record) bool) func(*Record) bool {
	known := map[*Record]bool{}
	unknownParts := func(r *Record) iter.Seq[*Record] {
		if _, ok := known[r]; ok {
			return slices.Values([]*Record(nil))
		}
		return r.Decl.Parts()
	}
	return func(root *Record) bool {
		for r := range PostOrder(unknownParts, root) {
			known[r] = known[r] || test(r) || r.Decl.AnyPart(func(part *Record) bool { return known[part] })
		}
		return known[root]
	}
}

// Types yields every type that r names: of its bases, members and virtual functions.
func (r *Record) Types() iter.Seq[*Type] {
	return func(yield func(*Type) bool) {
		for slot := range r.TypeSlots() {
			if !yield(*slot) {
				return
			}
		}
	}
}

// TypeSlots is Types for a loader, which may replace them.
func (r *Record) TypeSlots() iter.Seq[**Type] {
	return func(yield func(**Type) bool) {
		more := true
		for i := range r.Decl.Bases {
			more = more && yield(&r.Decl.Bases[i].Type)
		}
		for i := range r.Decl.Members {
			more = more && yield(&r.Decl.Members[i].Type)
		}
		for i := range r.Decl.Virtuals {
			more = more && (r.Decl.Virtuals[i].Type == nil || yield(&r.Decl.Virtuals[i].Type))
		}
		for i := range r.Layout.VirtualBases {
			more = more && yield(&r.Layout.VirtualBases[i].Type)
		}
	}
}

// NoteUnlistedVirtuals adds a nameless virtual function to a class whose vptr
// nothing else accounts for. Debug info may leave out implicit and unused ones.
func (r *Record) NoteUnlistedVirtuals() {
	hasVirtualBase := slices.ContainsFunc(r.Decl.Bases, func(b Base) bool { return b.Virtual })
	if r.Layout.OwnPointer(FieldVPtr) != Unknown && len(r.Decl.Virtuals) == 0 && !hasVirtualBase {
		r.Decl.Virtuals = []Virtual{{Slot: Unknown}}
	}
}
