package check

import (
	"path"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/model"
)

// looksLikeOneType reports whether two differing records with one name look like one type. In C,
// two files may each have a struct of their own by that name.
func looksLikeOneType(a, b *model.Record) bool {
	x, y := recordVariant(a), recordVariant(b)
	return isLinkable(a) && isLinkable(b) && (sharesOneDefinition(x, y) || shareHeader(x, y) || areAlike(x, y))
}

// isLinkable reports whether a record's name means anything outside its unit.
func isLinkable(r *model.Record) bool {
	return !r.Local && diff.HasStableName(r) && r.Decl.Language != model.OtherLanguage
}

// anySites reports whether a site of each variant passes a test.
func anySites(a, b *variant, test func(x, y model.Site) bool) bool {
	return slices.ContainsFunc(a.sites, func(x model.Site) bool {
		return slices.ContainsFunc(b.sites, func(y model.Site) bool { return test(x, y) })
	})
}

// sharesOneDefinition reports whether the language makes one type of two that have one
// name, in one program.
func sharesOneDefinition(a, b *variant) bool {
	if a.language != model.CPlusPlus || b.language != model.CPlusPlus || lacksNamespaces(a) || lacksNamespaces(b) {
		return false
	}
	// Each module has its own names.
	return !isInModule(a) || !isInModule(b) || path.Base(a.site().File) == path.Base(b.site().File)
}

func isInModule(v *variant) bool {
	return slices.Contains([]string{".cppm", ".ccm", ".cxxm", ".ixx", ".mpp"}, path.Ext(v.site().File))
}

// lacksNamespaces reports whether a name comes from strict DWARF 2, which has none.
func lacksNamespaces(v *variant) bool {
	return slices.ContainsFunc(v.units, func(u *model.Unit) bool {
		return slices.Contains(u.Producer.Flags, "-gstrict-dwarf") && strings.Contains(u.Producer.Text, " -gdwarf-2")
	})
}

// shareHeader reports whether one header declares both. It is reached by many paths: through
// a link, in another checkout, or as installed.
func shareHeader(a, b *variant) bool {
	return anySites(a, b, func(x, y model.Site) bool {
		switch {
		case !x.InHeader() || !sameBase(x, y):
			return false
		case lacksNamespaces(a) && x.Line != y.Line:
			return false
		case strings.EqualFold(x.Path(), y.Path()), x.MD5 != "" && x.MD5 == y.MD5:
			return true
		default:
			return x.Line == y.Line && slices.Equal(a.parts, b.parts)
		}
	})
}

// copyHeader reports whether two headers have one name, and declare much the same.
func copyHeader(a, b *variant) bool {
	return areAlike(a, b) && anySites(a, b, func(x, y model.Site) bool { return x.InHeader() && sameBase(x, y) })
}

func sameBase(x, y model.Site) bool { return strings.EqualFold(path.Base(x.File), path.Base(y.File)) }

// areAlike reports whether two variants share more than half of the names in them.
func areAlike(a, b *variant) bool {
	names := make(map[string]bool, len(a.parts))
	for _, name := range a.parts {
		names[name] = true
	}
	shared := 0
	for _, name := range b.parts {
		if names[name] {
			shared++
		}
	}
	return 2*shared > max(len(a.parts), len(b.parts))
}
