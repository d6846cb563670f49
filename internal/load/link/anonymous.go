package link

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/model"
)

// nameByTypedefs names the anonymous records whose typedef a reader could not
// see, as it lies in another unit.
func nameByTypedefs(found *model.Harvest) {
	typedefs := map[*model.Record][]*model.Entity{}
	for _, e := range found.Entities {
		r := e.Type.Underlying().Record
		if e.Kind == model.Typedef && r != nil && r.Anonymous {
			typedefs[r] = append(typedefs[r], e)
		}
	}
	for r, list := range typedefs {
		slices.SortFunc(list, func(a, b *model.Entity) int {
			return cmp.Or(cmp.Compare(distance(r, a), distance(r, b)), strings.Compare(a.Name, b.Name))
		})
	}
	byTypedef := func(a, b *model.Record) int { return strings.Compare(typedefs[a][0].Name, typedefs[b][0].Name) }
	for _, r := range slices.SortedFunc(maps.Keys(typedefs), byTypedef) {
		giveName(r, typedefs[r][0].Name)
		// Type units merge the anonymous records that look alike.
		for _, e := range typedefs[r] {
			if declares(e) && e.Name != r.Name {
				own := &model.Type{Kind: model.KindRecord, Name: e.Name, Record: copyAs(r, e)}
				e.Type = replace(e.Type, e.Type.Elem, own)
				found.Records = append(found.Records, own.Record)
			}
		}
	}
}

// declares reports whether a typedef may be the one that its record was written in.
func declares(typedef *model.Entity) bool {
	return typedef.Type.Elem.Kind == model.KindRecord && typedef.Site.File != ""
}

// distance is least for the typedef that a record was declared with.
func distance(r *model.Record, typedef *model.Entity) int {
	switch site := typedef.Site; {
	case !declares(typedef):
		return math.MaxInt
	case site.File != r.Site().File || site.Line < r.Site().Line:
		return math.MaxInt - 1
	default:
		return site.Line - r.Site().Line
	}
}

func copyAs(r *model.Record, typedef *model.Entity) *model.Record {
	c := &model.Record{Name: typedef.Name, NamedByTypedef: true, Local: model.IsLocalName(typedef.Name), Sites: []model.Site{typedef.Site}, Decl: r.Decl, Layout: r.Layout}
	c.Decl.Bases, c.Decl.Members, c.Layout.Members = slices.Clone(r.Decl.Bases), slices.Clone(r.Decl.Members), slices.Clone(r.Layout.Members)
	c.Units.Join(r.Units)
	return c
}

// nameByOutlines names the anonymous records whose unit dropped their typedef as
// unused, after their copies in other units.
func nameByOutlines(records []*model.Record) {
	anonymous := map[outline][]*model.Record{}
	for _, r := range records {
		if !r.Anonymous {
			continue
		}
		if o, ok := outlineOf(r); ok {
			anonymous[o] = append(anonymous[o], r)
		}
	}
	if len(anonymous) == 0 {
		return
	}
	for _, named := range records {
		if o, ok := outlineOf(named); ok && !named.Anonymous {
			for _, r := range anonymous[o] {
				if r.Anonymous || named.Name < r.Name {
					giveName(r, named.Name)
				}
			}
		}
	}
}

func giveName(r *model.Record, name string) {
	renameScope(r, r.Name+"::", name+"::", 0)
	r.Name, r.Anonymous, r.NamedByTypedef = name, false, true
}

// renameScope gives a record's new name to the types that it declares and holds.
func renameScope(r *model.Record, from, to string, depth int) {
	const deepest = 64
	for t := range r.Decl.PartTypes() {
		elem, _ := t.Element()
		if rest, ok := strings.CutPrefix(elem.Name, from); ok {
			elem.Name = to + rest
		}
		if part := elem.Record; part != nil && depth < deepest && strings.HasPrefix(part.Name, from) {
			part.Name = to + part.Name[len(from):]
			renameScope(part, from, to, depth+1)
		}
	}
}

// outline recognises a declaration without its name.
type outline struct {
	scope, file string
	line        int
	size        model.Bytes
	first, last string
}

// outlineOf describes a record outside templates, whose instances share their
// outlines.
func outlineOf(r *model.Record) (outline, bool) {
	members := r.Decl.Members
	if len(r.Sites) == 0 || len(members) == 0 || members[0].Name == "" || strings.Contains(r.Name, "<") {
		return outline{}, false
	}
	return outline{model.Scope(r.Name), r.Sites[0].File, r.Sites[0].Line, r.Layout.Size, members[0].Name, members[len(members)-1].Name}, true
}

// nameByHolders describes each anonymous record by the member that has it as
// its type: "msg::(type of body)", or "msg::(anonymous union)".
func nameByHolders(records []*model.Record) {
	done := map[*model.Record]bool{}
	for _, r := range records {
		if !r.Anonymous {
			nameParts(r, r.Name, done)
		}
	}
}

// nameParts serves one holder, which had the given name when its parts were read.
func nameParts(holder *model.Record, scope string, done map[*model.Record]bool) {
	unnamed := 0
	for i := range holder.Decl.Members {
		m := &holder.Decl.Members[i]
		r := m.Type.Stored()
		if r == nil || !r.Anonymous {
			continue
		}
		label := "type of " + m.Name
		if m.Name == "" {
			unnamed++
			label = "anonymous " + r.Decl.Kind.String()
			if unnamed > 1 {
				label += " " + strconv.Itoa(unnamed)
			}
		}
		// A C++ type from elsewhere, such as a lambda's, keeps its own scope.
		original := r.Name
		if done[r] || r.Decl.Language == model.CPlusPlus && !strings.HasPrefix(original, scope+"::") && strings.Contains(original, "::") {
			continue
		}
		done[r] = true
		if len(holder.Name) < maxDescription {
			r.Name = holder.Name + "::(" + label + ")"
		}
		nameParts(r, original, done)
	}
}

// maxDescription keeps a deep nest of anonymous records from making names of
// quadratic total length.
const maxDescription = 4096

// dropOrphans removes the anonymous records that only a dropped copy of their
// holder had as members.
func dropOrphans(kept []*model.Record, all []*candidate) []*model.Record {
	isAnonymous := func(r *model.Record) bool { return r.Anonymous }
	if !slices.ContainsFunc(all, func(c *candidate) bool { return c.merged != c.Record && c.Decl.AnyPart(isAnonymous) }) {
		return kept
	}
	orphans := map[*model.Record]bool{}
	for _, c := range all {
		if c.held && c.Anonymous {
			orphans[c.merged] = true
		}
	}
	holders := slices.DeleteFunc(slices.Clone(kept), func(r *model.Record) bool { return !r.Decl.AnyPart(isAnonymous) || orphans[r] })
	for r := range model.PostOrder(func(r *model.Record) iter.Seq[*model.Record] { return r.Decl.Parts() }, holders...) {
		delete(orphans, r)
	}
	return slices.DeleteFunc(kept, func(r *model.Record) bool { return r.Anonymous && orphans[r] })
}
