package dwarfread

import (
	"cmp"
	"debug/dwarf"
	"regexp"
	"strings"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// maxOrigins bounds a chain of entries that complete one another. Real ones
// have three links at most.
const maxOrigins = 16

// naming returns the node with the unqualified name of a type or scope, and the scope around
// that. Either may be void. A definition leads to its declaration, which has the name and lies
// in the right scope, and an anonymous type to its typedef.
func (r ref) naming() (bearer, scope ref) {
	for hops := 0; ; hops++ {
		if r.node().is(hasName) {
			bearer = r
		}
		if !r.node().is(hasOrigin) || hops == maxOrigins {
			break
		}
		next := r.completed()
		if next.isVoid() {
			break
		}
		r = next
	}
	if typedef := r.node().typedef; typedef != noNode && bearer.isVoid() {
		r = ref{r.unit, typedef}
		bearer = r
	}
	// C has no qualified names: a nested or local struct is known by its tag.
	if r.origin.Language == model.C {
		return bearer, ref{}
	}
	return bearer, r.parent()
}

// ownName returns the name in a node's own entry. Void has none.
func (r ref) ownName() lazyText {
	if r.isVoid() {
		return lazyText{}
	}
	var e entry
	r.read(&e)
	return r.lazyText(&e, slotName)
}

// qualifiedName returns the name of a type or scope. For an anonymous one that
// is a description such as "Outer::(anonymous union)".
func (r ref) qualifiedName() (name string, anonymous bool) {
	w, key := r.worker, r.fingerprint(nameOnly)
	if known := w.scanner.names.get(key); known.text != "" {
		return known.text, known.anonymous
	}
	// Names are most of a C++ program's memory, so no string is made for a mere scope.
	start := len(w.spelling)
	anonymous = r.spellName(start)
	name = model.WithoutFolders(prose.Printable(string(w.spelling[start:])))
	w.spelling = w.spelling[:start]
	if r.origin.Producer.Compiler == model.GCC && strings.Contains(name, "@") {
		name = owningModule.ReplaceAllString(name, "")
	}
	if w.err != nil {
		return "", false
	}
	return w.scanner.names.share(key, qualified{name, anonymous}).text, anonymous
}

// spellName adds the qualified name to the worker's spelling, in which it starts at start.
func (r ref) spellName(start int) (anonymous bool) {
	w := r.worker
	if !w.descend(r) {
		return false
	}
	bearer, scope := r.naming()
	if !scope.isVoid() {
		scope.spellName(start)
		w.spelling = append(w.spelling, "::"...)
	}
	own := bearer.ownName().bytes()
	var suffix string
	switch tag := r.node().tag(); {
	case len(own) == 0:
		suffix = "(anonymous " + keywordOf(tag) + ")"
	case tag == dwarf.TagSubprogram:
		suffix = "()"
	default:
		suffix = r.omittedArguments(bearer)
	}
	if len(w.spelling)-start+len(own)+len(suffix) > model.MaxNameLength {
		r.fail(int(r.node().offset), "a name is longer than the limit of %d bytes", model.MaxNameLength)
	} else {
		w.spelling = append(append(w.spelling, own...), suffix...)
	}
	w.depth--
	return len(own) == 0
}

// owningModule is what GCC adds to the name of an imported type: "Point@geometry".
var owningModule = regexp.MustCompile(`@[\w.]+(:[\w.]+)?`)

type qualified struct {
	text      string
	anonymous bool
}

func keywordOf(tag dwarf.Tag) string {
	switch tag {
	case dwarf.TagStructType:
		return "struct"
	case dwarf.TagClassType:
		return "class"
	case dwarf.TagUnionType:
		return "union"
	case dwarf.TagEnumerationType:
		return "enum"
	case dwarf.TagNamespace:
		return "namespace"
	case dwarf.TagSubprogram:
		return "function"
	default:
		return "type"
	}
}

// isLocal reports whether a type with that name belongs to its unit: it lies
// in a function or an anonymous namespace, or is a template of such a type.
func (r ref) isLocal(name string) bool {
	if r.origin.Language == model.C {
		return r.node().is(isInFunction)
	}
	return model.IsLocalName(name)
}

// nameAnonymousTypes gives each anonymous record or enum the first typedef
// that names it.
func (u *unit) nameAnonymousTypes() {
	for i := range u.nodes {
		n := &u.nodes[i]
		if n.role != roleTypedef || !n.is(hasName) || n.lastLink == noLink || u.links[n.lastLink].class != classUnitRef {
			continue
		}
		t := u.nodeAt(u.links[n.lastLink].value)
		if !t.is(hasName|hasOrigin) && t.typedef == noNode && (t.role == roleRecord || t.role == roleNamed) {
			t.typedef = int32(i)
		}
	}
}

// declSite is where a record is declared.
type declSite struct {
	file *sourceFile
	line int
}

func (s declSite) model() model.Site {
	site := s.file.Site
	site.Line = s.line
	return site
}

func (s declSite) hash() uint64 { return s.file.print + uint64(s.line) }

// site returns where a type is declared. A definition repeats only what
// differs from the declaration that it completes.
func (r ref) site() declSite {
	var e entry
	r.read(&e)
	site := r.ownSite(&e)
	if e.holds(slotFile) {
		return site
	}
	if origin := r.follow(&e, slotOrigin); !origin.isVoid() {
		origin.read(&e)
		declared := origin.ownSite(&e)
		return declSite{declared.file, cmp.Or(site.line, declared.line)}
	}
	return site
}

// ownSite returns what one entry says of its site.
func (u *unit) ownSite(e *entry) declSite {
	if !e.holds(slotFile) {
		return declSite{noFile, int(e.number(slotLine))}
	}
	return declSite{u.sourceFile(e.number(slotFile)), int(e.number(slotLine))}
}
