package load

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/structlens/structlens/internal/dwarfread"
	"github.com/structlens/structlens/internal/load/object"
	"github.com/structlens/structlens/internal/parallel"
	"github.com/structlens/structlens/model"
)

// splitReader reads the units that -gsplit-dwarf left out of a binary.
type splitReader struct {
	dwarfReader
	scanner *dwarfread.Scanner

	mutex   sync.Mutex
	units   []*model.Unit
	statics []*model.Static
	done    map[splitUnit]bool
	damage  error
}

// readUnits takes the units from the object itself, from a package, or each from
// its own .dwo file.
func (r *splitReader) readUnits(skeletons []*dwarfread.Skeleton) error {
	r.done = map[splitUnit]bool{}
	all, packages := byID(skeletons), &search{binary: r.binary}
	// ld -r joins the split sections of several objects without relocating them.
	if len(skeletons) > 1 || r.scan(r.debug, all) != nil {
		for _, path := range r.packagePlaces() {
			if packages.try(path, r.scanFor(all, false)) {
				break
			}
		}
	}
	// After link-time optimisation one file may hold several units.
	var files [][]*dwarfread.Skeleton
	numbers := map[string]int{}
	for _, skeleton := range r.unread(skeletons) {
		number, known := numbers[recordedPath(skeleton)]
		if !known {
			number = len(files)
			numbers[recordedPath(skeleton)], files = number, append(files, nil)
		}
		files[number] = append(files[number], skeleton)
	}
	searches := make([]*search, len(files))
	parallel.For(len(files), 1, func(i int) { searches[i] = r.readOwnFile(files[i]) })
	missing := r.unread(skeletons)
	if len(missing) == 0 {
		return r.damage
	}
	failed := searches[numbers[recordedPath(missing[0])]]
	failed.tried = append(failed.tried, packages.tried...)
	return errors.Join(r.damage, fmt.Errorf("the .dwo files of %d of its %d split units are missing; give their folder with --debug-dir%s",
		len(missing), len(skeletons), failed.places()))
}

// splitUnit is what several skeletons may stand for, as those of one module do.
type splitUnit struct {
	id   uint64
	path string // where the ID tells nothing
}

func identify(skeleton *dwarfread.Skeleton) splitUnit {
	if skeleton.ID == unsignedModule {
		return splitUnit{skeleton.ID, recordedPath(skeleton)}
	}
	return splitUnit{id: skeleton.ID}
}

func recordedPath(skeleton *dwarfread.Skeleton) string {
	return model.Site{File: skeleton.Name, Dir: skeleton.Unit.Dir}.Path()
}

func (r *splitReader) unread(skeletons []*dwarfread.Skeleton) []*dwarfread.Skeleton {
	return slices.DeleteFunc(slices.Clone(skeletons), func(s *dwarfread.Skeleton) bool { return r.done[identify(s)] })
}

func byID(skeletons []*dwarfread.Skeleton) map[uint64]*dwarfread.Skeleton {
	all := map[uint64]*dwarfread.Skeleton{}
	for _, skeleton := range skeletons {
		all[skeleton.ID] = skeleton
	}
	return all
}

func (r *splitReader) packagePlaces() []string {
	real := realPath(r.in.path)
	paths := []string{r.in.path, real, strings.TrimSuffix(r.debugPath, ".debug"), r.debugPath}
	for _, dir := range r.DebugDirs {
		paths = append(paths, filepath.Join(dir, filepath.Base(real)))
	}
	var places []string
	for _, path := range paths {
		if ext := filepath.Ext(path); slices.Contains([]string{".gz", ".xz", ".zst"}, ext) {
			path = strings.TrimSuffix(path, ext)
			places = append(places, path+".dwp"+ext)
		}
		places = append(places, path+".dwp")
	}
	return places
}

// readOwnFile reads the .dwo file that some skeletons name.
func (r *splitReader) readOwnFile(skeletons []*dwarfread.Skeleton) *search {
	own, skeleton := &binary{loader: r.loader}, skeletons[0]
	defer own.close()
	paths := []string{recordedPath(skeleton)}
	for _, dir := range append([]string{filepath.Dir(r.in.path)}, r.DebugDirs...) {
		paths = append(paths, filepath.Join(dir, skeleton.Name), filepath.Join(dir, path.Base(skeleton.Name)))
	}
	// Under -gmodules a skeleton stands for a module, whose sections are ordinary ones.
	isModule := slices.Contains([]string{".pcm", ".pch", ".gch"}, path.Ext(skeleton.Name))
	s, accept := &search{binary: own}, r.scanFor(byID(skeletons), isModule)
	found := slices.IndexFunc(paths, func(path string) bool {
		if skeleton.ID == unsignedModule && isNewer(path, r.in.path) {
			return s.try(path, func([]byte) error {
				return errors.New("it is newer than the binary, and has no ID to show that it still fits")
			})
		}
		return s.try(path, accept)
	})
	if found >= 0 {
		s.tried = append(s.tried, paths[found]+" (it holds another unit)") // for any that stays unread
	}
	return s
}

// unsignedModule is the ID that clang gives every precompiled header.
const unsignedModule = math.MaxUint64 - 1

func isNewer(path, than string) bool {
	a, errA := os.Stat(path)
	b, errB := os.Stat(than)
	return errA == nil && errB == nil && a.ModTime().After(b.ModTime())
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
	r.statics = append(r.statics, summary.Statics...)
	for _, skeleton := range summary.Completed {
		r.done[identify(skeleton)] = true
	}
	if err != nil && r.damage == nil {
		r.damage = damaged(summary, err)
	}
	return nil
}
