package model

import (
	"reflect"
	"slices"
	"testing"
)

// notCounted lists the fields that identity leaves out, each with the reason. A field
// that is added to the model fails the test until it counts, or stands here.
var notCounted = map[string]string{
	"Record.Aliases": spelling, "Record.NamedByTypedef": spelling, "Record.Enumerators": spelling, "Record.LinkName": spelling, "Type.Keyword": spelling,
	"Record.Local": origin, "Record.Number": origin, "Record.Sites": origin, "Record.Units": origin, "Record.SometimesDeclared": origin,
	"Record.DeclaredIn": origin, "Declaration.Producer": origin, "Entity.Site": origin, "Entity.Units": origin,
	"Base.Slot": derived, "Layout.BaseSize": derived, "Layout.VirtualBases": derived, "Layout.NoVirtualBases": derived,
	"Pointer.Borrowed": derived, "Span.Size": derived,
}

const (
	spelling = "it is spelling"
	origin   = "it tells where a thing came from"
	derived  = "it follows from the rest, and only some inputs record it"
)

// sample returns a new entity whose type has a use for every field of the model.
func sample() *Entity {
	integer := func() *Type { return IntegerNamed("int", 4, Signed) }
	pointer := func(to *Type) *Type { return &Type{Kind: KindPointer, Size: 8, Elem: to} }
	function := func() *Type { return &Type{Kind: KindFunction, Elem: integer(), Params: []*Type{integer()}} }
	empty := func(name string) *Type {
		return &Type{Kind: KindRecord, Name: name, Record: &Record{Name: name, Layout: Layout{Size: 1}}}
	}
	enum := &Type{Kind: KindEnum, Name: "Mode", Size: 4, Sign: Unsigned, Order: TargetOrder}
	enum.DefineEnum([]Enumerator{{"on", 1}}, false)
	r := &Record{
		Name: "All",
		Decl: Declaration{
			Language: CPlusPlus,
			Bases:    []Base{{Type: empty("Base")}},
			Members: []Member{
				{Name: "bits", Type: integer(), BitField: true, Width: 3},
				{Name: "ratios", Type: &Type{Kind: KindArray, Count: 2, Elem: FloatNamed("float", 4, IEEE)}},
				{Name: "mode", Type: enum},
				{Name: "call", Type: pointer(function())},
				{Name: "field", Type: &Type{Kind: KindMemberPointer, Size: 8, Elem: integer(), Class: empty("Owner")}},
				{Name: "declared", Type: pointer(&Type{Kind: KindRecord, Name: "Hidden"})},
			},
			Virtuals: []Virtual{{Name: "f", Type: function()}},
		},
		Layout: Layout{Size: 48, Members: make([]Placement, 6), Bases: []Bytes{0}, Pointers: []Pointer{{Kind: FieldVPtr, Size: 8}}},
	}
	return &Entity{Kind: Variable, Name: "all", Type: &Type{Kind: KindRecord, Name: r.Name, Record: r}}
}

// edit changes one place in a sample.
type edit struct {
	path  []string // the fields that lead to it
	apply func()
}

// editsOf lists ways to change v, and all that it leads to. Each field has at least one.
func editsOf(v reflect.Value, path ...string) (edits []edit) {
	add := func(apply func()) { edits = append(edits, edit{slices.Clone(path), apply}) }
	switch {
	case v.Kind() == reflect.Bool:
		add(func() { v.SetBool(!v.Bool()) })
	case v.Kind() == reflect.String:
		add(func() { v.SetString("other") })
	case v.CanInt():
		add(func() { v.SetInt(v.Int() + 16) })
	case v.Type() == reflect.TypeFor[Kind]():
		add(func() { v.SetUint(uint64(KindOpaque)) }) // other kinds need other fields
	case v.CanUint():
		for bit := range v.Type().Bits() {
			add(func() { v.SetUint(v.Uint() ^ 1<<bit) })
		}
	case len(path) > 0 && notCounted[path[len(path)-1]] != "":
		add(func() { fill(v) })
	case v.Kind() == reflect.Slice && v.Len() > 0:
		for i := range v.Len() {
			edits = append(edits, editsOf(v.Index(i), path...)...)
		}
	case v.Kind() == reflect.Pointer && !v.IsNil():
		return editsOf(v.Elem(), path...)
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			edits = append(edits, editsOf(v.Field(i), append(path, v.Type().Name()+"."+v.Type().Field(i).Name)...)...)
		}
	default:
		add(func() {}) // the field must count at another place in the sample
	}
	return edits
}

// fill gives an empty list an element, and a nil pointer a target.
func fill(v reflect.Value) {
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
	} else if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
	}
}

func TestEachFieldChangesIdentityOrIsExcused(t *testing.T) {
	original, counts := sample(), map[string]bool{}
	for i := range editsOf(reflect.ValueOf(original)) {
		changed := sample()
		e := editsOf(reflect.ValueOf(changed))[i]
		e.apply()
		var id Identity
		equal := id.EqualEntities(original, changed)
		if equal && id.HashEntity(original) != id.HashEntity(changed) {
			t.Errorf("a change of %s leaves an equal entity with another hash", e.path)
		}
		a, b := original.Type.Record, changed.Type.Record
		if id.Equal(a, b) && id.Hash(a) != id.Hash(b) {
			t.Errorf("a change of %s leaves an equal record with another hash", e.path)
		}
		for _, field := range e.path {
			counts[field] = counts[field] || !equal
		}
	}
	for field, counted := range counts {
		if reason := notCounted[field]; counted && reason != "" {
			t.Errorf("%s counts, though %s", field, reason)
		} else if !counted && reason == "" {
			t.Errorf("a change of %s leaves identity as it was", field)
		}
	}
	for field := range notCounted {
		if _, ok := counts[field]; !ok {
			t.Errorf("the model has no %s", field)
		}
	}
}
