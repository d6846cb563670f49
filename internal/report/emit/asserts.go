package emit

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/compare"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// alignmentMacros avoid the standard operator under GCC, where it can be less than the
// alignment that a record has in others.
const alignmentMacros = `#if defined __GNUC__ || defined __clang__
#define STRUCTLENS_ALIGNOF __alignof__
#elif defined __cplusplus
#define STRUCTLENS_ALIGNOF alignof
#else
#define STRUCTLENS_ALIGNOF _Alignof
#endif
#define STRUCTLENS_ALIGN(type, n) STRUCTLENS_ASSERT(STRUCTLENS_ALIGNOF(type) == n, "the alignment of " #type " is not " #n)
/* Debug info records an alignment only where an attribute sets it. Else it gives a limit. */
#define STRUCTLENS_ALIGN_AT_MOST(type, n) STRUCTLENS_ASSERT(STRUCTLENS_ALIGNOF(type) <= n, "the alignment of " #type " is above " #n)`

const alignmentsEnd = `#undef STRUCTLENS_ALIGNOF
#undef STRUCTLENS_ALIGN
#undef STRUCTLENS_ALIGN_AT_MOST`

// privateStart opens the checks of what may be private. C++ ignores access in the
// arguments of an explicit instantiation. The line tells two of them apart.
const privateStart = `/* These may be private, and only GCC and clang are known to let them be measured. */
#if defined __GNUC__ || defined __clang__
namespace { namespace %s {
template <int line, unsigned long long found, unsigned long long least, unsigned long long most = least> struct pinned {
    static_assert(found >= least && found <= most, "the layout has changed");
};`

const privateEnd = "} }\n#endif"

// Unchecked is a type that gets no assertion.
type Unchecked struct {
	*model.Record
	Reason string
}

// pinner writes assertions about types that the user's own header declares.
type pinner struct {
	speech
	auditor *compare.Auditor
	bounds  *compare.AlignmentBounds
	// private collects the assertions about what may not be accessible, and public the others.
	public, private writer
	key             string // starts the names that the file declares
	aliases         int    // how many typedefs it has declared
}

// Asserts writes static assertions for the records of a selection, and for those that they
// hold, except a system's. It returns the chosen ones that it cannot name, and writes nothing
// if that is all of them.
func Asserts(out io.Writer, chosen Selection) (unchecked []Unchecked, err error) {
	a := chosen.Auditor
	a.SkipSavings = true
	a.Prepare(chosen.Records)
	p := pinner{speech: speechOf(chosen.language()), auditor: a, bounds: a.AlignmentBounds()}
	isChosen := model.NewPerRecord[bool](a.Program.Records)
	var names []string
	for _, r := range chosen.Records {
		isChosen.Set(r, true)
		names = append(names, r.Name)
	}
	p.key = "structlens_" + keyOf(names)
	for r := range model.PostOrder((*model.Record).Needs, chosen.Records...) {
		t := a.Type(r)
		switch reason := p.whyUnchecked(t); {
		case !isChosen.Get(r) && (t.System || r.Anonymous):
		case reason == "":
			p.pin(t)
		default:
			p.public.line("\n", comment(r.Name+" is not checked: "+reason+"."))
			if isChosen.Get(r) {
				unchecked = append(unchecked, Unchecked{r, reason})
			}
		}
	}
	if len(unchecked) == len(chosen.Records) {
		return unchecked, nil
	}
	var w writer
	w.line(comment(fmt.Sprintf("Layouts of %s, for %s. Written by structlens emit.", chosen.Input, a.Program.Target.Name)))
	w.line("/* Include this after the headers that define the types, in C11 or C++11. */")
	w.line(assertionMacros, "\n", alignmentMacros, "\n", string(p.public.text))
	if p.private.text != nil {
		w.line(fmt.Sprintf(privateStart, p.key), "\n", string(p.private.text), privateEnd, "\n")
	}
	w.line(assertionsEnd, "\n", alignmentsEnd)
	_, err = out.Write(w.text)
	return unchecked, err
}

func (p *pinner) whyUnchecked(t *compare.Type) string {
	switch {
	case t.Decl.Language == model.OtherLanguage:
		return "it is not from C or C++"
	case t.Anonymous:
		return "it has no name"
	case t.Local:
		return "it belongs to one function or unit"
	case strings.Contains(t.Name, "__va_list"):
		return "only the compiler can name it"
	case !p.isTypeName(t.Record):
		return "its name cannot be written"
	case t.Variants > 1:
		return "the input has " + prose.Count(t.Variants, "different type") + " with this name"
	default:
		return ""
	}
}

