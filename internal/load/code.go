package load

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/structlens/structlens/internal/dwarfread"
	"github.com/structlens/structlens/internal/load/object"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// measureCode holds the functions of a linked file against the ranges that its units describe.
func measureCode(file *object.File, ranges []dwarfread.CodeRange) (code model.Code) {
	sections := file.Map().Code()
	// What the linker has discarded is still described, at some address that is no code.
	ranges = slices.DeleteFunc(ranges, func(r dwarfread.CodeRange) bool {
		return !slices.ContainsFunc(sections, func(s object.Symbol) bool { return s.Holds(r.Start) && s.Holds(r.End-1) })
	})
	slices.SortFunc(ranges, func(a, b dwarfread.CodeRange) int { return cmp.Compare(a.Start, b.Start) })
	isRuntime := map[*model.Unit]bool{}
	for _, r := range ranges {
		if _, known := isRuntime[r.Unit]; !known {
			isRuntime[r.Unit] = r.Unit.IsRuntime()
		}
	}
	for _, own := range join(ranges, func(u *model.Unit) bool { return !isRuntime[u] }) {
		code.Described += model.Bytes(min(own.Size, maxStretch))
	}
	described := join(ranges, func(*model.Unit) bool { return true })
	var missing []object.Symbol
	if functions := functionsOf(file, sections); len(functions) > 0 {
		missing = undescribedFunctions(functions, described)
	} else {
		missing = undescribedStretches(sections, described)
	}
	slices.SortStableFunc(missing, func(a, b object.Symbol) int { return cmp.Compare(b.Size, a.Size) })
	for _, s := range missing {
		code.Undescribed += model.Bytes(min(s.Size, maxStretch))
		code.Missing = append(code.Missing, prose.Printable(s.Name))
	}
	return code
}

// maxStretch keeps the sizes in a damaged file from overflowing their sum.
const maxStretch = 1 << 32

// join returns the stretches that the sorted ranges of some units cover.
func join(ranges []dwarfread.CodeRange, isWanted func(*model.Unit) bool) (stretches []object.Symbol) {
	for _, r := range ranges {
		switch last := len(stretches) - 1; {
		case !isWanted(r.Unit):
		case last >= 0 && r.Start-stretches[last].Address <= stretches[last].Size:
			stretches[last].Size = max(stretches[last].Size, r.End-stretches[last].Address)
		default:
			stretches = append(stretches, object.Symbol{Address: r.Start, Size: r.End - r.Start})
		}
	}
	return stretches
}

// functionsOf returns the symbols in some sections by address, less labels, and the stubs
// through which a PE file calls what it imports.
func functionsOf(file *object.File, sections []object.Symbol) []object.Symbol {
	symbols, imported := file.Image.Symbols(""), map[string]bool{}
	for _, s := range symbols {
		for _, prefix := range []string{"__imp_", "_imp__"} {
			if name, isPointer := strings.CutPrefix(s.Name, prefix); isPointer {
				imported[name] = true
			}
		}
	}
	symbols = slices.DeleteFunc(symbols, func(s object.Symbol) bool {
		isLabel := s.Size == 0 || s.Name == "" || s.Name[0] == '.' || s.Name[0] == '$'
		return isLabel || imported[s.Name] || !slices.ContainsFunc(sections, func(section object.Symbol) bool { return section.Holds(s.Address) })
	})
	slices.SortStableFunc(symbols, func(a, b object.Symbol) int { return cmp.Compare(a.Address, b.Address) })
	return symbols
}

// undescribedFunctions takes the symbols at one address for one function.
func undescribedFunctions(symbols, described []object.Symbol) (missing []object.Symbol) {
	isToolchains := func(s object.Symbol) bool { return toolchainSymbol.MatchString(s.Name) }
	// A static C library is linked last, and this is the first that is taken from it.
	startsLibc := func(s object.Symbol) bool { return s.Name == "__libc_start_main" }
	// Static functions lie ahead of the others in their object, and go with those.
	statics := 0
	for len(symbols) > 0 {
		address := symbols[0].Address
		aliases := model.EqualRange(symbols, func(s object.Symbol) int { return cmp.Compare(s.Address, address) })
		symbols = symbols[len(aliases):]
		next := sort.Search(len(described), func(i int) bool { return described[i].Address > address })
		isStatic := !slices.ContainsFunc(aliases, func(s object.Symbol) bool { return !s.Static })
		switch {
		case next > 0 && described[next-1].Holds(address):
			statics = 0
		case slices.ContainsFunc(aliases, startsLibc):
			return missing[:len(missing)-statics]
		case slices.ContainsFunc(aliases, isToolchains):
			if !isStatic {
				missing, statics = missing[:len(missing)-statics], 0
			}
		case isStatic:
			missing, statics = append(missing, aliases[0]), statics+1
		default:
			missing, statics = append(missing, aliases[0]), 0
		}
	}
	return missing
}

// toolchainSymbol matches what compilers, linkers and their runtimes add to a program.
var toolchainSymbol = regexp.MustCompile("^(?:" + strings.Join([]string{
	// The names that C reserves. Those of C++ start with _Z.
	`_[^Z]`,
	// The standard library, reserved names and namespaces, thunks, and new and delete.
	`_Z(?:Z?N?K?S[tabsiod]|Z?N?K?L?\d+__|T|G|n[wa]|d[la])`,
	// Startup code, and what C libraries link statically into a dynamic program.
	`(?:de)?register_tm_clones$|frame_dummy$|register_frame_ctor$|call_weak_fn$|call_gmon_start$|init_have_lse_atomics$|load_gp$`,
	`abort$|gcov_|mangle_path$|_Z\d+_txnal_|atexit$|at_quick_exit$|pthread_atfork$|[fl]?stat(?:at)?(?:64)?$|dyld_stub_binding_helper$|start$`,
	// Code that a compiler has taken out of several functions, or makes for a sanitizer.
	`OUTLINED_FUNCTION_|[a-z]+san\.module_|ltmp\d|.*\.cold`,
}, "|") + ")")

// undescribedStretches serves a file without symbols. It passes over what is short enough
// to be startup code, or the room between two functions.
func undescribedStretches(sections, described []object.Symbol) (missing []object.Symbol) {
	const least = 1024
	for _, section := range sections {
		at := section.Address
		addUpTo := func(end uint64) {
			if end > at && end-at >= least {
				missing = append(missing, object.Symbol{Name: fmt.Sprintf("%s+%#x", section.Name, at-section.Address), Size: end - at})
			}
		}
		for _, stretch := range described {
			if section.Holds(stretch.Address) {
				addUpTo(stretch.Address)
				at = stretch.Address + stretch.Size
			}
		}
		addUpTo(section.Address + section.Size)
	}
	return missing
}
