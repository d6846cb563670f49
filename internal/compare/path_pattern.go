package compare

import (
	"path"
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"github.com/structlens/structlens/model"
)

// PathPattern selects by declaring file: a glob, a file or a folder, matched
// against the whole path or any tail of it.
type PathPattern struct {
	text string
	glob *glob.Pattern
}

// ParsePathPattern compiles a pattern, in which * also matches slashes.
func ParsePathPattern(text string) (PathPattern, error) {
	text = strings.ReplaceAll(path.Clean(model.WithSlashes(text)), "**/", "*")
	compiled, err := glob.Compile(text)
	return PathPattern{text, compiled}, err
}

func (p PathPattern) String() string { return p.text }

// Matches reports whether the record has a declaration site that fits.
func (p PathPattern) Matches(r *model.Record) bool {
	return slices.ContainsFunc(r.Sites, p.MatchesSite)
}

// MatchesSite reports whether a site fits.
func (p PathPattern) MatchesSite(site model.Site) bool { return p.matchesPath(site.Path()) }

// matchesPath takes "include" and "." for the project's own folders, and not the system's.
func (p PathPattern) matchesPath(file string) bool {
	first, _, _ := strings.Cut(p.text, "/")
	if (first == "." || first == "include") && model.IsSystemPath(file) {
		return false
	}
	// Each run of whole names in the path is tried, from any folder down to any other or to the file.
	for tail, more := file, true; more; _, tail, more = strings.Cut(tail, "/") {
		for prefix := tail; prefix != "." && prefix != ""; prefix = prefix[:max(strings.LastIndexByte(prefix, '/'), 0)] {
			if p.text == "." || p.glob.Match(prefix) {
				return true
			}
		}
	}
	return false
}
