package main

import (
	"cmp"
	"slices"

	"github.com/structlens/structlens/model"
)

// ownFirst puts the types that a source declares first, in its own order. It leaves out
// those of system headers, which are hundreds, unless there are no others.
func ownFirst(records []chosen) []chosen {
	var own, included []chosen
	for _, c := range records {
		switch program := c.auditor.Program; {
		case len(program.Sources) == 0:
			return records
		case program.IsInSource(c.record):
			own = append(own, c)
		case isUserSite(c.record.Site()):
			included = append(included, c)
		}
	}
	if own == nil && included == nil {
		return records
	}
	slices.SortStableFunc(own, func(a, b chosen) int { return cmp.Compare(a.record.Site().Line, b.record.Site().Line) })
	return append(own, included...)
}

func isUserSite(site model.Site) bool { return site.File != "" && !model.IsSystemPath(site.File) }

// declarationsOf returns a program's typedefs and enums.
func declarationsOf(p *model.Program) []*model.Entity {
	return slices.Concat(p.All(model.Typedef), p.All(model.Enumeration))
}

// ownTypes returns the records, typedefs and enums of a source, less those of system
// headers. It reports false if there are no others, or if a binary was read too.
func ownTypes(p *model.Program) (records []*model.Record, declarations []*model.Entity, found bool) {
	if len(p.Sources) < max(len(p.Files), 1) {
		return nil, nil, false
	}
	records = slices.DeleteFunc(slices.Clone(p.Records), func(r *model.Record) bool { return !p.IsInSource(r) && !isUserSite(r.Site()) })
	declarations = slices.DeleteFunc(declarationsOf(p), func(e *model.Entity) bool { return !p.IsSourceSite(e.Site) && !isUserSite(e.Site) })
	return records, declarations, len(records)+len(declarations) > 0
}
