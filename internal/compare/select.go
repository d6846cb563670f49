package compare

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/gobwas/glob"

	"github.com/structlens/structlens/model"
)

// Pattern selects types as a TYPE argument does: by qualified name, by its last
// parts, by typedef name, or by a glob over any of those.
type Pattern struct {
	Text string

	name      string
	canonical string
	global    bool          // it started with "::"
	glob      *glob.Pattern // nil if it has no wildcard
}

// ParsePattern compiles a pattern. What is no valid glob is taken literally.
func ParsePattern(text string) *Pattern {
	p := &Pattern{Text: text, name: strings.TrimSpace(text)}
	for _, keyword := range []string{"struct ", "class ", "union "} {
		p.name = strings.TrimSpace(strings.TrimPrefix(p.name, keyword))
	}
	p.name, p.global = strings.CutPrefix(p.name, "::")
	p.canonical = model.CanonicalName(p.name)
	if strings.ContainsAny(p.name, "*?[") {
		p.glob, _ = glob.Compile(p.name)
	}
	return p
}

// anyName reports whether a record's name or a typedef name matches, either in
// full or without its first scopes.
func (p *Pattern) anyName(r *model.Record, matches func(string) bool) bool {
	offer := func(name string) bool {
		for !matches(name) {
			name = model.DropScope(name)
			if name == "" || p.global {
				return false
			}
		}
		return true
	}
	return offer(r.Name) || slices.ContainsFunc(r.Aliases, offer)
}

// Select returns the records that the pattern names. The looser readings count
// only if the stricter find nothing: "vector<char *>" is a name before it is a
// glob, and "vector" stands for all its instances.
func (p *Pattern) Select(records []*model.Record) []*model.Record {
	if found := p.selectLiterally(records); found != nil {
		return found
	}
	if p.glob != nil {
		return p.selectByGlob(records)
	}
	return p.selectBy(records, func(name string) bool {
		arguments, ok := strings.CutPrefix(name, p.name)
		return ok && !strings.Contains(p.name, "<") && strings.HasPrefix(arguments, "<") && model.DropScope(arguments) == ""
	})
}

func (p *Pattern) selectLiterally(records []*model.Record) []*model.Record {
	head, _, isTemplate := strings.Cut(p.name, "<")
	if found := p.selectBy(records, func(name string) bool { return name == p.name }); found != nil || !isTemplate {
		return found
	}
	return p.selectBy(records, func(name string) bool {
		return strings.HasPrefix(name, head) && model.CanonicalName(name) == p.canonical
	})
}

func (p *Pattern) selectByGlob(records []*model.Record) []*model.Record {
	return p.selectBy(records, p.glob.Match)
}

func (p *Pattern) selectBy(records []*model.Record, matches func(string) bool) (found []*model.Record) {
	for _, r := range records {
		if p.anyName(r, matches) {
			found = append(found, r)
		}
	}
	return found
}

// SelectEntities is Select for typedefs, enums and the like.
func (p *Pattern) SelectEntities(entities []*model.Entity) (found []*model.Entity) {
	namesakes := make([]*model.Record, len(entities))
	for i, e := range entities {
		namesakes[i] = &model.Record{Name: e.Name, Number: uint32(i)}
	}
	for _, r := range p.Select(namesakes) {
		found = append(found, entities[r.Number])
	}
	return found
}

// Near returns a few names like the pattern, the nearest first.
func (p *Pattern) Near(records []*model.Record) []string {
	const shown = 5
	want := searchKey(p.name)
	distances := map[string]int{}
	consider := func(name string) {
		if distance, isNear := nearness(want, searchKey(name)); isNear {
			distances[name] = distance
		}
	}
	for _, r := range records {
		if !r.Anonymous {
			consider(r.Name)
		}
		for _, alias := range r.Aliases {
			consider(alias)
		}
	}
	names := slices.SortedFunc(maps.Keys(distances), func(a, b string) int {
		return cmp.Or(distances[a]-distances[b], len(a)-len(b), strings.Compare(a, b))
	})
	return names[:min(len(names), shown)]
}

// searchKey returns a name in lower case, without its scopes and its template arguments.
func searchKey(name string) string {
	return strings.ToLower(strings.Trim(model.BareName(name), "*"))
}

// nearness tells how far a bare name is from the one that was asked for.
func nearness(want, bare string) (distance int, isNear bool) {
	limit := max(len(want)/3, 1) + 1
	if len(bare) <= len(want)+limit && len(want) <= len(bare)+limit {
		if d := levenshtein.ComputeDistance(want, bare); d <= min(limit, len(want)-1) {
			return d, true
		}
	}
	return limit + len(bare) - len(want), len(want) > 2 && strings.Contains(bare, want)
}