// isTypeName reports whether the recorded name of a type means that type in source.
func (p *pinner) isTypeName(r *model.Record) bool {
	if r.Decl.Language == model.C {
		return speechOf(model.C).isIdentifier(r.Name)
	}
	var open []rune
	for _, c := range r.Name {
		if strings.ContainsRune("<([", c) {
			open = append(open, c)
		} else if i := strings.IndexRune(">)]", c); i >= 0 {
			if len(open) == 0 || open[len(open)-1] != rune("<(["[i]) {
				return false
			}
			open = open[:len(open)-1]
		} else if len(open) == 0 && c != ':' && !isWordPart(c) {
			return false
		}
	}
	isPlaced := func(mark string) bool { return strings.Contains(r.Name, mark) }
	head := model.BareName(r.Name)
	return len(open) == 0 && inert(r.Name) == r.Name && p.isIdentifier(head) &&
		!slices.ContainsFunc([]string{"(anonymous", "(unnamed", "<unnamed", "<anonymous", "$", "[abi:"}, isPlaced)
}

// mayBePrivate reports whether a name, or one of its template's arguments, lies in a class.
// Debug info does not tell the access of a nested type.
func (p *pinner) mayBePrivate(name string) bool {
	if strings.Contains(name, ">::") {
		return true
	}
	for word := range strings.FieldsFuncSeq(name, func(c rune) bool { return c != ':' && !isWordPart(c) }) {
		for scope := model.Scope(word); scope != ""; scope = model.Scope(scope) {
			scope = strings.TrimSuffix(scope, "::")
			if p.auditor.Program.HasClass(scope) {
				return true
			}
		}
	}
	return false
}

func (p *pinner) pin(t *compare.Type) {
	name := t.Name
	// A function may hide the plain name of a class. A PDB does not tell if there is a tag.
	if !t.NamedByTypedef && (t.Decl.Language == model.C || !t.Target.Microsoft()) {
		name = t.Decl.Kind.String() + " " + name
	}
	most, isExact := p.bounds.OfName(t.Record)
	macro, least := "STRUCTLENS_ALIGN_AT_MOST(", model.Bytes(1)
	if isExact {
		macro, least = "STRUCTLENS_ALIGN(", most
	}
	subject := subject{pinner: p, name: name, isPrivate: t.Decl.Language == model.CPlusPlus && p.mayBePrivate(t.Name)}
	if subject.isPrivate {
		p.pinPrivately("sizeof("+name+")", number(t.Layout.Size))
		p.pinPrivately("__alignof__("+name+")", number(least)+", "+number(most))
		subject.pinMembers(t.Record, "", 0, true)
		return
	}
	p.public.line()
	// A macro would take the comma in a template's arguments for its own.
	if strings.Contains(name, ",") {
		p.aliases++
		subject.name = p.key + "_" + number(p.aliases)
		p.public.line("typedef ", name, " ", subject.name, ";")
	}
	p.public.assertSize(subject.name, t.Layout.Size)
	p.public.line(macro, subject.name, ", ", number(most), ");")
	subject.pinMembers(t.Record, "", 0, false)
	if subject.unchecked != nil {
		p.public.line(comment("offsetof cannot reach " + prose.Join(subject.unchecked, "or") + "."))
	}
}

func (p *pinner) pinPrivately(measure, bounds string) {
	p.private.line("template struct pinned<__LINE__, ", measure, ", ", bounds, ">;")
}

// subject is the type whose members are being pinned.
type subject struct {
	*pinner
	name      string
	isPrivate bool
	members   int
	unchecked []string
}

// maxPinnedMembers bounds the paths through unnamed records that hold each other many times.
const maxPinnedMembers = 1 << 16

// pinMembers covers the members of a record, and those of the unnamed records in it.
func (s *subject) pinMembers(r *model.Record, path string, start model.Bits, isPrivate bool) {
	words := speechOf(r.Decl.Language)
	for i := range r.Decl.Members {
		m, offset := &r.Decl.Members[i], start+r.Layout.Members[i].Offset
		s.members++
		if s.members > maxPinnedMembers {
			return
		}
		kind := m.Type.Underlying().Kind
		needsAccess := isPrivate || isHidden(*m)
		switch {
		case m.Name == "":
		case m.BitField, kind == model.KindReference, kind == model.KindRValueReference, !words.isIdentifier(m.Name):
			s.unchecked = append(s.unchecked, path+m.Name)
			continue
		case needsAccess:
			s.pinPrivately("__builtin_offsetof("+s.name+", "+path+m.Name+")", number(offset.Floor()))
		default:
			s.public.assertOffset(s.name, path+m.Name, offset)
		}
		if further, ok := pathInto(m); ok && m.Type.Stored() != nil && (m.Name == "" || m.Type.Stored().Anonymous) {
			s.pinMembers(m.Type.Stored(), path+further, offset, needsAccess)
		}
	}
}
