package compare

import (
	"regexp"
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
)

var (
	systemNamespaces = []string{"std::", "__gnu_cxx::", "__gnu_debug::", "__cxxabiv1::", "stdext::", "Concurrency::", "__vc_attributes::", "core::", "alloc::"}
	systemPaths      = regexp.MustCompile(`(?i)^/usr/(include|lib|lib64|share/mingw[^/]*|[^/]+-[^/]+/include)/|/include/c\+\+/|/lib/(gcc|clang)/|` +
		`/sysroot/usr/include/|\.sdk/|/windows kits/|/microsoft visual studio[^/]*/|/vctools/|/mingw-w64-(crt|headers)/|/mingw(32|64)/include/|<built-in>`)
)

// IsSystem reports whether a record comes from a system header, the standard
// library or the compiler's runtime, which the user cannot change.
func (a *Auditor) IsSystem(r *model.Record) bool {
	namespaces := systemNamespaces
	if r.Decl.Language != model.OtherLanguage {
		namespaces = namespaces[:len(namespaces)-2] // those are Rust's
	}
	if slices.ContainsFunc(namespaces, func(prefix string) bool { return strings.HasPrefix(r.Name, prefix) }) {
		return true
	}
	site := r.Site()
	system, known := a.system[site.File]
	if !known {
		system = systemPaths.MatchString(site.Path())
		a.system[site.File] = system
	}
	return system
}
