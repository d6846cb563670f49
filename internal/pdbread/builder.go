package pdbread

import (
	"math"

	"github.com/structlens/structlens/model"
)

// builder makes the types of one stretch of the table, and all that they hold.
// Builders share nothing that changes: what two of them make is merged later,
// like the copies in two units.
type builder struct {
	*reader
	damage
	defined  []typeIndex
	from, to typeIndex
	found    model.Harvest

	slots      [viewCount][]uint32 // by type index: where in built it is, or zero
	built      []*model.Type
	keys       map[*model.Record]string // of those with virtual bases
	alignments map[*model.Record]model.Bytes
	paths      map[*model.Record][]vbptrPath
	vbSlots    map[*model.Record][]virtualBase
	spare      []member // room to reuse
	depth      int
}

// share divides the definitions among builders.
func (r *reader) share() (builders []*builder) {
	defined := r.defined
	const leastEach, most = 100, 8
	count := max(min(r.Cores, len(defined)/leastEach, most), 1)
	for n := range count {
		b := &builder{reader: r, defined: defined[len(defined)*n/count : len(defined)*(n+1)/count], to: math.MaxUint32}
		if n > 0 {
			b.from, builders[n-1].to = b.defined[0], b.defined[0]
		}
		builders = append(builders, b)
	}
	return builders
}

func (r *builder) buildAll() {
	for v := range r.slots {
		r.slots[v] = make([]uint32, len(r.types.starts))
	}
	r.built = make([]*model.Type, 1, 1+3*len(r.defined))
	r.keys, r.alignments = map[*model.Record]string{}, map[*model.Record]model.Bytes{}
	r.paths, r.vbSlots = map[*model.Record][]vbptrPath{}, map[*model.Record][]virtualBase{}
	r.found.Records = make([]*model.Record, 0, len(r.defined))
	for n, i := range r.defined {
		if n%1024 == 0 && r.ctx.Err() != nil {
			return
		}
		if t := r.typeOf(i, byValue); t.Enum != nil {
			place := r.placeOf(i)
			r.found.Entities = append(r.found.Entities, &model.Entity{Kind: model.Enumeration, Name: t.Name, Type: t, Site: place.site, Units: place.units})
		}
	}
	for _, s := range r.symbols {
		if s.of >= r.from && s.of < r.to {
			r.addEntity(s)
		}
	}
	for _, s := range r.statics {
		if s.of >= r.from && s.of < r.to {
			r.addStatic(s)
		}
	}
}
