package compare

import (
	"regexp"
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
)

var (
	systemNamespaces = []string{"$_", "std::", "__gnu_cxx::", "__gnu_debug::", "__cxxabiv1::", "stdext::", "Concurrency::", "__vc_attributes::", "core::", "alloc::"}
	systemPrefixes   = []string{"/usr/include/", "/usr/lib/", "/usr/lib64/", "/usr/share/mingw"}
	systemFolders    = []string{
		"/include/c++/", "/lib/gcc/", "/lib/clang/", "/sysroot/usr/include/", ".sdk/", "/windows kits/", "/microsoft visual studio",
		"/vctools/", "/mingw-w64-crt/", "/mingw-w64-headers/", "mingw32/include/", "mingw64/include/", "<built-in>", "(compiler internal)",
	}
	// crossHeaders matches /usr/aarch64-linux-gnu/include.
	crossHeaders = regexp.MustCompile(`^/usr/[^/]+-[^/]+/include/`)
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
		system = isSystemPath(site.Path())
		a.system[site.File] = system
	}
	return system
}

func isSystemPath(path string) bool {
	path = strings.ToLower(path)
	return slices.ContainsFunc(systemPrefixes, func(prefix string) bool { return strings.HasPrefix(path, prefix) }) ||
		slices.ContainsFunc(systemFolders, func(folder string) bool { return strings.Contains(path, folder) }) ||
		crossHeaders.MatchString(path)
}
