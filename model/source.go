package model

import "slices"

// Source is an input that was compiled in order to be read.
type Source struct {
	File
	// Main is its path as the sites of its types give it.
	Main string
}

// IsInSource reports whether a record is declared in one of the program's Sources, and
// not in a file that those include.
func (p *Program) IsInSource(r *Record) bool {
	return slices.ContainsFunc(r.Sites, p.IsSourceSite)
}

// IsSourceSite reports whether a site lies in one of the sources, and not in what they include.
func (p *Program) IsSourceSite(site Site) bool {
	return slices.ContainsFunc(p.Sources, func(source Source) bool { return site.Path() == source.Main })
}
