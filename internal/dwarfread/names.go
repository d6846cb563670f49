package dwarfread

import (
	"bytes"
	"debug/dwarf"
	"regexp"
	"strings"

	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// naming is where a type or scope gets its name from.
type naming struct {
	name      lazyText // unqualified; absent if anonymous
	scope     ref
	byTypedef bool
	// simplified is set if the name lacks the template arguments that owner
	// lists, as under -gsimple-template-names.
	simplified bool
	owner      ref
}

// maxOrigins bounds a chain of entries that complete one another. Real ones
// have three links at most.
const maxOrigins = 16

// naming follows a definition back to its declaration, which holds the name
// and lies in the right scope.
func (r ref) naming(e *entry) naming {
	n := naming{name: r.lazyText(e, slotName), owner: r}
	if e.holds(slotOrigin) {
		var origin entry
		for hops, at := 0, e; at.holds(slotOrigin) && hops < maxOrigins; hops, at = hops+1, &origin {
			next := r.follow(at, slotOrigin)
			if next.isVoid() {
				break
			}
			if at.classes[slotOrigin] == classSignature {
				n.owner = next
			}
			r = next
			r.read(&origin)
			if origin.holds(slotName) {
				n.name = r.lazyText(&origin, slotName)
			}
		}
	}
	if typedef := r.node().typedef; typedef != noNode && n.name.unit == nil {
		var naming entry
		r = ref{r.unit, typedef}
		r.read(&naming)
		n.name, n.byTypedef = r.lazyText(&naming, slotName), true
	}
	// C has no qualified names: a nested or local struct is known by its tag.
	if r.origin.Language != model.C {
		n.scope = r.parent()
		n.simplified = e.role == roleRecord && r.origin.Producer.Compiler != model.GCC && r.origin.Language == model.CPlusPlus &&
			!bytes.HasSuffix(n.name.bytes(), []byte(">")) && n.owner.hasTemplateParameters()
	}
	return n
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
	var e entry
	r.read(&e)
	n := r.naming(&e)
	if !n.scope.isVoid() {
		n.scope.spellName(start)
		w.spelling = append(w.spelling, "::"...)
	}
	own, suffix := n.name.bytes(), ""
	switch {
	case len(own) == 0:
		suffix = "(anonymous " + keywordOf(e.tag) + ")"
	case e.tag == dwarf.TagSubprogram:
		suffix = "()"
	case n.simplified:
		suffix = w.templateArguments(n.owner)
	}
	if len(w.spelling)-start+len(own)+len(suffix) > model.MaxNameLength {
		r.fail(e.offset, "a name is longer than the limit of %d bytes", model.MaxNameLength)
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
		for scope := r.parent(); !scope.isVoid(); scope = scope.parent() {
			if scope.node().role == roleScope {
				return true
			}
		}
		return false
	}
	return model.IsLocalName(name)
}

// nameAnonymousTypes gives each anonymous record or enum the first typedef
// that names it.
func (u *unit) nameAnonymousTypes() {
	var e entry
	for i := range u.nodes {
		if n := &u.nodes[i]; n.role == roleTypedef && u.decode(int(n.offset), &e) {
			if !e.holds(slotType) || e.classes[slotType] != classUnitRef {
				continue
			}
			target := u.find(e.values[slotType])
			if target == noNode {
				continue
			}
			if t := &u.nodes[target]; !t.named && t.typedef == noNode && (t.role == roleRecord || t.role == roleNamed) {
				t.typedef = int32(i)
			}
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

// site returns where a record is declared. A definition repeats only what
// differs from the declaration that it completes.
func (r ref) site(e *entry) declSite {
	site := declSite{noFile, int(e.number(slotLine))}
	if e.holds(slotFile) {
		site.file = r.sourceFile(e.number(slotFile))
	} else if origin := r.follow(e, slotOrigin); !origin.isVoid() {
		var declared entry
		origin.read(&declared)
		if declared.holds(slotFile) {
			site.file = origin.sourceFile(declared.number(slotFile))
		}
		if site.line == 0 {
			site.line = int(declared.number(slotLine))
		}
	}
	return site
}
