package model

import (
	"iter"
	"slices"
)

// Record is a struct, class or union. One Record stands for all copies with
// the same qualified name and layout.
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
	// SometimesDeclared is set for a C++ class of which some units have only a
	// declaration. DeclaredIn lists them, where that is known.
	SometimesDeclared bool
	DeclaredIn        UnitSet
	// Enumerators are those that Name has as template arguments.
	Enumerators []Enumerator

	Decl   Declaration
	Layout Layout
}

// Enumerator is a named constant. Compilers differ in whether they write its
// name or its value in a template's arguments.
type Enumerator struct {
	Name  string
	Value int64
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

// Within widens a test to the records that hold, at any depth, one that passes it.
// The result remembers its answers.
func Within(test func(*Record) bool) (wider func(*Record) bool) {
	known := map[*Record]bool{}
	return func(r *Record) bool {
		result, ok := known[r]
		if !ok {
			result = test(r) || r.Decl.AnyPart(wider)
			known[r] = result
		}
		return result
	}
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

// VirtualBaseTypes returns the direct and indirect virtual bases of d in
// inheritance graph order.
func (d *Declaration) VirtualBaseTypes() []*Type {
	var found []*Type
	seen := map[*Record]bool{}
	var visit func(*Declaration)
	visit = func(d *Declaration) {
		for _, base := range d.Bases {
			same := func(t *Type) bool { return SameClass(t, base.Type) }
			if base.Virtual && !slices.ContainsFunc(found, same) {
				found = append(found, base.Type)
			}
			if class := base.Type.Record; class != nil && !seen[class] {
				seen[class] = true
				visit(&class.Decl)
			}
		}
	}
	visit(d)
	return found
}

// Alias is a typedef name for a record.
type Alias struct {
	Name string
	Type *Type // of KindRecord
	// Declares is set, to its own site, for a typedef that names an anonymous record
	// with no other typedef between them.
	Declares *Site
}

// NoteUnlistedVirtuals adds a nameless virtual function to a class whose vptr
// nothing else accounts for. Debug info may leave out implicit and unused ones.
func (r *Record) NoteUnlistedVirtuals() {
	hasVirtualBase := slices.ContainsFunc(r.Decl.Bases, func(b Base) bool { return b.Virtual })
	if r.Layout.OwnPointer(FieldVPtr) != Unknown && len(r.Decl.Virtuals) == 0 && !hasVirtualBase {
		r.Decl.Virtuals = []Virtual{{Slot: Unknown}}
	}
}
