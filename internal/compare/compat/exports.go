package compat

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/model"
)

// pairing finds the export that the loader would give a program in place of an old one.
type pairing struct {
	*release // the new one
	versions map[string]bool
	// libraries has the linked ones by their stem, if either side has several.
	libraries map[string]*model.Library
	byOrdinal map[string][]*export
}

func librariesOf(r *release) map[string]*model.Library {
	libraries, seen := map[string]*model.Library{}, map[*model.Library]bool{}
	for _, e := range r.exports {
		if e.Library.Linked && !seen[e.Library] {
			libraries[Stem(e.Library.Path)], seen[e.Library] = e.Library, true
		}
	}
	for _, f := range r.Files {
		if stem := Stem(f.Path); f.Linked && libraries[stem] == nil {
			libraries[stem] = &model.Library{Path: f.Path, Linked: true} // it exports nothing
		}
	}
	return libraries
}

func newPairing(older, newer *release) *pairing {
	p := &pairing{release: newer, versions: map[string]bool{}, byOrdinal: map[string][]*export{}}
	if libraries := librariesOf(newer); len(libraries) > 1 || len(librariesOf(older)) > 1 {
		p.libraries = libraries
	}
	for _, e := range newer.exports {
		p.versions[e.Version] = true
		if e.Ordinal != 0 {
			name := "#" + strconv.Itoa(e.Ordinal)
			p.byOrdinal[name] = append(p.byOrdinal[name], e)
		}
	}
	return p
}

func (p *pairing) successorOf(old *export) *export {
	rivals := p.byName[old.Name]
	if strings.HasPrefix(old.Name, "#") {
		rivals = p.byOrdinal[old.Name]
	}
	var home *model.Library
	if p.libraries != nil {
		home = p.libraries[Stem(old.Library.Path)]
	}
	for _, serves := range []func(*export) bool{
		func(e *export) bool { return e.Version == old.Version },
		// A program that asks for no version gets the oldest.
		func(e *export) bool { return old.Version == "" && e.Superseded },
		func(e *export) bool { return old.Version == "" || e.Version == "" && p.versions[old.Version] },
	} {
		for _, e := range rivals {
			if serves(e) && (home == nil || Stem(e.Library.Path) == Stem(home.Path)) {
				return e
			}
		}
	}
	return nil
}

// completeVariant matches the end of the name of a complete-object constructor.
var completeVariant = regexp.MustCompile(`C1[EIB]`)

// keepsBaseVariant reports whether an export is the constructor of a whole object, and the
// one for a base is still there. Of an abstract class clang emits only the latter.
func (p *pairing) keepsBaseVariant(old *export) bool {
	return slices.ContainsFunc(completeVariant.FindAllStringIndex(old.Name, -1), func(at []int) bool {
		return p.byName[old.Name[:at[0]]+"C2"+old.Name[at[0]+2:]] != nil
	})
}

func (c *comparison) compareExports() {
	usage, pairing := newUsage(c.older), newPairing(c.older, c.newer)
	var gone []*export
	for _, old := range c.older.exports {
		now := pairing.successorOf(old)
		if now != nil {
			now.paired = true
		}
		switch {
		case old.hasPrivateVersion:
			c.PrivateVersions = lists.AppendOnce(c.PrivateVersions, old.Version)
		case !usage.isOffered(old):
			c.followException(old, now)
		case now != nil:
			c.Exports++
			c.compareExport(old, now)
		default:
			c.Exports++
			gone = append(gone, old)
		}
	}
	c.reportGone(slices.DeleteFunc(gone, pairing.keepsBaseVariant), pairing, c.reportAdded())
	c.compareSONames()
}

func (c *comparison) compareExport(old, now *export) {
	switch {
	case old.isTable():
		c.compareTables(old, now)
	case old.entity == nil || now.entity == nil:
		c.UnseenExports = append(c.UnseenExports, old.label())
		c.compareSymbols(old, now)
	default:
		c.Described++
		if pair := (diff.EntityPair{Old: old.entity, New: now.entity}); !c.entities[pair] {
			c.entities[pair] = true
			c.compareEntities(old, now)
		}
	}
}

