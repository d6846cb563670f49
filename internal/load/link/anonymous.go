package link

import (
	"cmp"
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
	typedefs := map[*model.Record][]*model.Alias{}
	for i, alias := range found.Aliases {
		if r := alias.Type.Record; r != nil && r.Anonymous {
			typedefs[r] = append(typedefs[r], &found.Aliases[i])
		}
	}
	for r, list := range typedefs {
		slices.SortFunc(list, func(a, b *model.Alias) int {
			return cmp.Or(cmp.Compare(distance(r, a), distance(r, b)), strings.Compare(a.Name, b.Name))
		})
	}
	for _, r := range slices.SortedFunc(maps.Keys(typedefs), func(a, b *model.Record) int { return strings.Compare(typedefs[a][0].Name, typedefs[b][0].Name) }) {
		giveName(r, typedefs[r][0].Name)
		// Type units merge the anonymous records that look alike.
		for _, alias := range typedefs[r] {
			if alias.Declares != nil && alias.Name != r.Name {
				alias.Type = &model.Type{Kind: model.KindRecord, Name: alias.Name, Record: copyAs(r, alias)}
				found.Records = append(found.Records, alias.Type.Record)
			}
		}
	}
}

// distance is least for the typedef that a record was declared with.
func distance(r *model.Record, alias *model.Alias) int {
	switch site := alias.Declares; {
	case site == nil:
		return math.MaxInt
	case site.File != r.Site().File || site.Line < r.Site().Line:
		return math.MaxInt - 1
	default:
		return site.Line - r.Site().Line
	}
}

func copyAs(r *model.Record, alias *model.Alias) *model.Record {
	c := &model.Record{Name: alias.Name, NamedByTypedef: true, Local: model.IsLocalName(alias.Name), Sites: []model.Site{*alias.Declares}, Decl: r.Decl, Layout: r.Layout}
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
func nameByHolders(records []*candidate) {
	done := map[*model.Record]bool{}
	var visit func(holder *model.Record, scope string)
	visit = func(holder *model.Record, scope string) {
		unnamed := 0
		for i := range holder.Decl.Members {
			m := &holder.Decl.Members[i]
			r := m.Type.Stored()
			if r == nil || !r.Anonymous {
				continue
			}
			label := "(type of " + m.Name + ")"
			if m.Name == "" {
				if label, unnamed = m.Label(), unnamed+1; unnamed > 1 {
					label = strings.TrimSuffix(label, ")") + " " + strconv.Itoa(unnamed) + ")"
				}
			}
			// A C++ type from elsewhere, such as a lambda's, keeps its own scope.
			original := r.Name
			if done[r] || r.Decl.Language == model.CPlusPlus && !strings.HasPrefix(original, scope+"::") && strings.Contains(original, "::") {
				continue
			}
			done[r] = true
			if len(holder.Name) < maxDescription {
				r.Name = holder.Name + "::" + label
			}
			visit(r, original)
		}
	}
	for _, c := range records {
		if c.holdsAnonymous && !c.anonymous {
			visit(c.Record, c.name)
		}
	}
}

// maxDescription keeps a deep nest of anonymous records from making names of
// quadratic total length.
const maxDescription = 4096

// dropOrphans removes the anonymous records that only a dropped copy of their
// holder had as members.
func dropOrphans(kept, all []*candidate) []*candidate {
	orphans := map[*model.Record]bool{}
	for _, c := range all {
		if c.held && c.anonymous {
			orphans[c.merged] = true
		}
	}
	if len(orphans) == 0 {
		return kept
	}
	var adopt func(holder *model.Record)
	adopt = func(holder *model.Record) {
		for part := range holder.Decl.Parts() {
			if part.Anonymous && orphans[part] {
				delete(orphans, part)
				adopt(part)
			}
		}
	}
	for _, c := range kept {
		if c.holdsAnonymous && !orphans[c.Record] {
			adopt(c.Record)
		}
	}
	return slices.DeleteFunc(kept, func(c *candidate) bool { return c.anonymous && orphans[c.Record] })
}
