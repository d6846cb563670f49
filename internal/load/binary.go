package load

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/structlens/structlens/internal/dwarfread"
	"github.com/structlens/structlens/internal/load/object"
	"github.com/structlens/structlens/internal/load/vtable"
	"github.com/structlens/structlens/internal/prose"
	"github.com/structlens/structlens/model"
)

// binary is one executable, library or object while it is being read, with the
// files that hold its debug info.
type binary struct {
	*loader
	in     input
	file   *object.File
	opened []*mapping
}

func (l *loader) readBinary(in input, data []byte) error {
	file, err := parserFor(data)(data)
	if err != nil {
		return err
	}
	b := &binary{loader: l, in: in, file: file}
	defer b.close()
	defer file.Release()
	switch {
	// An object of any format ends in a table.
	case (!file.Linked || in.inNamedArchive) && dwarfread.IsZeroFilled(data):
		return dwarfread.ErrZeroFilled
	case file.Sections.UnitBytes() > 0:
		return b.readDWARF(file, in.path, file.Sections)
	case file.Split.UnitBytes() > 0 && in.found:
		return fmt.Errorf("%w: it is read with the binary that it was split from", ErrNotBinary)
	case file.Split.UnitBytes() > 0:
		return b.readDWARF(file, in.path, nil)
	case len(file.CodeView.Types) > 0:
		return b.readCodeView()
	case file.PDB != nil && file.DebugLink == nil && file.PDB.Name != "":
		return b.readLinkedPDB(file.PDB)
	}
	debug, path, err := b.findDebugFile()
	if err != nil {
		return err
	}
	return b.readDWARF(debug, path, debug.Sections)
}

func (b *binary) noDebugInfo() error {
	if b.file.Linked {
		return errLinked
	}
	return ErrNoDebugInfo
}

func (b *binary) close() {
	for _, m := range b.opened {
		m.close()
	}
}

// readDWARF scans the sections of debug, which is the binary itself or its
// debug file. With no sections, it is a .dwo or .dwp file that stands alone.
func (b *binary) readDWARF(debug *object.File, path string, sections object.Sections) error {
	dwarf := sections.DWARF(b.in.name, debug.Target)
	if sections == nil {
		sections = debug.Split
		dwarf = sections.DWARF(b.in.name, debug.Target)
		dwarf.Skeletons = map[uint64]*dwarfread.Skeleton{}
	}
	if link := debug.Supplement; link != nil && link.Name != "" {
		supplement, err := b.findSupplement(link, path)
		if err != nil {
			return err
		}
		dwarf.Supplement = supplement.Sections.DWARF(b.in.name, debug.Target)
	}
	dwarf.UniqueStrings = b.isOnly(b.in) && debug.Format == "ELF" && debug.Linked
	builder := b.builderFor(debug.Target)
	b.advance(0, sections.UnitBytes())
	summary, err := builder.scanner.Scan(dwarf)
	if err != nil {
		err = damaged(summary, err)
	}
	read := b.in.file(describe(b.file.Format, summary.Versions))
	if path != b.in.path {
		read.DebugFile = prose.Printable(path)
	}
	units := summary.Units
	if len(summary.Skeletons) > 0 {
		split := splitReader{binary: b, scanner: builder.scanner, debug: debug, debugPath: path}
		err = errors.Join(err, split.read(summary.Skeletons))
		units = append(units, split.units...)
	}
	if len(units) == 0 && err == nil {
		return fmt.Errorf("%w of its own: it holds what dwz moved out of other files; give one of those", ErrNoDebugInfo)
	}
	if len(units) > 0 {
		builder.add(contribution{files: []model.File{read}, units: units, tables: b.vtables(debug, units)})
	}
	return err
}

func damaged(summary dwarfread.Summary, err error) error {
	if errors.Is(err, dwarfread.ErrFileChanged) || errors.Is(err, dwarfread.ErrZeroFilled) || errors.Is(err, dwarfread.ErrVersion6) {
		return err
	}
	lost := "part of its debug info is"
	if summary.LostUnits == 1 {
		lost = "1 unit is"
	} else if summary.LostUnits > 1 {
		lost = strconv.Itoa(summary.LostUnits) + " units are"
	}
	return fmt.Errorf("%s damaged and left out (%w); copy or build it again", lost, err)
}

func describe(format string, versions []int) string {
	var numbers []string
	for _, version := range versions {
		numbers = append(numbers, strconv.Itoa(version))
	}
	return format + ", DWARF " + strings.Join(numbers, "+")
}

// vtables reads the binary's vtables, by the symbols of its debug file.
func (b *binary) vtables(debug *object.File, units []*model.Unit) []vtable.Table {
	if !slices.ContainsFunc(units, func(u *model.Unit) bool { return u.Language == model.CPlusPlus }) {
		return nil
	}
	image := object.Image{Symbols: debug.Image.Symbols, Memory: b.file.Image.Memory}
	return vtable.Extract(b.in.name, image, b.file.Target.Pointer)
}
