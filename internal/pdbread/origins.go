package pdbread

import (
	"cmp"
	"slices"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// place is a source file, and the first unit that defined a record in it.
type place struct {
	site  model.Site
	unit  *model.Unit
	units model.UnitSet // of that one, for its records to share
}

// origin is where a record is declared. Place zero is nowhere.
type origin struct {
	of          typeIndex
	place, line uint32
}

// placeOf returns where a record or an enum is declared.
func (r *reader) placeOf(i typeIndex) place {
	p := r.recordedPlace(i)
	if users := r.users[i]; users != nil {
		p.unit, p.units = users[0], model.UnitSet{}
		p.units.Add(users...)
	} else if r.unplaced[i] {
		p.units = r.places[0].units
	}
	return p
}

func (r *reader) recordedPlace(i typeIndex) place {
	at, found := slices.BinarySearchFunc(r.origins, i, func(o origin, i typeIndex) int { return cmp.Compare(o.of, i) })
	if !found {
		return r.places[0]
	}
	p := r.places[r.origins[at].place]
	p.site.Line = int(r.origins[at].line)
	return p
}

func (r *reader) addPlace(site model.Site, unit *model.Unit) uint32 {
	p := place{site: site, unit: unit}
	p.units.Add(unit)
	r.places = append(r.places, p)
	return uint32(len(r.places) - 1)
}

// fileName returns the name at an offset in the PDB's table of them, or "".
func (r *reader) fileName(offset uint32) string {
	c := cursor{rest: r.fileNames}
	c.take(int(offset))
	return prose.PrintablePath(c.cstring())
}

// readOrigins goes through the ID records for those that place a type.
func (r *reader) readOrigins() {
	type placeKey struct {
		kind, module uint16
		file         uint32
	}
	type fileKey struct {
		name, dir string
	}
	places, sites := map[placeKey]uint32{}, map[fileKey]model.Site{}
	r.origins = make([]origin, 0, len(r.types.starts)/4)
	r.addPlace(model.Site{}, r.usual)
	for i, kind := range r.ids.kinds {
		if kind != leafSourceLine && kind != leafModuleSourceLine {
			continue
		}
		_, c := r.ids.record(firstIndex + typeIndex(i))
		index, key, line, module := c.index(), placeKey{kind: kind, file: c.u32()}, c.u32(), c.u16()
		unit := r.usual
		if kind == leafModuleSourceLine && module >= 1 && int(module) <= len(r.units) && r.units[module-1].Producer.Text != "" {
			key.module, unit = module, r.units[module-1]
		}
		number, known := places[key]
		if !known {
			file := fileKey{r.idString(typeIndex(key.file)), unit.Dir}
			if kind == leafModuleSourceLine {
				file.name = r.fileName(key.file)
			}
			if _, known := sites[file]; !known {
				sites[file] = model.SiteOf(file.name, file.dir)
			}
			number = r.addPlace(sites[file], unit)
			places[key] = number
		}
		r.origins = append(r.origins, origin{index, number, line})
	}
	// Of several for one type, the first that names a file counts.
	unnamed := func(o origin) int { return 1 - min(len(r.places[o.place].site.File), 1) }
	slices.SortStableFunc(r.origins, func(a, b origin) int { return cmp.Or(cmp.Compare(a.of, b.of), unnamed(a)-unnamed(b)) })
}
