package compare

import (
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
)

var systemNamespaces = []string{"$_", "std::", "__gnu_cxx::", "__gnu_debug::", "__cxxabiv1::", "stdext::", "Concurrency::", "__vc_attributes::", "core::", "alloc::"}

// isSystem reports whether a record comes from a system header, the standard
// library or the compiler's runtime, which the user cannot change.
func (a *Auditor) isSystem(r *model.Record) bool {
	namespaces := systemNamespaces
	if r.Decl.Language != model.OtherLanguage {
		namespaces = namespaces[:len(namespaces)-2] // those are Rust's
	}
	if slices.ContainsFunc(namespaces, func(prefix string) bool { return strings.HasPrefix(r.Name, prefix) }) {
		return true
	}
	// In a PDB, the types of the runtime's assembly code are those with no site.
	if len(r.Sites) == 0 {
		return a.Program.Target.Microsoft() && a.hasSites
	}
	file := r.Sites[0].File
	system, known := a.system.Load(file)
	if !known {
		system = model.IsSystemPath(file)
		a.system.Store(file, system)
	}
	return system == true
}
