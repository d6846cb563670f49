package model

import "sort"

// Program is everything read from the inputs of one ABI.
type Program struct {
	Target  *Target
	Files   []File
	Units   []*Unit   // in input order
	Records []*Record // by name, then by site and layout
	// Undefined lists, by name, the records that are declared and nowhere defined.
	Undefined []Declared
}

// Declared is a record that some units declare.
type Declared struct {
	Name  string
	Units UnitSet // the C++ ones, where known
}

// Named returns the records with a qualified name: more than one if copies differ.
func (p *Program) Named(name string) []*Record {
	start := sort.Search(len(p.Records), func(i int) bool { return p.Records[i].Name >= name })
	rest := p.Records[start:]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].Name != name })]
}

// Namesakes counts the records that have the name of r, which is one of them.
func (p *Program) Namesakes(r *Record) int {
	if n := int(r.Number); r.IsListed(p.Records) &&
		(n == 0 || p.Records[n-1].Name != r.Name) && (n+1 == len(p.Records) || p.Records[n+1].Name != r.Name) {
		return 1
	}
	return len(p.Named(r.Name))
}

// File is one input that was read.
type File struct {
	Path string // "libfoo.a(bar.o)" for a member of an archive
	// Archive and Member are the two parts of such a path, and otherwise empty.
	Archive, Member string
	Format          string // for a reader: "ELF, DWARF 5"
	DebugFile       string // where the debug info was found, if elsewhere
	Snapshot        bool
}

// Harvest is what a reader finds, before copies are merged.
type Harvest struct {
	Records  []*Record
	Aliases  []Alias
	Declared []Declared
}

// Add takes over what another harvest holds.
func (h *Harvest) Add(other Harvest) {
	h.Records, h.Aliases, h.Declared = append(h.Records, other.Records...), append(h.Aliases, other.Aliases...), append(h.Declared, other.Declared...)
}
