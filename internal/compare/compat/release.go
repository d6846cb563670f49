package compat

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/compare/diff"
	"github.com/structlens/structlens/model"
)

// release is one side, with each export tied to what the debug info says of it.
type release struct {
	*model.Program
	auditor *compare.Auditor
	audience
	exports    []*export
	byName     map[string][]*export
	hasClasses bool // some unit is C++
	// These are made on demand.
	classes          map[string]*model.Record // by canonical name
	offeredInstances map[string]bool          // of templates
}

// export is a symbol, and the function or variable behind it.
type export struct {
	*model.Symbol
	entity    *model.Entity // nil if the debug info does not describe it
	instance  string        // see instanceOf
	scopeName *string       // once it is known
	paired    bool          // the other side has it too
	// hasPrivateVersion is set if the name of its version says that it is not for users.
	hasPrivateVersion bool
}

// linkerSymbols are in every library that some linkers make, and no part of any.
var linkerSymbols = []string{
	"_init", "_fini", "_edata", "edata", "_end", "end", "_etext", "etext", "__bss_start", "__bss_start__", "__bss_end__", "_bss_end__", "__end__",
	"_fbss", "_fdata", "_ftext", "_gp", "__data_start", "data_start", "_mh_execute_header",
}

func newRelease(auditor *compare.Auditor, headers []compare.PathPattern) *release {
	p := auditor.Program
	r := &release{Program: p, auditor: auditor, audience: audience{headers, map[model.Site]fileKind{}}, byName: make(map[string][]*export, len(p.Exports))}
	r.hasClasses = slices.ContainsFunc(p.Units, func(u *model.Unit) bool { return u.Language == model.CPlusPlus })
	entities := indexEntities(p)
	isPrivate := privateVersions(p.Exports)
	for i := range p.Exports {
		s := &p.Exports[i]
		e := &export{Symbol: s, entity: entities.describing(s), hasPrivateVersion: isPrivate[s.Version]}
		e.instance = r.instanceOf(e)
		if e.entity != nil || !slices.Contains(linkerSymbols, s.Name) {
			r.exports, r.byName[s.Name] = append(r.exports, e), append(r.byName[s.Name], e)
		}
	}
	return r
}

func (r *release) countDescribed() (n int) {
	for _, e := range r.exports {
		if e.entity != nil {
			n++
		}
	}
	return n
}

// Baseline returns a program without the functions and variables that it does not export,
// except for those that alone show how Microsoft's ABI passes a class.
func Baseline(p *model.Program) *model.Program {
	entities, exported := indexEntities(p), map[*model.Entity]bool{}
	for i := range p.Exports {
		exported[entities.describing(&p.Exports[i])] = true
	}
	baseline := *p
	baseline.Entities = slices.DeleteFunc(slices.Clone(p.Entities), func(e *model.Entity) bool {
		showsPassing := p.Target.Microsoft() && e.Defined && diff.SpecialOf(e) != 0
		return (e.Kind == model.Function || e.Kind == model.Variable) && !exported[e] && !showsPassing
	})
	return &baseline
}

// entityIndex finds functions and variables by the linker's name for them.
type entityIndex struct {
	bySymbol map[string][]*model.Entity
	// decorated is set where names may have marks for their calling convention.
	decorated bool
}

// decoration matches "_f", "_f@8", "@f@8" and "f@@8".
var decoration = regexp.MustCompile(`^[_@]?([^?@]+)(?:@@?\d+)?$`)

func indexEntities(p *model.Program) entityIndex {
	all := slices.Concat(p.All(model.Function), p.All(model.Variable))
	index := entityIndex{make(map[string][]*model.Entity, len(all)), p.Target.Windows()}
	for _, e := range all {
		if !isDescribed(e) {
			continue
		}
		if e.Symbol != e.Name && (e.Symbol == "" || index.decorated) {
			index.bySymbol[e.Name] = append(index.bySymbol[e.Name], e)
		}
		index.bySymbol[e.Symbol] = append(index.bySymbol[e.Symbol], e)
	}
	return index
}

// isDescribed is false under -g1 and in assembly code, where every variable seems to be
// void, and every function to take and return nothing.
func isDescribed(e *model.Entity) bool {
	switch u := e.Units.First(); {
	case u == nil || strings.HasPrefix(u.Producer.Text, "GNU AS"):
		return false
	case e.Kind == model.Variable:
		return e.Type.Underlying().Kind != model.KindVoid
	default:
		return u.HasTypes
	}
}

