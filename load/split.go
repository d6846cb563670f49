package load

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/structlens/structlens/dwarfread"
	"github.com/structlens/structlens/load/object"
	"github.com/structlens/structlens/model"
	"github.com/structlens/structlens/model/parallel"
)

// splitReader reads the units that -gsplit-dwarf left out of a binary.
type splitReader struct {
	*binary
	scanner   *dwarfread.Scanner
	debug     *object.File
	debugPath string

	mutex  sync.Mutex
	units  []*model.Unit
	damage error
}

// read takes the units from the object itself, from a package, or each from
// its own .dwo file.
func (r *splitReader) read(skeletons []*dwarfread.Skeleton) error {
	all := map[uint64]*dwarfread.Skeleton{}
	for _, skeleton := range skeletons {
		all[skeleton.ID] = skeleton
	}
	packages := &search{binary: r.binary}
	if r.scan(r.debug, all) != nil {
		_ = slices.ContainsFunc(r.packagePlaces(), func(path string) bool { return packages.try(path, r.scanFor(all, false)) })
	}
	done := map[int64]bool{}
	for _, unit := range r.units {
		done[unit.Position] = true
	}
	rest := slices.DeleteFunc(slices.Clone(skeletons), func(s *dwarfread.Skeleton) bool { return done[s.Unit.Position] })

	failures := make([]*search, len(rest))
	parallel.For(len(rest), 1, func(i int) { failures[i] = r.readOwnFile(rest[i]) })
	if failures = slices.DeleteFunc(failures, func(s *search) bool { return s == nil }); len(failures) == 0 {
		return r.damage
	}
	failures[0].tried = append(failures[0].tried, packages.tried...)
	return errors.Join(r.damage, fmt.Errorf("the .dwo files of %d of its %d split units are missing; give their folder with --debug-dir%s",
		len(failures), len(skeletons), failures[0].places()))
}

func (r *splitReader) packagePlaces() []string {
	real := realPath(r.in.path)
	paths := []string{r.in.path + ".dwp", real + ".dwp", strings.TrimSuffix(r.debugPath, ".debug") + ".dwp", r.debugPath + ".dwp"}
	for _, dir := range r.DebugDirs {
		paths = append(paths, filepath.Join(dir, filepath.Base(real)+".dwp"))
	}
	return paths
}

// readOwnFile reads one .dwo file, and returns the search if it failed.
func (r *splitReader) readOwnFile(skeleton *dwarfread.Skeleton) *search {
	own := &binary{loader: r.loader}
	defer own.close()
	recorded := model.Site{File: skeleton.Name, Dir: skeleton.Unit.Dir}.Path()
	paths := []string{recorded}
	for _, dir := range append([]string{filepath.Dir(r.in.path)}, r.DebugDirs...) {
		paths = append(paths, filepath.Join(dir, skeleton.Name), filepath.Join(dir, path.Base(skeleton.Name)))
	}
	// Under -gmodules a skeleton stands for a module, whose sections are ordinary ones.
	isModule := slices.Contains([]string{".pcm", ".pch", ".gch"}, path.Ext(skeleton.Name))
	s, accept := &search{binary: own}, r.scanFor(map[uint64]*dwarfread.Skeleton{skeleton.ID: skeleton}, isModule)
	if slices.ContainsFunc(paths, func(path string) bool { return s.try(path, accept) }) {
		return nil
	}
	return s
}

func (r *splitReader) scanFor(skeletons map[uint64]*dwarfread.Skeleton, isModule bool) func([]byte) error {
	return func(data []byte) error {
		parse := parserFor(data)
		if parse == nil {
			return ErrNotBinary
		}
		file, err := parse(data)
		if err != nil {
			return err
		}
		if isModule {
			file.Split = file.Sections
		}
		return r.scan(file, skeletons)
	}
}

// scan reads a file's split units. It fails if the file is not the right one.
func (r *splitReader) scan(file *object.File, skeletons map[uint64]*dwarfread.Skeleton) error {
	size := file.Split.UnitBytes()
	if size == 0 {
		return ErrNoDebugInfo
	}
	dwarf := file.Split.DWARF(r.in.name, r.debug.Target)
	dwarf.Skeletons = skeletons
	r.advance(0, size)
	summary, err := r.scanner.Scan(dwarf)
	if len(summary.Units) == 0 && err != nil {
		return err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.units = append(r.units, summary.Units...)
	if err != nil && r.damage == nil {
		r.damage = damaged(summary, err)
	}
	return nil
}
