package slots

import (
	"iter"
	"slices"

	"github.com/structlens/structlens/model"
)

// Ancestors yields the bases of a class at any depth, and nil for one that is only declared.
func Ancestors(r *model.Record) iter.Seq[*model.Record] {
	bases := func(r *model.Record) iter.Seq[*model.Record] {
		return func(yield func(*model.Record) bool) {
			if r == nil {
				return
			}
			for _, base := range r.Decl.Bases {
				if !yield(base.Type.Record) {
					return
				}
			}
		}
	}
	return model.PostOrder(bases, slices.Collect(bases(r))...)
}

// anyAncestorDeclares reports whether a base at any depth has a virtual function that passes a test.
func anyAncestorDeclares(class *model.Record, test func(model.Virtual) bool) bool {
	for base := range Ancestors(class) {
		if base != nil && slices.ContainsFunc(base.Decl.Virtuals, test) {
			return true
		}
	}
	return false
}

// IsInherited reports whether v, by what the debug info records, only fills a slot that a
// base of its class has made.
func IsInherited(class *model.Record, v *model.Virtual) bool {
	return anyAncestorDeclares(class, func(other model.Virtual) bool {
		if v.IsDestructor() {
			return other.IsDestructor()
		}
		return other.Name == v.Name && (other.Slot == v.Slot || v.Slot == model.Unknown)
	})
}

// MayInheritUnseen reports whether a class has a base whose virtual functions are not known.
func MayInheritUnseen(class *model.Record) bool {
	for base := range Ancestors(class) {
		if base == nil || HasUnlisted(base) {
			return true
		}
	}
	return false
}

// HasUnlisted reports whether the debug info gives a class a vptr, and no virtual functions.
func HasUnlisted(r *model.Record) bool {
	return len(r.Decl.Virtuals) == 1 && r.Decl.Virtuals[0].Name == ""
}

func derivesFrom(class, base *model.Record) bool {
	for ancestor := range Ancestors(class) {
		if ancestor == base {
			return true
		}
	}
	return false
}

// returnedClass returns the class to which a function returns a pointer or a reference, or nil.
func returnedClass(v *model.Virtual) *model.Record {
	if v.Type == nil || v.Type.Elem == nil {
		return nil
	}
	if result := v.Type.Elem.Underlying(); result.Refers() {
		return result.Elem.Underlying().Record
	}
	return nil
}

// adjustsResult reports whether an override returns a pointer that has to be moved to be
// what the overridden function returns. Such an override needs a slot of its own.
func (f *Finder) adjustsResult(override, overridden *model.Virtual) bool {
	class, base := returnedClass(override), returnedClass(overridden)
	if class == nil || base == nil || class == base {
		return false
	}
	for class != base {
		i := slices.IndexFunc(class.Decl.Bases, func(b model.Base) bool {
			return b.Type.Record == base || b.Type.Record != nil && derivesFrom(b.Type.Record, base)
		})
		if i < 0 {
			return false
		}
		if class.Decl.Bases[i].Virtual || f.ResultLayouts(class).Bases[i] != 0 {
			return true
		}
		class = class.Decl.Bases[i].Type.Record
	}
	return false
}