// describing prefers a definition under the symbol's own name, then one under an alias,
// and then a declaration. The name of a superseded version belongs to its successor.
func (x entityIndex) describing(s *model.Symbol) *model.Entity {
	if s.Renamed {
		return nil
	}
	names := append([]string{s.Name}, s.Aliases...)
	if s.Superseded && len(s.Aliases) > 0 {
		names = s.Aliases
	} else if isMangled(s.Name) {
		// Clang makes a destructor that adds nothing an alias of its base's.
		names = slices.DeleteFunc(names, func(alias string) bool { return isMangled(alias) && !isVariant(alias, s.Name) })
	}
	if x.decorated {
		names = append(names, decoration.ReplaceAllString(s.Name, "$1"))
	}
	for _, defined := range []bool{true, false} {
		for _, name := range names {
			rivals := slices.DeleteFunc(slices.Clone(x.bySymbol[name]), func(e *model.Entity) bool {
				return e.Defined != defined || !e.External && name == s.Name || !defined && s.Superseded
			})
			if e := likeliest(rivals, s); e != nil {
				return e
			}
		}
	}
	return nil
}

// likeliest chooses among namesakes by the binary that holds them. Copies of one C++
// function differ only in how much their units tell.
func likeliest(rivals []*model.Entity, s *model.Symbol) *model.Entity {
	isOwn := func(e *model.Entity) bool {
		return e.Units.Any(func(u *model.Unit) bool { return u.Input == s.Library.Path })
	}
	if len(rivals) > 1 && slices.ContainsFunc(rivals, isOwn) {
		rivals = slices.DeleteFunc(rivals, func(e *model.Entity) bool { return !isOwn(e) })
	}
	if len(rivals) == 1 || len(rivals) > 1 && isMangled(s.Name) && rivals[0].Symbol != "" {
		return rivals[0]
	}
	return nil
}

// isVariant reports whether two mangled names differ at most in the digit that tells the
// variants of a constructor or destructor apart.
func isVariant(a, b string) bool {
	for i := 1; i < len(a) && len(a) == len(b); i++ {
		if a[i] != b[i] {
			return (a[i-1] == 'C' || a[i-1] == 'D' || a[i-1] == 'I') && a[i+1:] == b[i+1:]
		}
	}
	return a == b
}

func isMangled(name string) bool {
	return strings.HasPrefix(name, "_Z") || strings.HasPrefix(name, "?")
}

// isTable reports whether the compiler makes a symbol for a class: a vtable, its type
// info, a thunk, or the guard of a variable.
func (e *export) isTable() bool {
	return strings.HasPrefix(e.Name, "_ZT") || strings.HasPrefix(e.Name, "_ZG") || strings.HasPrefix(e.Name, "??_") && e.entity == nil
}

// demangled returns the name itself if it is not mangled as in the Itanium ABI.
func demangled(name string, options ...demangle.Option) string {
	const maxLengthLog2 = 16
	return demangle.Filter(name, append(options, demangle.MaxLength(maxLengthLog2))...)
}

// label names an export as its source does, without parameters.
func (e *export) label() string {
	if e.entity != nil && isMangled(e.Name) && !e.isTable() {
		return e.entity.Name
	}
	return demangled(e.Name, demangle.NoParams)
}

func (e *export) versioned() string {
	if e.Version == "" {
		return e.Name
	}
	return e.Name + "@" + e.Version
}

func (e *export) declaration() string {
	if e.entity != nil && !e.isTable() && !e.isStructor() {
		return e.entity.Type.Declare(e.label())
	}
	return demangled(e.Name)
}

// scope names the class or namespace that an export belongs to.
func (e *export) scope() string {
	if e.scopeName == nil {
		e.scopeName = new(e.findScope())
	}
	return *e.scopeName
}

func (e *export) findScope() string {
	if e.isTable() {
		if _, class, isData := strings.Cut(demangled(e.Name, demangle.Verbose), " for "); isData && !e.Code {
			return class
		}
	}
	name := e.label()
	if _, target, isThunk := strings.Cut(name, "thunk to "); isThunk {
		name = target
	}
	if scope, _, isOperator := strings.Cut(name, "::operator"); isOperator {
		return scope
	}
	return strings.TrimSuffix(model.Scope(name), "::")
}

// classOf returns the class of which an export is a member or a table, or nil.
func (r *release) classOf(e *export) *model.Record {
	if !isMangled(e.Name) {
		return nil
	}
	scope := e.scope()
	if named := r.Named(scope); len(named) > 0 {
		return named[0]
	}
	if e.entity != nil && !e.isTable() || !strings.ContainsAny(scope, "<[") {
		return nil
	}
	// The demangler spells a template's arguments in its own way.
	if r.classes == nil {
		r.classes = map[string]*model.Record{}
		for _, class := range r.Records {
			if len(class.Decl.Virtuals)+len(class.Decl.Bases) > 0 {
				r.classes[model.CanonicalName(class.Name)] = class
			}
		}
	}
	return r.classes[model.CanonicalName(scope)]
}

// Stem is what the files of one library have in common from release to release.
func Stem(file string) string {
	name := strings.TrimSuffix(file, ")")
	name = path.Base(model.WithSlashes(name[strings.LastIndex(name, "(")+1:]))
	return fileVersion.ReplaceAllString(strings.ToLower(name), "")
}

var fileVersion = regexp.MustCompile(`(-[\d.]+)?(\.[\d.]+)?\.(so|dll|dylib)(\..*)?$`)
