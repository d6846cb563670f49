package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
)

// instances tells whether two instances of a template that have one name are one type.
// Clang names a local class without its function, and GCC writes 1L as 1. Neither says
// that an object or a function among the arguments is static.
type instances struct {
	program *model.Program
	// shared tells for the name of each type or enumerator, without its scope, whether it
	// means the same in every unit. It is filled when it is first needed.
	shared map[string]bool
}

var (
	// argumentName matches a name that is neither a scope nor a template's.
	argumentName = regexp.MustCompile(`\b([A-Za-z_]\w*) *(?:[,>*&()\[]|const\b|volatile\b)`)
	builtInWords = strings.Fields("void bool char wchar_t char8_t char16_t char32_t short int long signed unsigned float double " +
		"const volatile true false nullptr nullptr_t decltype noexcept __int64 __int128 __cdecl __stdcall __thiscall __ptr64")
)

func (x *instances) mayDiffer(a, b *variant) bool {
	_, arguments, isInstance := strings.Cut(a.name, "<")
	if !isInstance {
		return false
	}
	if a.record != nil && a.record.LinkName != 0 && b.record.LinkName != 0 {
		if a.record.LinkName != b.record.LinkName {
			return true
		}
	} else if shareAUnit(a, b) {
		return true
	}
	if x.shared == nil {
		x.learnNames()
	}
	return slices.ContainsFunc(argumentName.FindAllStringSubmatch(arguments, -1), func(name []string) bool { return !x.shared[name[1]] })
}

// shareAUnit reports whether one unit defines both, as it cannot do with one type.
func shareAUnit(a, b *variant) bool {
	return slices.ContainsFunc(a.units, func(u *model.Unit) bool {
		_, inBoth := slices.BinarySearchFunc(b.units, u, model.CompareUnits)
		return inBoth && u.Name != "" && !u.Merged
	})
}

func (x *instances) learnNames() {
	x.shared = map[string]bool{}
	note := func(name string, local bool) {
		own := model.BareName(name)
		if local || !x.isLocal(own) {
			x.shared[own] = !local
		}
	}
	for _, word := range builtInWords {
		note(word, false)
	}
	for _, r := range x.program.Records {
		note(r.Name, r.Local && !strings.Contains(r.Name, "<"))
	}
	for _, declared := range x.program.Undefined {
		note(declared.Name, false)
	}
	for _, e := range x.program.All(model.Typedef) {
		note(e.Name, false)
	}
	for _, e := range x.program.All(model.Enumeration) {
		note(e.Name, model.IsLocalName(e.Name) && !strings.Contains(e.Name, "<"))
		if e.Type.Enum == nil {
			continue
		}
		for _, enumerator := range e.Type.Enum.Enumerators {
			note(enumerator.Name, false)
		}
	}
}

func (x *instances) isLocal(name string) bool {
	shared, known := x.shared[name]
	return known && !shared
}
