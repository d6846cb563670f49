package link

import (
	"slices"
	"sync"

	"github.com/structlens/structlens/model"
)

// Copies drops the records that many inputs repeat, as each is read, so that memory
// follows the distinct types. It is for CodeView, whose reader builds every record
// anew. It is safe for concurrent use.
type Copies struct {
	mutex    sync.Mutex
	records  map[copyKey]*model.Record
	entities map[copyKey]*model.Entity
	declared map[string]bool
}

// copyKey also holds what [Program] must still see of copies that are equal.
type copyKey struct {
	hash       uint64
	name, file string
	line       int
	language   model.Language
	compiler   model.Compiler
}

// Drop returns what is new in a harvest, and adds the units of the rest to what it
// has returned before. A copy from an earlier unit is new, as the first unit's is
// the one to keep, in whichever order inputs are read.
func (c *Copies) Drop(found model.Harvest) (fresh model.Harvest) {
	var identity model.Identity
	for _, r := range found.Records {
		identity.Hash(r) // most of the work, which needs no lock
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.records == nil {
		c.records, c.entities, c.declared = map[copyKey]*model.Record{}, map[copyKey]*model.Entity{}, map[string]bool{}
	}
	var roots []*model.Type
	keptFor := map[*model.Record]*model.Record{}
	// An anonymous record that stays needs its holder, or it would pass for one that stands alone.
	staysInside := func(part *model.Record) bool { return part.Anonymous && keptFor[part] == nil }
	for _, r := range found.Records {
		key := copyKey{identity.Hash(r), r.Name, r.Site().Path(), r.Site().Line, r.Decl.Language, r.Decl.Producer.Compiler}
		kept := c.records[key]
		if kept != nil && precedes(kept.Units, r.Units) && identity.Equal(kept, r) && !r.Decl.AnyPart(staysInside) {
			kept.Units.Join(r.Units)
			keptFor[r] = kept
		} else {
			c.records[key], fresh.Records, roots = r, append(fresh.Records, r), slices.AppendSeq(roots, r.Types())
		}
	}
	for _, e := range found.Entities {
		key := copyKey{hash: identity.HashEntity(e), name: e.Symbol, file: e.Site.Path(), line: e.Site.Line}
		kept := c.entities[key]
		// Equal anonymous records at two places stay two, and each keeps its typedef.
		isCopy := kept != nil && precedes(kept.Units, e.Units) && identity.EqualEntities(kept, e) && keptFor[e.Type.Stored()] == kept.Type.Stored()
		if !isCopy {
			c.entities[key], fresh.Entities, roots = e, append(fresh.Entities, e), append(roots, e.Type)
		} else if e.Kind != model.Typedef {
			kept.Units.Join(e.Units)
		}
	}
	for _, static := range found.Statics {
		roots = append(roots, static.Type)
	}
	for _, declared := range found.Declared {
		if !c.declared[declared.Name] {
			c.declared[declared.Name], fresh.Declared = true, append(fresh.Declared, declared)
		}
	}
	for t := range model.PostOrder((*model.Type).Children, roots...) {
		if kept := keptFor[t.Record]; kept != nil {
			t.Record = kept
		}
	}
	fresh.DeclaredEnums, fresh.Statics = found.DeclaredEnums, found.Statics
	return fresh
}

func precedes(a, b model.UnitSet) bool { return model.CompareUnits(a.First(), b.First()) <= 0 }
