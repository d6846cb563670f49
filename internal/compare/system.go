package compare

import (
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
)

// The names of the standard libraries and of the compilers' runtimes start with these.
var (
	systemPrefixes = []string{"$_", "std::", "__gnu_cxx::", "__gnu_debug::", "__cxxabiv1::", "stdext::", "Concurrency::", "__vc_attributes::"}
	rustPrefixes   = []string{"core::", "alloc::"}
)

// IsSystem reports whether a record comes from a system header, the standard
// library or the compiler's runtime, which the user cannot change.
func (a *Auditor) IsSystem(r *model.Record) bool {
	startsName := func(prefix string) bool { return strings.HasPrefix(r.Name, prefix) }
	mayBeRust := r.Decl.Language == model.OtherLanguage
	if slices.ContainsFunc(systemPrefixes, startsName) || mayBeRust && slices.ContainsFunc(rustPrefixes, startsName) {
		return true
	}
	// In a PDB, the types of the runtime's assembly code are those with no site.
	if len(r.Sites) == 0 {
		return a.Program.Target.Microsoft() && a.hasSites
	}
	return a.isSystemPath(r.Sites[0].File) && !a.Program.IsInSource(r)
}

// isSystemPath remembers its answers, as a file declares many types.
func (a *Auditor) isSystemPath(file string) bool {
	if known, ok := a.systemPaths.Load(file); ok {
		return known.(bool)
	}
	isSystem := model.IsSystemPath(file)
	a.systemPaths.Store(file, isSystem)
	return isSystem
}
