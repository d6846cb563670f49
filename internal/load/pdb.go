package load

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/structlens/structlens/internal/dwarfread"
	"github.com/structlens/structlens/internal/load/object"
	"github.com/structlens/structlens/internal/mapped"
	"github.com/structlens/structlens/internal/pdbread"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// codeViewReader reads a PDB, or the types in an object.
type codeViewReader struct {
	*loader
	source interface {
		Read(context.Context, pdbread.Options) (*pdbread.Result, error)
	}
	target  *model.Target
	file    model.File
	options pdbread.Options // what the binary adds
}

func (r codeViewReader) read(ctx context.Context, in input) ([]part, error) {
	options, target := r.options, r.target
	options.Path, options.Pointer, options.Symbols = in.name, target.Pointer, r.Symbols
	options.Statics = r.Statics
	options.Provenance = r.Provenance
	if r.isOnly(in) {
		options.Cores = runtime.GOMAXPROCS(0)
	}
	result, err := r.source.Read(ctx, options)
	if err != nil && r.file.DebugFile != "" {
		err = &InputError{r.file.DebugFile, err}
	}
	if result == nil {
		return nil, err
	}
	// A linker gives a PDB even to a binary whose objects had no debug info.
	if err == nil && len(result.Records) == 0 && !result.HasTypes && r.file.Format != objectFormat {
		return nil, fmt.Errorf("%w about types; build with /Z7 or /Zi, and link with /DEBUG:FULL", ErrNoDebugInfo)
	}
	if result.Itanium && target.Microsoft() {
		target = cmp.Or(model.FindTarget(target.Arch+"-mingw"), target)
	}
	r.file.Code = result.Code
	r.file.Linked, r.file.HasStatics = result.Linked, r.Statics && result.HasSymbols
	found := result.Harvest
	if !r.isOnly(in) {
		found = r.builderFor(target).copies.Drop(found)
	}
	return []part{{target: target, file: r.file, units: result.Units, found: found}}, err
}

const objectFormat = "COFF, CodeView"

// readLonePDB reads a PDB that is named, or found, without its binary.
func (l *loader) readLonePDB(in input, data []byte) error {
	if l.wanted.lacksInput(in.name) {
		return nil
	}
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
		return errors.New("it is a compiler's PDB, which does not name its machine; give the linked binary's PDB, or --abi")
	}
	return l.take(in, codeViewReader{loader: l, source: pdb, target: target, file: in.file("PDB")}, nil)
}

// hasBinaryBeside reports whether a folder that holds a PDB also holds the
// binary that will find it.
func hasBinaryBeside(pdbPath string, pdb *pdbread.PDB) bool {
	return slices.ContainsFunc([]string{".exe", ".dll", ".sys", ".pyd", ".node"}, func(extension string) bool {
		file, err := mapped.Open(strings.TrimSuffix(pdbPath, filepath.Ext(pdbPath)) + extension)
		if err != nil {
			return false
		}
		defer file.Close()
		if !object.IsCOFF(file.Data) {
			return false
		}
		binary, err := object.ParseCOFF(file.Data)
		return err == nil && binary.PDB != nil && binary.Sections.UnitBytes() == 0 &&
			bytes.Equal(binary.PDB.ID, pdb.GUID) && binary.PDB.Age == pdb.Age && recordedBase(binary.PDB.Name) == filepath.Base(pdbPath)
	})
}

// recordedBase returns the last part of a path that was recorded on any system.
func recordedBase(recorded string) string { return path.Base(model.WithSlashes(recorded)) }

// findPDB looks beside the binary, in the debug folders and in a symbol store
// among them, and at the recorded path.
func (b *binary) findPDB(link *object.Link, matchAge bool) (pdb *pdbread.PDB, path string, err error) {
	name := recordedBase(link.Name)
	paths := []string{besides(b.in.path, name), besides(realPath(b.in.path), name)}
	for _, dir := range b.DebugDirs {
		paths = append(paths, filepath.Join(dir, name), filepath.Join(dir, name, storeKey(link), name))
	}
	// The recorded path is not followed onto the network.
	if recorded := model.WithSlashes(link.Name); !strings.HasPrefix(recorded, "//") && (filepath.IsAbs(recorded) || !model.IsAbsolute(recorded)) {
		paths = append(paths, besides(b.in.path, recorded))
	}
	paths = append(paths, strings.TrimSuffix(b.in.path, filepath.Ext(b.in.path))+".pdb")

	s := &search{binary: b}
	for _, path := range paths {
		if s.try(filepath.Clean(path), func(data []byte) (err error) {
			pdb, err = pdbread.Open(data)
			if err == nil && (!bytes.Equal(pdb.GUID, link.ID) || matchAge && pdb.Age != link.Age) {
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

func (b *binary) linkedPDB(link *object.Link) (reader, error) {
	pdb, path, err := b.findPDB(link, b.file.Linked)
	file := b.in.file(b.file.Format + ", PDB")
	file.DebugFile = prose.Printable(path)
	return codeViewReader{b.loader, pdb, b.file.Target, file, pdbread.Options{Image: b.file.Image.Sections}}, err
}

// objectCodeView finds the types of an object: in it, or in its compiler's PDB.
func (b *binary) objectCodeView() (reader, error) {
	if name, guid, ok := b.file.CodeView.TypeServer(); ok {
		if !b.firstToAsk(string(guid)) {
			return nil, fmt.Errorf("%w: its types are read with another object's", ErrNotBinary)
		}
		return b.linkedPDB(&object.Link{Name: name, ID: guid})
	}
	tables := map[string][]byte{}
	if symbols := b.file.Image.Symbols(pdbread.VBTablePrefix); len(symbols) > 0 {
		memory := b.file.Image.Memory()
		for _, s := range symbols {
			tables[s.Name] = memory.Bytes(s.Address)
		}
	}
	return codeViewReader{b.loader, &b.file.CodeView, b.file.Target, b.in.file(objectFormat), pdbread.Options{VBTables: tables}}, nil
}

// firstToAsk keeps the many objects that share a compiler's PDB from each reading it.
func (b *binary) firstToAsk(guid string) bool {
	_, asked := b.typeServers.LoadOrStore(guid, true)
	return !asked || !b.in.found
}
