package link

import (
	"slices"

	"github.com/structlens/structlens/model"
)

// COM's headers declare an interface as a class in C++, and in C as a struct with
// one pointer. That struct is no definition for the base of a C++ class.

func isInterfaceForC(r *model.Record) bool {
	d := &r.Decl
	return len(d.Members) == 1 && d.Members[0].Type.Underlying().Kind == model.KindPointer && len(d.Bases)+len(r.Layout.Pointers) == 0 && d.Special == 0
}

// needsVPtrFromUnseenBase reports whether a class has virtual functions, and no
// vptr of its own or in a base that is surely defined.
func needsVPtrFromUnseenBase(r *model.Record) bool {
	return len(r.Decl.Virtuals) > 0 && len(r.Layout.Pointers) == 0 && !slices.ContainsFunc(r.Decl.Bases, func(base model.Base) bool {
		return base.Virtual || base.Type.Record != nil && !isInterfaceForC(base.Type.Record)
	})
}

// isViewForC reports whether a record is C's view of a base of the class.
func isViewForC(base, class *model.Record) bool {
	return base != nil && isInterfaceForC(base) && needsVPtrFromUnseenBase(class)
}

// unbindInterfaceForC takes back the definitions that a PDB gave some bases by name.
func unbindInterfaceForC(r *model.Record) {
	first := slices.Index(r.Layout.Bases, 0)
	if first < 0 || !isViewForC(r.Decl.Bases[first].Type.Record, r) {
		return
	}
	for i, base := range r.Decl.Bases {
		r.Decl.Bases[i].Type = &model.Type{Kind: model.KindRecord, Name: base.Type.Name}
	}
}
