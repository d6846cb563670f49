package slots

import (
	"iter"
	"slices"

	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/model"
)

// mostSubobjects is far above any real class. Repeated bases can double them at each level.
const mostSubobjects = 1 << 12

// subobject is a complete object, or one of its bases.
type subobject struct {
	class          *model.Record
	offset         model.Bytes // may be Unknown
	holders, bases []*subobject
}

// object is a complete object, taken apart.
type object struct {
	layouts model.Layouts
	root    *subobject
	virtual map[*model.Record]*subobject
	count   int
	unseen  []string
}

func (f *Finder) takeApart(class *model.Record) *object {
	o := &object{layouts: f.Layouts, root: &subobject{class: class}, virtual: map[*model.Record]*subobject{}}
	o.addBases(o.root)
	return o
}

func (o *object) addBases(s *subobject) {
	if HasUnlisted(s.class) {
		o.miss(s.class.Name)
	}
	for i, base := range s.class.Decl.Bases {
		class := base.Type.Record
		if class == nil || o.count == mostSubobjects {
			o.miss(base.Type.Name)
			continue
		}
		part := o.virtual[class]
		if part == nil || !base.Virtual {
			o.count++
			part = &subobject{class: class, offset: o.offsetOf(s, i)}
			if base.Virtual {
				o.virtual[class] = part
			}
			o.addBases(part)
		}
		s.bases = append(s.bases, part)
		part.holders = append(part.holders, s)
	}
}

func (o *object) miss(name string) {
	o.unseen = lists.AppendOnce(o.unseen, name)
}

func (o *object) offsetOf(holder *subobject, i int) model.Bytes {
	base := holder.class.Decl.Bases[i]
	if !base.Virtual && holder.offset != model.Unknown {
		return holder.offset + o.layouts(holder.class).Bases[i]
	}
	if place := o.layouts(o.root.class).VirtualBase(base.Type); base.Virtual && place != nil {
		return place.Offset
	}
	return model.Unknown
}

// primaryOf returns the subobject of a class's primary base, or nil.
func (o *object) primaryOf(s *subobject, p *plan) *subobject {
	if p.primaryIsVirtual {
		return o.virtual[p.primary]
	}
	if i := slices.IndexFunc(s.bases, func(base *subobject) bool { return base.class == p.primary }); i >= 0 {
		return s.bases[i]
	}
	return nil
}

// derivedFirst lists all subobjects, each before its bases.
func (o *object) derivedFirst() []*subobject {
	all := slices.Collect(model.PostOrder(func(s *subobject) iter.Seq[*subobject] { return slices.Values(s.bases) }, o.root))
	slices.Reverse(all)
	return all
}

// holdersFirst lists s and the subobjects that hold it, each before its bases.
func (s *subobject) holdersFirst() []*subobject {
	return slices.Collect(model.PostOrder(func(s *subobject) iter.Seq[*subobject] { return slices.Values(s.holders) }, s))
}
