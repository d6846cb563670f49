package load

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-delve/delve/pkg/proc/debuginfod"

	"github.com/structlens/structlens/internal/load/object"
)

const systemDebugDir = "/usr/lib/debug"

// debugDirs returns the folders that hold debug files. A file in a sysroot or an unpacked
// package finds its companions there.
func (l *loader) debugDirs(near string) []string {
	dirs := slices.Clone(l.DebugDirs)
	for _, root := range slices.Concat(l.DebugDirs, slices.Collect(ancestors(near))) {
		if dir := filepath.Join(root, systemDebugDir); isFolder(dir) {
			dirs = append(dirs, dir)
		}
	}
	return append(dirs, systemDebugDir)
}

// ancestors yields the folders above a path, the nearest first, but not the root.
func ancestors(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		dir := filepath.Dir(path)
		for dir != filepath.Dir(dir) && yield(dir) {
			dir = filepath.Dir(dir)
		}
	}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// findDebugFile looks for the debug info of a binary that has none in it.
func (b *binary) findDebugFile() (*object.File, string, error) {
	s := &search{binary: b}
	id, real := b.file.BuildID, realPath(b.in.path)
	sameID := func(f *object.File, _ []byte) bool { return bytes.Equal(f.BuildID, id) }
	advice := "build with -g and do not strip, or give the folder of its debug file with --debug-dir"
	if b.file.HasCTF {
		advice = "its CTF is not read, so " + advice
	}

	var byID []string
	switch {
	case len(id) == 0:
	case b.file.Format == "Mach-O":
		byID, advice = b.dsymPlaces(real), "build with -g and run dsymutil on it, or give the folder of its .dSYM with --debug-dir"
	default:
		byID = b.buildIDPlaces(id, real)
	}
	for _, path := range byID {
		if f := s.tryObject(path, sameID); f != nil {
			return f, path, nil
		}
	}

	name, matches := filepath.Base(real)+".debug", sameID
	if link := b.file.DebugLink; link != nil {
		name, matches = filepath.Base(link.Name), func(f *object.File, data []byte) bool {
			return sameID(f, data) && crc32.ChecksumIEEE(data) == link.CRC
		}
	}
	if b.file.DebugLink != nil || len(id) > 0 && b.file.Format == "ELF" {
		for _, path := range b.namePlaces(name, real) {
			if f := s.tryObject(path, matches); f != nil {
				return f, path, nil
			}
		}
	}
	if f, path := s.askDebuginfod(id, sameID); f != nil {
		return f, path, nil
	}
	return nil, "", fmt.Errorf("%w; %s%s", b.noDebugInfo(), advice, s.places())
}

func (b *binary) buildIDPlaces(id []byte, near string) (paths []string) {
	if len(id) > 1 {
		digits := hex.EncodeToString(id)
		for _, dir := range b.debugDirs(near) {
			paths = append(paths, filepath.Join(dir, ".build-id", digits[:2], digits[2:]+".debug"))
		}
	}
	return paths
}

// namePlaces lists where GDB looks for a debug link, and the top of each
// folder that the user gave.
func (b *binary) namePlaces(name, real string) []string {
	home := filepath.Dir(real)
	paths := []string{filepath.Join(home, name), filepath.Join(home, ".debug", name)}
	for _, dir := range b.DebugDirs {
		paths = append(paths, filepath.Join(dir, name))
	}
	for _, dir := range b.debugDirs(real) {
		paths = append(paths, filepath.Join(dir, home[len(filepath.VolumeName(home)):], name))
		// Any folder above the binary may be the root of the system that it is for.
		for root := range ancestors(real) {
			mirror := filepath.Join(dir, home[len(root):])
			if root != home && isFolder(mirror) {
				paths = append(paths, filepath.Join(mirror, name))
			}
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == real })
}

// dsymPlaces lists the bundles for a Mach-O file, or for a bundle
// that it is part of.
func (b *binary) dsymPlaces(real string) (paths []string) {
	owners := []string{real}
	for dir := range ancestors(real) {
		// Any extension can make a bundle: .app, .appex, .xpc, .kext, .vst3 and so on.
		if filepath.Ext(dir) != "" && filepath.Ext(dir) != filepath.Base(dir) {
			owners = append(owners, dir)
		}
	}
	inside := filepath.Join("Contents", "Resources", "DWARF", filepath.Base(real))
	for _, owner := range owners {
		paths = append(paths, filepath.Join(owner+".dSYM", inside))
		for _, dir := range b.DebugDirs {
			if filepath.Ext(filepath.Clean(dir)) != ".dSYM" {
				dir = filepath.Join(dir, filepath.Base(owner)+".dSYM")
			}
			paths = append(paths, filepath.Join(dir, inside))
		}
	}
	return paths
}

// findSupplement looks for the file that dwz shares among several binaries.
func (b *binary) findSupplement(link *object.Link, debugPath string) (*object.File, error) {
	s := &search{binary: b}
	real := realPath(debugPath)
	paths := []string{besides(real, link.Name), besides(debugPath, link.Name)}
	for _, dir := range b.debugDirs(real) {
		if rest, ok := strings.CutPrefix(link.Name, systemDebugDir); ok {
			paths = append(paths, filepath.Join(dir, rest))
		}
	}
	paths = slices.Concat(paths, b.buildIDPlaces(link.ID, real), b.namePlaces(filepath.Base(link.Name), real))
	matches := func(f *object.File, _ []byte) bool {
		return bytes.Equal(f.BuildID, link.ID) || f.Supplement != nil && f.Supplement.Name == "" && bytes.Equal(f.Supplement.ID, link.ID)
	}
	for _, path := range paths {
		if f := s.tryObject(path, matches); f != nil {
			return f, nil
		}
	}
	if f, _ := s.askDebuginfod(link.ID, matches); f != nil {
		return f, nil
	}
	return nil, fmt.Errorf("dwz moved part of its debug info to %s, which is missing; give its folder with --debug-dir%s", link.Name, s.places())
}

func (s *search) askDebuginfod(id []byte, matches func(*object.File, []byte) bool) (*object.File, string) {
	if !s.binary.Debuginfod || len(id) == 0 {
		return nil, ""
	}
	path, err := debuginfod.GetDebuginfo(s.binary.ctx, nil, hex.EncodeToString(id))
	if err != nil {
		s.tried = append(s.tried, fmt.Sprintf("debuginfod-find with the servers in DEBUGINFOD_URLS (%v)", err))
		return nil, ""
	}
	return s.tryObject(path, matches), path
}
