package link

import (
	"slices"
	"sort"

	"github.com/structlens/structlens/model"
)

// named returns the candidates with a name.
func (l *linker) named(name string) []*candidate {
	start := sort.Search(len(l.sorted), func(i int) bool { return l.sorted[i].name >= name })
	rest := l.sorted[start:]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].name != name })]
}

// isReady reports whether all that a record holds is defined and resolved.
func (l *linker) isReady(r *model.Record) bool {
	for t := range r.Decl.PartTypes() {
		if elem, _ := t.Element(); isUncounted(elem) || elem.Kind == model.KindRecord && (elem.Record == nil || !l.byRecord.Get(elem.Record).resolved) {
			return false
		}
	}
	return !slices.ContainsFunc(r.Layout.VirtualBases, func(base model.VirtualBase) bool {
		return base.Type.Record != nil && !l.byRecord.Get(base.Type.Record).resolved
	})
}

// resolveAll resolves the declarations in c and in all that it holds.
func (l *linker) resolveAll(c *candidate) {
	if c.resolved || l.err != nil {
		return
	}
	c.visiting = true
	if l.nesting++; l.nesting <= model.MaxNesting {
		for part := range c.Needs() {
			inner := l.byRecord.Get(part)
			if !inner.visiting {
				l.resolveAll(inner)
			}
			c.circular = c.circular || inner.visiting || inner.circular
		}
		l.resolveDeclarations(c)
	}
	l.checkLimits(c)
	l.nesting--
	c.visiting, c.resolved = false, true
}

// resolveDeclarations gives a definition to each base and member whose type
// c's own unit only declares, where exactly one can be meant.
func (l *linker) resolveDeclarations(c *candidate) {
	for i := range c.Decl.Bases {
		if base := &c.Decl.Bases[i]; base.Type.Declared() != nil {
			base.Type = l.resolve(c, base.Type, c.Layout.Bases[i], true)
		}
	}
	for i := range c.Decl.Members {
		member := &c.Decl.Members[i]
		if elem, _ := member.Type.Element(); isUncounted(elem) {
			member.Type = l.count(c, member.Type, elem)
		} else if member.Type.Declared() != nil {
			member.Type = l.resolve(c, member.Type, c.Layout.Members[i].Offset.Floor(), false)
		}
	}
}

func isUncounted(t *model.Type) bool {
	return t.Kind == model.KindOpaque && t.Count == model.Unknown && t.Elem != nil
}

// count gives its length to an array in t of which only the size is known.
func (l *linker) count(holder *candidate, t, array *model.Type) *model.Type {
	if array.Elem.Declared() == nil {
		return t
	}
	elem := l.resolve(holder, array.Elem, model.Unknown, false)
	if each := elem.RecordedSize(); each > 0 && array.Size%each == 0 {
		return replace(t, array, &model.Type{Kind: model.KindArray, Elem: elem, Count: int64(array.Size / each)})
	}
	return t
}

func (l *linker) resolve(holder *candidate, t *model.Type, offset model.Bytes, isBase bool) *model.Type {
	elem, count := t.Element()
	var choices []*candidate
	for _, c := range l.named(elem.Name) {
		visible := !c.Local || c.Units.Any(func(u *model.Unit) bool { return u == holder.first })
		if visible && !c.Anonymous && !c.visiting && c.Decl.Language != model.OtherLanguage && (!isBase || !isInterfaceForC(c.Record) || !needsVPtrFromUnseenBase(holder.Record)) {
			if l.resolveAll(c); !c.circular {
				choices = append(choices, c)
			}
		}
	}
	for i := 0; i < len(choices) && len(choices) > 1 && l.err == nil; i++ {
		l.identify(choices[i])
	}
	choices = narrow(choices, func(c *candidate) bool { return c.Decl.Language == holder.Decl.Language })
	if offset != model.Unknown && !agree(choices) {
		room := roomAt(holder.Record, offset) / model.Bytes(max(count, 1))
		choices = narrow(choices, func(c *candidate) bool { return fits(c.Record, room, isBase) })
	}
	choices = narrow(choices, func(c *candidate) bool {
		return c.Units.Any(func(u *model.Unit) bool { return u.Input == holder.first.Input })
	})
	if len(choices) == 0 || !agree(choices) {
		return t
	}
	defined := *elem
	defined.Record = choices[0].Record
	return replace(t, elem, &defined)
}

func agree(choices []*candidate) bool {
	return !slices.ContainsFunc(choices, func(c *candidate) bool { return c.identity != choices[0].identity })
}

// narrow keeps the preferred choices, if they differ and any is preferred.
func narrow(choices []*candidate, preferred func(*candidate) bool) []*candidate {
	if agree(choices) || !slices.ContainsFunc(choices, preferred) {
		return choices
	}
	return slices.DeleteFunc(choices, func(c *candidate) bool { return !preferred(c) })
}

// roomAt returns the distance from an offset in r to whatever comes next.
func roomAt(r *model.Record, offset model.Bytes) model.Bytes {
	for _, field := range model.Recorded.Fields(r, false) {
		if field.Offset.Floor() > offset {
			return field.Offset.Floor() - offset
		}
	}
	return r.Layout.Size - offset
}

// fits reports whether r fills a room, but for the padding that an ordinary
// alignment could ask for. A base may leave its tail to what follows.
func fits(r *model.Record, room model.Bytes, isBase bool) bool {
	const ordinaryAlignment = 8
	needed := r.Layout.Size
	if isBase {
		needed = 0
		for _, field := range model.Recorded.Fields(r, false) {
			size := field.Size
			if size == model.Unknown && field.Kind == model.FieldMember {
				size = field.Type.RecordedSize().Bits()
			}
			needed = max(needed, (field.Offset + max(size, 0)).Ceil())
		}
	}
	return needed <= room && room < r.Layout.Size+ordinaryAlignment
}

// replace copies t down to a type in it, and puts another there.
func replace(t, old, with *model.Type) *model.Type {
	if t == old {
		return with
	}
	copied := *t
	copied.Elem = replace(t.Elem, old, with)
	return &copied
}

// linkMemberPointers gives each pointer to a member its class. Under Microsoft's ABI
// the bases of that class decide its size.
func linkMemberPointers(p *model.Program) {
	for _, r := range p.Records {
		for t := range r.Decl.PartTypes() {
			if elem, _ := t.Element(); elem.Kind == model.KindMemberPointer {
				if classes := p.Named(elem.Class.Name); len(classes) > 0 {
					elem.Class = &model.Type{Kind: model.KindRecord, Name: elem.Class.Name, Record: classes[0]}
				}
			}
		}
	}
}
