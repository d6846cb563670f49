package load

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/dwarfread"
	"github.com/structlens/structlens/internal/load/object"
	"github.com/structlens/structlens/internal/parallel"
	"github.com/structlens/structlens/internal/pdbread"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// readLonePDB reads a PDB that is named, or found, without its binary.
func (l *loader) readLonePDB(in input, data []byte) error {
	pdb, err := pdbread.Open(data)
	if err != nil {
		return err
	}
	target := l.Target
	if pdb.Machine != 0 {
		target = object.COFFTarget(pdb.Machine, "msvc")
	}
	switch {
	case in.found && (target == nil || hasBinaryBeside(in.path, pdb)):
		return fmt.Errorf("%w: it is read with its binary", ErrNotBinary)
	case target == nil:
		return fmt.Errorf("it is a compiler's PDB, which does not name its machine; give the linked binary's PDB, or --abi")
	}
	result, err := pdb.Read(l.codeViewOptions(in, target))
	return l.addCodeView(in, in.file("PDB"), target, result, err)
}

// codeViewOptions gives all cores to an input that has no other to share them with.
func (l *loader) codeViewOptions(in input, target *model.Target) pdbread.Options {
	options := pdbread.Options{Path: in.name, Pointer: target.Pointer}
	if l.isOnly(in) {
		options.Parallel, options.Cores = sideBySide, cap(l.slots)
	}
	return options
}

func sideBySide(jobs []func()) error {
	errs := make([]error, len(jobs))
	parallel.For(len(jobs), 1, func(i int) { errs[i] = dwarfread.WithMapping(func() error { jobs[i](); return nil }) })
	return cmp.Or(errs...)
}

// hasBinaryBeside reports whether a folder that holds a PDB also holds the
// binary that will find it.
func hasBinaryBeside(pdbPath string, pdb *pdbread.PDB) bool {
	return slices.ContainsFunc([]string{".exe", ".dll"}, func(extension string) bool {
		file, err := mapFile(strings.TrimSuffix(pdbPath, filepath.Ext(pdbPath)) + extension)
		if err != nil {
			return false
		}
		defer file.close()
		if !object.IsCOFF(file.data) {
			return false
		}
		binary, err := object.ParseCOFF(file.data)
		return err == nil && binary.PDB != nil && binary.Sections.UnitBytes() == 0 &&
			bytes.Equal(binary.PDB.ID, pdb.GUID) && binary.PDB.Age == pdb.Age && recordedBase(binary.PDB.Name) == filepath.Base(pdbPath)
	})
}

func (l *loader) addCodeView(in input, file model.File, target *model.Target, result *pdbread.Result, err error) error {
	switch {
	case result == nil:
		return err
	case len(result.Records) == 0 && err == nil:
		return fmt.Errorf("%w about types; build with /Z7 or /Zi, and link with /DEBUG:FULL", ErrNoDebugInfo)
	case result.Itanium && target.Microsoft():
		if mingw := model.FindTarget(target.Arch + "-mingw"); mingw != nil {
			target = mingw
		}
	}
	b, found := l.builderFor(target), result.Harvest
	if !l.isOnly(in) {
		found = b.copies.Drop(found)
	}
	b.add(contribution{files: []model.File{file}, units: result.Units, found: found})
	return err
}

// recordedBase returns the last part of a path that was recorded on any system.
func recordedBase(recorded string) string { return path.Base(strings.ReplaceAll(recorded, `\`, "/")) }

// findPDB looks beside the binary, in the debug folders and in a symbol store
// among them, and at the recorded path.
func (b *binary) findPDB(link *object.Link, matchAge bool) (pdb *pdbread.PDB, path string, err error) {
	name := recordedBase(link.Name)
	paths := []string{besides(b.in.path, name), besides(realPath(b.in.path), name)}
	for _, dir := range b.DebugDirs {
		paths = append(paths, filepath.Join(dir, name), filepath.Join(dir, name, storeKey(link), name))
	}
	// The recorded path is not followed onto the network.
	if recorded := strings.ReplaceAll(link.Name, `\`, "/"); !strings.HasPrefix(recorded, "//") && (filepath.IsAbs(recorded) || !model.IsAbsolute(recorded)) {
		paths = append(paths, besides(b.in.path, recorded))
	}
	paths = append(paths, strings.TrimSuffix(b.in.path, filepath.Ext(b.in.path))+".pdb")

	s := &search{binary: b}
	for _, path := range paths {
		if s.try(filepath.Clean(path), func(data []byte) (err error) {
			if pdb, err = pdbread.Open(data); err == nil && (!bytes.Equal(pdb.GUID, link.ID) || matchAge && pdb.Age != link.Age) {
				return dwarfread.ErrOtherBuild
			}
			return err
		}) {
			return pdb, path, nil
		}
	}
	return nil, "", fmt.Errorf("%w: its PDB, %s, is missing; put it beside the binary or give its folder with --debug-dir%s", b.noDebugInfo(), name, s.places())
}

// storeKey returns the folder of a PDB in a symbol store.
func storeKey(link *object.Link) string {
	guid := slices.Clone(link.ID)
	for _, part := range [][]byte{guid[:4], guid[4:6], guid[6:8]} {
		slices.Reverse(part)
	}
	return fmt.Sprintf("%s%X", strings.ToUpper(hex.EncodeToString(guid)), link.Age)
}

func (b *binary) readLinkedPDB(link *object.Link) error {
	pdb, path, err := b.findPDB(link, b.file.Linked)
	if err != nil {
		return err
	}
	options := b.codeViewOptions(b.in, b.file.Target)
	options.Image = b.file.Image.Sections
	result, err := pdb.Read(options)
	if err != nil {
		err = &InputError{path, err}
	}
	file := b.in.file(b.file.Format + ", PDB")
	file.DebugFile = prose.Printable(path)
	return b.addCodeView(b.in, file, b.file.Target, result, err)
}

// readCodeView reads the types of an object.
func (b *binary) readCodeView() error {
	if name, guid, ok := b.file.CodeView.TypeServer(); ok {
		if !b.firstToAsk(string(guid)) {
			return fmt.Errorf("%w: its types are read with another object's", ErrNotBinary)
		}
		return b.readLinkedPDB(&object.Link{Name: name, ID: guid})
	}
	options := b.codeViewOptions(b.in, b.file.Target)
	options.VBTables = map[string][]byte{}
	if symbols := b.file.Image.Symbols(pdbread.VBTablePrefix); len(symbols) > 0 {
		memory := b.file.Image.Memory()
		for _, s := range symbols {
			options.VBTables[s.Name] = memory.Bytes(s.Address)
		}
	}
	result, err := b.file.CodeView.Read(options)
	if result != nil && len(result.Records) == 0 && err == nil && b.in.found {
		return nil // it has debug info, and uses no records
	}
	return b.addCodeView(b.in, b.in.file("COFF, CodeView"), b.file.Target, result, err)
}

// firstToAsk keeps the many objects that share a compiler's PDB from each reading it.
func (b *binary) firstToAsk(guid string) bool {
	_, asked := b.typeServers.LoadOrStore(guid, true)
	return !asked || !b.in.found
}
