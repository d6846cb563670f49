package compat

import (
	"regexp"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/model"
)

// audience tells what the users of a library can see.
type audience struct {
	headers []compare.PathPattern
	files   map[model.Site]fileKind // by a site without its line
}

// fileKind is whom a source file is for.
type fileKind struct{ isOffered, isSystem bool }

// kindOf takes a source file for a public header only if a pattern names it as such.
func (a audience) kindOf(site model.Site) fileKind {
	key := model.Site{File: site.File, Dir: site.Dir}
	kind, known := a.files[key]
	if known {
		return kind
	}
	kind.isSystem = model.IsSystemPath(site.Path())
	kind.isOffered = len(a.headers) == 0 && site.File != "" && site.InHeader() && !kind.isSystem
	for _, p := range a.headers {
		kind.isOffered = kind.isOffered || p.MatchesSite(site) && (site.InHeader() || !model.Site{File: p.String()}.InHeader())
	}
	a.files[key] = kind
	return kind
}

// offers reports whether a site lies in one of the library's own public headers.
func (a audience) offers(site model.Site) bool { return a.kindOf(site).isOffered }

// seemsOffered also heeds the name of a header, unless the public ones are known.
func (a audience) seemsOffered(site model.Site) bool {
	return a.offers(site) && (len(a.headers) > 0 || !privateHeader.MatchString(site.Path()))
}

// seesSite takes what has no site for visible: nothing shows that it is private.
func (a audience) seesSite(site model.Site) bool {
	return site.File == "" || a.offers(site) || a.kindOf(site).isSystem && site.InHeader()
}

func (r *release) sees(record *model.Record) bool {
	if len(record.Sites) == 0 || slices.ContainsFunc(record.Sites, r.seesSite) {
		return true
	}
	if record.Decl.Producer.Compiler != model.Clang {
		return false
	}
	// Clang places an explicit instance where it is asked for. Its methods show the header.
	if r.offeredInstances == nil {
		r.offeredInstances = map[string]bool{}
		for _, e := range r.exports {
			if e.entity != nil && e.Weak && r.offers(e.entity.Site) {
				r.offeredInstances[e.instance] = true
			}
		}
	}
	return r.offeredInstances[record.Name]
}

// usesHeaders reports whether any type is declared in the public headers.
func (r *release) usesHeaders() bool {
	return slices.ContainsFunc(r.Records, func(record *model.Record) bool { return slices.ContainsFunc(record.Sites, r.offers) }) ||
		slices.ContainsFunc(r.Entities, func(e *model.Entity) bool { return r.offers(e.Site) })
}

// privateVersion matches the symbol versions that a project keeps for its own programs,
// such as GLIBC_PRIVATE, LIBDBUS_PRIVATE_1.14.10 and SUNWprivate_1.1.
var privateVersion = regexp.MustCompile(`(?i)private|(^|_)internal($|[_.\d])`)

// privateVersions returns none if all exports have one. Whoever compares such a library
// is then among those for whom they are meant.
func privateVersions(exports []model.Symbol) map[string]bool {
	isPrivate, hasPublic := map[string]bool{}, false
	for i := range exports {
		version := exports[i].Version
		if _, known := isPrivate[version]; !known {
			isPrivate[version] = privateVersion.MatchString(version)
			hasPublic = hasPublic || !isPrivate[version]
		}
	}
	if !hasPublic {
		return nil
	}
	return isPrivate
}

// privateHeader matches the end of a path such as "net_internal.h", "detail/pool.h" or "widget_p.h".
var privateHeader = regexp.MustCompile(`(?i)((^|[/_.-])(internal|private|priv|impl|details?)([_.-][^/]*|/[^/]*)|_p\.\w+)$`)

// usage tells which exports a program may depend on.
type usage struct {
	*release
	// hidesClasses is set if a class outside the headers is meant to be private. A library
	// that has none in any header may leave it to its users to declare them.
	hidesClasses bool
	// instances tallies the weak functions of each template instance.
	instances map[string]tally
	// anchored holds the classes with a virtual function that is not inline. Programs take
	// the tables of those from the library.
	anchored map[*model.Record]bool
}

type tally struct{ unused, all int }

func newUsage(r *release) *usage {
	u := &usage{release: r, instances: map[string]tally{}, anchored: map[*model.Record]bool{}}
	u.hidesClasses = len(r.headers) > 0 || slices.ContainsFunc(r.Records, func(record *model.Record) bool { return r.offers(record.Site()) })
	callsItself, hasPlainInline := false, false
	for _, e := range r.exports {
		if !e.Code || e.entity == nil || !isMangled(e.Name) {
			continue
		}
		switch instance := e.instance; {
		case !e.Weak:
			class, name := r.classOf(e), model.Unqualified(e.entity.Name)
			if class != nil && slices.ContainsFunc(class.Decl.Virtuals, func(v model.Virtual) bool { return v.Name == name }) {
				u.anchored[class] = true
			}
		case instance == "":
			hasPlainInline = true
		case !e.isStructor(): // a compiler emits the variants of those together, used or not
			count := u.instances[instance]
			count.all++
			if e.Unused {
				count.unused++
			}
			u.instances[instance] = count
		}
		callsItself = callsItself || e.Weak && !e.Unused
	}
	// Under -Bsymbolic a library has no relocations to its own functions.
	if hasPlainInline && !callsItself {
		clear(u.instances)
	}
	return u
}

// instanceOf names the instance of one of the library's own templates that an export belongs to.
func (a audience) instanceOf(e *export) string {
	if e.entity == nil || !strings.Contains(e.entity.Name, "<") || a.kindOf(e.entity.Site).isSystem {
		return ""
	}
	if scope := e.scope(); strings.Contains(scope, "<") {
		return scope
	}
	if strings.HasSuffix(e.entity.Name, ">") && !strings.HasSuffix(e.entity.Name, "operator<=>") {
		return e.entity.Name
	}
	return ""
}

func (e *export) isStructor() bool {
	class := model.BareName(e.scope())
	own := model.BareName(e.label())
	return strings.HasPrefix(e.Name, "_Z") && strings.TrimPrefix(own, "~") == class
}

// isOffered reports whether a program may depend on an export.
func (u *usage) isOffered(e *export) bool {
	if e.hasPrivateVersion {
		return false
	}
	if !isMangled(e.Name) {
		return true
	}
	// A program calls the initialiser of a thread-local variable only if there is one, and
	// reaches the name in a type info only through that.
	if strings.HasPrefix(e.Name, "_ZTH") || strings.HasPrefix(e.Name, "_ZTS") || e.Weak && !e.isTable() && e.instance == "" {
		return false
	}
	// MinGW exports all that it has compiled, unless it is told what to.
	if u.Target.System == "mingw" && e.entity != nil && u.kindOf(e.entity.Site).isSystem {
		return false
	}
	class := u.classOf(e)
	switch {
	case class != nil && u.hidesClasses && !u.sees(class):
		return false
	case !e.Weak:
		return true
	case e.isTable():
		return class != nil && (u.anchored[class] || u.isInstantiated(class.Name))
	default:
		// Users cannot compile a template for themselves if a source file has its body.
		hasPrivateBody := !e.entity.Site.InHeader() && !u.offers(e.entity.Site)
		return u.isInstantiated(e.instance) || class != nil && u.offers(class.Site()) && hasPrivateBody
	}
}

// isInstantiated tells an explicit instance, which is there for others, from the inline
// code that a library has compiled for its own use.
func (u *usage) isInstantiated(instance string) bool {
	count := u.instances[instance]
	return count.unused > 0 && 2*count.unused >= count.all
}
