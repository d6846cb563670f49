package compat

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/model"
)

// trail is the way from an export to a type, its last step first.
type trail struct {
	name string
	from *trail
}

func (t *trail) to(subject string) []string {
	names := []string{subject}
	for ; t != nil; t = t.from {
		names = append(names, t.name)
	}
	slices.Reverse(names)
	return names
}

// step is a pair of records, enums or watched typedefs that is yet to be compared.
type step struct {
	diff.Use
	from *trail
}

// meeting tells apart the ways of meeting a pair that need work of their own.
type meeting struct {
	records                  diff.Pair
	others                   [2]*model.Type
	hidden, passed, returned bool
}

// watchTypedefs finds those that have another alignment, which no record shows.
func (c *comparison) watchTypedefs() {
	c.walker.Watched = map[string]bool{}
	for _, pair := range c.RealignedTypedefs() {
		c.walker.Watched[pair.Old.Name], c.realigned[pair.Old.Name] = true, c.Typedef(pair)
	}
}

func (c *comparison) follow(m diff.Meanings, older, newer *model.Type, from *trail) {
	for _, use := range c.walker.Uses(m, older, newer) {
		c.meet(step{use, from})
	}
}

func (c *comparison) meet(s step) {
	key := meeting{records: diff.Pair{Old: s.Old.Record, New: s.New.Record}, hidden: c.isHidden(s.Use), passed: s.Passed, returned: s.Returned}
	if s.Old.Record == nil || s.New.Record == nil {
		key.others = [2]*model.Type{s.Old, s.New}
	}
	if !c.met[key] {
		c.met[key], c.queue = true, append(c.queue, s)
	}
}

// isHidden reports whether users of the old release have only a pointer to a type.
func (c *comparison) isHidden(use diff.Use) bool {
	switch {
	case !use.Indirect:
		return false
	case use.Old.Kind == model.KindEnum:
		return !c.older.seesSite(diff.EnumEntity(c.older.Program, use.Old).Site)
	case use.Old.Record != nil:
		return !c.older.sees(use.Old.Record)
	case use.New.Record != nil:
		return !c.newer.sees(use.New.Record)
	default:
		// A C compiler describes each struct that it has seen. In C++ it leaves out many a
		// public class, so there a bare declaration does not show that users have no more.
		return use.Old.Keyword != "" || !c.older.hasClasses
	}
}

// followTypes goes breadth first, so that the first path to a type is a shortest one.
func (c *comparison) followTypes() {
	var hidden []step
	opened := map[diff.Pair]bool{}
	for i := 0; i < len(c.queue); i++ { // the queue grows
		s := c.queue[i]
		pair := diff.Pair{Old: s.Old.Record, New: s.New.Record}
		switch {
		case s.Old.Kind == model.KindTypedef:
			change := c.realigned[s.Old.Name]
			c.list(change, s.from, !c.older.seesSite(change.Old.Site()))
		case c.isHidden(s.Use):
			hidden = append(hidden, s)
		case s.Old.Kind == model.KindEnum:
			c.compareEnums(s)
		case pair.Old == nil || pair.New == nil:
			c.UnseenTypes = append(c.UnseenTypes, cmp.Or(s.Old.Name, s.New.Name, "{...}"))
		case !opened[pair]:
			opened[pair] = true
			c.compareRecords(pair, s.from)
			c.comparePassing(s)
		default:
			c.comparePassing(s)
		}
	}
	for _, s := range hidden {
		if s.Old.Record != nil && s.New.Record != nil && !opened[diff.Pair{Old: s.Old.Record, New: s.New.Record}] {
			c.Private++
			c.list(c.Records(s.Old.Record, s.New.Record), s.from, true)
		}
	}
}

