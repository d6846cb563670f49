package check

import (
	"path"
	"slices"
	"strings"

	"github.com/structlens/structlens/model"
)

// loose is the home of the objects that no linked input holds. They are taken to be meant
// for one program.
const loose = ""

// fileKind tells how far an input has been linked. A linked one that does not say what it
// is, such as a PDB or a dSYM on its own, counts as a library.
type fileKind uint8

const (
	objectFile fileKind = iota
	library
	executable
)

// binaries knows which of a program's inputs are linked, and from which sources.
type binaries struct {
	kinds   map[string]fileKind        // by input
	sources map[string]map[string]bool // of each linked input, less the toolchain's
	holders map[string][]string        // for each of those sources, the inputs
}

func newBinaries(p *model.Program) *binaries {
	b := &binaries{kinds: map[string]fileKind{}, sources: map[string]map[string]bool{}, holders: map[string][]string{}}
	for _, file := range p.Files {
		switch {
		case file.Snapshot:
		case file.Executable:
			b.kinds[file.Path] = executable
		case file.Linked:
			b.kinds[file.Path] = library
		default:
			b.kinds[file.Path] = objectFile
		}
	}
	for _, u := range p.Units {
		file := u.MainFile().Path()
		if b.kindOf(u.Input) == objectFile || u.Name == "" || u.Name == linkTimeUnit || b.sources[u.Input][file] || u.IsRuntime() {
			continue
		}
		if b.sources[u.Input] == nil {
			b.sources[u.Input] = map[string]bool{}
		}
		b.sources[u.Input][file] = true
		b.holders[file] = append(b.holders[file], u.Input)
	}
	return b
}

// kindOf returns the kind of an input. Of one that a snapshot was made from, only the name is known.
func (b *binaries) kindOf(input string) fileKind {
	if kind, known := b.kinds[input]; known {
		return kind
	}
	if slices.Contains([]string{".o", ".obj"}, path.Ext(strings.TrimSuffix(input, ")"))) {
		return objectFile
	}
	return library
}

// homesOf returns the linked inputs that hold some units, in order. A unit in an object
// counts for the inputs that were linked from its source, unless their own copy of that
// unit is in the list.
func (b *binaries) homesOf(units []*model.Unit) (homes []string) {
	linked := map[string]bool{}
	for _, u := range units {
		if b.kindOf(u.Input) != objectFile {
			homes = append(homes, u.Input)
			linked[u.MainFile().Path()] = true
		}
	}
	for _, u := range units {
		switch file := u.MainFile().Path(); {
		case linked[file]:
		case b.holders[file] == nil:
			homes = append(homes, loose)
		default:
			homes = append(homes, b.holders[file]...)
		}
	}
	slices.Sort(homes)
	return slices.Compact(homes)
}

// anyHomes reports whether a home of each variant passes a test.
func anyHomes(a, b *variant, test func(x, y string) bool) bool {
	return slices.ContainsFunc(a.homes, func(x string) bool {
		return slices.ContainsFunc(b.homes, func(y string) bool { return test(x, y) })
	})
}

// sharedHome returns one that holds both variants; a linked one if there is such.
func sharedHome(a, b *variant) (home string, found bool) {
	for _, home := range slices.Backward(a.homes) {
		if _, found := slices.BinarySearch(b.homes, home); found {
			return home, true
		}
	}
	return "", false
}

// areTwinBuilds reports whether a variant lies only in other builds of code that has the
// other variant too: a debug and a release build, or two versions of a library.
func (b *binaries) areTwinBuilds(one, other *variant) bool {
	_, together := sharedHome(one, other)
	return !together && (b.allHaveTwins(one, other) || b.allHaveTwins(other, one))
}

func (b *binaries) allHaveTwins(one, other *variant) bool {
	for _, x := range one.homes {
		isTwin := func(y string) bool {
			compiledTwice := func(u *model.Unit) bool {
				return b.sources[x][u.MainFile().Path()] && b.sources[y][u.MainFile().Path()]
			}
			// Two programs may well share some sources, and talk to each other.
			areLibraries := b.kindOf(x) == library && b.kindOf(y) == library
			return b.holdsAllOf(x, y) || b.holdsAllOf(y, x) || areLibraries && slices.ContainsFunc(one.units, compiledTwice)
		}
		if !slices.ContainsFunc(other.homes, isTwin) {
			return false
		}
	}
	return true
}

func (b *binaries) holdsAllOf(whole, part string) bool {
	for file := range b.sources[part] {
		if !b.sources[whole][file] {
			return false
		}
	}
	return len(b.sources[part]) > 0
}
