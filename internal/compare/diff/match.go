package diff

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/model"
)

// match is a type of one build with its counterpart, if it has one.
type match struct {
	Pair
	declared bool // the side without it has a declaration
}

var (
	templateArgument = regexp.MustCompile(`[<,][A-Za-z_][\w:]*`)
	// unstableMarks are in the names that depend on the compiler or on a line number.
	unstableMarks = []string{
		"<lambda", "(lambda ", "(unnamed ", "(anonymous struct", "(anonymous class", "(anonymous union", "(anonymous enum", "(anonymous function",
		"<unnamed", "<anonymous", "._anon_", "`",
	}
	numberedScope = regexp.MustCompile(`::__l\d`)
)

// key returns what the names of one type have in common across compilers.
func (c *Comparer) key(name string) string {
	key, known := c.keys[name]
	if known {
		return key
	}
	key = model.CanonicalName(name)
	if len(c.enumerators) > 0 {
		key = templateArgument.ReplaceAllStringFunc(key, func(argument string) string {
			if value, ok := c.enumerators[argument[1:]]; ok {
				return argument[:1] + strconv.FormatInt(value, 10)
			}
			return argument
		})
	}
	c.keys[name] = key
	return key
}

// HasStableName reports whether a record would have the same name in another build.
func HasStableName(r *model.Record) bool { return !r.Anonymous && isStableName(r.Name) }

func isStableName(name string) bool {
	marked := func(mark string) bool { return strings.Contains(name, mark) }
	plain := !strings.ContainsAny(name, "<(.`") // most names are, and need no search
	return plain || !slices.ContainsFunc(unstableMarks, marked) && !numberedScope.MatchString(name)
}

// match pairs the types of the two builds: as the user asks, by typedef, by name and by
// use. An anonymous one that a record holds is compared as a part of that.
func (c *Comparer) match() (matches []match) {
	byTypedef := c.pairByTypedef()
	type group struct {
		records  [2][]*model.Record
		declared [2]bool
	}
	groups := map[string]*group{}
	groupOf := func(name string) *group {
		key := c.key(name)
		if groups[key] == nil {
			groups[key] = &group{}
		}
		return groups[key]
	}
	for side, program := range []*model.Program{c.older.Program, c.newer.Program} {
		for _, r := range program.Records {
			if HasStableName(r) {
				g := groupOf(r.Name)
				g.records[side] = append(g.records[side], r)
			}
		}
		for _, d := range program.Undefined {
			groupOf(d.Name).declared[side] = true
		}
	}
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		g := groups[key]
		pairs, older, newer := c.pairVariants(g.records[0], g.records[1])
		for _, pair := range pairs {
			matches = append(matches, match{Pair: pair})
		}
		for _, r := range older {
			matches = append(matches, match{Pair{Old: r}, g.declared[1] && len(g.records[1]) == 0})
		}
		for _, r := range newer {
			matches = append(matches, match{Pair{New: r}, g.declared[0] && len(g.records[0]) == 0})
		}
	}
	matches = c.pairRespelled(matches)
	return c.addPairs(matches, byTypedef)
}

// addPairs adds the pairs that names do not give, and drops the matches that those replace.
func (c *Comparer) addPairs(matches []match, others []Pair) []match {
	var pairs []Pair
	listed := map[Pair]bool{}
	for _, pair := range c.named {
		listed[Pair{Old: pair.Old}] = true
	}
	for _, m := range matches {
		if m.Old != nil && m.New != nil {
			others = append(others, m.Pair)
		}
	}
	for i, pair := range slices.Concat(c.named, others) {
		if !listed[pair] && (i < len(c.named) || !listed[Pair{Old: pair.Old}]) {
			listed[pair], pairs = true, append(pairs, pair)
		}
	}
	paired := make([]match, 0, len(matches))
	for _, pair := range c.pairLeftAnonymous(c.pairByUse(pairs)) {
		listed[Pair{Old: pair.Old}], listed[Pair{New: pair.New}] = true, true
		paired = append(paired, match{Pair: pair})
	}
	return append(paired, slices.DeleteFunc(matches, func(m match) bool { return m.Old != nil && m.New != nil || listed[m.Pair] })...)
}

func sharedMembers(a, b *model.Record) (n int) {
	names := make(map[string]bool, len(a.Decl.Members))
	for i := range a.Decl.Members {
		names[a.Decl.Members[i].Name] = true
	}
	for i := range b.Decl.Members {
		if names[b.Decl.Members[i].Name] {
			n++
		}
	}
	return n
}

func haveSameMemberNames(a, b *model.Record) bool {
	return len(a.Decl.Members) > 0 && slices.EqualFunc(a.Decl.Members, b.Decl.Members, func(x, y model.Member) bool { return x.Name == y.Name })
}

// pairRespelled pairs what is left of a template's instances, where a compiler
// has spelled the arguments in its own way. As that is a guess, it takes only
// the one instance on each side with the same site and layout.
func (c *Comparer) pairRespelled(matches []match) []match {
	type outline struct {
		template, file string
		line           int
		size           model.Bytes
	}
	unpaired := map[outline][]int{}
	for i, m := range matches {
		if m.Old != nil && m.New != nil || m.declared {
			continue
		}
		r := cmp.Or(m.Old, m.New)
		if template, _, ok := strings.Cut(r.Name, "<"); ok {
			o := outline{template, path.Base(r.Site().File), r.Site().Line, r.Layout.Size}
			unpaired[o] = append(unpaired[o], i)
		}
	}
	for _, indexes := range unpaired {
		if len(indexes) != 2 {
			continue
		}
		a, b := &matches[indexes[0]], &matches[indexes[1]]
		if a.Old == nil {
			a, b = b, a
		}
		if a.Old != nil && b.New != nil && a.Old.Decl.Producer.Compiler != b.New.Decl.Producer.Compiler && c.Records(a.Old, b.New) == nil {
			a.New, b.New = b.New, nil
		}
	}
	return slices.DeleteFunc(matches, func(m match) bool { return m.Pair == Pair{} })
}