func (c *comparison) compareRecords(pair diff.Pair, from *trail) {
	c.Types++
	if site := pair.Old.Site(); c.older.offers(site) {
		c.folders[path.Dir(site.Path())] = true
	}
	change, isStandard := c.Records(pair.Old, pair.New), c.older.kindOf(pair.Old.Site()).isSystem && diff.IsStandard(pair.Old)
	if !isStandard {
		change = c.NoteNewName(pair, change)
	}
	c.list(change, from, false)
	if c.AreOtherInstances(pair) {
		return
	}
	m, name := c.MeaningsIn(pair), pair.Old.Name
	var narrowed []Detail
	for part := range m.SharedParts(pair.Old, pair.New) {
		through := &trail{name, from}
		if part.Name != "" {
			through.name += "::" + part.Name
		}
		c.follow(m, part.Old, part.New, through)
		if part.NewAccess > part.OldAccess {
			narrowed = append(narrowed, AccessNarrowed{part.Name, part.OldAccess, part.NewAccess})
		}
	}
	if isStandard {
		c.followArguments(name, &trail{name, from})
	} else if narrowed != nil {
		c.add(&Change{Subject: pair.New.Name, Kind: KindAccess, Effect: Rebuild, Site: pair.New.Site(), ReachedBy: from.to(name), Details: narrowed})
	}
}

var plainArgument = regexp.MustCompile(`[A-Za-z_][\w:]*[,> *]`)

// followArguments reaches the elements of a container, whose members need not name them:
// a std::map points only to the links between its nodes.
func (c *comparison) followArguments(instance string, from *trail) {
	_, arguments, _ := strings.Cut(instance, "<")
	for _, match := range plainArgument.FindAllString(arguments, -1) {
		name := match[:len(match)-1]
		if older, newer := c.older.Named(name), c.newer.Named(name); len(older) == 1 && len(newer) == 1 {
			c.meet(step{diff.Use{Old: diff.TypeOf(older[0]), New: diff.TypeOf(newer[0]), Indirect: true}, from})
		}
	}
}

var effectsOfTypes = map[diff.Kind]Effect{diff.Changed: Breaks, diff.Renamed: Rebuild, diff.Extended: Extends}

// list adds the change in a type, if there is one and it is not listed yet.
func (c *comparison) list(change *diff.Change, from *trail, isPrivate bool) {
	if change == nil || c.listed[change] || isPrivate && change.Kind != diff.Changed {
		return
	}
	c.listed[change] = true
	if change.Kind == diff.Incomparable {
		c.UnseenTypes = append(c.UnseenTypes, change.Name)
		return
	}
	listed := &Change{Subject: change.Name, Kind: KindType, Effect: effectsOfTypes[change.Kind], Site: change.New.Site(), Type: change}
	if from != nil {
		listed.ReachedBy = from.to(change.Name)
	}
	if change.IsEnum {
		listed.Kind = KindEnum
	}
	if isPrivate {
		listed.Effect = Private
	}
	c.add(listed)
}

func (c *comparison) compareEnums(s step) {
	if s.Old.Enum == nil || s.New.Enum == nil {
		c.UnseenTypes = append(c.UnseenTypes, s.Old.Name)
		return
	}
	c.noteEnum(s.Old)
	c.list(c.Enums(s.Old, s.New), s.from, false)
}

// noteEnum counts an enum once, though each unit may have a copy of it.
func (c *comparison) noteEnum(t *model.Type) {
	if name := diff.EnumName(t); !c.enums[name] {
		c.enums[name] = true
		c.Types++
	}
}

// compareOfferedEnums takes those in public headers: a program may pass their values as
// plain integers.
func (c *comparison) compareOfferedEnums() {
	for _, pair := range c.Entities(model.Enumeration) {
		if site := pair.Old.Site; c.older.offers(site) && !model.IsLocalName(pair.Old.Name) {
			c.noteEnum(pair.Old.Type)
			c.list(c.Enums(pair.Old.Type, pair.New.Type), nil, !c.seemsPublic(pair.Old))
		}
	}
}

// seemsPublic judges an enum that no export reaches by the name of its header and the
// company that it keeps, unless the public headers are known.
func (c *comparison) seemsPublic(enum *model.Entity) bool {
	folder := path.Dir(enum.Site.Path())
	keepsPublicCompany := len(c.folders) == 0 || c.folders[folder] || slices.Contains(strings.Split(folder, "/"), "include")
	return len(c.older.headers) > 0 || c.older.seemsOffered(enum.Site) && keepsPublicCompany
}
