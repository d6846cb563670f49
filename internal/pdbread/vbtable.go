package pdbread

import (
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/model"
)

// VBTablePrefix starts the symbol of a virtual base table.
const VBTablePrefix = "??_8"

// vbtable is one of a class's tables. It has one for each vbptr in it.
type vbtable struct {
	path     string // the mangled bases that tell it from the others
	contents []byte
}

// addVBTable files a table with a symbol such as "??_8Port@@7BReader@@@".
func (r *reader) addVBTable(symbol string, contents []byte) {
	if class, path, ok := strings.Cut(strings.TrimPrefix(symbol, VBTablePrefix), "@7B"); ok {
		r.vbtables[class+"@"] = append(r.vbtables[class+"@"], vbtable{path, contents})
	}
}

// vbptrPath leads to one vbptr of a complete object.
type vbptrPath struct {
	named   []*model.Record // the bases in its table's symbol, innermost first
	next    *model.Record   // to be added if that is ambiguous
	within  []*model.Record // the virtual bases that it passes
	primary bool            // the class itself uses this one
}

// maxVBPtrs bounds a count that repeated inheritance can double at every level.
const maxVBPtrs = 256

// vbptrPaths works out how MSVC names a class's tables: by as few bases as tell
// them apart.
func (r *builder) vbptrPaths(class *model.Record) (paths []vbptrPath) {
	if known, ok := r.paths[class]; ok || !hasVirtualBases(class) {
		return known
	}
	if class.Layout.OwnPointer(model.FieldVBPtr) != model.Unknown {
		paths = append(paths, vbptrPath{next: class, primary: true})
	}
	hasPrimary, seen := len(paths) > 0, map[*model.Record]bool{}
	for _, base := range class.Decl.Bases {
		inner := base.Type.Record
		if inner == nil || base.Virtual && seen[inner] {
			continue
		}
		shares := !hasPrimary && !base.Virtual && hasVirtualBases(inner)
		for _, p := range r.vbptrPaths(inner) {
			if len(paths) == maxVBPtrs || slices.ContainsFunc(p.within, func(v *model.Record) bool { return seen[v] }) {
				continue
			}
			if len(p.named) == 0 || p.named[len(p.named)-1] != inner {
				p.next = inner
			}
			if base.Virtual {
				p.within = append(slices.Clip(p.within), inner)
			}
			p.primary = p.primary && shares
			paths = append(paths, p)
		}
		hasPrimary = hasPrimary || shares
		seen[inner] = seen[inner] || base.Virtual
		for _, v := range inner.Layout.VirtualBases {
			seen[v.Type.Record] = true
		}
	}
	for disambiguate(paths) {
	}
	r.paths[class] = paths
	return paths
}

// disambiguate lengthens the paths that have equal names, and reports whether it could.
func disambiguate(paths []vbptrPath) (changed bool) {
	before := slices.Clone(paths)
	for i := range paths {
		p := &paths[i]
		twin := func(other vbptrPath) bool { return slices.Equal(other.named, p.named) }
		if p.next != nil && (slices.ContainsFunc(before[:i], twin) || slices.ContainsFunc(before[i+1:], twin)) {
			p.named = append(slices.Clip(p.named), p.next)
			p.next, changed = nil, true
		}
	}
	return changed
}

// mainTable returns the table of the vbptr that the class itself uses, which
// holds all its virtual bases.
func (b *recordBuilder) mainTable() []byte {
	key := b.keys[b.record]
	tables := b.vbtables[key]
	if _, only := b.definitions.of(b.index); len(tables) == 0 || !only {
		return nil
	}
	paths := b.vbptrPaths(b.record)
	i := slices.IndexFunc(paths, func(p vbptrPath) bool { return p.primary })
	if i < 0 {
		return nil
	}
	keys := []string{key}
	for _, base := range paths[i].named {
		keys = append(keys, b.keys[base])
	}
	start := manglePath(keys)
	tables = slices.DeleteFunc(slices.Clone(tables), func(t vbtable) bool { return !strings.HasPrefix(t.path, start) })
	if len(tables) != 1 {
		return nil
	}
	return tables[0].contents
}

// manglePath writes the bases that follow a class in a symbol, where a name
// that has come before is a digit. The names in a template's arguments count
// too, so with a template it gives only as much of the start as is certain.
func manglePath(keys []string) string {
	if len(keys) > 1 && slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(key, "?") }) {
		first, _, _ := strings.Cut(keys[1], "@")
		return first + "@"
	}
	const maxBackReferences = 10
	split := func(key string) []string { return strings.Split(strings.TrimSuffix(key, "@@"), "@") }
	path, earlier := "", split(keys[0])
	for _, key := range keys[1:] {
		for _, name := range split(key) {
			if i := slices.Index(earlier, name); i >= 0 && i < maxBackReferences {
				path += strconv.Itoa(i)
			} else {
				path += name + "@"
				earlier = append(earlier, name)
			}
		}
		path += "@"
	}
	return path + "@"
}
