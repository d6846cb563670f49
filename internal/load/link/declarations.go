package link

import (
	"slices"

	"github.com/structlens/structlens/model"
)

// resolveAll resolves the declarations in c and in all that it holds.
func (l *linker) resolveAll(c *candidate) {
	if c.resolved || l.err != nil {
		return
	}
	c.visiting = true
	l.nesting++
	if l.nesting <= model.MaxNesting {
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
	return t.Kind == model.KindOpaque && t.Elem != nil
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

// resolve returns t with the one definition that its holder can mean, if there is such.
func (l *linker) resolve(holder *candidate, t *model.Type, offset model.Bytes, isBase bool) *model.Type {
	elem, count := t.Element()
	var choices []*model.Record
	for _, c := range l.byName[elem.Name] {
		visible := !c.Local || c.Units.Has(holder.first())
		if !visible || c.Anonymous || c.visiting || c.Decl.Language == model.OtherLanguage || isBase && isViewForC(c.Record, holder.Record) {
			continue
		}
		l.resolveAll(c)
		if !c.circular && l.err == nil {
			choices = append(choices, c.Record)
		}
	}
	choices = l.narrow(choices, func(r *model.Record) bool { return r.Decl.Language == holder.Decl.Language })
	if offset != model.Unknown && !l.agree(choices) {
		room := roomAt(holder.Record, offset) / model.Bytes(max(count, 1))
		choices = l.narrow(choices, func(r *model.Record) bool { return fits(r, room, isBase) })
	}
	choices = l.narrow(choices, func(r *model.Record) bool { return isDefinedIn(r, holder.first().Input) })
	choices = l.narrow(choices, func(r *model.Record) bool { return r.Units.Has(holder.first()) })
	// Even without a choice this makes a copy, which no pointer to that name shares.
	resolved := *elem
	if len(choices) > 0 && (l.agree(choices) || !slices.ContainsFunc(choices, func(r *model.Record) bool { return !takesSameRoom(r, choices[0]) })) {
		resolved.Record = choices[0]
	}
	return replace(t, elem, &resolved)
}

func (l *linker) agree(choices []*model.Record) bool {
	return len(choices) < 2 || !slices.ContainsFunc(choices[1:], func(r *model.Record) bool { return !l.identity.Equal(r, choices[0]) })
}

// takesSameRoom reports whether the choice between two definitions moves no member, as
// with a class that two versions of a library give different constructors.
func takesSameRoom(a, b *model.Record) bool {
	return a.Layout.SamePlaces(&b.Layout) && slices.EqualFunc(a.Decl.Members, b.Decl.Members, func(x, y model.Member) bool {
		return x.Name == y.Name && x.Width == y.Width && x.Type.RecordedSize() == y.Type.RecordedSize()
	})
}

// narrow keeps the preferred choices, if they differ and any is preferred.
func (l *linker) narrow(choices []*model.Record, preferred func(*model.Record) bool) []*model.Record {
	if l.agree(choices) || !slices.ContainsFunc(choices, preferred) {
		return choices
	}
	return slices.DeleteFunc(choices, func(r *model.Record) bool { return !preferred(r) })
}

// resolveEnums completes each enum that a unit only declares, if all definitions agree.
func resolveEnums(found model.Harvest) {
	definitions := map[string][]*model.Entity{}
	for _, t := range found.DeclaredEnums {
		definitions[t.Name] = nil
	}
	for _, e := range found.Entities {
		if list, wanted := definitions[e.Name]; wanted && e.Kind == model.Enumeration && e.Name != "" {
			definitions[e.Name] = append(list, e)
		}
	}
	for name, list := range definitions {
		definitions[name] = mergeEntities(list)
	}
	for _, t := range found.DeclaredEnums {
		if list := definitions[t.Name]; len(list) == 1 && (t.Size == 0 || t.Size == list[0].Type.Size) {
			defined := list[0].Type
			t.Enum, t.Size, t.Sign, t.Elem = defined.Enum, defined.Size, defined.Sign, defined.Elem
		}
	}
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