func changeOf(e *export, kind Kind, effect Effect, details ...Detail) *Change {
	change := &Change{Subject: e.label(), Symbol: e.versioned(), Kind: kind, Effect: effect, Details: details}
	change.ReachedBy = []string{change.Subject}
	if e.entity != nil {
		change.Site = e.entity.Site
	}
	return change
}

// reportAdded returns the new exports by their name in the source.
func (c *comparison) reportAdded() map[string][]*export {
	if !slices.ContainsFunc(c.newer.exports, func(e *export) bool { return !e.paired }) {
		return nil
	}
	usage, added := newUsage(c.newer), map[string][]*export{}
	for _, e := range c.newer.exports {
		if e.paired || !usage.isOffered(e) {
			continue
		}
		label := e.label()
		if !slices.ContainsFunc(added[label], e.isVariantOf) {
			added[label] = append(added[label], e)
			c.add(changeOf(e, KindAdded, Extends, ExportAdded{}))
		}
	}
	return added
}

func (e *export) isVariantOf(other *export) bool {
	return e.Version == other.Version && isVariant(e.Name, other.Name)
}

func (c *comparison) reportGone(gone []*export, pairing *pairing, added map[string][]*export) {
	byVersion, told := map[string][]string{}, map[string]bool{}
	var withoutTypeInfo []string
	for _, e := range gone {
		variant := demangled(e.Name) + "@" + e.Version
		if told[variant] {
			continue
		}
		told[variant] = true
		if e.Version != "" && !pairing.versions[e.Version] {
			byVersion[e.Version] = append(byVersion[e.Version], e.label())
			continue
		}
		if strings.HasPrefix(e.Name, "_ZTI") && pairing.byName["_ZTV"+e.Name[len("_ZTI"):]] != nil {
			withoutTypeInfo = append(withoutTypeInfo, e.scope())
			continue
		}
		c.add(changeOf(e, KindRemoved, Breaks, describeGone(e, added[e.label()])))
	}
	if withoutTypeInfo != nil {
		slices.Sort(withoutTypeInfo)
		c.add(&Change{Subject: "typeinfo", Kind: KindRemoved, Effect: Breaks, ReachedBy: withoutTypeInfo[:1], Details: []Detail{TypeInfoGone{withoutTypeInfo}}})
	}
	for _, version := range slices.Sorted(maps.Keys(byVersion)) {
		exports := byVersion[version]
		c.add(&Change{Subject: version, Kind: KindVersion, Effect: Breaks, ReachedBy: exports[:1], Details: []Detail{VersionGone{exports}}})
	}
}

// describeGone tells each new namesake by the plainest thing in which it differs.
func describeGone(e *export, namesakes []*export) ExportGone {
	gone := ExportGone{Declared: e.declaration()}
	for _, other := range namesakes {
		successor := other.declaration()
		switch {
		case other.versioned() == e.versioned():
			successor += " in " + path.Base(model.WithSlashes(other.Library.Path))
		case other.Name == e.Name:
			successor = other.versioned()
		case successor != e.declaration():
		case strings.HasPrefix(e.Name, "_Z") && strings.HasPrefix(other.Name, "_Z") && demangled(e.Name) != demangled(other.Name):
			gone.Declared, successor = demangled(e.Name), demangled(other.Name) // an ABI tag or a ref-qualifier
		default:
			successor = other.Name
		}
		gone.Successors = append(gone.Successors, successor)
	}
	return gone
}

func (c *comparison) compareSONames() {
	before, after := librariesOf(c.older), librariesOf(c.newer)
	for _, stem := range slices.Sorted(maps.Keys(before)) {
		old, now := before[stem], after[stem]
		if len(before) == 1 && len(after) == 1 {
			now = slices.Collect(maps.Values(after))[0]
		}
		if now != nil && old.SOName != now.SOName {
			c.add(&Change{Subject: cmp.Or(old.SOName, now.SOName), Kind: KindSOName, Effect: Rebuild, Details: []Detail{SONameChanged{old.SOName, now.SOName}}})
		}
	}
}
