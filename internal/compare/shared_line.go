package compare

import (
	"regexp"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/lists"
	"github.com/structlens/structlens/model"
)

// SharedLine is some atomics or locks of one type that lie in one cache line, so that a
// thread which writes one takes the line from the threads that use the others.
type SharedLine struct {
	Line    model.Bytes // its size
	Members []Contender // of the line that has the most
	// Lines counts the lines that are shared.
	Lines int
}

// Contender is an atomic or a lock in a type.
type Contender struct {
	Name   string
	Offset model.Bytes
}

func (SharedLine) Rule() Rule { return SharedCacheLine }

// referenceCount matches the name of a count that only changes as its object changes hands.
var referenceCount = regexp.MustCompile(`(?i)(^|_)(k?refs?(_?c(ou)?nt)?|use(r|_)?c(ou)?nt|usage|users)_*$`)

// findSharedLine takes an object to start a line. Microcontrollers have no such cache.
func (a *Auditor) findSharedLine(t *Type) {
	isPartOfHolder := t.Anonymous && strings.Contains(t.Name, "::(anonymous ")
	if t.System || t.Target.System == "none" || isPartOfHolder || primitiveNamed(t.Name) != NoPrimitive {
		return
	}
	found := SharedLine{Line: a.CacheLine}
	inOneLine := func(x, y Contender) bool { return x.Offset/a.CacheLine == y.Offset/a.CacheLine }
	for line := range lists.Runs(appendContenders(nil, t.Record, 0), inOneLine) {
		if len(line) > 1 {
			found.Lines++
		}
		if len(line) > len(found.Members) {
			found.Members = line
		}
	}
	if found.Lines > 0 {
		t.find(Note, found)
	}
}

// appendContenders adds those of a struct at an offset, and of the anonymous structs in it.
// Of an array it adds the first two elements, which tell whether any share a line.
func appendContenders(list []Contender, r *model.Record, at model.Bytes) []Contender {
	if r.Decl.Kind == model.Union {
		return list
	}
	for i := range r.Decl.Members {
		m, offset := &r.Decl.Members[i], at+r.Layout.Members[i].Offset.Floor()
		switch elem, count := m.Type.Element(); {
		case m.Name == "" && elem.Record != nil:
			list = appendContenders(list, elem.Record, offset)
		case count == 0 || !isContended(m):
		case count == 1:
			list = append(list, Contender{m.Name, offset})
		default:
			list = append(list, Contender{m.Name + "[0]", offset}, Contender{m.Name + "[1]", offset + max(elem.RecordedSize(), 0)})
		}
	}
	return list
}

// seldomContended are Linux's reference count, its switch for patched code, its counter for
// one CPU, and the locks for which its threads sleep.
var seldomContended = []string{"refcount_struct", "static_key", "local_t", "mutex", "rt_mutex", "rw_semaphore", "semaphore"}

// isContended looks into a struct that only wraps a primitive. It leaves out condition
// variables, which go with their lock.
func isContended(m *model.Member) bool {
	for t := m.Type; ; {
		kind, wrapper := primitiveOf(t), t.Stored()
		switch {
		case wrapper != nil && slices.Contains(seldomContended, wrapper.Name):
			return false
		case kind != NoPrimitive:
			return kind == Lock || kind == Atomic && !referenceCount.MatchString(m.Name)
		case wrapper == nil || len(wrapper.Decl.Members) != 1:
			return false
		}
		t = wrapper.Decl.Members[0].Type
	}
}
