package check

import (
	"path"
	"slices"

	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/model"
)

// SameType reports whether two differing records with one name are meant to be
// one type. In C, two files may each have a struct of their own by that name.
func SameType(a, b *model.Record) bool {
	switch {
	case a.Local || b.Local || !diff.HasStableName(a) || a.Decl.Language == model.OtherLanguage || b.Decl.Language == model.OtherLanguage:
		return false
	case a.Decl.Language == model.CPlusPlus && b.Decl.Language == model.CPlusPlus:
		// Each module has its own names.
		return !isInModule(a) || !isInModule(b) || path.Base(a.Site().File) == path.Base(b.Site().File)
	}
	if slices.ContainsFunc(a.Sites, func(site model.Site) bool { return slices.ContainsFunc(b.Sites, site.SamePlace) }) {
		return true
	}
	// Sibling files copy their private types from each other, as for SHA-256 and
	// SHA-512. Without a tag and two members, the names alone say too little.
	if isPrivate(a) && isPrivate(b) && (a.NamedByTypedef || len(a.Decl.Members) < 2) {
		return slices.EqualFunc(a.Decl.Members, b.Decl.Members, func(x, y model.Member) bool { return x.Type.Declare(x.Name) == y.Type.Declare(y.Name) })
	}
	return len(a.Decl.Members) > 0 && slices.EqualFunc(a.Decl.Members, b.Decl.Members, func(x, y model.Member) bool { return x.Name == y.Name })
}

func isInModule(r *model.Record) bool {
	return slices.Contains([]string{".cppm", ".ccm", ".cxxm", ".ixx", ".mpp"}, path.Ext(r.Site().File))
}

// isPrivate reports whether a record is declared in its unit's main file.
func isPrivate(r *model.Record) bool {
	unit := r.Units.First()
	return unit != nil && path.Base(unit.Name) == path.Base(r.Site().File)
}
